//! When to restart, when to shed clauses, and how much better a solution to ask for.
//!
//! All of it runs on the count of conflicts, never on work, so pauses cannot move it.

use super::bound::{Bound, Side};
use super::trail::Trail;

const FIRST_CLAUSE_LIMIT: usize = 2000;
const CLAUSE_LIMIT_STEP: usize = 100;

/// A solution that took fewer conflicts than this doubles the probe's reach.
const EASY: u64 = 20;
/// After this many conflicts with no solution, the probe's reach is cut.
const PATIENCE: u64 = 100;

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
            clause_limit: FIRST_CLAUSE_LIMIT,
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

    /// Whether `clauses` are too many. If so the limit grows, which keeps the search complete.
    pub fn sheds(&mut self, clauses: usize) -> bool {
        let are_too_many = clauses > self.clause_limit;
        if are_too_many {
            self.clause_limit += CLAUSE_LIMIT_STEP;
        }
        are_too_many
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
        if self.conflicts < EASY {
            self.reach = self.reach.saturating_mul(2).saturating_add(1);
        }
        self.conflicts = 0;
    }

    pub fn note_conflict(&mut self) {
        self.conflicts += 1;
    }

    /// Whether the demand has proved too hard. If so it is eased, which calls for a restart.
    pub fn gives_up(&mut self) -> bool {
        let gives_up = self.reach > 0 && self.conflicts >= PATIENCE;
        if gives_up {
            self.reach /= 4;
            self.conflicts = EASY;
        }
        gives_up
    }

    /// An open bound on the side of the objective that is to fall, if the probe reaches at all.
    pub fn demand(&mut self, side: Side, trail: &Trail) -> Option<Bound> {
        let gap = trail.limit(side) + trail.limit(side.opposite());
        self.reach = self.reach.min(gap / 2);
        (self.reach > 0).then(|| side.at_most(trail.limit(side) - self.reach))
    }
}
