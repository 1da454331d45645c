//! One run of one strategy on one instance, and what it costs in the evaluator's eyes.

use std::ops::ControlFlow;

use multitac_model::Instance;
use multitac_solver::{Found, Options, Scores, Stop, Work, solve};
use multitac_syntax::Diagnostic;

use crate::strategy::Lowered;

/// Added to all work before ratios are taken, so that microseconds saved on easy instances do not
/// outweigh seconds lost on hard ones.
pub const SHIFT: Work = 10_000_000;
/// A program takes about this long to start, so a run of less work says little about a strategy.
pub const START_UP: Work = 2_000_000;
/// A run that does not finish counts as this many times its cap.
const UNFINISHED_FACTOR: Work = 2;
/// In units of log work: an objective 1% worse weighs like 10% more time.
const GAP_WEIGHT: f64 = 10.0;
/// The objective is sampled at the cap divided by each of these, so that sooner is better.
const CHECKPOINTS: [Work; 4] = [16, 4, 1, 1];
const WORST_GAP: f64 = 0.5;

#[derive(Clone, Debug)]
pub struct Trial {
    /// To the answer or to the cap, grounding of rules included.
    pub work: Work,
    /// The part of `work` that went on grounding rules.
    pub setup: Work,
    pub is_finished: bool,
    pub progress: f64,
    /// When each objective value was reached, negated if maximized so that less is better.
    objectives: Vec<(Work, i64)>,
}

impl Trial {
    /// `surcharge` is set-up work that the scores cannot count for themselves.
    pub fn run(
        strategy: &Lowered,
        instance: &Instance,
        seed: u64,
        cap: Work,
        surcharge: Work,
    ) -> Result<Self, Diagnostic> {
        let mut rules = strategy.ground(instance);
        let setup = surcharge + rules.iter().map(Scores::setup_work).sum::<Work>();
        let problem = instance.problem();
        let maximizes = problem
            .objective()
            .is_some_and(|objective| objective.maximize);
        let mut objectives = Vec::new();
        let mut record = |found: Found| {
            if let Some(value) = found.objective {
                objectives.push((
                    setup + found.statistics.work,
                    if maximizes { -value } else { value },
                ));
            }
            ControlFlow::Continue(())
        };
        let options = Options {
            seed,
            work_limit: Some(cap.saturating_sub(setup)),
            ..Options::default()
        };
        let outcome = solve(problem, &strategy.stages, &mut rules, &options, &mut record)?;
        Ok(Self {
            work: setup + outcome.statistics.work,
            setup,
            is_finished: outcome.stop != Stop::WorkLimit,
            progress: outcome.statistics.progress,
            objectives,
        })
    }

    /// Whether a run with this cap would tell nothing new.
    pub fn covers(&self, cap: Work) -> bool {
        self.is_finished || self.work >= cap
    }

    pub fn finishes_within(&self, cap: Work) -> bool {
        self.is_finished && self.work <= cap
    }

    pub fn best_objective(&self) -> Option<i64> {
        self.objectives.last().map(|&(_, value)| value)
    }

    /// The logarithm of the shifted work to the answer, had the run been stopped at `cap`.
    pub fn log_work(&self, cap: Work) -> f64 {
        let work = if self.finishes_within(cap) {
            self.work
        } else {
            UNFINISHED_FACTOR * cap
        };
        ((work + SHIFT) as f64).ln()
    }

    /// How far the objective was from `best` after `work`, as a fraction. `None` with no solution.
    pub fn gap(&self, work: Work, best: i64) -> Option<f64> {
        let reached = self.objectives.iter().take_while(|&&(at, _)| at <= work);
        let &(_, value) = reached.last()?;
        Some((value - best) as f64 / value.abs().max(best.abs()).max(1) as f64)
    }

    /// Less is better. `best` is the best objective that any run has found on the instance.
    pub fn cost(&self, cap: Work, best: Option<i64>) -> f64 {
        let Some(best) = best.filter(|_| !self.finishes_within(cap)) else {
            return self.log_work(cap);
        };
        let gap_at = |divisor| {
            self.gap(cap / divisor, best)
                .map_or(WORST_GAP, |gap| gap.min(WORST_GAP))
        };
        let mean_gap = CHECKPOINTS.map(gap_at).iter().sum::<f64>() / CHECKPOINTS.len() as f64;
        self.log_work(cap) + GAP_WEIGHT * mean_gap
    }
}
