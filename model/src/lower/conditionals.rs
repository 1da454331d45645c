//! `if` expressions. A branch needs to be defined only where it is taken.

use multitac_syntax::Span;
use multitac_syntax::ast;

use super::coerce::to_var;
use super::{Lowerer, Result};
use crate::plan::{Expr, Op, Scalar};

impl Lowerer<'_> {
    pub(super) fn conditional(
        &mut self,
        branches: &[(ast::Expr, ast::Expr)],
        otherwise: Option<&ast::Expr>,
        span: Span,
    ) -> Result<Expr> {
        let mut lowered = Vec::new();
        for (condition, then) in branches {
            lowered.push((self.boolean(condition)?, self.expr(then)?));
        }
        let mut rest = match (otherwise, lowered.last()) {
            (Some(otherwise), _) => self.expr(otherwise)?,
            (None, Some((_, then))) => self.missing_branch(then, span)?,
            (None, None) => Expr::boolean(true, span),
        };
        for (condition, then) in lowered.into_iter().rev() {
            rest = self.choose(condition, then, rest, span)?;
        }
        Ok(rest)
    }

    /// What an `if` without `else` stands for when no branch is taken.
    fn missing_branch(&self, then: &Expr, span: Span) -> Result<Expr> {
        let nothing = Expr::list(Scalar::Int, Vec::new(), span);
        match then.ty.scalar.par() {
            _ if then.ty.is_array() => Ok(nothing),
            Scalar::Bool => Ok(Expr::boolean(true, span)),
            Scalar::String => Ok(Expr::string("", span)),
            Scalar::Set => self.set_of(nothing),
            _ => Ok(Expr::integer(0, span)),
        }
    }

    /// `if condition then then else otherwise endif`, for a fixed or a variable condition.
    pub(super) fn choose(
        &mut self,
        condition: Expr,
        then: Expr,
        otherwise: Expr,
        span: Span,
    ) -> Result<Expr> {
        let [then, otherwise] = self.unify_pair(then, otherwise, span)?;
        if !condition.ty.is_var() {
            return Ok(Expr::choice(condition, then, otherwise, span));
        }
        if then.ty.is_array() || then.ty.scalar.var().is_none() {
            let features = format!("variable choices of {}", self.describe(&then.ty));
            return self.unsupported(span, &features);
        }
        let (then, otherwise) = (to_var(then), to_var(otherwise));
        let mut statements = Vec::new();
        let is_partial = (then.effects | otherwise.effects).is_partial();
        let condition = if then.is_boolean() || is_partial {
            self.share("condition", condition, &mut statements)
        } else {
            condition
        };
        let chosen = if then.is_boolean() {
            let then = Expr::op(Op::VarImplies, [condition.clone(), then], span);
            let otherwise = Expr::op(Op::VarOr, [condition, otherwise], span);
            Expr::op(Op::VarAnd, [then, otherwise], span)
        } else {
            let members = then.ty.members;
            let then = then.guarded_by(condition.clone());
            let otherwise = otherwise.guarded_by(condition.clone().negated());
            Expr::op(Op::VarIf, [condition, then, otherwise], span).in_enum(members)
        };
        Ok(Expr::block(statements, chosen, span))
    }
}
