//! `sum != bound`, perhaps under a condition. Nothing follows while two terms are open.

use super::narrow::{fixed_value, is_off, is_on, refute, remove, watch_lits};
use super::{Conflict, Event, Hint, Propagate, Prune};
use crate::{Domains, Lit, Sum, Var, Work};

/// Any other hint is the position of a term, with the literals counted after the variables.
const REFUTED: Hint = Hint::MAX;

pub struct SumDiffers {
    condition: Option<Lit>,
    sum: Sum,
    bound: i64,
}

impl SumDiffers {
    pub fn new(condition: Option<Lit>, sum: Sum, bound: i64) -> Self {
        Self {
            condition,
            sum,
            bound,
        }
    }

    /// What each term adds, if that is settled.
    fn amounts(&self, domains: &impl Domains) -> impl Iterator<Item = Option<i64>> {
        let of_var = |&(weight, var): &(i64, Var)| Some(weight * fixed_value(domains, var)?);
        let of_lit = |&(weight, lit): &(i64, Lit)| match domains.entails(lit) {
            true => Some(weight),
            false => domains.entails(!lit).then_some(0),
        };
        self.sum
            .vars
            .iter()
            .map(of_var)
            .chain(self.sum.lits.iter().map(of_lit))
    }

    /// Keeps the term at `position` from adding `amount`.
    fn forbid(
        &self,
        domains: &mut impl Prune,
        position: usize,
        amount: i64,
    ) -> Result<(), Conflict> {
        let hint = position as Hint;
        if let Some(&(weight, var)) = self.sum.vars.get(position) {
            if amount % weight == 0 {
                remove(domains, var, amount / weight, hint)?;
            }
            return Ok(());
        }
        let (weight, lit) = self.sum.lits[position - self.sum.vars.len()];
        match amount {
            0 => domains.infer(lit, hint),
            _ if amount == weight => domains.infer(!lit, hint),
            _ => Ok(()),
        }
    }
}

impl Propagate for SumDiffers {
    fn watches(&self, watch: &mut dyn FnMut(Var, Event)) {
        for &(_, var) in &self.sum.vars {
            watch(var, Event::Fixed);
        }
        let either_way = self.sum.lits.iter().flat_map(|&(_, lit)| [lit, !lit]);
        watch_lits(either_way.chain(self.condition), watch);
    }

    fn propagate(&mut self, domains: &mut impl Prune) -> Result<(), Conflict> {
        domains.spend(8 + self.sum.term_count() as Work);
        if is_off(domains, self.condition) {
            return Ok(());
        }
        let mut missing = self.bound;
        let mut open = None;
        for (position, amount) in self.amounts(domains).enumerate() {
            match amount {
                Some(amount) => missing -= amount,
                None if open.is_some() => return Ok(()),
                None => open = Some(position),
            }
        }
        match open {
            None if missing == 0 => refute(domains, self.condition, REFUTED),
            Some(position) if is_on(domains, self.condition) => {
                self.forbid(domains, position, missing)
            }
            _ => Ok(()),
        }
    }

    fn explain(
        &mut self,
        _: Option<Lit>,
        hint: Hint,
        before: &impl Domains,
        because: &mut Vec<Lit>,
    ) -> Work {
        if hint != REFUTED {
            because.extend(self.condition);
        }
        let vars = self
            .sum
            .vars
            .iter()
            .map(|&(_, var)| var.equals(before.min(var)));
        let as_settled = |&(_, lit): &(i64, Lit)| if before.entails(lit) { lit } else { !lit };
        let settled = (0..).zip(vars.chain(self.sum.lits.iter().map(as_settled)));
        because.extend(
            settled
                .filter(|&(position, _)| hint != position)
                .map(|(_, lit)| lit),
        );
        4 * self.sum.term_count() as Work
    }
}
