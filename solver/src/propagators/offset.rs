//! Carries holes across an equation of two small variables with unit weights, perhaps under a
//! condition. Its bounds are left to other primitives, whose explanations are shorter.

use super::narrow::{absence, fixed_value, inferred, is_off, is_on, refute, retain, watch_lits};
use super::view::View;
use super::{Conflict, Event, Hint, Propagate, Prune};
use crate::{Domains, Lit, Var, Work};

/// A hint is the side that lost a value, or this plus the side whose only value has no partner.
const REFUTED: Hint = 2;

/// The two sides add up to `total`.
pub struct Offset {
    condition: Option<Lit>,
    sides: [View; 2],
    total: i64,
}

impl Offset {
    pub fn new(condition: Option<Lit>, sides: [View; 2], total: i64) -> Self {
        Self {
            condition,
            sides,
            total,
        }
    }

    /// What the other variable must be when that of `side` takes `value`.
    #[inline]
    fn partner(&self, side: usize, value: i64) -> (Var, i64) {
        let other = self.sides[1 - side];
        (
            other.var(),
            other.signed(self.total - self.sides[side].signed(value)),
        )
    }

    #[inline]
    fn has_partner(&self, domains: &impl Domains, side: usize, value: i64) -> bool {
        let (other, value) = self.partner(side, value);
        domains.contains(other, value)
    }
}

impl Propagate for Offset {
    fn watches(&self, watch: &mut dyn FnMut(Var, Event)) {
        for side in self.sides {
            watch(side.var(), Event::Shrinks);
        }
        watch_lits(self.condition, watch);
    }

    fn propagate(&mut self, domains: &mut impl Prune) -> Result<(), Conflict> {
        domains.spend(10);
        if is_off(domains, self.condition) {
            return Ok(());
        }
        for (side, var) in self.sides.map(View::var).into_iter().enumerate() {
            if is_on(domains, self.condition) {
                domains.spend(2 * domains.size(var));
                retain(domains, var, side as Hint, |domains, value| {
                    self.has_partner(domains, side, value)
                })?;
            } else if fixed_value(domains, var)
                .is_some_and(|value| !self.has_partner(domains, side, value))
            {
                return refute(domains, self.condition, REFUTED + side as Hint);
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
        let side = (hint % REFUTED) as usize;
        let var = self.sides[side].var();
        let value = if hint < REFUTED {
            because.extend(self.condition);
            inferred(goal).value
        } else {
            because.push(var.equals(before.min(var)));
            before.min(var)
        };
        let (other, partner) = self.partner(side, value);
        because.push(absence(before, other, partner));
        10
    }
}
