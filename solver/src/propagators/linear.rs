//! `sum <= bound`, perhaps under a condition. An equation is two of these.
//!
//! The *slack* is the bound less the least that the sum can be. A term is narrowed only if its
//! *swing*, from its least to its greatest, exceeds the slack, so terms are kept in falling order
//! of their swing at the root and most runs look at none of them a second time.

use std::cmp::Reverse;

use super::narrow::{is_off, is_on, refute, watch_lits};
use super::view::View;
use super::{Conflict, Event, Hint, Propagate, Prune};
use crate::{Domains, Lit, Problem, Sum, Var, Work};

/// Any other hint is the position of a term, with the literals counted after the variables.
const REFUTED: Hint = Hint::MAX;

/// A positive weight on a variable or its negation.
struct Term {
    weight: i64,
    view: View,
    root_min: i64,
    root_swing: i64,
}

pub struct SumAtMost {
    condition: Option<Lit>,
    terms: Box<[Term]>,
    lits: Box<[(i64, Lit)]>,
    bound: i64,
}

impl SumAtMost {
    pub(super) fn new(problem: &Problem, condition: Option<Lit>, sum: Sum, bound: i64) -> Self {
        let term = |&(weight, var): &(i64, Var)| {
            let (min, max) = problem.bounds(var);
            Term {
                weight: weight.abs(),
                view: View::new(var, weight < 0),
                root_min: if weight < 0 { -max } else { min },
                root_swing: weight.abs() * (max - min),
            }
        };
        let mut terms: Box<[Term]> = sum.vars.iter().map(term).collect();
        terms.sort_by_key(|term| Reverse(term.root_swing));
        let mut lits = sum.lits.into_boxed_slice();
        lits.sort_by_key(|&(weight, _)| Reverse(weight));
        Self {
            condition,
            terms,
            lits,
            bound,
        }
    }

    pub fn condition(&self) -> Option<Lit> {
        self.condition
    }

    pub fn vars(&self) -> impl ExactSizeIterator<Item = (i64, Var)> {
        self.terms
            .iter()
            .map(|term| (term.view.signed(term.weight), term.view.var()))
    }

    /// Their weights are positive, and the heaviest comes first.
    pub fn lits(&self) -> &[(i64, Lit)] {
        &self.lits
    }

    pub fn bound(&self) -> i64 {
        self.bound
    }

    pub fn term_count(&self) -> usize {
        self.terms.len() + self.lits.len()
    }

    #[inline]
    fn slack(&self, domains: &impl Domains) -> i64 {
        let mut slack = self.bound;
        for term in &self.terms {
            slack -= term.weight * term.view.least(domains);
        }
        for &(weight, lit) in &self.lits {
            slack -= weight * i64::from(domains.entails(lit));
        }
        slack
    }

    /// By how much more than enough the sum passes the bound when `goal` is denied.
    fn surplus(&self, goal: Option<Lit>, position: usize, before: &impl Domains) -> i64 {
        let denial = if let Some(term) = self.terms.get(position) {
            term.weight * (term.view.bound_in(goal) + 1 - term.view.least(before))
        } else {
            let lit = self.lits.get(position - self.terms.len());
            lit.map_or(0, |&(weight, _)| weight)
        };
        denial - self.slack(before) - 1
    }
}

impl Propagate for SumAtMost {
    fn watches(&self, watch: &mut dyn FnMut(Var, Event)) {
        for term in &self.terms {
            term.view.watch_min(watch);
        }
        watch_lits(
            self.lits.iter().map(|&(_, lit)| lit).chain(self.condition),
            watch,
        );
    }

    fn propagate(&mut self, domains: &mut impl Prune) -> Result<(), Conflict> {
        if is_off(domains, self.condition) {
            domains.spend(4);
            return Ok(());
        }
        domains.spend(8 + 3 * self.term_count() as Work / 2);
        let slack = self.slack(domains);
        if slack < 0 {
            return refute(domains, self.condition, REFUTED);
        }
        if !is_on(domains, self.condition) {
            return Ok(());
        }
        let mut visited = 0;
        let swinging = self.terms.iter().take_while(|term| term.root_swing > slack);
        for (hint, term) in (0..).zip(swinging) {
            visited += 1;
            let least = term.view.least(domains);
            if term.weight * (term.view.greatest(domains) - least) > slack {
                term.view
                    .lower_max(domains, least + slack / term.weight, hint)?;
            }
        }
        let heavy = self.lits.iter().take_while(|&&(weight, _)| weight > slack);
        for (hint, &(_, lit)) in (self.terms.len() as Hint..).zip(heavy) {
            visited += 1;
            if !domains.entails(lit) && !domains.entails(!lit) {
                domains.infer(!lit, hint)?;
            }
        }
        domains.spend(3 * visited);
        Ok(())
    }

    /// Spends the surplus on leaving out the lightest literals, and then on weakening bounds.
    fn explain(
        &mut self,
        goal: Option<Lit>,
        hint: Hint,
        before: &impl Domains,
        because: &mut Vec<Lit>,
    ) -> Work {
        if hint != REFUTED {
            because.extend(self.condition);
        }
        let narrowed = hint as usize;
        let mut surplus = self.surplus(goal, narrowed, before);
        for (position, &(weight, lit)) in self.lits.iter().enumerate().rev() {
            if self.terms.len() + position == narrowed || !before.entails(lit) {
                continue;
            }
            if weight <= surplus {
                surplus -= weight;
            } else {
                because.push(lit);
            }
        }
        for (position, term) in self.terms.iter().enumerate().rev() {
            let least = term.view.least(before);
            let gain = term.weight * (least - term.root_min);
            if position == narrowed {
                continue;
            } else if gain <= surplus {
                surplus -= gain;
            } else {
                because.push(term.view.at_least(least - surplus / term.weight));
                surplus %= term.weight;
            }
        }
        10 + 6 * self.term_count() as Work
    }
}
