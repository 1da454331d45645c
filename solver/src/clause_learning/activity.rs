//! Branching on the bounds that recent conflicts have involved (VSIDS), one score for each cell.
//!
//! The heap holds every open cell that has a score. A cell found settled is *parked* under the
//! level that settled it, and comes back when that level is undone, so that propagation and
//! backtracking pay nothing for each change.

use super::bound::Bound;
use super::grid::Grid;
use super::trail::{Level, Trail};
use crate::{Var, Work};

const WORK_PER_BUMP: Work = 15;
const WORK_PER_POP: Work = 60;
const CEILING: f64 = 1e100;

const ABSENT: u32 = u32::MAX;
const PARKED: u32 = u32::MAX - 1;

#[derive(Clone, Copy)]
struct Cell {
    score: f64,
    /// The `var <= t` of this cell that was last in a conflict.
    bound: Bound,
    /// Its place in the heap, or [`ABSENT`] or [`PARKED`].
    place: u32,
    is_eligible: bool,
}

pub struct Activity {
    cells: Vec<Cell>,
    heap: Vec<u32>,
    parked: Vec<Vec<u32>>,
    /// The sum of the scores of each variable's cells.
    totals: Vec<f64>,
    bump: f64,
    growth: f64,
}

impl Activity {
    /// Only variables that `is_eligible` accepts are ever proposed.
    pub fn new(
        grid: &Grid,
        var_count: usize,
        growth: f64,
        is_eligible: impl Fn(Var) -> bool,
    ) -> Self {
        let cell = |&bound: &Bound| Cell {
            score: 0.0,
            bound,
            place: ABSENT,
            is_eligible: is_eligible(bound.side.var()),
        };
        Self {
            cells: grid.bounds().iter().map(cell).collect(),
            heap: Vec::new(),
            parked: Vec::new(),
            totals: vec![0.0; var_count],
            bump: 1.0,
            growth,
        }
    }

    /// In units of the latest conflict.
    #[inline]
    pub fn total(&self, var: Var) -> f64 {
        self.totals[var.index()] / self.bump
    }

    #[inline]
    pub fn bump(&mut self, bound: Bound, grid: &Grid) -> Work {
        let index = grid.cell(bound);
        let cell = &mut self.cells[index];
        self.totals[bound.side.var().index()] += self.bump;
        if !cell.is_eligible {
            return 0;
        }
        cell.score += self.bump;
        cell.bound.limit = bound.threshold();
        match cell.place {
            PARKED => {}
            ABSENT => self.insert(index as u32),
            place => self.sift_up(place as usize, index as u32),
        }
        WORK_PER_BUMP
    }

    /// Makes a cell a candidate though no conflict has involved it.
    pub fn enlist(&mut self, index: usize) {
        if self.cells[index].place == ABSENT {
            self.insert(index as u32);
        }
    }

    pub fn decay(&mut self) {
        self.bump *= self.growth;
        if self.bump > CEILING {
            self.bump /= CEILING;
            self.cells.iter_mut().for_each(|cell| cell.score /= CEILING);
            self.totals.iter_mut().for_each(|total| *total /= CEILING);
        }
    }

    /// The open bound with the highest score, as `var <= t`.
    pub fn propose(&mut self, trail: &mut Trail) -> Option<Bound> {
        loop {
            let index = *self.heap.first()?;
            let bound = self.cells[index as usize].bound;
            let Some(settled) = [bound, !bound]
                .into_iter()
                .find(|&bound| trail.holds(bound))
            else {
                return Some(bound);
            };
            self.pop();
            trail.work += WORK_PER_POP;
            let level = trail.level_of(settled) as usize;
            self.cells[index as usize].place = if level == 0 { ABSENT } else { PARKED };
            if level > 0 {
                if self.parked.len() < level {
                    self.parked.resize_with(level, Vec::new);
                }
                self.parked[level - 1].push(index);
            }
        }
    }

    /// Brings back the cells that a return from level `from` to level `to` opens.
    pub fn backtrack(&mut self, from: Level, to: Level) {
        for level in to as usize..self.parked.len().min(from as usize) {
            while let Some(index) = self.parked[level].pop() {
                self.insert(index);
            }
        }
    }

    #[inline]
    fn score_at(&self, place: usize) -> f64 {
        self.cells[self.heap[place] as usize].score
    }

    #[inline]
    fn put(&mut self, place: usize, index: u32) {
        self.heap[place] = index;
        self.cells[index as usize].place = place as u32;
    }

    fn insert(&mut self, index: u32) {
        self.heap.push(index);
        self.sift_up(self.heap.len() - 1, index);
    }

    #[inline]
    fn sift_up(&mut self, mut place: usize, index: u32) {
        let score = self.cells[index as usize].score;
        while place > 0 && self.score_at((place - 1) / 2) < score {
            let parent = (place - 1) / 2;
            self.put(place, self.heap[parent]);
            place = parent;
        }
        self.put(place, index);
    }

    /// Removes the top, whose `place` the caller must then set.
    fn pop(&mut self) {
        let Some(last) = self.heap.pop().filter(|_| !self.heap.is_empty()) else {
            return;
        };
        let score = self.cells[last as usize].score;
        let mut place = 0;
        while 2 * place + 1 < self.heap.len() {
            let left = 2 * place + 1;
            let right = (left + 1).min(self.heap.len() - 1);
            let child = if self.score_at(right) > self.score_at(left) {
                right
            } else {
                left
            };
            if self.score_at(child) <= score {
                break;
            }
            self.put(place, self.heap[child]);
            place = child;
        }
        self.put(place, last);
    }
}
