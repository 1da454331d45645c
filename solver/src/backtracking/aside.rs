//! Sets aside the variables that can always be given a value last.
//!
//! A decision qualifies if only clauses and not-equals read it, and the values that satisfy all its
//! clauses outnumber its not-equals. Its constraints leave with it, so others may qualify in turn:
//! this peels a graph to its core and removes pure literals. Whatever solves the rest of the problem
//! extends to a solution of the whole, with the same objective.

use super::store::{Store, ones};
use crate::{Constraint, Domains, Problem, Role, Var};

/// A variable that was set aside, with the values that satisfy its clauses.
struct Postponed {
    var: Var,
    values: Vec<i64>,
    differs_from: Vec<Var>,
}

pub struct Aside {
    /// In the order in which they left.
    postponed: Vec<Postponed>,
    has_var: Vec<bool>,
    has_constraint: Vec<bool>,
}

impl Aside {
    pub fn nothing(problem: &Problem) -> Self {
        Self {
            postponed: Vec::new(),
            has_var: vec![false; problem.var_count()],
            has_constraint: vec![false; problem.constraints().len()],
        }
    }

    pub fn find(problem: &Problem, store: &Store) -> Self {
        let mut aside = Self::nothing(problem);
        let readers = readers_of_candidates(problem, store);
        let mut is_pending: Vec<bool> = readers.iter().map(Option::is_some).collect();
        let mut pending: Vec<Var> = problem
            .vars()
            .filter(|var| is_pending[var.index()])
            .collect();
        // Whole rounds, so that a variable in many constraints is not tried after each one leaves.
        while !pending.is_empty() {
            for var in std::mem::take(&mut pending) {
                is_pending[var.index()] = false;
                let positions = readers[var.index()].as_deref().unwrap_or_default();
                let Some(postponed) = aside.try_postpone(var, positions, problem, store) else {
                    continue;
                };
                aside.postponed.push(postponed);
                aside.has_var[var.index()] = true;
                for &position in positions {
                    if std::mem::replace(&mut aside.has_constraint[position], true) {
                        continue;
                    }
                    problem.constraints()[position].for_each_var(&mut |other| {
                        let is_candidate =
                            readers[other.index()].is_some() && !aside.has_var[other.index()];
                        if is_candidate && !std::mem::replace(&mut is_pending[other.index()], true)
                        {
                            pending.push(other);
                        }
                    });
                }
            }
        }
        aside
    }

    fn try_postpone(
        &self,
        var: Var,
        positions: &[usize],
        problem: &Problem,
        store: &Store,
    ) -> Option<Postponed> {
        let mut safe = store.bits(var);
        let mut differs_from = Vec::new();
        for &position in positions
            .iter()
            .filter(|&&position| !self.has_constraint[position])
        {
            match problem.constraints()[position] {
                Constraint::NotEqual(left, right) => {
                    differs_from.push(if left == var { right } else { left })
                }
                Constraint::Clause(ref lits) => {
                    let own = lits.iter().filter(|lit| lit.var == var);
                    let atoms = own.filter_map(|&lit| store.atom(lit));
                    safe &= atoms.fold(0, |mask, atom| mask | atom.mask);
                }
                _ => {}
            }
            if safe.count_ones() as usize <= differs_from.len() {
                return None;
            }
        }
        let base = store.min(var) - i64::from(store.bits(var).trailing_zeros());
        let values = ones(safe).map(|bit| base + bit as i64).collect();
        Some(Postponed {
            var,
            values,
            differs_from,
        })
    }

    pub fn has_var(&self, var: Var) -> bool {
        self.has_var[var.index()]
    }

    pub fn has_constraint(&self, position: usize) -> bool {
        self.has_constraint[position]
    }

    /// Extends a solution of the rest of the problem.
    pub fn complete(&self, values: &mut [i64]) {
        for Postponed {
            var,
            values: safe,
            differs_from,
        } in self.postponed.iter().rev()
        {
            let is_free = |value: &&i64| {
                differs_from
                    .iter()
                    .all(|other| values[other.index()] != **value)
            };
            if let Some(&value) = safe.iter().find(is_free) {
                values[var.index()] = value;
            }
        }
    }
}

/// For each narrow decision that only clauses and not-equals read, the positions of those.
fn readers_of_candidates(problem: &Problem, store: &Store) -> Vec<Option<Vec<usize>>> {
    let is_candidate = |var: Var| problem.role(var) == Role::Decision && store.records_holes(var);
    let mut readers: Vec<_> = problem
        .vars()
        .map(|var| is_candidate(var).then(Vec::new))
        .collect();
    if let Some(objective) = problem.objective() {
        readers[objective.var.index()] = None;
    }
    for definition in problem.definitions() {
        definition
            .function
            .for_each_var(&mut |var| readers[var.index()] = None);
    }
    for (position, constraint) in problem.constraints().iter().enumerate() {
        let can_leave = match constraint {
            Constraint::Member(..) => continue,
            Constraint::Clause(_) => true,
            Constraint::NotEqual(left, right) => left != right,
            _ => false,
        };
        constraint.for_each_var(&mut |var| match &mut readers[var.index()] {
            Some(positions) if can_leave => positions.push(position),
            other => *other = None,
        });
    }
    readers
}
