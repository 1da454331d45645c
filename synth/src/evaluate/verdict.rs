//! How strategies did on instances that played no part in choosing them.

use std::fmt;

use multitac_solver::Work;

use super::arena::{Arena, Heat};
use super::trial::{SHIFT, START_UP, Trial};
use crate::strategy::Strategy;

const WORK_PER_MILLISECOND: f64 = 1e6;
/// A smaller speed-up is not called a gain.
const LEAST_SPEEDUP: f64 = 1.02;

/// One strategy's figures over the test instances.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    pub finished: usize,
    pub instances: usize,
    /// The shifted geometric mean of the work, where an unfinished run counts double.
    pub typical_work: f64,
    /// With an objective, how many instances got a solution, and their mean gap to the best known.
    pub gap: Option<(usize, f64)>,
}

impl Standing {
    pub(super) fn of(arena: &Arena, strategy: &Strategy, heats: &[Heat]) -> Self {
        let with_trial = |heat: &Heat| Some((*heat, arena.trial(strategy, heat.case)?));
        let trials: Vec<(Heat, &Trial)> = heats.iter().filter_map(with_trial).collect();
        let log_work: f64 = trials
            .iter()
            .map(|(heat, trial)| trial.log_work(heat.cap))
            .sum();
        let gap =
            |(heat, trial): &(Heat, &Trial)| trial.gap(heat.cap, arena.best_objective(heat.case)?);
        let gaps: Vec<f64> = trials.iter().filter_map(gap).collect();
        Self {
            finished: trials
                .iter()
                .filter(|(heat, trial)| trial.finishes_within(heat.cap))
                .count(),
            instances: trials.len(),
            typical_work: ((log_work / trials.len() as f64).exp() - SHIFT as f64).max(0.0),
            gap: (!gaps.is_empty())
                .then(|| (gaps.len(), gaps.iter().sum::<f64>() / gaps.len() as f64)),
        }
    }

    /// In words, how `self` compares with `other`, and whether it is the better one.
    pub fn against(&self, other: &Self) -> (String, bool) {
        if self.finished > 0 || other.finished > 0 {
            let start_up = START_UP as f64;
            let speedup = (other.typical_work + start_up) / (self.typical_work + start_up);
            return (format!("{speedup:.2}x the speed"), speedup > LEAST_SPEEDUP);
        }
        match (self.gap, other.gap) {
            (Some((solved, gap)), Some((other_solved, other_gap))) if solved == other_solved => {
                let word = if gap <= other_gap { "better" } else { "worse" };
                let percent = 100.0 * (gap - other_gap).abs();
                (
                    format!("an objective {percent:.2}% {word}"),
                    gap < other_gap,
                )
            }
            (None, None) => (
                "no measurable difference, since no run finished".to_owned(),
                false,
            ),
            (ours, theirs) => {
                let [ours, theirs] = [ours, theirs].map(|gap| gap.map_or(0, |(solved, _)| solved));
                (
                    format!("solutions to {ours} instances against {theirs}"),
                    ours > theirs,
                )
            }
        }
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let milliseconds = self.typical_work / WORK_PER_MILLISECOND;
        write!(f, "finished {} of {}", self.finished, self.instances)?;
        if self.finished > 0 {
            write!(f, ", typically in {milliseconds:.1} ms of work")?;
        }
        match self.gap {
            Some((_, gap)) if self.finished < self.instances => {
                write!(f, ", objective {:.2}% from the best seen", 100.0 * gap)
            }
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Verdict {
    pub chosen: Standing,
    pub default: Standing,
    /// The chosen strategy less its learned rules, if it has any.
    pub without_rules: Option<Standing>,
    /// The most work that a run was allowed.
    pub cap: Work,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "  this strategy:              {}", self.chosen)?;
        if let Some(without_rules) = self.without_rules {
            writeln!(f, "  without its learned rules:  {without_rules}")?;
        }
        writeln!(f, "  the untuned default:        {}", self.default)?;
        let standings = [Some(self.chosen), Some(self.default), self.without_rules];
        let is_capped = |standing: &Standing| standing.finished < standing.instances;
        if standings.iter().flatten().any(is_capped) {
            writeln!(
                f,
                "  (A run that did not finish counts as twice that work.)"
            )?;
        }
        writeln!(
            f,
            "Against the default: {}.",
            self.chosen.against(&self.default).0
        )?;
        match self.without_rules.map(|other| self.chosen.against(&other)) {
            Some((gain, true)) => writeln!(f, "The learned rules give {gain}."),
            Some((gain, false)) => writeln!(
                f,
                "No learned rule helped on these instances: they give {gain}."
            ),
            None => Ok(()),
        }
    }
}
