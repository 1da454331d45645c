//! A clause of any literals, for a schema that cannot watch them itself.

use super::narrow::watch_lits;
use super::{Conflict, Event, Hint, Propagate, Prune};
use crate::{Domains, Lit, Var, Work};

pub struct Clause {
    lits: Box<[Lit]>,
}

impl Clause {
    pub fn new(lits: &[Lit]) -> Self {
        Self { lits: lits.into() }
    }
}

impl Propagate for Clause {
    fn watches(&self, watch: &mut dyn FnMut(Var, Event)) {
        watch_lits(self.lits.iter().map(|&lit| !lit), watch);
    }

    fn propagate(&mut self, domains: &mut impl Prune) -> Result<(), Conflict> {
        let mut open = None;
        for (position, &lit) in self.lits.iter().enumerate() {
            if !domains.entails(!lit) && open.replace(position).is_some() {
                domains.spend(4 + 2 * position as Work);
                return Ok(());
            }
        }
        domains.spend(4 + 2 * self.lits.len() as Work);
        match open {
            Some(position) => domains.infer(self.lits[position], position as Hint),
            None => Err(domains.fail(Hint::MAX)),
        }
    }

    fn explain(
        &mut self,
        _: Option<Lit>,
        hint: Hint,
        _: &impl Domains,
        because: &mut Vec<Lit>,
    ) -> Work {
        let others = (0..)
            .zip(&self.lits)
            .filter(|&(position, _)| hint != position);
        because.extend(others.map(|(_, &lit)| !lit));
        2 * self.lits.len() as Work
    }
}
