//! Every constraint in its compiled form, over one trail.
//!
//! The changes before `head` have been seen by all of them. When propagation ends without a
//! conflict, nothing more follows from any one constraint.

use super::bound::Bound;
use super::clauses::{Clauses, PERMANENT};
use super::differences::Differences;
use super::equalities::Equalities;
use super::grid::Grid;
use super::queue::Queue;
use super::trail::{Level, Position, Reason, Trail};
use super::view::{Now, View};
use crate::propagators::Conflict;
use crate::{Exchange, Work};

const WORK_PER_CHANGE: Work = 40;

/// Propagation reports to the exchange after this much work.
const REPORT_INTERVAL: Work = 50_000;

/// A level with this many changes, and several for each side, is creeping through wide domains.
const CREEP: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Propagation {
    Done,
    Paused,
}

pub struct Network {
    pub trail: Trail,
    pub grid: Grid,
    pub equalities: Equalities,
    pub clauses: Clauses,
    pub differences: Differences,
    pub queue: Queue,
    pub head: Position,
}

impl Network {
    #[inline]
    pub fn view(&self) -> View<'_, Now> {
        View {
            trail: &self.trail,
            equalities: &self.equalities,
            moment: Now,
        }
    }

    #[inline]
    pub fn report_work(&mut self, exchange: &mut Exchange) {
        exchange.spend(std::mem::take(&mut self.trail.work));
    }

    #[inline]
    pub fn should_pause(&mut self, exchange: &mut Exchange) -> bool {
        self.report_work(exchange);
        exchange.should_pause()
    }

    /// After a pause, the next call goes on from the same point.
    pub fn propagate(&mut self, exchange: &mut Exchange) -> Result<Propagation, Conflict> {
        loop {
            if self.trail.work > REPORT_INTERVAL && self.should_pause(exchange) {
                return Ok(Propagation::Paused);
            }
            if self.head < self.trail.end() {
                self.see_next_change()?;
                continue;
            }
            self.shorten_history();
            if !self.queue.run_next(&mut self.equalities, &mut self.trail)? {
                return Ok(Propagation::Done);
            }
        }
    }

    #[inline]
    fn see_next_change(&mut self) -> Result<(), Conflict> {
        let trail = &mut self.trail;
        let change = trail.change(self.head);
        self.head += 1;
        trail.work += WORK_PER_CHANGE;
        self.equalities.propagate(trail)?;
        self.differences.propagate(change, trail)?;
        self.clauses.propagate(change, &self.grid, trail)?;
        self.queue.notice(change, &self.equalities, trail);
        Ok(())
    }

    /// Keeps memory bounded however long propagation goes on. Every change must have been seen.
    #[inline]
    fn shorten_history(&mut self) {
        let Some(below) = self.trail.level().checked_sub(1) else {
            self.trail.forget();
            return self.rewind();
        };
        if self.trail.changes_above(below).len() > CREEP + 4 * self.trail.side_count() {
            let start = self.trail.summarize_level();
            self.queue.rewind(start);
            self.rewind();
        }
    }

    fn rewind(&mut self) {
        let end = self.trail.end();
        self.head = end;
        self.equalities.rewind(end);
        self.queue.rewind(end);
    }

    pub fn backtrack(&mut self, level: Level) {
        if level < self.trail.level() {
            self.trail.backtrack(level);
            self.rewind();
            self.differences.backtrack();
            self.queue.backtrack(level);
        }
    }

    /// Adds a clause at the root, in any form.
    pub fn add_clause(&mut self, literals: &mut Vec<Bound>) -> Result<(), Conflict> {
        let trail = &mut self.trail;
        trail.work += 60 + 10 * literals.len() as Work;
        if literals.iter().any(|&literal| trail.holds(literal)) {
            return Ok(());
        }
        literals.retain(|&literal| !trail.holds(!literal));
        // Of the literals on one side, the weakest says it all.
        literals.sort_unstable_by(|left, right| right.cmp(left));
        literals.dedup_by_key(|literal| literal.side);
        match literals[..] {
            [] => Err(trail.fail(Reason::Given)),
            [only] => trail.set(only, Reason::Given),
            _ => {
                self.clauses.add(literals, PERMANENT, &self.grid);
                Ok(())
            }
        }
    }

    /// Adds a clause whose literals are all false but the first, and makes that one true.
    /// The second must have been the last to become false.
    pub fn assert(&mut self, clause: &[Bound], glue: u32) -> Result<(), Conflict> {
        let reason = match clause {
            [_] => Reason::Given,
            _ => self.clauses.add(clause, glue, &self.grid),
        };
        self.trail.set(clause[0], reason)
    }

    /// Appends bounds that held at position `at` and imply `goal`, which `reason` then set or
    /// tightened further.
    #[inline]
    pub fn explain(&mut self, goal: Bound, reason: Reason, at: Position, because: &mut Vec<Bound>) {
        let Self {
            trail,
            equalities,
            differences,
            ..
        } = self;
        match reason {
            Reason::Given => unreachable!("analysis stops at decisions and never enters the root"),
            Reason::Decisions => {
                because.extend(trail.decisions().take(trail.change(at).level as usize))
            }
            Reason::Clause(clause) => self.clauses.explain(clause, goal, because),
            Reason::Arc(arc) => differences.explain_arc(arc, goal, because),
            Reason::BrokenArc(arc) => differences.explain_broken_arc(arc, at, trail, because),
            Reason::Cycle => differences.explain_cycle(because),
            Reason::Equality(index) => equalities.explain_equality(index, because),
            Reason::Bounds(index) => equalities.explain_bounds(index, goal, at, trail, because),
            Reason::Holes => equalities.explain_holes(goal, at, trail, because),
            Reason::Inference(index) => {
                trail.work += self.queue.explain(index, goal, equalities, trail, because)
            }
        }
    }
}
