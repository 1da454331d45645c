//! Constraints at the root, where a conjunction is a sequence, a `forall` is a loop, and a global
//! constraint keeps its native form.

use multitac_syntax::Span;
use multitac_syntax::ast::{self, BinaryOp, ExprKind as Ast};

use super::aggregates::sole_comprehension;
use super::coerce::to_var;
use super::expr::connect;
use super::{Lowerer, Result};
use crate::plan::{Expr, ExprKind, Op, Scalar, Stmt};
use crate::with_stack;

/// The predicates that only say what their argument is for.
const LABELS: [&str; 3] = [
    "symmetry_breaking_constraint",
    "redundant_constraint",
    "implied_constraint",
];

/// Requires a Boolean. What is undefined in it makes the model fail just as well without a catch.
fn require(condition: Expr, statements: &mut Vec<Stmt>) {
    let span = condition.span;
    if !matches!(condition.kind, ExprKind::Bool(true)) {
        let condition = to_var(condition.uncaught());
        statements.push(Stmt::Do(Expr::op(Op::Require, [condition], span)));
    }
}

impl Lowerer<'_> {
    /// Adds the statements that make `condition` hold.
    pub(super) fn constrain(
        &mut self,
        condition: &ast::Expr,
        statements: &mut Vec<Stmt>,
    ) -> Result<()> {
        let span = condition.span;
        with_stack(|| match &condition.kind {
            Ast::Annotated { value, .. } => self.constrain(value, statements),
            Ast::Binary {
                op: BinaryOp::And,
                left,
                right,
            } => {
                self.constrain(left, statements)?;
                self.constrain(right, statements)
            }
            Ast::Binary {
                op: BinaryOp::Implies,
                left,
                right,
            } => self.constrain_if(left, right, &[], None, span, statements),
            Ast::If {
                branches,
                otherwise,
            } => self.constrain_branches(branches, otherwise.as_deref(), span, statements),
            Ast::Let { items, body } => self.scoped(|this| {
                this.let_items(items, true, statements)?;
                this.constrain(body, statements)
            }),
            Ast::Call { name, arguments } => {
                self.constrain_call(&name.name, arguments, span, statements)
            }
            _ => {
                require(self.boolean(condition)?, statements);
                Ok(())
            }
        })
    }

    fn constrain_branches(
        &mut self,
        branches: &[(ast::Expr, ast::Expr)],
        otherwise: Option<&ast::Expr>,
        span: Span,
        statements: &mut Vec<Stmt>,
    ) -> Result<()> {
        match (branches, otherwise) {
            ([(condition, then), rest @ ..], _) => {
                with_stack(|| self.constrain_if(condition, then, rest, otherwise, span, statements))
            }
            ([], Some(otherwise)) => self.constrain(otherwise, statements),
            ([], None) => Ok(()),
        }
    }

    /// The branches of a fixed condition are still at the root.
    fn constrain_if(
        &mut self,
        condition: &ast::Expr,
        then: &ast::Expr,
        rest: &[(ast::Expr, ast::Expr)],
        otherwise: Option<&ast::Expr>,
        span: Span,
        statements: &mut Vec<Stmt>,
    ) -> Result<()> {
        let condition = self.boolean(condition)?;
        if !condition.ty.is_var() {
            let (mut taken, mut skipped) = (Vec::new(), Vec::new());
            self.constrain(then, &mut taken)?;
            self.constrain_branches(rest, otherwise, span, &mut skipped)?;
            statements.push(Stmt::If {
                condition,
                then: taken,
                otherwise: skipped,
            });
            return Ok(());
        }
        let then = self.boolean(then)?;
        let whole = if rest.is_empty() && otherwise.is_none() {
            connect(BinaryOp::Implies, condition, then, span)
        } else {
            let rest = self.conditional(rest, otherwise, span)?;
            self.choose(condition, then, self.as_boolean(rest)?, span)?
        };
        require(whole, statements);
        Ok(())
    }

    fn constrain_call(
        &mut self,
        name: &str,
        arguments: &[ast::Expr],
        span: Span,
        statements: &mut Vec<Stmt>,
    ) -> Result<()> {
        if let ("forall", Some(comprehension)) = (name, sole_comprehension(arguments)) {
            return self.scoped(|this| this.constrain_all(comprehension, span, statements));
        }
        match (name, arguments) {
            (_, [labelled]) if LABELS.contains(&name) => self.constrain(labelled, statements),
            ("assert", [condition, message, rest @ ..]) if rest.len() <= 1 => {
                statements.push(self.assertion(condition, message, span)?);
                self.constrain_branches(&[], rest.first(), span, statements)
            }
            _ => {
                let call = self.call(name, arguments, true, span)?;
                if call.ty.is(Scalar::Unit) {
                    statements.push(Stmt::Do(call));
                } else {
                    require(self.as_boolean(call)?, statements);
                }
                Ok(())
            }
        }
    }

    fn constrain_all(
        &mut self,
        comprehension: &ast::Comprehension,
        span: Span,
        statements: &mut Vec<Stmt>,
    ) -> Result<()> {
        let loops = self.loops(&comprehension.generators)?;
        let mut body = Vec::new();
        if let Some(filter) = loops.filter {
            let condition = self.boolean(&comprehension.body)?;
            require(
                connect(BinaryOp::Implies, filter, condition, span),
                &mut body,
            );
        } else {
            self.constrain(&comprehension.body, &mut body)?;
        }
        let clauses = loops.clauses;
        statements.push(Stmt::For { clauses, body });
        Ok(())
    }
}
