//! When to restart, when to shed clauses, and how much better a solution to ask for.
//!
//! All of it runs on the count of conflicts, never on work, so pauses cannot move it.

use super::bound::Bound;
use super::trail::Trail;

/// Restarts after runs of conflicts that follow the sequence of Luby, Sinclair and Zuckerman.
pub struct Restarts {
    unit: u64,
    /// Knuth's "reluctant doubling" pair, of which the second is the current term.
    sequence: (u64, u64),
    conflicts: u64,
    clause_limit: usize,
}

impl Restarts {
    /// A `unit` of 0 restarts only to shed clauses.
    pub fn new(unit: u32) -> Self {
        Self {
            unit: unit.into(),
            sequence: (1, 1),
            conflicts: 0,
            clause_limit: 2000,
        }
    }

    pub fn note_conflict(&mut self) {
        self.conflicts += 1;
    }

    /// Whether a restart is due. If so, the next run begins.
    pub fn begins_run(&mut self) -> bool {
        let (count, term) = self.sequence;
        if self.unit == 0 || self.conflicts < self.unit.saturating_mul(term) {
            return false;
        }
        let is_peak = count & count.wrapping_neg() == term;
        self.sequence = if is_peak {
            (count + 1, 1)
        } else {
            (count, 2 * term)
        };
        self.conflicts = 0;
        true
    }

    pub fn has_too_many(&self, clauses: usize) -> bool {
        clauses > self.clause_limit
    }

    /// The limit grows without end, which keeps the search complete.
    pub fn note_reduction(&mut self) {
        self.clause_limit += 100;
    }
}

/// Asks for more than the least improvement while solutions come easily.
///
/// The demand is only a first decision, so all that is learned under it stays true.
#[derive(Default)]
pub struct Probe {
    /// How far beyond the least improvement to reach.
    reach: i64,
    conflicts: u64,
}

impl Probe {
    pub fn note_solution(&mut self) {
        if self.conflicts < 20 {
            self.reach = self.reach.saturating_mul(2).saturating_add(1);
        }
        self.conflicts = 0;
    }

    /// Returns whether the demand has just been eased, which calls for a restart.
    pub fn note_conflict(&mut self) -> bool {
        self.conflicts += 1;
        let gives_up = self.reach > 0 && self.conflicts.is_multiple_of(100);
        if gives_up {
            self.reach /= 4;
        }
        gives_up
    }

    /// An open bound on the same side as `improvement`, which holds, or none.
    pub fn demand(&mut self, improvement: Bound, trail: &Trail) -> Option<Bound> {
        let side = improvement.side;
        let gap = trail.limit(side) + trail.limit(side.opposite());
        self.reach = self.reach.min(gap / 2);
        (self.reach > 0).then(|| side.at_most(trail.limit(side) - self.reach))
    }
}
