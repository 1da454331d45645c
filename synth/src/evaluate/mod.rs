//! The utility evaluator: finds the strategy that does best on a population, within a budget.
//!
//! It screens schemas, runs a beam search within those that survive, and races the finalists on
//! validation instances. All of it is counted in work, never in time, so equal inputs give an equal
//! strategy on any machine. What a phase leaves of its part of the budget goes to the next.

mod arena;
mod beam;
mod race;
mod space;
mod trial;
mod verdict;

use itertools::Itertools;
use multitac_solver::Work;
use multitac_syntax::Diagnostic;

pub use arena::{Arena, CaseId};
use beam::Beam;
use race::Escalation;
pub use space::Space;
use verdict::Standing;
pub use verdict::Verdict;

use crate::population::Split;
use crate::strategy::Strategy;

/// The part of the budget that is spent when each phase ends.
const SPRINT_END: f64 = 0.08;
const SCREENING_END: f64 = 0.24;
const BEAM_END: f64 = 0.64;
const FINAL_END: f64 = 0.86;

const SCREENING_INSTANCES: usize = 6;
const SPRINT_QUALIFIERS: usize = 3;
/// A schema stays in if it costs at most this much more log work than the best: about double.
const SCHEMA_MARGIN: f64 = 0.7;
/// A run has lost once it has taken this many times the work of a finished one.
const PATIENCE: Work = 6;
/// The leader's share when it takes turns with the best of another schema.
const LEADING_SHARE: u32 = 3;

/// Hears how synthesis is getting on.
pub trait Progress: Sync {
    /// Synthesis will spend at most about this much work.
    fn begin(&self, _budget: Work) {}
    fn phase(&self, _description: &str) {}
    fn advance(&self, _work: Work) {}
}

impl Progress for () {}

pub struct Evaluator<'a> {
    pub arena: Arena<'a>,
    pub split: &'a Split,
    pub budget: Work,
    /// The work that the solver will get in production.
    pub longest_run: Work,
    pub progress: &'a dyn Progress,
}

impl Evaluator<'_> {
    fn allowance_until(&self, part: f64) -> Work {
        ((self.budget as f64 * part) as Work).saturating_sub(self.arena.spent())
    }

    fn escalation(&self, until: f64, patience: Option<Work>) -> Escalation {
        Escalation {
            allowance: self.allowance_until(until),
            longest_run: self.longest_run,
            patience,
        }
    }

    pub fn choose(&mut self, space: &Space) -> Result<Strategy, Diagnostic> {
        self.progress.phase("screening schemas");
        let (starts, annotated) = self.screen(space)?;
        let mut winners = Vec::new();
        for (place, start) in starts.iter().enumerate() {
            let schema = start.methods()[0].schema.name();
            self.progress
                .phase(&format!("searching rules for {schema}"));
            let left = self.allowance_until(BEAM_END);
            let beam = Beam {
                space,
                training: &self.split.training,
                allowance: if place + 1 == starts.len() {
                    left
                } else {
                    left / 3 * 2
                },
                longest_run: self.longest_run,
            };
            winners.push(beam.search(&mut self.arena, start.clone())?);
        }
        self.progress.phase("racing the finalists");
        let baselines: Vec<_> = [space.default_strategy()]
            .into_iter()
            .chain(annotated)
            .collect();
        self.race_finalists(baselines, finalists(&starts, winners))
    }

    /// The best starting point of each schema worth tuning, best first, and the best way to follow
    /// the model's annotation.
    fn screen(&mut self, space: &Space) -> Result<(Vec<Strategy>, Option<Strategy>), Diagnostic> {
        let annotated = space.annotated();
        let training = &self.split.training;
        let cases = &training[..training.len().min(SCREENING_INSTANCES)];
        let mut field = [space.starters(), annotated.clone()].concat();
        // A large win shows even in short runs, so many strategies can have one.
        let mut everyone = [field.clone(), space.long_shots()].concat();
        let sprint = self.escalation(SPRINT_END, Some(PATIENCE));
        let heats = sprint.run(&mut self.arena, &everyone, cases)?;
        self.arena.rank(&mut everyone, &heats, false);
        field.extend(everyone.into_iter().take(SPRINT_QUALIFIERS));
        field = field.into_iter().unique().collect();

        let race = self.escalation(SCREENING_END, Some(PATIENCE));
        let heats = race.run(&mut self.arena, &field, cases)?;
        self.arena.rank(&mut field, &heats, false);
        let best_annotated = field
            .iter()
            .find(|strategy| annotated.contains(strategy))
            .cloned();
        let limit = self.arena.cost(&field[0], &heats, false) + SCHEMA_MARGIN;
        field.retain(|strategy| self.arena.cost(strategy, &heats, false) <= limit);
        let starts = field
            .into_iter()
            .unique_by(|strategy| strategy.methods()[0].schema.name());
        Ok((starts.collect(), best_annotated))
    }

    /// The best finalist that beats every baseline on the validation instances, or else the best
    /// baseline.
    fn race_finalists(
        &mut self,
        mut baselines: Vec<Strategy>,
        finalists: Vec<Strategy>,
    ) -> Result<Strategy, Diagnostic> {
        let field: Vec<_> = baselines
            .iter()
            .cloned()
            .chain(finalists)
            .unique()
            .collect();
        let race = self.escalation(FINAL_END, Some(PATIENCE));
        let mut heats = race.run(&mut self.arena, &field, &self.split.validation)?;
        self.arena.rank(&mut baselines, &heats, false);
        let baseline = baselines.swap_remove(0);
        let to_beat = self.arena.cost(&baseline, &heats, false);
        let is_better = |strategy: &Strategy| self.arena.cost(strategy, &heats, false) < to_beat;
        let mut better: Vec<_> = field.into_iter().filter(is_better).collect();
        if better.len() > 1 {
            // A few validation instances tell near equals apart poorly, so what is left buys more.
            let race = self.escalation(FINAL_END, Some(PATIENCE));
            let typical_cap = heats.iter().map(|heat| heat.cap).sum::<Work>() / heats.len() as Work;
            let affordable = race.allowance / (typical_cap * better.len() as Work);
            let cases: Vec<_> = self
                .split
                .training
                .iter()
                .rev()
                .copied()
                .take(affordable as usize)
                .collect();
            heats.extend(race.run(&mut self.arena, &better, &cases)?);
        }
        self.arena.rank(&mut better, &heats, false);
        Ok(better.into_iter().next().unwrap_or(baseline))
    }

    /// Measures `chosen` on the test instances with what is left of the budget.
    pub fn judge(&mut self, chosen: &Strategy, default: &Strategy) -> Result<Verdict, Diagnostic> {
        self.progress.phase("measuring on held-out instances");
        let stripped = chosen.without_learned_rules();
        let field: Vec<_> = [chosen, default, &stripped]
            .into_iter()
            .unique()
            .cloned()
            .collect();
        let heats = self
            .escalation(1.0, None)
            .run(&mut self.arena, &field, &self.split.test)?;
        let standing = |strategy| Standing::of(&self.arena, strategy, &heats);
        Ok(Verdict {
            chosen: standing(chosen),
            default: standing(default),
            without_rules: (stripped != *chosen).then(|| standing(&stripped)),
            cap: heats.iter().map(|heat| heat.cap).max().unwrap_or(0),
        })
    }
}

/// Each schema's winner; for the leading schema also its runner-up and two plainer forms, which
/// show up a win by luck; and the winners taking turns.
fn finalists(starts: &[Strategy], winners: Vec<Vec<Strategy>>) -> Vec<Strategy> {
    let leader = &winners[0][0];
    let mut finalists = vec![starts[0].clone(), leader.without_learned_rules()];
    finalists.extend(winners[0].iter().cloned());
    for other in winners[1..].iter().map(|beam| &beam[0]) {
        let leading = leader.methods()[0].clone().with_share(LEADING_SHARE);
        finalists.push(other.clone());
        finalists.extend(Strategy::new(vec![leading, other.methods()[0].clone()]));
    }
    finalists
}
