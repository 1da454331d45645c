//! The standard functions whose types the operator table and the prelude cannot express.

use multitac_syntax::Span;
use multitac_syntax::ast;

use super::{Lowerer, Result};
use crate::plan::{Clause, Expr, ExprKind, Op, Scalar, Stmt, Type};

/// The `n` of `arraynd`.
fn reshape_rank(name: &str) -> Option<usize> {
    name.strip_prefix("array")?.strip_suffix('d')?.parse().ok()
}

/// The dimension, from 1, and the number of dimensions that an `index_set` function asks for.
fn index_set_position(name: &str) -> Option<(usize, usize)> {
    if name == "index_set" {
        return Some((1, 1));
    }
    let (dimension, rank) = name.strip_prefix("index_set_")?.split_once("of")?;
    let position = (dimension.parse().ok()?, rank.parse().ok()?);
    Some(position).filter(|&(dimension, rank)| (1..=rank).contains(&dimension))
}

impl Lowerer<'_> {
    pub(super) fn builtin(
        &mut self,
        name: &str,
        mut arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        let count = arguments.len();
        if let Some((dimension, rank)) = index_set_position(name)
            && count == 1
            && arguments[0].ty.dimensions.len() == rank
        {
            return Ok(arguments.remove(0).index_set(dimension - 1, span));
        }
        if count > 1 && reshape_rank(name) == Some(count - 1) {
            let array = self.as_array(arguments.remove(count - 1))?;
            let sets = arguments
                .into_iter()
                .map(|set| self.coerce_to(set, Scalar::Set));
            return Ok(array.reshaped(sets.collect::<Result<_>>()?, span));
        }
        match (name, count) {
            ("show" | "format", 1) => self.show(arguments.remove(0)),
            ("array1d", 1) => {
                let array = self.as_array(arguments.remove(0))?;
                Ok(Expr::op(Op::Flatten, [array], span))
            }
            ("arrayXd", 2) if arguments[0].ty.is_array() => {
                let mut statements = Vec::new();
                let shape = self.share("shape", arguments.remove(0), &mut statements);
                let dimensions = 0..shape.ty.dimensions.len();
                let sets = dimensions.map(|dimension| shape.clone().index_set(dimension, span));
                let array = self.as_array(arguments.remove(0))?;
                let reshaped = array.reshaped(sets.collect(), span);
                Ok(Expr::block(statements, reshaped, span))
            }
            ("++", 2) if arguments.iter().all(|part| part.ty.dimensions.len() == 1) => {
                let (parts, _) = self.unify(arguments, span)?;
                Ok(Expr::op(Op::Concat, parts, span))
            }
            _ => self.no_overload(name, &arguments, span),
        }
    }

    /// MiniZinc's `show`.
    pub(super) fn show(&mut self, value: Expr) -> Result<Expr> {
        let span = value.span;
        if value.ty.is_var() {
            if self.frame.in_message {
                return Ok(Expr::string(self.sources.snippet(span), span));
            }
            return self.unsupported(span, "strings that show a variable outside an output item");
        }
        if value.ty.is_array() {
            let element = self.temporary("element", value.ty.element());
            let shown = self.show(self.local(element, span))?;
            let shown = Expr::comprehension(vec![Clause::For(element, value)], shown, span);
            return Ok(Expr::op(Op::ShowList, [shown], span));
        }
        let names = value.ty.members.map(|id| {
            let ty = Type::of(Scalar::Names);
            Expr::new(ExprKind::Names(id), ty, span)
        });
        Ok(match (value.ty.scalar, names) {
            (Scalar::Int, Some(names)) => Expr::op(Op::ShowMember, [value, names], span),
            (Scalar::Set, Some(names)) => Expr::op(Op::ShowMembers, [value, names], span),
            (Scalar::Int, None) => Expr::op(Op::ShowInt, [value], span),
            (Scalar::Set, None) => Expr::op(Op::ShowSet, [value], span),
            (Scalar::Float, _) => Expr::op(Op::ShowFloat, [value], span),
            (Scalar::String, _) => Expr::op(Op::ShowString, [value], span),
            _ => Expr::op(Op::ShowBool, [value], span),
        })
    }

    /// The check that `assert(condition, message)` makes. Only a failure builds the message.
    pub(super) fn assertion(
        &mut self,
        condition: &ast::Expr,
        message: &ast::Expr,
        span: Span,
    ) -> Result<Stmt> {
        let condition = self.expr_of(condition, Scalar::Bool)?;
        let outer = std::mem::replace(&mut self.frame.in_message, true);
        let message = self.expr_of(message, Scalar::String);
        self.frame.in_message = outer;
        Ok(Stmt::If {
            condition: condition.negated(),
            then: vec![Stmt::Do(Expr::op(Op::AssertionFailed, [message?], span))],
            otherwise: Vec::new(),
        })
    }
}
