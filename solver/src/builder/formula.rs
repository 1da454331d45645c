//! Comparisons and connectives. They stay pending until required or needed as a literal.

use multitac_syntax::IntSet;

use super::draft::Draft;
use super::sums::shifted;
use super::term::{Bool, BoolForm, Int};
use crate::{Function, Linear, Lit, Relation, Test, Var};

/// Up to this many values are spelled out as `x = a \/ x = b`, which needs no new variable.
const MOST_SPELLED_VALUES: u64 = 8;

pub(super) struct Node {
    pub formula: Formula,
    /// The literal that stands for the formula, once one was needed.
    resolved: Option<Bool>,
}

#[derive(Clone)]
pub(super) enum Formula {
    /// Two parts or more, none of them constant or itself a conjunction.
    All(Vec<Bool>),
    Same(Lit, Lit),
    Compare(Linear),
    /// A proper part of the variable's declared domain.
    Member(Var, IntSet),
}

impl Draft {
    fn pending(&mut self, formula: Formula) -> Bool {
        self.nodes.push(Node {
            formula,
            resolved: None,
        });
        let node = self.nodes.len() as u32 - 1;
        Bool(BoolForm::Pending { node, holds: true })
    }

    /// The formula behind a pending handle, and whether the handle affirms or denies it.
    pub fn formula(&self, condition: Bool) -> Option<(&Formula, bool)> {
        match condition.0 {
            BoolForm::Pending { node, holds } => Some((&self.nodes[node as usize].formula, holds)),
            _ => None,
        }
    }

    /// Folds `lit` if the declared domain decides it.
    pub fn literal(&self, lit: Lit) -> Bool {
        let Lit { var, test, value } = lit;
        let (min, max) = self.var_bounds(var);
        let is_decided = match test {
            Test::Equals | Test::Differs => min == max || !self.declared(var).contains(value),
            Test::AtMost | Test::AtLeast => lit.accepts(min) == lit.accepts(max),
        };
        if is_decided {
            return lit.accepts(min).into();
        }
        Bool(BoolForm::Lit(match (min, max) {
            (0, 1) if lit.accepts(1) => var.is_true(),
            (0, 1) => !var.is_true(),
            _ => lit,
        }))
    }

    pub fn compare(&mut self, left: Int, relation: Relation, right: Int) -> Bool {
        if let (Some(var), Some(value)) = (left.var(), self.fixed_value(right)) {
            return self.compare_scaled(1, var, relation, value);
        }
        let difference = self.affine([(1, left), (-1, right)]);
        let (min, max) = (difference.min, difference.max);
        let is_decided = match relation {
            Relation::AtMost => max <= 0 || min > 0,
            Relation::Equals | Relation::Differs => min == max || min > 0 || max < 0,
        };
        if is_decided {
            return relation.holds(min, 0).into();
        }
        let (sum, bound) = (difference.sum, -difference.constant);
        if let ([(weight, var)], []) = (&sum.vars[..], &sum.lits[..]) {
            return self.compare_scaled(*weight, *var, relation, bound);
        }
        let linear = Linear {
            sum,
            relation,
            bound,
        };
        match self.as_connective(&linear) {
            Some(connective) => connective,
            None => self.pending(Formula::Compare(linear)),
        }
    }

    /// `weight * var relation bound`.
    fn compare_scaled(&self, weight: i64, var: Var, relation: Relation, bound: i64) -> Bool {
        match relation {
            Relation::AtMost if weight > 0 => self.literal(var.at_most(bound.div_euclid(weight))),
            Relation::AtMost => self.literal(var.at_least(-bound.div_euclid(-weight))),
            _ if bound % weight != 0 => (relation == Relation::Differs).into(),
            Relation::Equals => self.literal(var.equals(bound / weight)),
            Relation::Differs => self.literal(var.differs(bound / weight)),
        }
    }

    /// Recognises a count of literals that only says "all", "none", "some" or "both alike".
    fn as_connective(&mut self, linear: &Linear) -> Option<Bool> {
        let lits = &linear.sum.lits;
        if !linear.sum.vars.is_empty() {
            return None;
        }
        let total: i64 = lits.iter().map(|&(weight, _)| weight).sum();
        let lightest = lits.iter().map(|&(weight, _)| weight).min()?;
        let parts = lits.iter().map(|&(_, lit)| Bool(BoolForm::Lit(lit)));
        let connective = match (linear.relation, linear.bound) {
            (Relation::AtMost, bound) if bound >= total - lightest => !self.all(parts),
            (Relation::AtMost, bound) if bound < lightest => !self.any(parts),
            (Relation::AtMost, _) => return None,
            (_, 0) => !self.any(parts),
            (_, bound) if bound == total => self.all(parts),
            (_, bound) => match lits[..] {
                [(a, left), (b, right)] if a == bound && b == bound => self.same_lits(left, !right),
                _ => return None,
            },
        };
        let is_denied = linear.relation == Relation::Differs;
        Some(if is_denied { !connective } else { connective })
    }

    pub fn member(&mut self, term: Int, set: &IntSet) -> Bool {
        let domain = self.domain(term);
        let allowed = domain.intersect(set);
        if allowed.is_empty() || allowed == domain {
            return (!allowed.is_empty()).into();
        }
        if term.var().is_none() && allowed.is_range() {
            let (min, max) = allowed.ranges().next().unwrap_or_default();
            return self.between(term, min, max);
        }
        let (var, offset) = self.shifted_var_of(term);
        self.pending(Formula::Member(var, shifted(&allowed, -offset)))
    }

    pub fn between(&mut self, term: Int, min: i64, max: i64) -> Bool {
        if min == max {
            return self.compare(term, Relation::Equals, min.into());
        }
        let from_min = self.compare(min.into(), Relation::AtMost, term);
        let up_to_max = self.compare(term, Relation::AtMost, max.into());
        self.all([from_min, up_to_max])
    }

    /// Membership in terms of literals on the variable.
    pub fn spell_member(&mut self, var: Var, set: &IntSet) -> Bool {
        let excluded = self.declared(var).diff(set);
        let shorter = if set.len() <= excluded.len() {
            set
        } else {
            &excluded
        };
        let parts: Vec<Bool> = if shorter.len() <= MOST_SPELLED_VALUES {
            shorter
                .iter()
                .map(|value| self.literal(var.equals(value)))
                .collect()
        } else {
            let within = |(min, max)| self.between(var.into(), min, max);
            shorter.ranges().map(within).collect()
        };
        let in_shorter = self.any(parts);
        if shorter == set {
            in_shorter
        } else {
            !in_shorter
        }
    }

    pub fn all(&mut self, conditions: impl IntoIterator<Item = Bool>) -> Bool {
        let mut parts = Vec::new();
        for condition in conditions {
            match (condition.0, self.formula(condition)) {
                (BoolForm::Const(true), _) => {}
                (BoolForm::Const(false), _) => return false.into(),
                (_, Some((Formula::All(inner), true))) => parts.extend_from_slice(inner),
                _ => parts.push(condition),
            }
        }
        parts.sort_unstable();
        parts.dedup();
        match parts[..] {
            [] => true.into(),
            [only] => only,
            _ => self.pending(Formula::All(parts)),
        }
    }

    pub fn any(&mut self, conditions: impl IntoIterator<Item = Bool>) -> Bool {
        !self.all(conditions.into_iter().map(|condition| !condition))
    }

    pub fn same(&mut self, left: Bool, right: Bool) -> Bool {
        match (left.fixed_value(), right.fixed_value()) {
            (Some(value), _) => return if value { right } else { !right },
            (_, Some(value)) => return if value { left } else { !left },
            _ => {}
        }
        let (left, right) = (self.resolve_bool(left), self.resolve_bool(right));
        match (left.lit(), right.lit()) {
            (Some(left), Some(right)) => self.same_lits(left, right),
            _ => self.same(left, right),
        }
    }

    fn same_lits(&mut self, left: Lit, right: Lit) -> Bool {
        if left == right || left == !right {
            return (left == right).into();
        }
        self.pending(Formula::Same(left.min(right), left.max(right)))
    }

    /// An equal handle that is a literal or a constant.
    pub fn resolve_bool(&mut self, condition: Bool) -> Bool {
        let BoolForm::Pending { node, holds } = condition.0 else {
            return condition;
        };
        let resolved = match self.nodes[node as usize].resolved {
            Some(resolved) => resolved,
            None => self.reify(self.nodes[node as usize].formula.clone()),
        };
        self.nodes[node as usize].resolved = Some(resolved);
        if holds { resolved } else { !resolved }
    }

    fn reify(&mut self, formula: Formula) -> Bool {
        let function = match formula {
            Formula::All(parts) if parts.iter().all(|part| part.lit().is_some()) => {
                Function::All(parts.iter().filter_map(|part| part.lit()).collect())
            }
            Formula::All(parts) => {
                let parts: Vec<Bool> = parts
                    .into_iter()
                    .map(|part| self.resolve_bool(part))
                    .collect();
                let conjunction = self.all(parts);
                return self.resolve_bool(conjunction);
            }
            Formula::Same(left, right) => Function::Same(left, right),
            // `x != y` and `x = y` share one variable.
            Formula::Compare(linear) if linear.relation == Relation::Differs => {
                return !self.reify(Formula::Compare(linear.negated()));
            }
            Formula::Compare(linear) => Function::Compare(linear),
            Formula::Member(var, set) => {
                let spelled = self.spell_member(var, &set);
                return self.resolve_bool(spelled);
            }
        };
        let var = self.define(function, IntSet::range(0, 1));
        Bool(BoolForm::Lit(var.is_true()))
    }
}
