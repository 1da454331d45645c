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

use arena::Heat;
pub use arena::{Arena, CaseId};
use beam::Beam;
use race::Escalation;
pub use space::Space;
use verdict::Standing;
pub use verdict::Verdict;

use crate::population::Split;
use crate::strategy::Strategy;

/// The part of the budget that is spent when each phase ends.
const SURVEY_END: f64 = 0.06;
const SPRINT_END: f64 = 0.12;
const SCREENING_END: f64 = 0.26;
const BEAM_END: f64 = 0.64;
const FINAL_END: f64 = 0.86;

const SCREENING_INSTANCES: usize = 6;
/// A screening run can have about one part in this many of the budget.
const SCREENING_RUN_PARTS: Work = 3000;
/// In log work: an instance that was not finished is worth more than one twenty times too easy.
const UNFINISHED_DISTANCE: f64 = 3.0;
const SPRINT_QUALIFIERS: usize = 3;
/// A schema stays in if it costs at most this much more log work than the best: about double.
const SCHEMA_MARGIN: f64 = 0.7;
/// Strategies this close in log work are level.
const TIE: f64 = 0.02;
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

    /// The training instances to screen on: those whose work under `strategy` is nearest to what a
    /// screening run can have, since trivial and hopeless ones tell strategies apart poorly.
    fn telling_cases(&mut self, strategy: Strategy) -> Result<Vec<CaseId>, Diagnostic> {
        let survey = self.escalation(SURVEY_END, None);
        let heats = survey.run(
            &mut self.arena,
            std::slice::from_ref(&strategy),
            &self.split.training,
        )?;
        let ideal = ((self.budget / SCREENING_RUN_PARTS).max(1) as f64).ln();
        let distance = |heat: &Heat| match self.arena.trial(&strategy, heat.case) {
            Some(trial) if trial.is_finished => ((trial.work.max(1) as f64).ln() - ideal).abs(),
            _ => UNFINISHED_DISTANCE,
        };
        let nearest = heats
            .iter()
            .sorted_by(|a, b| distance(a).total_cmp(&distance(b)));
        Ok(nearest
            .take(SCREENING_INSTANCES)
            .map(|heat| heat.case)
            .collect())
    }

    /// The best starting point of each schema worth tuning, best first, and the best way to follow
    /// the model's annotation.
    fn screen(&mut self, space: &Space) -> Result<(Vec<Strategy>, Option<Strategy>), Diagnostic> {
        let annotated = space.annotated();
        let cases = &self.telling_cases(space.default_strategy())?;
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

    /// The best of the baselines and of those finalists that no baseline beats on the validation
    /// instances.
    fn race_finalists(
        &mut self,
        baselines: Vec<Strategy>,
        finalists: Vec<Strategy>,
    ) -> Result<Strategy, Diagnostic> {
        let mut field: Vec<_> = baselines
            .iter()
            .cloned()
            .chain(finalists)
            .unique()
            .collect();
        let race = self.escalation(FINAL_END, Some(PATIENCE));
        let mut heats = race.run(&mut self.arena, &field, &self.split.validation)?;
        let cost = |strategy: &Strategy| self.arena.cost(strategy, &heats, false);
        let bar = baselines.iter().map(cost).fold(f64::INFINITY, f64::min) + TIE;
        field.retain(|strategy| cost(strategy) <= bar);
        // Among hundreds of rules some win on the training instances by luck alone.
        self.arena.rank(&mut field, &heats, false);
        let is_plain = |strategy: &Strategy| strategy.learned_rules().is_empty();
        if let Some(plain) = field.iter().find(|strategy| is_plain(strategy)).cloned() {
            field.retain(|strategy| {
                is_plain(strategy) || self.arena.clearly_beats(strategy, &plain, &heats)
            });
        }

        // A few validation instances tell near equals apart poorly, so what is left buys more.
        let race = self.escalation(FINAL_END, Some(PATIENCE));
        let typical_cap = heats.iter().map(|heat| heat.cap).sum::<Work>() / heats.len() as Work;
        let affordable = race.allowance / (typical_cap * field.len() as Work);
        let training = self.split.training.iter().rev().copied();
        let cases: Vec<_> = training.take(affordable as usize).collect();
        heats.extend(race.run(&mut self.arena, &field, &cases)?);
        self.arena.rank(&mut field, &heats, false);
        Ok(field.swap_remove(0))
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
