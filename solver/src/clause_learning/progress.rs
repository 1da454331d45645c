//! How near an unfinished search has come to its answer.
//!
//! Before a solution, that is the greatest share of the variables ever fixed at once. After one, it
//! is how far the objective's two bounds have closed in. Either way, narrow learned clauses count
//! a little too, since they narrow as a proof nears its end.

use super::bound::Bound;
use super::trail::{Position, Trail};
use crate::Work;

/// The weight of the latest clause in the running mean of glue.
const RECENCY: f64 = 1.0 / 1024.0;
const SHARE_OF_GLUE: f64 = 0.1;

#[derive(Default)]
pub struct Progress {
    longest_trail: Position,
    fixed_share: f64,
    mean_inverse_glue: f64,
}

impl Progress {
    /// The trail must still be as it was at the conflict.
    pub fn note_conflict(&mut self, glue: u32, trail: &mut Trail) {
        self.mean_inverse_glue += RECENCY * (1.0 / f64::from(glue) - self.mean_inverse_glue);
        if trail.end() > self.longest_trail {
            self.longest_trail = trail.end();
            let vars = trail.vars();
            let fixed = vars.filter(|&var| trail.is_fixed(var)).count();
            self.fixed_share = self
                .fixed_share
                .max(fixed as f64 / trail.var_count() as f64);
            trail.work += trail.var_count() as Work;
        }
    }

    /// From 0 to 1. `improvement` is what a better solution must satisfy, once there is one.
    pub fn estimate(&self, improvement: Option<Bound>, trail: &Trail) -> f64 {
        let reached = improvement.map_or(self.fixed_share, |bound| {
            let best = f64::from(bound.limit) + 1.0;
            let proved = (-trail.limit_at(bound.side.opposite(), 0) as f64).min(best);
            2.0 - (best - proved) / (best.abs() + proved.abs()).max(1.0)
        });
        (1.0 - SHARE_OF_GLUE) * reached / 2.0 + SHARE_OF_GLUE * self.mean_inverse_glue
    }
}
