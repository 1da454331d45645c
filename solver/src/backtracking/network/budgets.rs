//! Sums of atoms with an upper limit, kept up to date as the atoms become true.
//!
//! A budget's slack is its limit less the weight of the atoms that have been seen to be true.
//! Its terms are sorted by falling weight, and those before its cursor no longer fit.

use std::cmp::Reverse;

use super::Report;
use super::triggers::{Trigger, Triggers, list_for, list_of};
use crate::Work;
use crate::backtracking::store::{Atom, Cell, Store};
use crate::propagators::Conflict;

const WORK_PER_CHARGE: Work = 6;
const WORK_PER_TERM: Work = 4;

struct Budget {
    slack: Cell,
    cursor: Cell,
    terms: Vec<(u64, Atom)>,
}

/// What an atom takes from a budget when it becomes true.
#[derive(Clone, Copy)]
struct Charge {
    weight: u64,
    /// The greatest weight in the budget: while that much is left, everything fits.
    heaviest: u64,
    slack: Cell,
    budget: u32,
}

#[derive(Default)]
pub struct Budgets {
    budgets: Vec<Budget>,
    /// By trigger.
    charges: Vec<Vec<Charge>>,
}

impl Budgets {
    /// The atoms of `terms` are all open at the root.
    pub fn add(
        &mut self,
        mut terms: Vec<(u64, Atom)>,
        limit: u64,
        triggers: &mut Triggers,
        root: &mut Store,
    ) {
        terms.sort_by_key(|&(weight, _)| Reverse(weight));
        let (slack, cursor) = (root.new_cell(limit), root.new_cell(0));
        let budget = self.budgets.len() as u32;
        for &(weight, atom) in &terms {
            let charge = Charge {
                weight,
                heaviest: terms[0].0,
                slack,
                budget,
            };
            list_for(&mut self.charges, triggers.on_false(!atom, root)).push(charge);
        }
        self.budgets.push(Budget {
            slack,
            cursor,
            terms,
        });
    }

    /// Rules out what never fitted.
    pub fn start(&self, store: &mut Store, report: &mut Report) -> Result<(), Conflict> {
        self.budgets
            .iter()
            .try_for_each(|budget| budget.rule_out_heavy(store, report))
    }

    #[inline]
    pub fn fire(
        &self,
        trigger: Trigger,
        store: &mut Store,
        report: &mut Report,
    ) -> Result<(), Conflict> {
        for charge in list_of(&self.charges, trigger) {
            report.work += WORK_PER_CHARGE;
            let slack = store
                .get(charge.slack)
                .checked_sub(charge.weight)
                .ok_or(Conflict)?;
            store.set(charge.slack, slack);
            if slack < charge.heaviest {
                self.budgets[charge.budget as usize].rule_out_heavy(store, report)?;
            }
        }
        Ok(())
    }
}

impl Budget {
    fn rule_out_heavy(&self, store: &mut Store, report: &mut Report) -> Result<(), Conflict> {
        let (slack, start) = (store.get(self.slack), store.get(self.cursor) as usize);
        let mut cursor = start;
        for &(_, atom) in self.terms[start..].iter().take_while(|term| term.0 > slack) {
            cursor += 1;
            // An atom that is true has been charged, or is about to be.
            if !store.is_true(atom) {
                store.infer_atom(!atom)?;
            }
        }
        if cursor > start {
            store.set(self.cursor, cursor as u64);
        }
        report.work += WORK_PER_TERM * (1 + cursor - start) as Work;
        Ok(())
    }
}
