//! Booleans that stand for `var = value`, kept in step with the variable's bounds.
//!
//! After [`Equalities::propagate`], a value outside the bounds has a false Boolean, neither bound
//! has one, and a fixed variable's is true. A *dense* variable has a Boolean for every value between
//! its first bounds. A variable with two values needs none, since its bounds say it all.

use std::ops::Range;

use super::bound::{Bound, Side};
use super::trail::{Change, Position, Reason, Trail};
use crate::propagators::Conflict;
use crate::{Var, Work};

const WORK_PER_VALUE: Work = 3;

#[derive(Clone, Copy, Default)]
struct Row {
    start: u32,
    len: u32,
    least: i32,
    is_dense: bool,
}

pub struct Equalities {
    /// One for each variable that existed before the Booleans, which follow in the order of `pairs`.
    rows: Vec<Row>,
    pairs: Vec<(Var, i32)>,
    head: Position,
}

impl Equalities {
    /// Adds a Boolean for each of `pairs`, which are sorted, distinct and within the bounds.
    pub fn new(trail: &mut Trail, pairs: Vec<(Var, i32)>) -> Self {
        let width = |var| trail.max(var).abs_diff(trail.min(var));
        let vars = trail.vars();
        let mut rows: Vec<Row> = vars
            .map(|var| Row {
                is_dense: width(var) <= 1,
                ..Row::default()
            })
            .collect();
        let mut start = 0;
        for group in pairs.chunk_by(|left, right| left.0 == right.0) {
            let ((var, least), len) = (group[0], group.len() as u32);
            rows[var.index()] = Row {
                start,
                len,
                least,
                is_dense: u64::from(len) > width(var),
            };
            start += len;
        }
        for _ in &pairs {
            trail.add_var(0, 1);
        }
        Self {
            rows,
            pairs,
            head: 0,
        }
    }

    #[inline]
    pub fn is_dense(&self, var: Var) -> bool {
        self.rows[var.index()].is_dense
    }

    #[inline]
    pub fn has_booleans(&self, var: Var) -> bool {
        self.rows.get(var.index()).is_some_and(|row| row.len > 0)
    }

    /// The variable and value that `boolean` stands for, if it is one of these.
    #[inline]
    pub fn meaning(&self, boolean: Var) -> Option<(Var, i64)> {
        let &(var, value) = self
            .pairs
            .get(boolean.index().wrapping_sub(self.rows.len()))?;
        Some((var, value.into()))
    }

    #[inline]
    fn boolean(&self, index: usize) -> Bound {
        Bound::is_true(Var::from_index(self.rows.len() + index))
    }

    /// The part of `pairs` for the values `min..=max`.
    #[inline]
    fn span(&self, var: Var, min: i64, max: i64) -> Range<usize> {
        let row = self.rows[var.index()];
        let (start, len) = (row.start as usize, row.len as usize);
        let rank = |value: i64| {
            if row.is_dense {
                (value - i64::from(row.least)).clamp(0, len as i64) as usize
            } else {
                self.pairs[start..start + len].partition_point(|pair| i64::from(pair.1) < value)
            }
        };
        start + rank(min)..start + rank(max + 1)
    }

    /// The Booleans for the values `min..=max`.
    #[inline]
    pub fn between(&self, var: Var, min: i64, max: i64) -> impl Iterator<Item = Bound> {
        self.span(var, min, max).map(|index| self.boolean(index))
    }

    #[inline]
    pub fn find(&self, var: Var, value: i64) -> Option<Bound> {
        self.between(var, value, value).next()
    }

    pub fn rewind(&mut self, end: Position) {
        self.head = self.head.min(end);
    }

    #[inline]
    pub fn propagate(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        if self.pairs.is_empty() {
            return Ok(());
        }
        while self.head < trail.end() {
            let change = trail.change(self.head);
            self.head += 1;
            let var = change.bound.side.var();
            if let Some((owner, value)) = self.meaning(var) {
                if change.bound.side.is_minus() {
                    self.assign(var.index() - self.rows.len(), trail)?;
                } else if value == trail.max(owner) {
                    self.settle(Side::plus(owner), trail)?;
                } else if value == trail.min(owner) {
                    self.settle(Side::minus(owner), trail)?;
                }
            } else if self.has_booleans(var) {
                self.follow_bound(change, trail)?;
            }
        }
        Ok(())
    }

    fn assign(&self, index: usize, trail: &mut Trail) -> Result<(), Conflict> {
        let (var, value) = self.pairs[index];
        let reason = Reason::Equality(index as u32);
        let rivals = self.span(var, trail.min(var), trail.max(var));
        trail.work += WORK_PER_VALUE * rivals.len() as Work;
        for rival in rivals.filter(|&rival| rival != index) {
            trail.set(!self.boolean(rival), reason)?;
        }
        trail.set(Bound::at_most(var, value.into()), reason)?;
        trail.set(Bound::at_least(var, value.into()), reason)
    }

    fn follow_bound(&self, change: Change, trail: &mut Trail) -> Result<(), Conflict> {
        let side = change.bound.side;
        let near = side.orient(i64::from(change.bound.limit) + 1);
        let far = side.orient(change.old_limit.into());
        let lost = self.span(side.var(), near.min(far), near.max(far));
        trail.work += WORK_PER_VALUE * lost.len() as Work;
        for index in lost {
            trail.set(!self.boolean(index), Reason::Bounds(index as u32))?;
        }
        self.settle(side, trail)
    }

    /// Moves a bound past the values that are ruled out, and notices a fixed variable.
    fn settle(&self, side: Side, trail: &mut Trail) -> Result<(), Conflict> {
        let var = side.var();
        let floor = -trail.limit(side.opposite());
        let mut limit = trail.limit(side);
        let is_hole = |limit| {
            self.find(var, side.orient(limit))
                .is_some_and(|equal| trail.holds(!equal))
        };
        while limit >= floor && is_hole(limit) {
            limit -= 1;
        }
        trail.set(side.at_most(limit), Reason::Holes)?;
        let value = side.orient(limit);
        match self.span(var, value, value).next() {
            Some(index) if limit == floor => {
                trail.set(self.boolean(index), Reason::Bounds(index as u32))
            }
            _ => Ok(()),
        }
    }

    pub fn explain_equality(&self, index: u32, because: &mut Vec<Bound>) {
        because.push(self.boolean(index as usize));
    }

    pub fn explain_bounds(
        &self,
        index: u32,
        goal: Bound,
        at: Position,
        trail: &Trail,
        because: &mut Vec<Bound>,
    ) {
        let (var, value) = self.pairs[index as usize];
        let value = i64::from(value);
        if goal.side.is_minus() {
            because.extend([Bound::at_most(var, value), Bound::at_least(var, value)]);
        } else if trail.limit_at(Side::plus(var), at) < value {
            because.push(Bound::at_most(var, value - 1));
        } else {
            because.push(Bound::at_least(var, value + 1));
        }
    }

    pub fn explain_holes(
        &self,
        goal: Bound,
        at: Position,
        trail: &Trail,
        because: &mut Vec<Bound>,
    ) {
        let side = goal.side;
        let old_limit = trail.limit_at(side, at);
        because.push(side.at_most(old_limit));
        let (near, far) = (
            side.orient(i64::from(goal.limit) + 1),
            side.orient(old_limit),
        );
        because.extend(
            self.between(side.var(), near.min(far), near.max(far))
                .map(|equal| !equal),
        );
    }
}
