//! Runs trials in parallel, remembers them, and keeps the account of work spent.
//!
//! A batch's caps are fixed before it starts and its results are filed in order, so nothing here
//! depends on the number of threads.

use std::collections::HashMap;

use multitac_model::Model;
use multitac_solver::Work;
use multitac_syntax::Diagnostic;
use rayon::prelude::*;

use super::Progress;
use super::trial::Trial;
use crate::population::Case;
use crate::strategy::Strategy;

/// The work of grounding a rule, for each binding of its loops: compiled, and interpreted.
const COMPILED_BINDING: Work = 3;
const INTERPRETED_BINDING: Work = 120;
/// Lowering a strategy and dropping a search take time that no schema counts.
const RUN_OVERHEAD: Work = 300_000;
/// In units of log work: what a rule must gain to be worth having, and what progress is worth.
const LEARNED_RULE_COST: f64 = 0.01;
const PROGRESS_WEIGHT: f64 = 0.5;
/// Work is averaged by this power mean, which minds hard instances more than a geometric one does.
const POWER: f64 = 0.25;
/// In standard errors.
const CLEAR_LEAD: f64 = 1.5;

/// The position of an instance in the population.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CaseId(pub usize);

/// An instance, and the most work that any strategy gets on it.
#[derive(Clone, Copy, Debug)]
pub struct Heat {
    pub case: CaseId,
    pub cap: Work,
}

pub struct Arena<'a> {
    model: &'a Model,
    cases: &'a [Case],
    seed: u64,
    /// For each learned rule, about how many bindings it takes to ground it.
    bindings: HashMap<String, u64>,
    trials: HashMap<Strategy, HashMap<CaseId, Trial>>,
    best_objectives: Vec<Option<i64>>,
    spent: Work,
    progress: &'a dyn Progress,
}

impl<'a> Arena<'a> {
    pub fn new(model: &'a Model, cases: &'a [Case], seed: u64, progress: &'a dyn Progress) -> Self {
        Self {
            model,
            cases,
            seed,
            bindings: HashMap::new(),
            trials: HashMap::new(),
            best_objectives: vec![None; cases.len()],
            spent: 0,
            progress,
        }
    }

    pub fn price_rule(&mut self, text: &str, bindings: u64) {
        self.bindings.insert(text.to_owned(), bindings);
    }

    pub fn spent(&self) -> Work {
        self.spent
    }

    pub fn spend(&mut self, work: Work) {
        self.spent += work;
        self.progress.advance(work);
    }

    pub fn strategies_tried(&self) -> usize {
        self.trials.len()
    }

    pub fn trial(&self, strategy: &Strategy, case: CaseId) -> Option<&Trial> {
        self.trials.get(strategy)?.get(&case)
    }

    pub fn best_objective(&self, case: CaseId) -> Option<i64> {
        self.best_objectives[case.0]
    }

    pub fn is_known(&self, strategy: &Strategy, heat: Heat) -> bool {
        self.trial(strategy, heat.case)
            .is_some_and(|trial| trial.covers(heat.cap))
    }

    /// Runs every strategy in every heat, unless the result is known.
    pub fn run(&mut self, strategies: &[Strategy], heats: &[Heat]) -> Result<(), Diagnostic> {
        let pairs = heats
            .iter()
            .flat_map(|&heat| strategies.iter().map(move |strategy| (strategy, heat)));
        let jobs: Vec<_> = pairs
            .filter(|&(strategy, heat)| !self.is_known(strategy, heat))
            .collect();
        // A shared queue keeps every core busy, however uneven the runs are.
        let queue = jobs.iter().enumerate().par_bridge();
        let mut results: Vec<_> = queue
            .map(|(position, &(strategy, heat))| (position, self.run_one(strategy, heat)))
            .collect();
        results.sort_by_key(|&(position, _)| position);
        for ((strategy, heat), (_, result)) in jobs.into_iter().zip(results) {
            let (trial, price) = result?;
            self.spent += price;
            let best = &mut self.best_objectives[heat.case.0];
            *best = best.iter().copied().chain(trial.best_objective()).min();
            self.trials
                .entry(strategy.clone())
                .or_default()
                .insert(heat.case, trial);
        }
        Ok(())
    }

    /// The trial, and what it took of the budget.
    fn run_one(&self, strategy: &Strategy, heat: Heat) -> Result<(Trial, Work), Diagnostic> {
        let case = &self.cases[heat.case.0];
        let rules = strategy.learned_rules().into_iter();
        let bindings: u64 = rules.filter_map(|text| self.bindings.get(text)).sum();
        // Every strategy meets an instance with the same seed.
        let seed = self.seed.wrapping_add(heat.case.0 as u64);
        let lowered = strategy.lower(self.model)?;
        let trial = Trial::run(
            &lowered,
            &case.instance,
            seed,
            heat.cap,
            COMPILED_BINDING * bindings,
        )
        .map_err(|error| error.with_note(format!("while solving {}", case.path.display())))?;
        let price = RUN_OVERHEAD + trial.work + trial.setup + INTERPRETED_BINDING * bindings;
        self.progress.advance(price);
        Ok((trial, price))
    }

    /// The mean cost over heats that the strategy has run, plus a little for each learned rule.
    /// Progress only compares runs of one schema, so the caller says whether it counts.
    pub fn cost(&self, strategy: &Strategy, heats: &[Heat], counts_progress: bool) -> f64 {
        let cost_in = |heat: &Heat| {
            let trial = self.trial(strategy, heat.case)?;
            let best = self.best_objective(heat.case);
            let is_blind = counts_progress && best.is_none() && !trial.finishes_within(heat.cap);
            let shortfall = if is_blind { 1.0 - trial.progress } else { 0.0 };
            let cost = trial.cost(heat.cap, best) + PROGRESS_WEIGHT * shortfall;
            Some((POWER * cost).exp())
        };
        let total = heats
            .iter()
            .map(cost_in)
            .sum::<Option<f64>>()
            .unwrap_or(f64::INFINITY);
        (total / heats.len() as f64).ln() / POWER
            + LEARNED_RULE_COST * strategy.learned_rules().len() as f64
    }

    /// Whether `strategy` leads `other` by more than the spread between heats would explain.
    pub fn clearly_beats(&self, strategy: &Strategy, other: &Strategy, heats: &[Heat]) -> bool {
        let lead_in =
            |heat: &Heat| self.cost(other, &[*heat], false) - self.cost(strategy, &[*heat], false);
        let leads: Vec<f64> = heats.iter().map(lead_in).collect();
        let count = leads.len() as f64;
        let mean = leads.iter().sum::<f64>() / count;
        let squares: f64 = leads.iter().map(|lead| (lead - mean).powi(2)).sum();
        let standard_error = (squares / (count - 1.0).max(1.0) / count).sqrt();
        mean > CLEAR_LEAD * standard_error
    }

    /// Sorts the best first. Equals keep their order.
    pub fn rank(&self, strategies: &mut Vec<Strategy>, heats: &[Heat], counts_progress: bool) {
        let with_cost = |strategy| (self.cost(&strategy, heats, counts_progress), strategy);
        let mut ranked: Vec<_> = strategies.drain(..).map(with_cost).collect();
        ranked.sort_by(|left, right| left.0.total_cmp(&right.0));
        strategies.extend(ranked.into_iter().map(|(_, strategy)| strategy));
    }
}
