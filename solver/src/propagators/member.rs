//! Keeps the bounds of a wide variable out of the holes in its domain.

use multitac_syntax::IntSet;

use super::narrow::{lower_max, raise_min, watch_bounds};
use super::{Conflict, Event, Hint, Propagate, Prune};
use crate::{Domains, Lit, Test, Var, Work};

pub struct Member {
    var: Var,
    /// The first and last value of each hole, in rising order.
    holes: Box<[(i64, i64)]>,
}

impl Member {
    pub fn new(var: Var, domain: &IntSet) -> Self {
        let neighbours = domain.ranges().zip(domain.ranges().skip(1));
        let holes = neighbours.map(|(below, above)| (below.1 + 1, above.0 - 1));
        Self {
            var,
            holes: holes.collect(),
        }
    }

    fn hole_at(&self, value: i64) -> Option<usize> {
        let position = self.holes.partition_point(|&(_, last)| last < value);
        (self.holes.get(position)?.0 <= value).then_some(position)
    }
}

impl Propagate for Member {
    fn watches(&self, watch: &mut dyn FnMut(Var, Event)) {
        watch_bounds(self.var, watch);
    }

    fn propagate(&mut self, domains: &mut impl Prune) -> Result<(), Conflict> {
        domains.spend(20);
        if let Some(hole) = self.hole_at(domains.min(self.var)) {
            raise_min(domains, self.var, self.holes[hole].1 + 1, hole as Hint)?;
        }
        if let Some(hole) = self.hole_at(domains.max(self.var)) {
            lower_max(domains, self.var, self.holes[hole].0 - 1, hole as Hint)?;
        }
        Ok(())
    }

    fn explain(
        &mut self,
        goal: Option<Lit>,
        hint: Hint,
        _: &impl Domains,
        because: &mut Vec<Lit>,
    ) -> Work {
        let (first, last) = self.holes[hint as usize];
        let rose = goal.is_some_and(|goal| goal.test == Test::AtLeast);
        because.push(if rose {
            self.var.at_least(first)
        } else {
            self.var.at_most(last)
        });
        4
    }
}
