//! Chooses what a call means: a function of the model, an operator or a function of the prelude.
//!
//! The overload that needs the least coercion wins, and among equals the first in that order.

use multitac_syntax::Span;
use multitac_syntax::ast;

use super::aggregates::sole_comprehension;
use super::coerce::{convert, cost};
use super::{Lowerer, Mode, Result, UNSUPPORTED};
use crate::plan::{Expr, Op, Type};
use crate::program::is_standard_name;

enum Overload<'a> {
    Function(&'a ast::Function),
    Operator(Op),
}

impl<'a> Lowerer<'a> {
    /// Lowers `name(arguments)`. At the root, the result may be a constraint with no value.
    pub(super) fn call(
        &mut self,
        name: &str,
        arguments: &[ast::Expr],
        is_root: bool,
        span: Span,
    ) -> Result<Expr> {
        if let Some(comprehension) = sole_comprehension(arguments)
            && let Some(aggregate) = self.aggregate(name, comprehension, span)?
        {
            return Ok(self.zero_if_empty(name, aggregate));
        }
        if self.mode == Mode::Rule
            && let Some(observation) = self.observation(name, arguments, span)?
        {
            return Ok(observation);
        }
        if let ("assert", [condition, message, value @ ..]) = (name, arguments)
            && value.len() <= 1
        {
            let check = self.assertion(condition, message, span)?;
            let value = match value.first() {
                Some(value) => self.expr(value)?,
                None => Expr::boolean(true, span),
            };
            return Ok(Expr::block(vec![check], value, span));
        }
        let arguments = self.exprs(arguments)?;
        let result = self.apply_in(name, arguments, is_root, span)?;
        Ok(self.zero_if_empty(name, result))
    }

    /// Calls a function or an operator on lowered arguments, for its value.
    pub(super) fn apply(&mut self, name: &str, arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        self.apply_in(name, arguments, false, span)
    }

    fn apply_in(
        &mut self,
        name: &str,
        arguments: Vec<Expr>,
        is_root: bool,
        span: Span,
    ) -> Result<Expr> {
        match self.best_overload(name, &arguments, is_root, span) {
            Some(Overload::Function(function)) => {
                self.call_function(function, arguments, is_root, span)
            }
            Some(Overload::Operator(op)) => {
                let converted = arguments.into_iter().zip(op.info().parameters);
                let converted = converted.map(|(argument, shape)| match shape.scalar {
                    Some(scalar) => convert(argument, scalar, shape.is_array),
                    None => argument,
                });
                Ok(Expr::op(op, converted.collect::<Vec<_>>(), span))
            }
            None => self.builtin(name, arguments, span),
        }
    }

    fn best_overload(
        &self,
        name: &str,
        arguments: &[Expr],
        is_root: bool,
        span: Span,
    ) -> Option<Overload<'a>> {
        let prelude = self.program.prelude;
        let functions = |in_prelude: bool| {
            let overloads = self.program.overloads(name);
            let overloads = overloads.filter(move |f| (f.name.span.file == prelude) == in_prelude);
            overloads.filter_map(|f| Some((self.call_cost(f, arguments)?, Overload::Function(f))))
        };
        let operators = |is_global: bool| {
            let named = Op::ALL.iter().filter(move |op| {
                op.info().is_global == is_global && op.info().names.contains(&name)
            });
            named.filter_map(|&op| {
                Some((self.operator_cost(op, arguments)?, Overload::Operator(op)))
            })
        };
        // What a model calls its own functions must not change the meaning of the prelude.
        let mut own = functions(false).filter(|_| span.file != prelude).peekable();
        if is_root
            && own.peek().is_none()
            && let Some((_, native)) = operators(true).next()
        {
            return Some(native);
        }
        let candidates = own.chain(operators(false)).chain(functions(true));
        let (_, best) = candidates.min_by_key(|(cost, _)| *cost)?;
        Some(best)
    }

    fn operator_cost(&self, op: Op, arguments: &[Expr]) -> Option<u32> {
        let info = op.info();
        if info.parameters.len() != arguments.len()
            || (info.takes_builder && self.mode == Mode::Output)
        {
            return None;
        }
        let pairs = arguments.iter().zip(info.parameters);
        let costs = pairs.map(|(argument, shape)| match shape.scalar {
            Some(scalar) => cost(argument, scalar, shape.is_array),
            None => argument.ty.is_array().then_some(0),
        });
        costs.sum()
    }

    /// The error for a call that nothing matches.
    pub(super) fn no_overload<T>(&self, name: &str, arguments: &[Expr], span: Span) -> Result<T> {
        let types: Vec<&Type> = arguments.iter().map(|argument| &argument.ty).collect();
        self.refuse_variable_floats(&types, span)?;
        if ["/", "int2float", "sqrt"].contains(&name) && types.iter().any(|ty| ty.is_var()) {
            return self.unsupported(span, "float variables");
        }
        let described: Vec<String> = types.iter().map(|ty| self.describe(ty)).collect();
        let described = described.join(", ");
        let is_operator = Op::ALL.iter().any(|op| op.info().names.contains(&name));
        let message = if is_standard_name(name) {
            format!("`{name}({described})` is {UNSUPPORTED}")
        } else if is_operator || self.program.overloads(name).next().is_some() {
            format!("`{name}` does not take ({described})")
        } else {
            format!("no definition of `{name}({described})` is known")
        };
        self.error(span, message)
    }
}
