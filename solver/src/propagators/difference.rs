//! `earlier + gap <= later`, perhaps under a condition.

use super::narrow::{
    at_least, at_most, inferred, is_off, is_on, lower_max, raise_min, refute, watch_lits,
};
use super::{Conflict, Event, Hint, Propagate, Prune};
use crate::{Domains, Lit, Var, Work};

const REFUTED: Hint = 0;
const LATER_ROSE: Hint = 1;
const EARLIER_FELL: Hint = 2;

pub struct Difference {
    condition: Option<Lit>,
    earlier: Var,
    gap: i64,
    later: Var,
}

impl Difference {
    pub fn new(condition: Option<Lit>, earlier: Var, gap: i64, later: Var) -> Self {
        Self {
            condition,
            earlier,
            gap,
            later,
        }
    }
}

impl Propagate for Difference {
    fn watches(&self, watch: &mut dyn FnMut(Var, Event)) {
        watch(self.earlier, Event::MinRises);
        watch(self.later, Event::MaxFalls);
        watch_lits(self.condition, watch);
    }

    fn propagate(&mut self, domains: &mut impl Prune) -> Result<(), Conflict> {
        domains.spend(8);
        if is_off(domains, self.condition) {
            return Ok(());
        }
        let (soonest, latest) = (
            domains.min(self.earlier) + self.gap,
            domains.max(self.later),
        );
        if soonest > latest {
            return refute(domains, self.condition, REFUTED);
        }
        if is_on(domains, self.condition) {
            raise_min(domains, self.later, soonest, LATER_ROSE)?;
            lower_max(domains, self.earlier, latest - self.gap, EARLIER_FELL)?;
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
        if hint == REFUTED {
            let latest = before.max(self.later);
            because.push(at_least(self.earlier, latest - self.gap + 1));
            because.push(self.later.at_most(latest));
            return 8;
        }
        let bound = inferred(goal).value;
        because.extend(self.condition);
        because.push(match hint {
            LATER_ROSE => at_least(self.earlier, bound - self.gap),
            _ => at_most(self.later, bound + self.gap),
        });
        6
    }
}
