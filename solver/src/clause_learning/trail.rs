//! The bounds of all variables, and the history of how they got there.
//!
//! The changes to one side form a chain through `previous`, each tighter than the last, so the
//! bounds at any earlier position can be read without undoing anything. Changes at the root need no
//! reason, and are forgotten once everyone has seen them.

use super::bound::{Bound, Side};
use crate::propagators::Conflict;
use crate::{Var, Work};

/// The index of a change. The state *at* a position is the one just before that change.
pub type Position = u32;

/// The number of decisions in force.
pub type Level = u32;

const NO_CHANGE: Position = Position::MAX;

/// Why a bound holds, in one word that is expanded only if a conflict asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A decision, or a fact at the root.
    Given,
    /// It follows from the decisions so far, by steps that were too many to keep.
    Decisions,
    Clause(u32),
    /// This arc carried its source's bound to its target.
    Arc(u32),
    /// This arc cannot hold, so its guard is false.
    BrokenArc(u32),
    /// The arcs of the cycle that was last found cannot all hold.
    Cycle,
    /// The variable equals the value of this equality literal.
    Equality(u32),
    /// The bounds of the variable settle this equality literal.
    Bounds(u32),
    /// The values between the old bound and the new one are ruled out.
    Holes,
    /// This inference of a general propagator.
    Inference(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub bound: Bound,
    pub old_limit: i32,
    pub previous: Position,
    pub level: Level,
    pub reason: Reason,
}

pub struct Trail {
    limits: Vec<i32>,
    root_limits: Vec<i32>,
    latest: Vec<Position>,
    changes: Vec<Change>,
    level_starts: Vec<Position>,
    /// A bound that always holds.
    pub truth: Bound,
    /// After a conflict, the false bound that was implied, and why.
    pub failure: (Bound, Reason),
    /// Work that the exchange has not yet been told of.
    pub work: Work,
}

impl Trail {
    /// The variables are numbered as their bounds are listed.
    pub fn new(bounds: impl Iterator<Item = (i64, i64)>) -> Self {
        let truth = Bound::at_most(Var::from_index(0), 0);
        let mut trail = Self {
            limits: Vec::new(),
            root_limits: Vec::new(),
            latest: Vec::new(),
            changes: Vec::new(),
            level_starts: Vec::new(),
            truth,
            failure: (truth, Reason::Given),
            work: 0,
        };
        for (min, max) in bounds {
            trail.add_var(min, max);
        }
        trail.truth = Bound::at_most(trail.add_var(0, 0), 0);
        trail
    }

    pub fn add_var(&mut self, min: i64, max: i64) -> Var {
        let var = Var::from_index(self.var_count());
        let limits = [
            Bound::at_most(var, max).limit,
            Bound::at_least(var, min).limit,
        ];
        self.limits.extend(limits);
        self.root_limits.extend(limits);
        self.latest.extend([NO_CHANGE; 2]);
        var
    }

    pub fn var_count(&self) -> usize {
        self.limits.len() / 2
    }

    pub fn vars(&self) -> impl ExactSizeIterator<Item = Var> + Clone + use<> {
        (0..self.var_count()).map(Var::from_index)
    }

    pub fn side_count(&self) -> usize {
        self.limits.len()
    }

    #[inline]
    pub fn limit(&self, side: Side) -> i64 {
        self.limits[side.index()].into()
    }

    #[inline]
    pub fn min(&self, var: Var) -> i64 {
        -self.limit(Side::minus(var))
    }

    #[inline]
    pub fn max(&self, var: Var) -> i64 {
        self.limit(Side::plus(var))
    }

    #[inline]
    pub fn is_fixed(&self, var: Var) -> bool {
        self.min(var) == self.max(var)
    }

    #[inline]
    pub fn holds(&self, bound: Bound) -> bool {
        self.limits[bound.side.index()] <= bound.limit
    }

    #[inline]
    pub fn holds_at_root(&self, bound: Bound) -> bool {
        self.root_limits[bound.side.index()] <= bound.limit
    }

    #[inline]
    pub fn level(&self) -> Level {
        self.level_starts.len() as Level
    }

    /// The position that the next change will have.
    #[inline]
    pub fn end(&self) -> Position {
        self.changes.len() as Position
    }

    #[inline]
    pub fn change(&self, position: Position) -> Change {
        self.changes[position as usize]
    }

    /// The changes that a return to `level` would undo.
    pub fn changes_above(&self, level: Level) -> &[Change] {
        let start = self.level_starts.get(level as usize).copied();
        &self.changes[start.unwrap_or(self.end()) as usize..]
    }

    pub fn decisions(&self) -> impl Iterator<Item = Bound> {
        self.level_starts
            .iter()
            .map(|&start| self.change(start).bound)
    }

    #[inline]
    pub fn limit_at(&self, side: Side, position: Position) -> i64 {
        let mut limit = self.limits[side.index()];
        let mut at = self.latest[side.index()];
        while at != NO_CHANGE && at >= position {
            let change = &self.changes[at as usize];
            (limit, at) = (change.old_limit, change.previous);
        }
        limit.into()
    }

    /// The change that made `bound` hold. It must hold, and not at the root.
    #[inline]
    pub fn cause(&self, bound: Bound) -> Position {
        debug_assert!(self.holds(bound) && !self.holds_at_root(bound));
        let mut at = self.latest[bound.side.index()];
        loop {
            let change = &self.changes[at as usize];
            if change.old_limit > bound.limit {
                return at;
            }
            at = change.previous;
        }
    }

    /// The level since which `bound` holds.
    #[inline]
    pub fn level_of(&self, bound: Bound) -> Level {
        if self.holds_at_root(bound) {
            0
        } else {
            self.change(self.cause(bound)).level
        }
    }

    #[inline]
    pub fn set(&mut self, bound: Bound, reason: Reason) -> Result<(), Conflict> {
        if self.holds(bound) {
            return Ok(());
        }
        if self.holds(!bound) {
            self.failure = (bound, reason);
            return Err(Conflict);
        }
        self.push(bound, reason);
        Ok(())
    }

    #[inline]
    fn push(&mut self, bound: Bound, reason: Reason) {
        let (side, end, level) = (bound.side.index(), self.end(), self.level());
        let old_limit = std::mem::replace(&mut self.limits[side], bound.limit);
        let previous = std::mem::replace(&mut self.latest[side], end);
        self.changes.push(Change {
            bound,
            old_limit,
            previous,
            level,
            reason,
        });
    }

    /// Records that `reason` implies falsity.
    pub fn fail(&mut self, reason: Reason) -> Conflict {
        self.failure = (!self.truth, reason);
        Conflict
    }

    /// Opens a level. Neither `bound` nor its negation may hold.
    pub fn decide(&mut self, bound: Bound) {
        debug_assert!(!self.holds(bound) && !self.holds(!bound));
        self.level_starts.push(self.end());
        self.push(bound, Reason::Given);
    }

    pub fn backtrack(&mut self, level: Level) {
        self.undo_from(self.level_starts[level as usize]);
        self.level_starts.truncate(level as usize);
    }

    fn undo_from(&mut self, start: Position) {
        for change in self.changes.drain(start as usize..).rev() {
            self.limits[change.bound.side.index()] = change.old_limit;
            self.latest[change.bound.side.index()] = change.previous;
        }
    }

    /// Replaces all that followed the last decision by one change for each side, and returns where
    /// those begin.
    #[cold]
    pub fn summarize_level(&mut self) -> Position {
        let start = self.level_starts.last().map_or(0, |&decision| decision + 1);
        let is_last = |&at: &Position| self.latest[self.change(at).bound.side.index()] == at;
        let bounds: Vec<Bound> = (start..self.end())
            .filter(is_last)
            .map(|at| self.change(at).bound)
            .collect();
        self.undo_from(start);
        for bound in bounds {
            self.push(bound, Reason::Decisions);
        }
        start
    }

    /// Drops the history, at the root.
    pub fn forget(&mut self) {
        debug_assert_eq!(self.level(), 0);
        for change in self.changes.drain(..) {
            self.root_limits[change.bound.side.index()] = change.bound.limit;
            self.latest[change.bound.side.index()] = NO_CHANGE;
        }
    }
}
