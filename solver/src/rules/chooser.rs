//! Applies an [`Order`] at a choice point, one rule at a time over the candidates still tied.

use std::cmp::Reverse;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Order, Rules, State, ValueRule, VariableRule};
use crate::{Exchange, Lit, Problem, Var, Work};

/// A wider domain is not listed value by value, and learned value rules pass it over.
pub(crate) const MOST_LISTED_VALUES: u64 = 1024;

const WORK_PER_CANDIDATE: Work = 2;

/// Where a variable first occurs in the search annotation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    step: u32,
    position: u32,
}

const UNMENTIONED: Place = Place {
    step: u32::MAX,
    position: u32::MAX,
};

pub struct Chooser<'a> {
    problem: &'a Problem,
    order: &'a Order,
    places: Vec<Place>,
    tied_values: Vec<i64>,
    rng: ChaCha8Rng,
}

impl<'a> Chooser<'a> {
    pub fn new(problem: &'a Problem, order: &'a Order, seed: u64) -> Self {
        let mut places = vec![UNMENTIONED; problem.var_count()];
        for (step, branching) in (0..).zip(problem.annotation()) {
            for (position, var) in (0..).zip(&branching.vars) {
                let place = &mut places[var.index()];
                *place = Place { step, position }.min(*place);
            }
        }
        Self {
            problem,
            order,
            places,
            tied_values: Vec::new(),
            rng: ChaCha8Rng::seed_from_u64(seed),
        }
    }

    /// Keeps the `candidates` that the variable rules like best, in their given order.
    pub fn narrow(
        &self,
        candidates: &mut Vec<Var>,
        state: &impl State,
        rules: &mut impl Rules,
    ) -> Work {
        let mut work = 0;
        for &rule in &self.order.variables {
            work += self.narrow_by(rule, candidates, state, rules);
        }
        work
    }

    /// Keeps the `candidates` that one rule likes best, in their given order.
    pub fn narrow_by(
        &self,
        rule: VariableRule,
        candidates: &mut Vec<Var>,
        state: &impl State,
        rules: &mut impl Rules,
    ) -> Work {
        if candidates.len() < 2 {
            return 0;
        }
        let mut work = WORK_PER_CANDIDATE * candidates.len() as Work;
        match rule {
            VariableRule::Annotation => {
                keep_best(candidates, |var| Reverse(self.places[var.index()].step));
                let step = self.places[candidates[0].index()].step;
                if let Some(branching) = self.problem.annotation().get(step as usize) {
                    work += self.narrow_by(branching.variable, candidates, state, rules);
                }
            }
            VariableRule::InputOrder => {
                keep_best(candidates, |var| Reverse((self.places[var.index()], var)));
            }
            VariableRule::SmallestDomain => keep_best(candidates, |var| Reverse(state.size(var))),
            VariableRule::LargestDomain => keep_best(candidates, |var| state.size(var)),
            VariableRule::SmallestMin => keep_best(candidates, |var| Reverse(state.min(var))),
            VariableRule::LargestMax => keep_best(candidates, |var| state.max(var)),
            VariableRule::MostConflicts => keep_best(candidates, |var| state.weight(var)),
            VariableRule::ConflictsPerValue => {
                keep_best(candidates, |var| state.weight(var) / state.size(var) as f64);
            }
            VariableRule::Learned(rule) => {
                work += rules.refresh(rule, state);
                keep_best(candidates, |var| rules.variable_score(rule, var));
            }
        }
        work
    }

    /// The literal to try first on the open variable `var`. Neither it nor its negation is
    /// entailed, and it excludes no value from the middle of a wide domain.
    pub fn branch(
        &mut self,
        var: Var,
        state: &impl State,
        rules: &mut impl Rules,
        exchange: &mut Exchange,
    ) -> Lit {
        self.tied_values.clear();
        for &rule in &self.order.values {
            if let Some(lit) = self.branch_by(rule, var, state, rules, exchange) {
                return lit;
            }
        }
        self.least_value(var, state)
    }

    /// Decides, or narrows `tied_values`. While that is empty, all values are tied.
    fn branch_by(
        &mut self,
        rule: ValueRule,
        var: Var,
        state: &impl State,
        rules: &mut impl Rules,
        exchange: &mut Exchange,
    ) -> Option<Lit> {
        let (min, max) = (state.min(var), state.max(var));
        let middle = (min + max).div_euclid(2);
        let untouched = self.tied_values.is_empty();
        match rule {
            ValueRule::Annotation => {
                let step = self.places[var.index()].step as usize;
                let rule = self.problem.annotation().get(step)?.value;
                self.branch_by(rule, var, state, rules, exchange)
            }
            ValueRule::Incumbent => {
                let value = exchange.incumbent()?[var.index()];
                let is_tied = untouched || self.tied_values.contains(&value);
                (is_tied && state.contains(var, value)).then(|| towards(var, value, state))
            }
            ValueRule::LowerHalf if untouched => Some(var.at_most(middle)),
            ValueRule::UpperHalf if untouched => Some(var.at_least(middle + 1)),
            ValueRule::Min | ValueRule::LowerHalf => Some(self.least_value(var, state)),
            ValueRule::Max | ValueRule::UpperHalf => {
                let value = self.tied_values.last().copied().unwrap_or(max);
                Some(towards(var, value, state))
            }
            ValueRule::Median | ValueRule::Random => {
                if !self.list_values(var, state, exchange) {
                    return Some(var.at_most(middle));
                }
                let position = match rule {
                    ValueRule::Random => self.rng.random_range(0..self.tied_values.len()),
                    _ => (self.tied_values.len() - 1) / 2,
                };
                Some(towards(var, self.tied_values[position], state))
            }
            ValueRule::Learned(rule) => {
                if self.list_values(var, state, exchange) && self.tied_values.len() > 1 {
                    exchange.spend(rules.refresh(rule, state));
                    keep_best(&mut self.tied_values, |value| {
                        rules.value_score(rule, var, value)
                    });
                }
                None
            }
        }
    }

    fn least_value(&self, var: Var, state: &impl State) -> Lit {
        let value = self.tied_values.first().copied().unwrap_or(state.min(var));
        towards(var, value, state)
    }

    /// Fills `tied_values` unless the domain is too wide.
    fn list_values(&mut self, var: Var, state: &impl State, exchange: &mut Exchange) -> bool {
        if self.tied_values.is_empty()
            && state.max(var).abs_diff(state.min(var)) < MOST_LISTED_VALUES
        {
            self.tied_values.extend(state.values(var));
        }
        exchange.spend(3 * WORK_PER_CANDIDATE * self.tied_values.len() as Work);
        !self.tied_values.is_empty()
    }
}

/// A decision that leads to `var = value`. In a wide domain it takes two bounds, since the
/// other branch could not record the hole.
fn towards(var: Var, value: i64, state: &impl State) -> Lit {
    if state.records_holes(var) {
        var.equals(value)
    } else if value == state.max(var) {
        var.at_least(value)
    } else {
        var.at_most(value)
    }
}

#[inline]
fn keep_best<T: Copy, K: PartialOrd>(items: &mut Vec<T>, mut key: impl FnMut(T) -> K) {
    let Some(&first) = items.first() else { return };
    let mut best = key(first);
    let mut kept = 1;
    for position in 1..items.len() {
        let item = items[position];
        let score = key(item);
        if score < best {
            continue;
        }
        if score > best {
            (best, kept) = (score, 0);
        }
        items[kept] = item;
        kept += 1;
    }
    items.truncate(kept);
}
