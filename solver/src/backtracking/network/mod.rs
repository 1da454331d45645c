//! A problem's constraints, arranged for propagation.
//!
//! Not-equals, clauses and sums of literals on narrow variables answer each change at once. All
//! else goes to the shared propagators, which run when no change is left to answer.

mod agenda;
mod budgets;
mod clauses;
mod intake;
mod triggers;
mod waste;

use super::store::{Atom, Change, Store};
use crate::propagators::Conflict;
use crate::{Var, Work};
use agenda::Agenda;
use budgets::Budgets;
use clauses::Clauses;
use triggers::{Trigger, Triggers};
use waste::Waste;

/// Bounds can chase each other for billions of steps, so propagation returns after this much.
const LONGEST_SPELL: Work = 1_000_000;

const WORK_PER_CHANGE: Work = 10;
const WORK_PER_NOT_EQUAL: Work = 2;
const WORK_PER_TRIGGER: Work = 12;

pub enum Propagated {
    Fully,
    /// Propagating again goes on from the same point.
    Partly,
}

/// What propagation has to tell the search.
#[derive(Default)]
pub struct Report {
    work: Work,
    /// The variables of the latest conflict.
    pub culprits: Vec<Var>,
}

impl Report {
    fn blame(&mut self, vars: impl IntoIterator<Item = Var>) -> Conflict {
        self.culprits.extend(vars);
        Conflict
    }
}

pub struct Network {
    /// For each variable, those that must differ from it and have the same bits for their values.
    differs_from: Vec<Vec<Var>>,
    has_not_equals: bool,
    /// Whether anything but a not-equal waits for changes.
    has_listeners: bool,
    triggers: Triggers,
    clauses: Clauses,
    budgets: Budgets,
    waste: Waste,
    agenda: Agenda,
    fired: Vec<Trigger>,
    pub report: Report,
    degrees: Vec<u32>,
    constraint_count: usize,
}

impl Network {
    fn empty(var_count: usize) -> Self {
        Self {
            differs_from: vec![Vec::new(); var_count],
            has_not_equals: false,
            has_listeners: false,
            triggers: Triggers::new(var_count),
            clauses: Clauses::default(),
            budgets: Budgets::default(),
            waste: Waste::default(),
            agenda: Agenda::new(var_count),
            fired: Vec::new(),
            report: Report::default(),
            degrees: vec![0; var_count],
            constraint_count: 0,
        }
    }

    /// How many constraints read each variable.
    pub fn degrees(&self) -> &[u32] {
        &self.degrees
    }

    pub fn constraint_count(&self) -> usize {
        self.constraint_count
    }

    /// The clauses of two and three atoms.
    pub fn short_clauses(&self) -> &[Vec<Atom>] {
        &self.clauses.short
    }

    /// The work done since the last call.
    #[inline]
    pub fn take_work(&mut self) -> Work {
        std::mem::take(&mut self.report.work)
    }

    /// To be called when the store undoes a level.
    #[inline]
    pub fn forget_pending(&mut self) {
        self.agenda.clear();
    }

    pub fn propagate(&mut self, store: &mut Store) -> Result<Propagated, Conflict> {
        loop {
            if self.has_not_equals {
                self.remove_taken_values(store)?;
            }
            if self.has_listeners
                && let Some(change) = store.next_change()
            {
                self.answer(change, store)?;
                continue;
            }
            self.report.work += self.agenda.wake_wide(store);
            if self.report.work > LONGEST_SPELL {
                return Ok(Propagated::Partly);
            }
            if !self.agenda.run_next(store, &mut self.report)? {
                return Ok(Propagated::Fully);
            }
        }
    }

    fn remove_taken_values(&mut self, store: &mut Store) -> Result<(), Conflict> {
        while let Some(var) = store.next_fixed() {
            let others = &self.differs_from[var.index()];
            self.report.work += WORK_PER_CHANGE + WORK_PER_NOT_EQUAL * others.len() as Work;
            let removal = store.remove_from_all(others, store.bits(var));
            removal.map_err(|other| self.report.blame([other, var]))?;
        }
        Ok(())
    }

    fn answer(&mut self, change: Change, store: &mut Store) -> Result<(), Conflict> {
        self.report.work += WORK_PER_CHANGE;
        self.fired.clear();
        self.triggers.collect(change, &mut self.fired);
        for &trigger in &self.fired {
            self.report.work += WORK_PER_TRIGGER;
            self.clauses
                .fire(trigger, store, &mut self.report)
                .and_then(|()| self.budgets.fire(trigger, store, &mut self.report))
                .and_then(|()| self.waste.fire(trigger, store, &mut self.report))
                .map_err(|_| self.report.blame([change.var()]))?;
        }
        self.report.work += self.agenda.wake_narrow(change);
        Ok(())
    }
}
