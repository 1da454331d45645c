//! From a model and its past instances to a strategy: learn rules, choose, and measure the choice.

use std::fmt;
use std::time::Duration;

use anyhow::{Result, ensure};
use multitac_learner::{Findings, LearnOptions, learn};
use multitac_model::Model;
use multitac_solver::{Schema, Work};

use crate::evaluate::{Arena, Evaluator, Progress, Space, Verdict};
use crate::population::{Case, Split};
use crate::strategy::Strategy;

/// A budget buys the work of this many cores, however many threads then do it. The rest of two
/// cores goes on waiting for the last run of each batch, and on sharing caches.
const BUDGET_CORES: f64 = 1.5;
/// Figures from fewer test instances come with a warning.
const LEAST_TELLING_TEST: usize = 5;
/// Learning rules may take one part in this many of the budget.
const LEARNING_PARTS: Work = 20;
/// The most learned rules of each kind that enter the strategy space.
const MOST_CANDIDATE_RULES: usize = 24;
/// A rule must take fewer bindings to ground than the production run has work, by this factor.
const GROUNDING_PARTS: Work = 1000;

#[derive(Clone, Debug)]
pub struct Tuning {
    /// How long it may take on two cores.
    pub budget: Duration,
    /// How long the solver will get in production.
    pub time_limit: Duration,
    pub seed: u64,
    pub schemas: Vec<Schema>,
    pub uses_generic_rules: bool,
    pub uses_inductive_rules: bool,
    /// A strategy to measure, instead of searching for one.
    pub strategy: Option<Strategy>,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            budget: Duration::from_secs(120),
            time_limit: Duration::from_secs(10),
            seed: 0,
            schemas: Schema::all(),
            uses_generic_rules: true,
            uses_inductive_rules: true,
            strategy: None,
        }
    }
}

/// The chosen strategy, and the evidence for it.
pub struct Tuned {
    pub strategy: Strategy,
    /// `None` if there were no instances.
    pub evidence: Option<Evidence>,
}

pub struct Evidence {
    pub split: Split,
    /// How many learned rules and strategies competed, unless the strategy was given.
    pub competition: Option<(usize, usize)>,
    pub verdict: Verdict,
}

/// The work that one core does in `time`.
pub fn work_of(time: Duration) -> Work {
    // Far beyond any real budget, and small enough that sums of caps cannot overflow.
    const MOST_WORK: Work = 1 << 50;
    Work::try_from(time.as_nanos()).map_or(MOST_WORK, |work| work.min(MOST_WORK))
}

impl Tuning {
    pub fn run(&self, model: &Model, cases: &[Case], progress: &dyn Progress) -> Result<Tuned> {
        ensure!(
            !self.schemas.is_empty(),
            "a strategy needs at least one schema"
        );
        let mut space = Space {
            schemas: self.schemas.clone(),
            has_generic_rules: self.uses_generic_rules,
            variable_rules: Vec::new(),
            value_rules: Vec::new(),
        };
        let default = space.default_strategy();
        let Some(split) = Split::of(cases.len()) else {
            let strategy = self.strategy.clone().unwrap_or(default);
            return Ok(Tuned {
                strategy,
                evidence: None,
            });
        };
        let budget = (work_of(self.budget) as f64 * BUDGET_CORES) as Work;
        progress.begin(budget);
        let mut evaluator = Evaluator {
            arena: Arena::new(model, cases, self.seed, progress),
            split: &split,
            budget,
            longest_run: work_of(self.time_limit).max(1),
            progress,
        };
        let (strategy, competition) = match &self.strategy {
            Some(given) => (given.clone(), None),
            None => {
                if self.uses_inductive_rules {
                    self.add_learned_rules(model, cases, &mut evaluator, &mut space);
                }
                let chosen = evaluator.choose(&space)?;
                let rules = space.variable_rules.len() + space.value_rules.len();
                (chosen, Some((rules, evaluator.arena.strategies_tried())))
            }
        };
        let verdict = evaluator.judge(&strategy, &default)?;
        let evidence = Some(Evidence {
            split,
            competition,
            verdict,
        });
        Ok(Tuned { strategy, evidence })
    }

    fn add_learned_rules(
        &self,
        model: &Model,
        cases: &[Case],
        evaluator: &mut Evaluator,
        space: &mut Space,
    ) {
        evaluator.progress.phase("learning rules");
        let training = evaluator
            .split
            .training
            .iter()
            .map(|case| &cases[case.0].instance);
        let defaults = LearnOptions::default();
        let options = LearnOptions {
            work_budget: defaults.work_budget.min(evaluator.budget / LEARNING_PARTS),
            seed: self.seed,
            ..defaults
        };
        let learned = learn(model, &training.collect::<Vec<_>>(), &options);
        evaluator.arena.spend(options.work_budget);
        let mut candidates = |findings: Findings| {
            let rules = findings.rules.into_iter();
            let affordable =
                rules.filter(|rule| rule.cost <= evaluator.longest_run / GROUNDING_PARTS);
            let mut texts = Vec::new();
            for rule in affordable.take(MOST_CANDIDATE_RULES) {
                evaluator.arena.price_rule(&rule.text, rule.cost);
                texts.push(rule.text);
            }
            texts
        };
        space.variable_rules = candidates(learned.variable);
        space.value_rules = candidates(learned.value);
    }
}

impl fmt::Display for Tuned {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.strategy)?;
        let Some(Evidence {
            split,
            competition,
            verdict,
        }) = &self.evidence
        else {
            return writeln!(
                f,
                "There were no instances, so nothing was learned or measured."
            );
        };
        if let Some((rules, strategies)) = competition {
            let (training, validation) = (split.training.len(), split.validation.len());
            writeln!(
                f,
                "Chosen among {strategies} strategies on {training} training and {validation} validation instances."
            )?;
            match (rules, self.strategy.learned_rules().len()) {
                (0, _) => writeln!(f, "No learned rule helped: there was no candidate.")?,
                (_, 0) => writeln!(
                    f,
                    "No learned rule helped: none of the {rules} candidates paid for itself."
                )?,
                (_, kept) => writeln!(f, "It uses {kept} of the {rules} candidate learned rules.")?,
            }
        }
        let (count, seconds) = (split.test.len(), verdict.cap as f64 / 1e9);
        if split.test_is_held_out() {
            writeln!(
                f,
                "\nOn {count} held-out instances, with up to {seconds:.2} s of work each:"
            )?;
        } else {
            writeln!(
                f,
                "\nOn the one instance, which was not held out, with up to {seconds:.2} s of work:"
            )?;
        }
        write!(f, "{verdict}")?;
        if count < LEAST_TELLING_TEST {
            let needed = 4 * LEAST_TELLING_TEST;
            writeln!(
                f,
                "So few instances leave these figures to chance: give {needed} or more."
            )?;
        }
        Ok(())
    }
}
