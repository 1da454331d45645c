//! Builds a [`Network`] from the primitives of a problem.
//!
//! The store stays at the root until everything is in place, so no constraint misses a change.

use super::Network;
use crate::backtracking::Inference;
use crate::backtracking::aside::Aside;
use crate::backtracking::store::{Atom, Store};
use crate::propagators::{self, Conflict, Event, Propagator, Sink};
use crate::{Constraint, Domains, Lit, Problem, Role, Var, Work};

const SETUP_WORK_PER_OCCURRENCE: Work = 50;

struct Intake<'a, 'b> {
    problem: &'a Problem,
    aside: &'a Aside,
    inference: Inference,
    store: &'a mut Store<'b>,
    network: Network,
    constraints_offered: usize,
    /// What holds at the root.
    units: Vec<Atom>,
    is_refuted: bool,
}

/// Stands in for a schema with no native paths, so that a primitive becomes general propagators.
struct General<'a, 'b, 'c>(&'c mut Intake<'a, 'b>);

impl Network {
    /// Also tells whether the root survives its first inferences, which are left to propagate.
    pub fn new(
        problem: &Problem,
        aside: &Aside,
        inference: Inference,
        store: &mut Store,
    ) -> (Self, Result<(), Conflict>) {
        let mut intake = Intake {
            problem,
            aside,
            inference,
            store,
            network: Self::empty(problem.var_count()),
            constraints_offered: 0,
            units: Vec::new(),
            is_refuted: false,
        };
        propagators::lower(problem, &mut intake);
        let started = intake.start();
        (intake.network, started)
    }

    fn count_constraint(&mut self, vars: impl IntoIterator<Item = Var>) {
        self.constraint_count += 1;
        for var in vars {
            self.degrees[var.index()] += 1;
            self.report.work += SETUP_WORK_PER_OCCURRENCE;
        }
    }
}

impl Intake<'_, '_> {
    fn start(&mut self) -> Result<(), Conflict> {
        if self.is_refuted {
            return Err(Conflict);
        }
        let network = &mut self.network;
        network.has_not_equals = network.differs_from.iter().any(|others| !others.is_empty());
        network.has_listeners = !(network.triggers.is_empty() && network.agenda.is_empty());
        self.units
            .iter()
            .try_for_each(|&unit| self.store.assume_atom(unit))?;
        network.budgets.start(self.store, &mut network.report)
    }

    /// Takes on `sum(terms) <= limit`, unless one of its variables is wide.
    fn add_budget(&mut self, terms: &[(i64, Lit)], mut limit: i64) -> bool {
        let mut open = Vec::with_capacity(terms.len());
        for &(weight, lit) in terms {
            match self.store.atom(lit) {
                None => return false,
                Some(atom) if self.store.is_true(atom) => limit -= weight,
                Some(atom) if self.store.is_false(atom) => {}
                Some(atom) => open.push((weight.unsigned_abs(), atom)),
            }
        }
        let network = &mut self.network;
        network.count_constraint(open.iter().map(|(_, atom)| atom.var));
        match u64::try_from(limit) {
            Ok(limit) => network
                .budgets
                .add(open, limit, &mut network.triggers, self.store),
            Err(_) => self.is_refuted = true,
        }
        true
    }
}

impl Sink for Intake<'_, '_> {
    fn records_holes(&self, var: Var) -> bool {
        self.store.records_holes(var)
    }

    fn adopts(&mut self, constraint: &Constraint) -> bool {
        if let Constraint::BinPacking(packing) = constraint {
            let network = &mut self.network;
            self.is_refuted |= network
                .waste
                .add(packing, &mut network.triggers, self.store)
                .is_err();
        }
        self.constraints_offered += 1;
        self.aside.has_constraint(self.constraints_offered - 1)
    }

    fn propagator(&mut self, propagator: Propagator) {
        if let Propagator::SumAtMost(sum) = &propagator
            && sum.condition().is_none()
            && sum.vars().len() == 0
            && self.add_budget(sum.lits(), sum.bound())
        {
            return;
        }
        let is_lazy = matches!(
            self.inference,
            Inference::Checking | Inference::ForwardChecking
        );
        let mut vars = Vec::new();
        self.network.agenda.add(propagator, |var, event| {
            vars.push(var);
            if is_lazy && self.problem.role(var) == Role::Decision {
                Event::Fixed
            } else {
                event
            }
        });
        vars.dedup();
        self.network.count_constraint(vars);
    }

    fn redundant(&mut self, propagator: Propagator) {
        if matches!(
            self.inference,
            Inference::Propagation | Inference::Lookahead
        ) {
            self.propagator(propagator);
        }
    }

    fn clause(&mut self, lits: &[Lit]) {
        let atoms: Option<Vec<Atom>> = lits.iter().map(|&lit| self.store.atom(lit)).collect();
        let Some(mut atoms) = atoms else {
            return General(self).clause(lits);
        };
        atoms.sort_unstable_by_key(|atom| atom.var);
        atoms.dedup_by(|later, kept| {
            let is_repeat = later.var == kept.var;
            if is_repeat {
                kept.mask |= later.mask;
            }
            is_repeat
        });
        atoms.retain(|&atom| !self.store.is_false(atom));
        match atoms[..] {
            [] => self.is_refuted = true,
            [unit] => self.units.push(unit),
            _ if atoms.iter().any(|&atom| self.store.is_true(atom)) => {}
            _ => {
                let network = &mut self.network;
                network.count_constraint(atoms.iter().map(|atom| atom.var));
                network
                    .clauses
                    .add(atoms, &mut network.triggers, self.store);
            }
        }
    }

    fn not_equal(&mut self, left: Var, right: Var) {
        if !self.store.records_holes(left) || self.store.shape(left) != self.store.shape(right) {
            return General(self).not_equal(left, right);
        }
        self.network.count_constraint([left, right]);
        for (var, other) in [(left, right), (right, left)] {
            if self.store.is_fixed(var) {
                self.units.push(Atom {
                    var: other,
                    mask: !self.store.bits(var),
                });
            } else {
                self.network.differs_from[var.index()].push(other);
            }
        }
    }
}

impl Sink for General<'_, '_, '_> {
    fn records_holes(&self, var: Var) -> bool {
        self.0.records_holes(var)
    }

    fn propagator(&mut self, propagator: Propagator) {
        self.0.propagator(propagator);
    }
}
