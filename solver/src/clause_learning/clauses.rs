//! Clauses over bounds, with two watched literals.
//!
//! A clause names each side at most once, and its first two literals are watched. Once every
//! change has been seen, a watched literal is false only if the clause has a true one. Clauses move
//! only at the root, where no reason refers to them.

use super::bound::{Bound, Side};
use super::grid::Grid;
use super::trail::{Change, Reason, Trail};
use crate::Work;
use crate::propagators::Conflict;

const WORK_PER_WATCH: Work = 3;
const WORK_PER_VISIT: Work = 22;
const WORK_PER_LITERAL: Work = 2;

/// Marks the watch of a two-literal clause, whose blocker is all the rest of it.
const BINARY: u32 = 1 << 31;

/// The glue of a clause that was not learned, and must never be dropped.
pub const PERMANENT: u32 = 0;

/// A learned clause that spans no more levels than this is kept for good.
const PRECIOUS_GLUE: u32 = 2;

#[derive(Clone, Copy)]
struct Watch {
    /// The watched literal is false once its opposite side is at most this.
    trigger: i32,
    clause: u32,
    /// Another literal of the clause. While it holds, the clause need not be read.
    blocker: Bound,
}

#[derive(Clone, Copy)]
struct Record {
    start: u32,
    /// How many levels the clause spanned when it was learned, or [`PERMANENT`].
    glue: u32,
    activity: f32,
}

pub struct Clauses {
    /// Each clause follows a header, whose two words are its length and the index of its record.
    /// That way propagation touches one cache line where a separate table would cost two.
    arena: Vec<Bound>,
    records: Vec<Record>,
    /// Two lists for each cell of the grid, one for each side.
    watches: Vec<Vec<Watch>>,
    disposable: usize,
    bump: f32,
}

impl Clauses {
    pub fn new(grid: &Grid) -> Self {
        Self {
            arena: Vec::new(),
            records: Vec::new(),
            watches: vec![Vec::new(); 2 * grid.bounds().len()],
            disposable: 0,
            bump: 1.0,
        }
    }

    /// The number of learned clauses that [`reduce`](Self::reduce) may drop.
    pub fn disposable(&self) -> usize {
        self.disposable
    }

    #[inline]
    fn literals(arena: &[Bound], clause: u32) -> &[Bound] {
        let start = clause as usize;
        &arena[start + 1..][..arena[start].side.index()]
    }

    #[inline]
    fn list(cell: usize, side: Side) -> usize {
        2 * cell + usize::from(side.is_minus())
    }

    #[inline]
    fn watch(watches: &mut [Vec<Watch>], literal: Bound, clause: u32, blocker: Bound, grid: &Grid) {
        let falsifier = !literal;
        let watch = Watch {
            trigger: falsifier.limit,
            clause,
            blocker,
        };
        watches[Self::list(grid.cell(falsifier), falsifier.side)].push(watch);
    }

    /// Stores two literals or more, and watches the first two.
    pub fn add(&mut self, literals: &[Bound], glue: u32, grid: &Grid) -> Reason {
        let start = self.arena.len() as u32;
        self.arena.push(Bound {
            side: Side(literals.len() as u32),
            limit: self.records.len() as i32,
        });
        self.arena.extend_from_slice(literals);
        self.records.push(Record {
            start,
            glue,
            activity: self.bump,
        });
        self.disposable += usize::from(glue > PRECIOUS_GLUE);
        let tagged = if literals.len() == 2 {
            start | BINARY
        } else {
            start
        };
        Self::watch(&mut self.watches, literals[0], tagged, literals[1], grid);
        Self::watch(&mut self.watches, literals[1], tagged, literals[0], grid);
        Reason::Clause(start)
    }

    #[inline]
    pub fn propagate(
        &mut self,
        change: Change,
        grid: &Grid,
        trail: &mut Trail,
    ) -> Result<(), Conflict> {
        let bound = change.bound;
        let newest = grid.cell(bound);
        let oldest = grid.cell(Bound {
            limit: change.old_limit - 1,
            ..bound
        });
        for cell in newest.min(oldest)..newest.max(oldest) + 1 {
            let list = Self::list(cell, bound.side);
            if !self.watches[list].is_empty() {
                let mut watches = std::mem::take(&mut self.watches[list]);
                let outcome = self.visit(&mut watches, bound, grid, trail);
                self.watches[list] = watches;
                outcome?;
            }
        }
        Ok(())
    }

    #[inline]
    fn visit(
        &mut self,
        watches: &mut Vec<Watch>,
        bound: Bound,
        grid: &Grid,
        trail: &mut Trail,
    ) -> Result<(), Conflict> {
        let mut work = WORK_PER_WATCH * watches.len() as Work;
        let mut outcome = Ok(());
        let mut next = 0;
        while next < watches.len() && outcome.is_ok() {
            let watch = watches[next];
            next += 1;
            if trail.holds(watch.blocker) || watch.trigger < bound.limit {
                continue;
            }
            if watch.clause & BINARY != 0 {
                outcome = trail.set(watch.blocker, Reason::Clause(watch.clause & !BINARY));
                continue;
            }
            work += WORK_PER_VISIT;
            let start = watch.clause as usize;
            let len = self.arena[start].side.index();
            let (watched, rest) = self.arena[start + 1..][..len].split_at_mut(2);
            let own = usize::from(watched[0].side != bound.side.opposite());
            let other = watched[1 - own];
            watches[next - 1].blocker = other;
            if trail.holds(other) {
                continue;
            }
            match rest.iter().position(|&literal| !trail.holds(!literal)) {
                Some(found) => {
                    work += WORK_PER_LITERAL * found as Work;
                    std::mem::swap(&mut watched[own], &mut rest[found]);
                    Self::watch(&mut self.watches, watched[own], watch.clause, other, grid);
                    next -= 1;
                    watches.swap_remove(next);
                }
                None => {
                    work += WORK_PER_LITERAL * rest.len() as Work;
                    outcome = trail.set(other, Reason::Clause(watch.clause));
                }
            }
        }
        trail.work += work;
        outcome
    }

    #[inline]
    pub fn explain(&self, clause: u32, goal: Bound, because: &mut Vec<Bound>) {
        let others = Self::literals(&self.arena, clause)
            .iter()
            .filter(|literal| literal.side != goal.side);
        because.extend(others.map(|&literal| !literal));
    }

    /// Notes that a clause took part in a conflict.
    pub fn reward(&mut self, clause: u32) {
        let record = self.arena[clause as usize].limit as usize;
        self.records[record].activity += self.bump;
    }

    pub fn decay(&mut self) {
        const GROWTH: f32 = 1.001;
        const CEILING: f32 = 1e20;
        self.bump *= GROWTH;
        if self.bump > CEILING {
            self.bump /= CEILING;
            self.records
                .iter_mut()
                .for_each(|record| record.activity /= CEILING);
        }
    }

    /// Drops the less useful half of the disposable clauses, and whatever the root has settled.
    /// The root must be fully propagated, so that every clause left has two open literals.
    pub fn reduce(&mut self, grid: &Grid, trail: &mut Trail) {
        let worth = |record: &Record| record.activity / record.glue as f32;
        let is_disposable = |record: &Record| record.glue > PRECIOUS_GLUE;
        let records = std::mem::take(&mut self.records);
        let mut worths: Vec<f32> = records
            .iter()
            .filter(|record| is_disposable(record))
            .map(worth)
            .collect();
        worths.sort_unstable_by(f32::total_cmp);
        let median = worths.get(worths.len() / 2).copied().unwrap_or(0.0);

        let arena = std::mem::take(&mut self.arena);
        trail.work += 4 * WORK_PER_LITERAL * (arena.len() + self.watches.len()) as Work;
        self.watches.iter_mut().for_each(|list| *list = Vec::new());
        self.disposable = 0;
        let mut open = Vec::new();
        for record in records {
            let literals = Self::literals(&arena, record.start);
            let is_weak = is_disposable(&record) && worth(&record) <= median;
            if is_weak || literals.iter().any(|&literal| trail.holds(literal)) {
                continue;
            }
            open.clear();
            open.extend(literals.iter().filter(|&&literal| !trail.holds(!literal)));
            let index = self.records.len();
            self.add(&open, record.glue.min(open.len() as u32), grid);
            self.records[index].activity = record.activity;
        }
    }
}
