//! Turns a formula that must hold into the most specific constraints that say it.

use multitac_syntax::IntSet;

use super::draft::Draft;
use super::formula::Formula;
use super::term::{Bool, BoolForm};
use crate::{Constraint, Linear, Lit, MAX_VALUE, Relation, Role, Task, Var};

/// `a -> (b /\ c)` becomes two clauses as long as `a` has at most this many literals.
const MOST_REPEATED_LITERALS: usize = 3;

/// `sum(earlier) + gap <= later`.
struct Precedence {
    earlier: Vec<Var>,
    gap: i64,
    later: Var,
}

impl Draft {
    pub fn require(&mut self, condition: Bool) {
        let (formula, holds) = match condition.0 {
            BoolForm::Const(true) => return,
            BoolForm::Const(false) => return self.refute(),
            BoolForm::Lit(lit) => return self.post_clause(vec![lit]),
            BoolForm::Pending { node, holds } => (self.nodes[node as usize].formula.clone(), holds),
        };
        match (formula, holds) {
            (Formula::All(parts), true) => parts.into_iter().for_each(|part| self.require(part)),
            (Formula::All(mut parts), false) => {
                parts.iter_mut().for_each(|part| *part = !*part);
                self.require_any(parts);
            }
            (Formula::Same(left, right), _) => {
                let right = if holds { right } else { !right };
                self.post_clause(vec![!left, right]);
                self.post_clause(vec![left, !right]);
            }
            (Formula::Compare(linear), true) => self.post_linear(linear),
            (Formula::Compare(linear), false) => self.post_linear(linear.negated()),
            (Formula::Member(var, set), true) => self.post_member(var, set),
            (Formula::Member(var, set), false) => {
                self.post_member(var, self.declared(var).diff(&set))
            }
        }
    }

    /// Requires `condition`, or adds it to the innermost open Boolean context.
    pub fn assume(&mut self, condition: Bool) {
        if self.contexts.is_empty() {
            self.require(condition);
        } else {
            self.conditions.push(condition);
        }
    }

    fn require_any(&mut self, options: Vec<Bool>) {
        if let [first, second] = options[..]
            && let Some(tasks) = self.as_disjunctive(first, second)
        {
            return self.post(Constraint::Disjunctive(tasks));
        }
        let mut flat = Vec::with_capacity(options.len());
        for option in options {
            self.push_options(option, &mut flat);
        }
        let is_conjunction =
            |option: &Bool| matches!(self.formula(*option), Some((Formula::All(_), true)));
        let is_short = flat.len() <= MOST_REPEATED_LITERALS + 1;
        let conjunction = flat.iter().position(is_conjunction).filter(|_| is_short);
        let distributed = conjunction.map(|position| flat.swap_remove(position));
        let Some(lits) = self.clause(flat) else {
            return;
        };
        let Some((Formula::All(parts), _)) = distributed.and_then(|all| self.formula(all)) else {
            return self.post_clause(lits);
        };
        for part in parts.clone() {
            let mut options: Vec<Bool> = lits.iter().map(|&lit| Bool(BoolForm::Lit(lit))).collect();
            self.push_options(part, &mut options);
            if let Some(lits) = self.clause(options) {
                self.post_clause(lits);
            }
        }
    }

    /// Adds `option` to a disjunction, opening it up if it is one itself.
    fn push_options(&mut self, option: Bool, options: &mut Vec<Bool>) {
        match self.formula(option) {
            Some((Formula::All(parts), false)) => options.extend(parts.iter().map(|&part| !part)),
            Some((Formula::Member(var, set), holds)) => {
                let spelled = self.spell_member(*var, &set.clone());
                self.push_options(if holds { spelled } else { !spelled }, options);
            }
            _ => options.push(option),
        }
    }

    /// The literals of a disjunction, or `None` if it always holds.
    fn clause(&mut self, options: Vec<Bool>) -> Option<Vec<Lit>> {
        let mut lits = Vec::with_capacity(options.len());
        for option in options {
            match self.resolve_bool(option).0 {
                BoolForm::Const(true) => return None,
                BoolForm::Lit(lit) => lits.push(lit),
                _ => {}
            }
        }
        Some(lits)
    }

    fn post_clause(&mut self, mut lits: Vec<Lit>) {
        lits.sort_unstable();
        lits.dedup();
        match lits[..] {
            [] => self.refute(),
            [first, .., last] if first.var != last.var => self.post(Constraint::Clause(lits)),
            [first, ..] => {
                let ranges = lits.iter().flat_map(|lit| lit.accepted_ranges());
                self.post_member(first.var, IntSet::from_ranges(ranges));
            }
        }
    }

    fn post_linear(&mut self, linear: Linear) {
        match (linear.as_difference(), linear.relation, linear.bound) {
            (Some((before, after)), Relation::AtMost, bound) => {
                self.post(Constraint::Difference {
                    before,
                    gap: -bound,
                    after,
                });
            }
            (Some((left, right)), Relation::Differs, 0) => {
                self.post(Constraint::NotEqual(left, right))
            }
            _ => {
                if let Some(var) = self.settled_by(&linear) {
                    self.mark_dependent(var);
                }
                self.post(Constraint::Linear(linear));
            }
        }
    }

    /// The declared variable that an equation gives the value of: the one that stands alone on
    /// its side, as in `total = a + b`.
    fn settled_by(&self, linear: &Linear) -> Option<Var> {
        let vars = &linear.sum.vars;
        let is_alone = |sign: i64| {
            vars.iter()
                .filter(|(weight, _)| weight.signum() == sign)
                .count()
                == 1
        };
        let mut candidates = vars.iter().rev().filter(|&&(weight, var)| {
            weight.abs() == 1 && self.problem.role(var) == Role::Decision
        });
        let &(_, var) = candidates.find(|&&(weight, _)| is_alone(weight))?;
        (linear.relation == Relation::Equals).then_some(var)
    }

    /// Recognises `a + d <= b \/ b + e <= a` as two tasks that do not overlap.
    fn as_disjunctive(&mut self, first: Bool, second: Bool) -> Option<Vec<Task>> {
        let (first, second) = (self.as_precedence(first)?, self.as_precedence(second)?);
        let (first_start, second_start) = (second.later, first.later);
        Some(vec![
            self.task_of(&first, first_start)?,
            self.task_of(&second, second_start)?,
        ])
    }

    fn as_precedence(&self, condition: Bool) -> Option<Precedence> {
        let linear = match self.formula(condition)? {
            (Formula::Compare(linear), _) if linear.sum.term_count() > 3 => return None,
            (Formula::Compare(linear), true) => linear.clone(),
            (Formula::Compare(linear), false) => linear.clone().negated(),
            _ => return None,
        };
        let with_weight = |wanted: i64| -> Vec<Var> {
            let terms = linear
                .sum
                .vars
                .iter()
                .filter(|&&(weight, _)| weight == wanted);
            terms.map(|&(_, var)| var).collect()
        };
        let earlier = with_weight(1);
        let [later] = with_weight(-1)[..] else {
            return None;
        };
        let has_no_other_term = earlier.len() + 1 == linear.sum.term_count();
        let gap = -linear.bound;
        (linear.relation == Relation::AtMost && has_no_other_term).then_some(Precedence {
            earlier,
            gap,
            later,
        })
    }

    fn task_of(&mut self, precedence: &Precedence, start: Var) -> Option<Task> {
        let duration = match (&precedence.earlier[..], precedence.gap) {
            (&[only], gap @ 0..=MAX_VALUE) if only == start => self.constant(gap),
            (&[one, other], 0) if one == start => other,
            (&[other, one], 0) if one == start => other,
            _ => return None,
        };
        (self.var_bounds(duration).0 >= 0).then_some(Task { start, duration })
    }
}
