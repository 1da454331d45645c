//! Walks a Plan's expressions and statements. It decides nothing: each operator is one call of
//! the function that generated code calls too.
//!
//! Globals and locals are slots. Arguments and the elements of an unfinished array wait on one
//! stack, which each expression leaves as it found it, also on an error.

mod dispatch;
mod value;

use std::ops::ControlFlow;

use multitac_solver::runtime::{self, Depth, Fallback, Locate, Result};
use multitac_solver::{Bool, Int};
use multitac_syntax::{EnumType, Span};

pub use dispatch::Receivers;
pub use value::Value;
pub(crate) use value::{Held, mistyped, with_array};

use crate::plan::{Clause, Code, Expr, ExprKind, Function, LocalId, Op, Scalar, Stmt};
use crate::with_stack;

/// The most indices that an access keeps off the heap.
const USUAL_RANK: usize = 6;

pub struct Interpreter<'a> {
    code: &'a Code,
    globals: &'a [Value],
    enums: &'a [EnumType],
    on: Receivers<'a>,
    slots: &'a mut Slots,
}

/// The memory of an interpreter, which outlives it since the globals grow between declarations.
pub struct Slots {
    locals: Vec<Value>,
    stack: Vec<Value>,
}

impl Slots {
    pub fn new(code: &Code) -> Self {
        Self {
            locals: vec![Value::Unit; code.locals.len()],
            stack: Vec::new(),
        }
    }
}

type Flow = Result<ControlFlow<()>>;
const GO_ON: Flow = Ok(ControlFlow::Continue(()));

impl<'a> Interpreter<'a> {
    pub fn new(
        code: &'a Code,
        globals: &'a [Value],
        enums: &'a [EnumType],
        on: Receivers<'a>,
        slots: &'a mut Slots,
    ) -> Self {
        Self {
            code,
            globals,
            enums,
            on,
            slots,
        }
    }

    #[inline]
    pub fn bind(&mut self, local: LocalId, value: Value) {
        self.slots.locals[local.0] = value;
    }

    /// The value of a name, which can be read without a copy.
    #[inline]
    fn named(&self, expr: &Expr) -> Option<&Value> {
        match expr.kind {
            ExprKind::Global(id) => Some(&self.globals[id.0]),
            ExprKind::Local(local) => Some(&self.slots.locals[local.0]),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn eval_as<T: Held>(&mut self, expr: &Expr) -> Result<T> {
        match self.named(expr) {
            Some(value) => Ok(value.get()),
            None => Ok(self.eval(expr)?.get()),
        }
    }

    pub fn eval(&mut self, expr: &Expr) -> Result<Value> {
        Ok(match &expr.kind {
            ExprKind::Bool(value) => Value::Bool(*value),
            ExprKind::Int(value) => Value::Int(*value),
            ExprKind::Float(value) => Value::Float(*value),
            ExprKind::String(text) => Value::String(text.clone()),
            ExprKind::Global(id) => self.globals[id.0].clone(),
            ExprKind::Local(local) => self.slots.locals[local.0].clone(),
            ExprKind::Names(id) => Value::Names(self.enums[id.0].clone()),
            ExprKind::List(elements) => {
                return self.with_values(elements, |this, base| {
                    Ok(Value::list(expr.ty.scalar, &this.slots.stack[base..]))
                });
            }
            ExprKind::Index { array, indices } => return self.index(array, indices, expr.span),
            ExprKind::Op(op, arguments) => return self.operate(*op, arguments, expr.span),
            ExprKind::Call(id, arguments) => {
                let function = &self.code.functions[id.0];
                return self
                    .with_values(arguments, |this, base| this.call(function, base, expr.span));
            }
            ExprKind::And(left, right) => Value::Bool(self.eval_as(left)? && self.eval_as(right)?),
            ExprKind::Or(left, right) => Value::Bool(self.eval_as(left)? || self.eval_as(right)?),
            ExprKind::If {
                condition,
                then,
                otherwise,
            } => {
                let taken = if self.eval_as(condition)? {
                    then
                } else {
                    otherwise
                };
                return self.eval(taken);
            }
            ExprKind::Comprehension { clauses, body } => return self.comprehension(clauses, body),
            ExprKind::Quantifier {
                is_universal,
                clauses,
                body,
            } => Value::Bool(self.quantifier(*is_universal, clauses, body)?),
            ExprKind::Block(statements, value) => {
                self.run(statements)?;
                return self.eval(value);
            }
            ExprKind::Catch(body) => match expr.ty.scalar {
                Scalar::Bool => runtime::catch(self.eval_as::<bool>(body))?.into(),
                Scalar::Int => runtime::catch(self.eval_as::<i64>(body))?.into(),
                Scalar::VarBool => self.catch_variable::<Bool>(body)?.into(),
                _ => self.catch_variable::<Int>(body)?.into(),
            },
            ExprKind::Guarded { condition, value } => {
                let condition = self.eval_as(condition)?;
                runtime::guarded(self.on.builder, condition, || self.eval_as(value))?.into()
            }
        })
    }

    /// Pushes the values of `exprs`, and calls `consume` with the position of the first.
    #[inline]
    fn with_values(
        &mut self,
        exprs: &[Expr],
        consume: impl FnOnce(&mut Self, usize) -> Result<Value>,
    ) -> Result<Value> {
        let base = self.slots.stack.len();
        let pushed = exprs.iter().try_for_each(|expr| self.push(expr));
        let result = pushed.and_then(|()| consume(self, base));
        self.slots.stack.truncate(base);
        result
    }

    #[inline]
    fn push(&mut self, expr: &Expr) -> Result<()> {
        let value = self.eval(expr)?;
        self.slots.stack.push(value);
        Ok(())
    }

    /// Evaluates an operand into `computed`, unless it is a name and so can be borrowed.
    #[inline]
    fn prepare(&mut self, operand: &Expr, computed: &mut Value) -> Result<()> {
        if self.named(operand).is_none() {
            *computed = self.eval(operand)?;
        }
        Ok(())
    }

    #[inline]
    fn prepared<'v>(&'v self, operand: &Expr, computed: &'v Value) -> &'v Value {
        self.named(operand).unwrap_or(computed)
    }

    fn operate(&mut self, op: Op, operands: &[Expr], span: Span) -> Result<Value> {
        let [left, right] = operands else {
            return self.operate_on_any(op, operands, span);
        };
        let mut computed = [Value::Unit, Value::Unit];
        self.prepare(left, &mut computed[0])?;
        self.prepare(right, &mut computed[1])?;
        let values = [
            self.prepared(left, &computed[0]),
            self.prepared(right, &computed[1]),
        ];
        dispatch::apply(op, &values, self.on).at(span)
    }

    fn operate_on_any(&mut self, op: Op, operands: &[Expr], span: Span) -> Result<Value> {
        self.with_values(operands, |this, base| match &this.slots.stack[base..] {
            [only] => dispatch::apply(op, &[only], this.on).at(span),
            all => dispatch::apply(op, &Vec::from_iter(all), this.on).at(span),
        })
    }

    fn index(&mut self, array: &Expr, indices: &[Expr], span: Span) -> Result<Value> {
        let mut computed = Value::Unit;
        self.prepare(array, &mut computed)?;
        let mut usual = [0; USUAL_RANK];
        let mut unusual;
        let index = match usual.get_mut(..indices.len()) {
            Some(index) => index,
            None => {
                unusual = vec![0; indices.len()];
                &mut unusual[..]
            }
        };
        for (value, expr) in index.iter_mut().zip(indices) {
            *value = self.eval_as(expr)?;
        }
        with_array!(self.prepared(array, &computed), array => {
            array.at(index).at(span).cloned().map(Value::from)
        })
    }

    /// Calls a function on the arguments that lie on the stack from `base`.
    fn call(&mut self, function: &Function, base: usize, span: Span) -> Result<Value> {
        if !function.is_recursive {
            return self.enter(function, base);
        }
        let _depth = Depth::enter().at(span)?;
        let take = |local: &LocalId| std::mem::take(&mut self.slots.locals[local.0]);
        let saved: Vec<Value> = function.locals.iter().map(take).collect();
        let result = self.enter(function, base);
        for (&local, value) in function.locals.iter().zip(saved) {
            self.bind(local, value);
        }
        result
    }

    fn enter(&mut self, function: &Function, base: usize) -> Result<Value> {
        let Slots { locals, stack } = &mut *self.slots;
        for (parameter, argument) in function.parameters.iter().zip(stack.drain(base..)) {
            locals[parameter.0] = argument;
        }
        with_stack(|| self.eval(&function.body))
    }

    fn comprehension(&mut self, clauses: &[Clause], body: &Expr) -> Result<Value> {
        let base = self.slots.stack.len();
        let flow = self.each(clauses, &mut |this| this.push(body).and(GO_ON));
        let elements = flow.map(|_| Value::list(body.ty.scalar, &self.slots.stack[base..]));
        self.slots.stack.truncate(base);
        elements
    }

    fn quantifier(&mut self, is_universal: bool, clauses: &[Clause], body: &Expr) -> Result<bool> {
        let flow = self.each(clauses, &mut |this| match this.eval_as::<bool>(body)? {
            holds if holds == is_universal => GO_ON,
            _ => Ok(ControlFlow::Break(())),
        })?;
        Ok(flow.is_continue() == is_universal)
    }

    fn catch_variable<T: Held + Fallback>(&mut self, body: &Expr) -> Result<T> {
        if body.effects.conditional {
            runtime::catch_var(self.on.builder, || self.eval_as(body))
        } else {
            runtime::catch(self.eval_as(body))
        }
    }

    /// Calls `visit` for each binding of the clauses, until it breaks.
    fn each(&mut self, clauses: &[Clause], visit: &mut dyn FnMut(&mut Self) -> Flow) -> Flow {
        for (position, clause) in clauses.iter().enumerate() {
            match clause {
                Clause::Where(condition) => {
                    if !self.eval_as::<bool>(condition)? {
                        return GO_ON;
                    }
                }
                Clause::Let(local, value) => {
                    let value = self.eval(value)?;
                    self.bind(*local, value);
                }
                Clause::For(local, source) => {
                    let inner = &clauses[position + 1..];
                    return match &self.eval(source)? {
                        Value::Set(set) => self.each_of(*local, set.iter(), inner, visit),
                        array => with_array!(array, array => {
                            self.each_of(*local, array.iter().cloned(), inner, visit)
                        }),
                    };
                }
            }
        }
        visit(self)
    }

    fn each_of(
        &mut self,
        local: LocalId,
        values: impl Iterator<Item = impl Into<Value>>,
        inner: &[Clause],
        visit: &mut dyn FnMut(&mut Self) -> Flow,
    ) -> Flow {
        for value in values {
            self.bind(local, value.into());
            if self.each(inner, visit)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        GO_ON
    }

    pub fn run(&mut self, statements: &[Stmt]) -> Result<()> {
        for statement in statements {
            match statement {
                Stmt::Let(local, value) => {
                    let value = self.eval(value)?;
                    self.bind(*local, value);
                }
                Stmt::For { clauses, body } => {
                    let _ = self.each(clauses, &mut |this| this.run(body).and(GO_ON))?;
                }
                Stmt::If {
                    condition,
                    then,
                    otherwise,
                } => {
                    let taken = if self.eval_as(condition)? {
                        then
                    } else {
                        otherwise
                    };
                    self.run(taken)?;
                }
                Stmt::Do(effect) => drop(self.eval(effect)?),
            }
        }
        Ok(())
    }
}
