//! Numbers the bounds, so that watches and activity can be kept for each.
//!
//! A bound and its negation share a *cell*. A narrow variable has a cell for every threshold, and
//! a wide one shares each cell among neighbouring thresholds.

use super::bound::Bound;
use super::trail::Trail;

const MOST_EXACT_CELLS: u64 = 1024;
const MOST_SHARED_CELLS: u64 = 64;
/// Shared out among the variables that have more than two values.
const CELL_BUDGET: u64 = 1 << 18;

#[derive(Clone, Copy)]
struct Row {
    first_cell: u32,
    min: i32,
    shift: u32,
}

pub struct Grid {
    rows: Vec<Row>,
    /// For each cell, the least `var <= t` in it.
    bounds: Vec<Bound>,
}

impl Grid {
    pub fn new(trail: &Trail) -> Self {
        let vars = trail.vars();
        let thresholds = |var| trail.max(var).abs_diff(trail.min(var));
        let integers = vars.clone().filter(|&var| thresholds(var) > 1).count();
        let share = (CELL_BUDGET / integers.max(1) as u64).max(2);
        let mut grid = Self {
            rows: Vec::with_capacity(vars.len()),
            bounds: Vec::new(),
        };
        for var in vars {
            let (min, count) = (trail.min(var), thresholds(var));
            let shift = if count <= share.min(MOST_EXACT_CELLS) {
                0
            } else {
                count
                    .div_ceil(share.min(MOST_SHARED_CELLS))
                    .next_power_of_two()
                    .ilog2()
            };
            let first_cell = grid.bounds.len() as u32;
            grid.rows.push(Row {
                first_cell,
                min: min as i32,
                shift,
            });
            let least = (min..trail.max(var)).step_by(1 << shift);
            grid.bounds
                .extend(least.map(|threshold| Bound::at_most(var, threshold)));
        }
        grid
    }

    pub fn bounds(&self) -> &[Bound] {
        &self.bounds
    }

    /// `bound` must have been open when the grid was made.
    #[inline]
    pub fn cell(&self, bound: Bound) -> usize {
        let row = self.rows[bound.side.var().index()];
        (row.first_cell + (bound.threshold().abs_diff(row.min) >> row.shift)) as usize
    }
}
