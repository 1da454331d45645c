//! Counts how many variables take each value of one window, and how many still could.

use super::narrow::{WINDOW, absence, inferred, lower_max, ones, raise_min, watch_bounds};
use super::{Conflict, Event, Hint, Propagate, Prune};
use crate::{Domains, Lit, Var, Work};

const COUNT_ROSE: Hint = 0;
const COUNT_FELL: Hint = 1;
const VALUE_FULL: Hint = 2;
const VALUE_NEEDED: Hint = 3;
/// A hint holds one of the four above and the position of the count.
const PER_COUNT: Hint = 4;

pub struct Counting {
    vars: Box<[Var]>,
    /// Values in rising order, less than a window apart, with the variables that count them.
    counts: Box<[(i64, Var)]>,
    /// The variables that are not fixed, with their values in the window.
    open: Vec<(Var, u64)>,
}

impl Counting {
    pub fn new(vars: &[Var], counts: &[(i64, Var)]) -> Self {
        Self {
            vars: vars.into(),
            counts: counts.into(),
            open: Vec::with_capacity(vars.len()),
        }
    }
}

impl Propagate for Counting {
    fn watches(&self, watch: &mut dyn FnMut(Var, Event)) {
        for &var in &self.vars {
            watch(var, Event::Shrinks);
        }
        for &(_, count) in &self.counts {
            watch_bounds(count, watch);
        }
    }

    fn propagate(&mut self, domains: &mut impl Prune) -> Result<(), Conflict> {
        let first = self.counts[0].0;
        let (mut taken, mut candidates) = ([0_u32; WINDOW as usize], [0_u32; WINDOW as usize]);
        let mut work = 20 + 4 * self.vars.len() + 6 * self.counts.len();
        self.open.clear();
        for &var in &self.vars {
            let values = domains.window(var, first);
            let tally = if domains.is_fixed(var) {
                &mut taken
            } else {
                self.open.push((var, values));
                &mut candidates
            };
            work += values.count_ones() as usize;
            ones(values).for_each(|offset| tally[offset] += 1);
        }
        domains.spend(work as Work);
        for (position, &(value, count)) in self.counts.iter().enumerate() {
            let (offset, hint) = ((value - first) as usize, position as Hint * PER_COUNT);
            let least = i64::from(taken[offset]);
            let most = least + i64::from(candidates[offset]);
            raise_min(domains, count, least, hint + COUNT_ROSE)?;
            lower_max(domains, count, most, hint + COUNT_FELL)?;
            let is_full = domains.max(count) == least;
            if least == most || !(is_full || domains.min(count) == most) {
                continue;
            }
            domains.spend(self.open.len() as Work);
            for &(var, _) in self
                .open
                .iter()
                .filter(|(_, values)| values >> offset & 1 == 1)
            {
                if is_full {
                    domains.infer(var.differs(value), hint + VALUE_FULL)?;
                } else {
                    domains.infer(var.equals(value), hint + VALUE_NEEDED)?;
                }
            }
        }
        Ok(())
    }

    fn explain(
        &mut self,
        goal: Option<Lit>,
        hint: Hint,
        before: &impl Domains,
        because: &mut Vec<Lit>,
    ) -> Work {
        let goal = inferred(goal);
        let (value, count) = self.counts[(hint / PER_COUNT) as usize];
        let kind = hint % PER_COUNT;
        let bound = match kind {
            COUNT_ROSE | COUNT_FELL => goal.value,
            VALUE_FULL => before.max(count),
            _ => before.min(count),
        };
        let is_witness = |var: &Var| kind < VALUE_FULL || *var != goal.var;
        let witnesses = self.vars.iter().copied().filter(is_witness);
        if kind == COUNT_ROSE || kind == VALUE_FULL {
            let takers = witnesses
                .map(|var| var.equals(value))
                .filter(|&lit| before.entails(lit));
            because.extend(takers.take(bound.max(0) as usize));
            because.extend((kind == VALUE_FULL).then_some(count.at_most(bound)));
        } else {
            let lacking = witnesses.filter(|&var| !before.contains(var, value));
            let needed = (self.vars.len() as i64 - bound).max(0) as usize;
            because.extend(lacking.map(|var| absence(before, var, value)).take(needed));
            because.extend((kind == VALUE_NEEDED).then_some(count.at_least(bound)));
        }
        4 * self.vars.len() as Work
    }
}
