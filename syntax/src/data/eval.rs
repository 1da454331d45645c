//! Evaluates the expressions of dzn data.
//!
//! Values are untyped here: an enum member is its position. An undefined result travels up as
//! [`Failure::Undefined`] until a Boolean context turns it into `false`.

use std::collections::HashMap;

use super::{Binding, Data, Lookup, conform, functions, operators};
use crate::ast::{BaseType, BinaryOp, Expr, ExprKind, LetItem, StringPart, UnaryOp};
use crate::{
    Diagnostic, EnumType, FromValue, IntSet, OpError, OpResult, Scalar, Shape, Span, Value, print,
};

pub(super) struct Evaluator<'a, 'l> {
    pub data: &'a Data,
    /// The shape of the value being read, whose enums' members need no lookup.
    pub shape: Option<&'a Shape>,
    lookup: &'a mut Lookup<'l>,
    /// What `lookup` has answered, so that a loop asks only once.
    globals: HashMap<String, Option<Binding>>,
    pub locals: Vec<(&'a str, Value)>,
}

pub(super) enum Failure {
    Undefined(Span, OpError),
    Fatal(Diagnostic),
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::Fatal(error)
    }
}

pub(super) type Evaluated<T = Value> = Result<T, Failure>;

impl<'a, 'l> Evaluator<'a, 'l> {
    pub fn new(data: &'a Data, shape: Option<&'a Shape>, lookup: &'a mut Lookup<'l>) -> Self {
        Self {
            data,
            shape,
            lookup,
            globals: HashMap::new(),
            locals: Vec::new(),
        }
    }

    /// The value of a whole right-hand side.
    pub fn assigned_value(&mut self, expr: &'a Expr) -> Result<Value, Diagnostic> {
        if let Some(Scalar::Enum(of)) = self.shape.map(|shape| &shape.scalar) {
            self.check_members(expr, of)?;
        }
        self.eval(expr).map_err(|failure| match failure {
            Failure::Undefined(span, cause) => self.data.sources.error(span, cause.to_string()),
            Failure::Fatal(error) => error,
        })
    }

    pub fn at<T>(&self, span: Span, result: OpResult<T>) -> Evaluated<T> {
        result.map_err(|cause| match cause {
            OpError::Undefined(_) => Failure::Undefined(span, cause),
            _ => Failure::Fatal(self.data.sources.error(span, cause.to_string())),
        })
    }

    fn refuse<T>(&self, span: Span, what: &str) -> Evaluated<T> {
        Err(self
            .data
            .sources
            .error(span, format!("{what} are not supported in data"))
            .into())
    }

    pub fn eval_as<T: FromValue>(&mut self, expr: &'a Expr) -> Evaluated<T> {
        let value = self.eval(expr)?;
        self.at(expr.span, T::from_value(&value))
    }

    pub fn condition(&mut self, expr: &'a Expr) -> Evaluated<bool> {
        match self.eval_as(expr) {
            Err(Failure::Undefined(..)) => Ok(false),
            other => other,
        }
    }

    pub fn eval(&mut self, expr: &'a Expr) -> Evaluated {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Bool(truth) => Ok(Value::Bool(*truth)),
            ExprKind::Int(int) => Ok(Value::Int(*int)),
            ExprKind::Float(float) => Ok(Value::Float(*float)),
            ExprKind::String(text) => Ok(text.as_str().into()),
            ExprKind::Interpolation(parts) => self.interpolate(parts),
            ExprKind::Absent => Ok(Value::Absent),
            ExprKind::Anonymous => Ok(self
                .data
                .literals
                .get(&span)
                .cloned()
                .unwrap_or(Value::Hole)),
            ExprKind::Ident(name) => self.name(name, span),
            ExprKind::Set(members) => {
                let members = members.iter().map(|member| self.eval_as::<i64>(member));
                members.collect::<Evaluated<_>>().map(Value::Set)
            }
            ExprKind::Array(elements) => self.list(&mut elements.iter()),
            ExprKind::Array2d {
                rows,
                row_indices,
                column_indices,
            } => self.matrix(rows, [row_indices, column_indices], span),
            ExprKind::Array3d { lengths, elements } => {
                let list = self.list(&mut elements.iter())?;
                self.at(
                    span,
                    list.reshape(&lengths.map(|length| IntSet::range(1, length as i64))),
                )
            }
            ExprKind::IndexedArray { indices, elements } => {
                self.indexed_list(indices, elements, span)
            }
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension, span),
            ExprKind::Index { array, indices } => self.access(array, indices, span),
            ExprKind::If {
                branches,
                otherwise,
            } => self.conditional(branches, otherwise.as_deref(), span),
            ExprKind::Let { items, body } => {
                let outer = self.locals.len();
                let value = self.bind(items).and_then(|()| self.eval(body));
                self.locals.truncate(outer);
                value
            }
            ExprKind::Call { name, arguments } => {
                let arguments = arguments.iter().map(|argument| self.eval(argument));
                let arguments = arguments.collect::<Evaluated<Vec<_>>>()?;
                self.at(span, functions::call(&name.name, &arguments))
            }
            ExprKind::Unary {
                op: UnaryOp::Not,
                operand,
            } => Ok(Value::Bool(!self.condition(operand)?)),
            ExprKind::Unary { op, operand } => {
                let operand = self.eval(operand)?;
                self.at(span, operators::signed(*op, &operand))
            }
            ExprKind::Binary { op, left, right } => self.binary(*op, left, right, span),
            ExprKind::Annotated { value, .. } => self.eval(value),
            ExprKind::Infinity => self.refuse(span, "infinite values"),
            ExprKind::OpenRange { .. } => self.refuse(span, "open ranges and slices"),
            ExprKind::NamedArgument { .. } => self.refuse(span, "named arguments"),
            ExprKind::Tuple(_) | ExprKind::Record(_) | ExprKind::Field { .. } => {
                self.refuse(span, "tuples and records")
            }
        }
    }

    fn global(&mut self, name: &str) -> Result<Option<&Binding>, Diagnostic> {
        if !self.globals.contains_key(name) {
            let binding = match self.expected_member(name) {
                Some(member) => Some(member),
                None => (self.lookup)(name)?,
            };
            self.globals.insert(name.into(), binding);
        }
        Ok(self.globals[name].as_ref())
    }

    fn expected_member(&self, name: &str) -> Option<Binding> {
        let shape = self.shape?;
        let of_elements = match &shape.scalar {
            Scalar::Enum(of) => Some(of),
            _ => None,
        };
        let of_indices = shape
            .dimensions
            .iter()
            .filter_map(|dimension| dimension.labels.as_ref());
        of_elements.into_iter().chain(of_indices).find_map(|of| {
            if of.name() == name {
                return Some(Binding::Value(Value::Set(of.as_set())));
            }
            Some(Binding::Member(of.clone(), of.position(name)?))
        })
    }

    /// The enum that `name` is a member of, if any.
    pub fn enum_of(&mut self, name: &str) -> Result<Option<EnumType>, Diagnostic> {
        Ok(match self.global(name)? {
            Some(Binding::Member(of, _)) => Some(of.clone()),
            _ => None,
        })
    }

    fn name(&mut self, name: &str, span: Span) -> Evaluated {
        if let Some((_, value)) = self.locals.iter().rfind(|(local, _)| *local == name) {
            return Ok(value.clone());
        }
        match self.global(name)? {
            Some(Binding::Value(value)) => return Ok(value.clone()),
            Some(Binding::Member(_, position)) => return Ok(Value::Int(*position)),
            None => {}
        }
        let data = self.data;
        let Some(assignment) = data.find_unique(name)? else {
            let cause = match self.shape.map(|shape| &shape.scalar) {
                Some(Scalar::Enum(of)) => format!("`{name}` is not a member of `{}`", of.name()),
                _ => format!("`{name}` is not defined"),
            };
            return Err(data.sources.error(span, cause).into());
        };
        let Some(expression) = &assignment.expression else {
            return Err(data
                .sources
                .error(span, format!("the model does not declare `{name}`"))
                .into());
        };
        let value = data.unless_cyclic(assignment, || {
            Evaluator::new(data, None, self.lookup).assigned_value(expression)
        })?;
        self.globals
            .insert(name.into(), Some(Binding::Value(value.clone())));
        Ok(value)
    }

    fn interpolate(&mut self, parts: &'a [StringPart]) -> Evaluated {
        let mut text = String::new();
        for part in parts {
            match part {
                StringPart::Text(plain) => text += plain,
                StringPart::Shown(expr) => text += &print::show(&self.eval(expr)?, &Scalar::Int),
            }
        }
        Ok(text.into())
    }

    fn access(&mut self, array: &'a Expr, indices: &'a [Expr], span: Span) -> Evaluated {
        let array = self.eval(array)?;
        let mut index = Vec::new();
        for expr in indices {
            match self.eval(expr)? {
                Value::Set(_) => return self.refuse(expr.span, "slices"),
                value => index.push(self.at(expr.span, i64::from_value(&value))?),
            }
        }
        self.at(span, functions::element_at(&array, &index))
    }

    fn conditional(
        &mut self,
        branches: &'a [(Expr, Expr)],
        otherwise: Option<&'a Expr>,
        span: Span,
    ) -> Evaluated {
        for (condition, value) in branches {
            if self.condition(condition)? {
                return self.eval(value);
            }
        }
        match otherwise {
            Some(value) => self.eval(value),
            None => self.refuse(span, "conditionals without `else`"),
        }
    }

    fn bind(&mut self, items: &'a [LetItem]) -> Evaluated<()> {
        for item in items {
            match item {
                LetItem::Constraint(condition) if self.condition(condition)? => {}
                LetItem::Constraint(condition) => {
                    return self.at(
                        condition.span,
                        Err(OpError::undefined("this constraint does not hold")),
                    );
                }
                LetItem::Declaration(local) => {
                    let Some(definition) = &local.value else {
                        return self.refuse(local.span, "local variables without a value");
                    };
                    let mut value = self.eval(definition)?;
                    match &local.ty.base {
                        BaseType::Float if local.ty.indices.is_empty() => {
                            value = self.at(
                                local.span,
                                conform::conform(value, &Shape::scalar(Scalar::Float), false),
                            )?;
                        }
                        BaseType::Domain(domain) => {
                            let domain = self.eval_as(domain)?;
                            self.at(local.span, functions::check_domain(&value, &domain))?;
                        }
                        _ => {}
                    }
                    self.locals.push((&local.name.name, value));
                }
            }
        }
        Ok(())
    }

    fn binary(&mut self, op: BinaryOp, left: &'a Expr, right: &'a Expr, span: Span) -> Evaluated {
        use BinaryOp::{And, Default, Equivalent, ImpliedBy, Implies, Or, Xor};
        Ok(Value::Bool(match op {
            And => self.condition(left)? && self.condition(right)?,
            Or => self.condition(left)? || self.condition(right)?,
            Implies => !self.condition(left)? || self.condition(right)?,
            ImpliedBy => self.condition(left)? || !self.condition(right)?,
            Equivalent => self.condition(left)? == self.condition(right)?,
            Xor => self.condition(left)? != self.condition(right)?,
            Default => {
                return match self.eval(left) {
                    Ok(Value::Absent) | Err(Failure::Undefined(..)) => self.eval(right),
                    other => other,
                };
            }
            _ => {
                let operands = self
                    .eval(left)
                    .and_then(|left| Ok((left, self.eval(right)?)));
                return match operands {
                    Err(Failure::Undefined(..)) if operators::is_comparison(op) => {
                        Ok(Value::Bool(false))
                    }
                    Err(failure) => Err(failure),
                    Ok((left, right)) => self.at(span, operators::binary(op, &left, &right)),
                };
            }
        }))
    }
}
