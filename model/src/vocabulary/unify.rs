//! Finds which of a model's integers belong together, by following how it uses them.
//!
//! Each dimension of a declaration, its values and each loop variable start as a class of their
//! own. Two classes merge when one indexes, equals, ranges over or is a member of the other. An
//! expression's definition never merges anything, so two sets `1..n` stay apart until used alike.

use std::collections::HashMap;

use petgraph::unionfind::UnionFind;

use crate::plan::{
    Clause, Expr, ExprKind, FunctionId, GlobalId, LocalId, Op, Plan, Role, Scalar, Stmt,
};

/// A function is followed anew at each call, so that its callers' sorts stay apart.
const MAX_CALL_DEPTH: usize = 3;

pub(super) type Class = usize;

/// The classes of an expression's dimensions and of its values, as far as they are known.
#[derive(Clone, Debug, Default)]
pub(super) struct Shape {
    pub dimensions: Vec<Class>,
    pub values: Option<Class>,
}

impl Shape {
    fn of(values: Option<Class>) -> Self {
        Self {
            dimensions: Vec::new(),
            values,
        }
    }
}

pub(super) struct Usage<'a> {
    plan: &'a Plan,
    classes: UnionFind<Class>,
    globals: Vec<Shape>,
    locals: HashMap<LocalId, Shape>,
    depth: usize,
    /// The classes whose members are added, multiplied or the like.
    calculated: Vec<Class>,
    /// The classes whose members are compared by size.
    compared: Vec<Class>,
    constants: Vec<(Class, i64)>,
}

impl<'a> Usage<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        let mut usage = Self {
            plan,
            classes: UnionFind::new_empty(),
            globals: Vec::new(),
            locals: HashMap::new(),
            depth: 0,
            calculated: Vec::new(),
            compared: Vec::new(),
            constants: Vec::new(),
        };
        for position in 0..plan.declarations.len() {
            usage.declare(GlobalId(position));
        }
        for item in &plan.constraints {
            usage.statements(&item.body);
        }
        if let Some(objective) = plan.goal.objective() {
            usage.visit(objective);
        }
        usage
    }

    /// The shape of a declaration, with each class named by its representative.
    pub fn shape(&self, global: GlobalId) -> Shape {
        let shape = &self.globals[global.0];
        let find = |&class: &Class| self.classes.find(class);
        Shape {
            dimensions: shape.dimensions.iter().map(find).collect(),
            values: shape.values.as_ref().map(find),
        }
    }

    pub fn is_calculated(&self, class: Class) -> bool {
        let mut calculated = self.calculated.iter();
        calculated.any(|&other| self.classes.equiv(class, other))
    }

    pub fn is_compared(&self, class: Class) -> bool {
        let mut compared = self.compared.iter();
        compared.any(|&other| self.classes.equiv(class, other))
    }

    /// The numbers that members of the class are tested for being, with repeats.
    pub fn constants(&self, class: Class) -> impl Iterator<Item = i64> {
        self.constants
            .iter()
            .filter(move |&&(other, _)| self.classes.equiv(class, other))
            .map(|&(_, value)| value)
    }

    fn declare(&mut self, global: GlobalId) {
        let declaration = self.plan.declaration(global);
        let ty = &declaration.ty;
        // A lone number such as `n` indexes and bounds many things without being one of them.
        let has_values = match ty.scalar {
            Scalar::Set | Scalar::VarInt => true,
            Scalar::Int => ty.is_array(),
            _ => false,
        };
        let shape = Shape {
            dimensions: ty.dimensions.iter().map(|_| self.fresh()).collect(),
            values: has_values.then(|| self.fresh()),
        };
        for (&dimension, set) in shape.dimensions.iter().zip(&declaration.index_sets) {
            let members = set.as_ref().and_then(|set| self.values(set));
            self.merge(Some(dimension), members);
        }
        if let Some(domain) = &declaration.domain {
            let members = self.values(domain);
            self.merge(shape.values, members);
        }
        if let Role::Defined(definition) = &declaration.role {
            let defined = self.visit(definition);
            self.merge(shape.values, defined.values);
            self.merge_dimensions(&shape, &defined);
        }
        self.globals.push(shape);
    }

    fn fresh(&mut self) -> Class {
        self.classes.new_set()
    }

    /// Returns whichever of the two is known.
    fn merge(&mut self, left: Option<Class>, right: Option<Class>) -> Option<Class> {
        if let (Some(left), Some(right)) = (left, right) {
            self.classes.union(left, right);
        }
        left.or(right)
    }

    fn merge_dimensions(&mut self, left: &Shape, right: &Shape) {
        if left.dimensions.len() == right.dimensions.len() {
            for (&left, &right) in left.dimensions.iter().zip(&right.dimensions) {
                self.classes.union(left, right);
            }
        }
    }

    fn values(&mut self, expr: &Expr) -> Option<Class> {
        self.visit(expr).values
    }

    fn visit(&mut self, expr: &Expr) -> Shape {
        match &expr.kind {
            ExprKind::Global(global) => self.globals.get(global.0).cloned().unwrap_or_default(),
            ExprKind::Local(local) => self.locals.get(local).cloned().unwrap_or_default(),
            ExprKind::Index { array, indices } => {
                let array = self.visit(array);
                self.index(&array, indices)
            }
            ExprKind::Op(op, operands) => self.operator(*op, operands),
            ExprKind::Call(function, arguments) => self.call(*function, arguments),
            ExprKind::Comprehension { clauses, body } => {
                self.clauses(clauses);
                let dimensions = match clauses.as_slice() {
                    [Clause::For(local, over)] if !over.ty.is_array() => {
                        self.locals[local].values.into_iter().collect()
                    }
                    _ => Vec::new(),
                };
                let values = self.values(body);
                Shape { dimensions, values }
            }
            ExprKind::Quantifier { clauses, body, .. } => {
                self.clauses(clauses);
                self.visit(body)
            }
            ExprKind::Block(statements, value) => {
                self.statements(statements);
                self.visit(value)
            }
            ExprKind::Catch(value) => self.visit(value),
            _ => {
                expr.for_each_part(&mut |part| drop(self.visit(part)));
                Shape::default()
            }
        }
    }

    fn index(&mut self, array: &Shape, indices: &[Expr]) -> Shape {
        for (position, index) in indices.iter().enumerate() {
            let used = self.values(index);
            self.merge(array.dimensions.get(position).copied(), used);
        }
        Shape::of(array.values)
    }

    fn clauses(&mut self, clauses: &[Clause]) {
        for clause in clauses {
            let shape = self.visit(clause.expr());
            match clause {
                Clause::For(local, _) => {
                    let values = shape.values.unwrap_or_else(|| self.fresh());
                    self.locals.insert(*local, Shape::of(Some(values)));
                }
                Clause::Let(local, _) => drop(self.locals.insert(*local, shape)),
                Clause::Where(_) => {}
            }
        }
    }

    fn statements(&mut self, statements: &[Stmt]) {
        for statement in statements {
            match statement {
                Stmt::Let(local, value) => {
                    let shape = self.visit(value);
                    self.locals.insert(*local, shape);
                }
                Stmt::For { clauses, body } => {
                    self.clauses(clauses);
                    self.statements(body);
                }
                Stmt::If {
                    condition,
                    then,
                    otherwise,
                } => {
                    self.visit(condition);
                    self.statements(then);
                    self.statements(otherwise);
                }
                Stmt::Do(effect) => drop(self.visit(effect)),
            }
        }
    }

    fn call(&mut self, function: FunctionId, arguments: &[Expr]) -> Shape {
        let shapes: Vec<Shape> = arguments.iter().map(|given| self.visit(given)).collect();
        if self.depth == MAX_CALL_DEPTH {
            return Shape::default();
        }
        let function = &self.plan.code.functions[function.0];
        let parameters = function.parameters.iter().copied();
        self.locals.extend(parameters.zip(shapes));
        self.depth += 1;
        let result = self.visit(&function.body);
        self.depth -= 1;
        result
    }

    fn operator(&mut self, op: Op, operands: &[Expr]) -> Shape {
        use Op::*;
        if let (Element | VarElement | BoolElement | VarBoolElement, [array, indices]) =
            (op, operands)
            && let ExprKind::List(indices) = &uncoerced(indices).kind
        {
            let array = self.visit(array);
            return self.index(&array, indices);
        }
        let shapes: Vec<Shape> = operands.iter().map(|part| self.visit(part)).collect();
        let values = || shapes.iter().filter_map(|shape| shape.values);
        match (op, shapes.as_slice()) {
            (IntToVar | IntsToVars | BoolsToVars | BoolsToInts | VarBoolsToInts, [same]) => {
                return same.clone();
            }
            (Flatten, [list]) if list.dimensions.len() == 1 => return list.clone(),
            (Flatten | Reshape | Slice | SetToArray | ArrayToSet | UnionOfAll, [first, ..]) => {
                return Shape::of(first.values);
            }
            (IndexSet, [array, _]) => {
                let dimension = literal(&operands[1]).and_then(|at| usize::try_from(at).ok());
                return Shape::of(dimension.and_then(|at| array.dimensions.get(at).copied()));
            }
            (Union | Intersect | Diff | SymDiff, [left, right]) => {
                return Shape::of(self.merge(left.values, right.values));
            }
            (Eq | Ne | VarEq | VarNe | In | VarIn | Subset | SetEq | SetNe, [left, right]) => {
                if let Some(class) = self.merge(left.values, right.values) {
                    let mentioned = operands.iter().flat_map(literals);
                    self.constants.extend(mentioned.map(|value| (class, value)));
                }
            }
            (Lt | Le | VarLt | VarLe | Range, _) => self.compared.extend(values()),
            (GlobalCardinality, [counted, cover, _]) => {
                self.merge(counted.values, cover.values);
            }
            (BinPacking | BinPackingCapacity | BinPackingLoad, [bins, placed, sizes]) => {
                self.merge(bins.dimensions.first().copied(), placed.values);
                self.merge_dimensions(placed, sizes);
                self.calculated
                    .extend(bins.values.iter().chain(&sizes.values));
            }
            (Cumulative | Disjunctive | DisjunctiveStrict, [starts, others @ ..]) => {
                for other in others {
                    self.merge_dimensions(starts, other);
                }
                self.calculated.extend(values());
            }
            // A neighbour in the order, such as `day + 1`, is of the same sort.
            (Add | Sub | VarAdd | VarSub, [left, _]) if literal(&operands[1]).is_some() => {
                self.calculated.extend(left.values);
                return left.clone();
            }
            (Add | Sub | Mul | Div | Mod | Pow | Neg | Abs | Sum | Product | Min | Max, _)
            | (VarAdd | VarSub | VarMul | VarDiv | VarMod | VarNeg | VarAbs, _)
            | (VarSum | VarProduct | VarMin | VarMax, _) => self.calculated.extend(values()),
            _ => {}
        }
        Shape::default()
    }
}

fn uncoerced(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Op(Op::IntToVar | Op::IntsToVars, operands) => &operands[0],
        _ => expr,
    }
}

fn literal(expr: &Expr) -> Option<i64> {
    match uncoerced(expr).kind {
        ExprKind::Int(value) => Some(value),
        _ => None,
    }
}

/// The number that `expr` is, or those that it lists as a set.
fn literals(expr: &Expr) -> Vec<i64> {
    match &expr.kind {
        ExprKind::Op(Op::ArrayToSet, parts) | ExprKind::List(parts) => {
            parts.iter().flat_map(literals).collect()
        }
        _ => literal(expr).into_iter().collect(),
    }
}
