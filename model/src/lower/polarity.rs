//! Rejects a local variable without a definition wherever its context may be made false.
//!
//! Such a variable says "there is a value", and the solver may pick it. Under a negation it would
//! have to say "for every value", which no search for one value can show.

use std::collections::HashSet;

use super::{Lowerer, Result};
use crate::plan::{ConstraintItem, Expr, ExprKind, FunctionId, Goal, Op, Role, Scalar};
use crate::with_stack;

/// Which way the nearest Boolean context can help to satisfy the model.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Polarity {
    Positive,
    Negative,
    Mixed,
}

impl Polarity {
    fn flipped(self) -> Self {
        match self {
            Self::Positive => Self::Negative,
            Self::Negative => Self::Positive,
            Self::Mixed => Self::Mixed,
        }
    }

    /// The polarity of the Boolean `part` of `whole`, which has this one.
    fn of_part(self, whole: &Expr, part: &Expr) -> Self {
        let is = |other: &Expr| std::ptr::eq(part, other);
        match &whole.kind {
            // A new variable belongs to the context of its `let`, however it is used there.
            _ if matches!(part.kind, ExprKind::Op(Op::NewBool | Op::NewBools, _)) => self,
            ExprKind::Op(Op::VarNot, _) => self.flipped(),
            ExprKind::Op(Op::VarImplies, parts) if is(&parts[0]) => self.flipped(),
            ExprKind::Op(
                Op::VarImplies
                | Op::VarAnd
                | Op::VarOr
                | Op::VarAll
                | Op::VarAny
                | Op::Concat
                | Op::Assume
                | Op::Require,
                _,
            )
            | ExprKind::List(_)
            | ExprKind::Catch(_)
            | ExprKind::If { .. } => self,
            ExprKind::Block(_, body) | ExprKind::Comprehension { body, .. } if is(body) => self,
            _ => Self::Mixed,
        }
    }
}

struct Search<'a> {
    lowerer: &'a Lowerer<'a>,
    /// Whether a function's promise to be total is believed.
    trusts_promises: bool,
    visited: HashSet<(FunctionId, Polarity)>,
    found: Option<&'a Expr>,
}

impl<'a> Search<'a> {
    fn new(lowerer: &'a Lowerer<'a>, trusts_promises: bool) -> Self {
        Self {
            lowerer,
            trusts_promises,
            visited: HashSet::new(),
            found: None,
        }
    }

    fn visit(&mut self, expr: &'a Expr, polarity: Polarity) {
        match expr.kind {
            ExprKind::Op(Op::NewInt | Op::NewBool | Op::NewInts | Op::NewBools, _)
                if polarity != Polarity::Positive =>
            {
                self.found.get_or_insert(expr);
            }
            ExprKind::Call(id, _) if self.visited.insert((id, polarity)) => {
                let is_total = self.trusts_promises && self.lowerer.instances.total.contains(&id);
                let polarity = if is_total {
                    Polarity::Positive
                } else {
                    polarity
                };
                with_stack(|| self.visit(&self.lowerer.code.functions[id.0].body, polarity));
            }
            _ => {}
        }
        expr.for_each_part(&mut |part| match part.ty.scalar {
            Scalar::VarBool => self.visit(part, polarity.of_part(expr, part)),
            _ => self.visit(part, polarity),
        });
    }
}

impl Lowerer<'_> {
    pub(super) fn check_polarities(
        &self,
        constraints: &[ConstraintItem],
        goal: &Goal,
    ) -> Result<()> {
        let mut search = Search::new(self, true);
        for declaration in self.declarations.iter() {
            if let Role::Defined(value) = &declaration.role {
                let polarity = match value.ty.scalar {
                    Scalar::VarBool => Polarity::Mixed,
                    _ => Polarity::Positive,
                };
                search.visit(value, polarity);
            }
        }
        for statement in constraints.iter().flat_map(|item| &item.body) {
            statement.for_each_expr(&mut |part| search.visit(part, Polarity::Positive));
        }
        if let Some(objective) = goal.objective() {
            search.visit(objective, Polarity::Positive);
        }
        match search.found {
            Some(variable) => self.error(
                variable.span,
                "a local variable needs a definition where its context is negated or mixed",
            ),
            None => Ok(()),
        }
    }

    /// Whether evaluating `expr` may make a variable without a definition.
    pub(super) fn has_free_variable(&self, expr: &Expr) -> bool {
        let mut search = Search::new(self, false);
        search.visit(expr, Polarity::Mixed);
        search.found.is_some()
    }
}
