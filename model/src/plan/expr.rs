//! The expressions and statements of a Plan.
//!
//! Operands are evaluated from left to right. An expression's [`Effects`] include those of its
//! parts, less what it catches.

use std::ops::BitOr;

use multitac_syntax::Span;

use super::{EnumId, Failure, FunctionId, GlobalId, LocalId, Op, Type};

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub effects: Effects,
    /// Where an error in this expression is reported, and its source text.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Bool(bool),
    /// An integer, or the member at this position, from 1, of the type's enum.
    Int(i64),
    Float(f64),
    String(String),
    Global(GlobalId),
    Local(LocalId),
    /// The names of an enum's members.
    Names(EnumId),
    /// An array indexed from 1.
    List(Vec<Expr>),
    /// `Array::at`, with fixed indices.
    Index {
        array: Box<Expr>,
        indices: Vec<Expr>,
    },
    Op(Op, Vec<Expr>),
    Call(FunctionId, Vec<Expr>),
    /// `&&` of fixed Booleans.
    And(Box<Expr>, Box<Expr>),
    /// `||` of fixed Booleans.
    Or(Box<Expr>, Box<Expr>),
    /// A choice by a fixed condition, which evaluates only the branch that it takes.
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    /// The array, indexed from 1, of `body` for each binding of the clauses.
    Comprehension {
        clauses: Vec<Clause>,
        body: Box<Expr>,
    },
    /// `forall` or `exists` of fixed Booleans, which stops once the answer is known.
    Quantifier {
        is_universal: bool,
        clauses: Vec<Clause>,
        body: Box<Expr>,
    },
    /// Statements, then a value that may use their locals.
    Block(Vec<Stmt>, Box<Expr>),
    /// A Boolean context, which makes an undefined value false, or 0 for a rule's integer. It is
    /// `runtime::catch_var` if the body is variable and conditional, and else `runtime::catch`.
    Catch(Box<Expr>),
    /// A variable integer that needs to be defined only where the variable Boolean `condition`
    /// holds: `runtime::guarded`.
    Guarded {
        condition: Box<Expr>,
        value: Box<Expr>,
    },
}

/// One step of a nest of loops. Those after it, and the body, run inside it.
#[derive(Clone, Debug)]
pub enum Clause {
    /// Binds the local to each member of a set, or each element of an array.
    For(LocalId, Expr),
    Let(LocalId, Expr),
    /// Goes on only if a fixed Boolean holds.
    Where(Expr),
}

#[derive(Clone, Debug)]
pub enum Stmt {
    Let(LocalId, Expr),
    For {
        clauses: Vec<Clause>,
        body: Vec<Stmt>,
    },
    /// A choice by a fixed condition.
    If {
        condition: Expr,
        then: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    /// Evaluates an expression of type `Unit`, such as [`Op::Require`] or a global.
    Do(Expr),
}

/// What evaluation may do besides giving a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// It uses the builder.
    pub builds: bool,
    /// It may return an error, an undefined value included.
    pub fails: bool,
    /// It may return an undefined value.
    pub undefined: bool,
    /// It may add a condition to the builder's innermost Boolean context.
    pub conditional: bool,
}

impl Effects {
    /// Whether a Boolean with these effects needs a context of its own.
    pub fn is_partial(self) -> bool {
        self.undefined || self.conditional
    }
}

impl BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            builds: self.builds || other.builds,
            fails: self.fails || other.fails,
            undefined: self.undefined || other.undefined,
            conditional: self.conditional || other.conditional,
        }
    }
}

impl Expr {
    /// Works out the effects from the parts. The caller adds those of a called function's body.
    pub(crate) fn new(kind: ExprKind, ty: Type, span: Span) -> Self {
        let mut expr = Self {
            kind,
            ty,
            effects: Effects::default(),
            span,
        };
        let mut effects = Effects::default();
        expr.for_each_part(&mut |part| effects = effects | part.effects);
        match &expr.kind {
            ExprKind::Index { .. } => {
                effects.fails = true;
                effects.undefined = true;
            }
            ExprKind::Op(op, _) => {
                let info = op.info();
                effects.builds |= info.takes_builder;
                effects.fails |= info.failure != Failure::Never;
                effects.undefined |= info.failure == Failure::Undefined;
                effects.conditional |= info.is_conditional;
            }
            ExprKind::Catch(_) => {
                effects.fails = true;
                effects.undefined = false;
                if expr.ty.is_var() {
                    effects.builds = true;
                    effects.conditional = false;
                }
            }
            ExprKind::Guarded { .. } => {
                effects = Effects {
                    builds: true,
                    fails: true,
                    undefined: false,
                    conditional: true,
                };
            }
            _ => {}
        }
        expr.effects = effects;
        expr
    }

    /// Visits the expressions directly inside this one, in the order of evaluation.
    pub fn for_each_part<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        match &self.kind {
            ExprKind::Bool(_)
            | ExprKind::Int(_)
            | ExprKind::Float(_)
            | ExprKind::String(_)
            | ExprKind::Global(_)
            | ExprKind::Local(_)
            | ExprKind::Names(_) => {}
            ExprKind::List(parts) | ExprKind::Op(_, parts) | ExprKind::Call(_, parts) => {
                parts.iter().for_each(visit);
            }
            ExprKind::Index { array, indices } => {
                visit(array);
                indices.iter().for_each(visit);
            }
            ExprKind::And(first, second)
            | ExprKind::Or(first, second)
            | ExprKind::Guarded {
                condition: first,
                value: second,
            } => {
                visit(first);
                visit(second);
            }
            ExprKind::If {
                condition,
                then,
                otherwise,
            } => {
                visit(condition);
                visit(then);
                visit(otherwise);
            }
            ExprKind::Comprehension { clauses, body }
            | ExprKind::Quantifier { clauses, body, .. } => {
                clauses.iter().for_each(|clause| visit(clause.expr()));
                visit(body);
            }
            ExprKind::Block(statements, value) => {
                for statement in statements {
                    statement.for_each_expr(visit);
                }
                visit(value);
            }
            ExprKind::Catch(body) => visit(body),
        }
    }

    /// Visits this expression and every one inside it, but not the bodies of called functions.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        self.for_each_part(&mut |part| part.walk(visit));
    }
}

impl Clause {
    pub fn expr(&self) -> &Expr {
        match self {
            Self::For(_, expr) | Self::Let(_, expr) | Self::Where(expr) => expr,
        }
    }
}

impl Stmt {
    /// Visits the outermost expressions of this statement and of those inside it.
    pub fn for_each_expr<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        match self {
            Self::Let(_, expr) | Self::Do(expr) => visit(expr),
            Self::For { clauses, body } => {
                clauses.iter().for_each(|clause| visit(clause.expr()));
                body.iter().for_each(|inner| inner.for_each_expr(visit));
            }
            Self::If {
                condition,
                then,
                otherwise,
            } => {
                visit(condition);
                for inner in then.iter().chain(otherwise) {
                    inner.for_each_expr(visit);
                }
            }
        }
    }
}
