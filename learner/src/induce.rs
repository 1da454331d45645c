//! The learner's passes: facts, examples, generate and test, confirm, rank.
//!
//! Among many thousands of rules some fit any examples by luck. So all are screened on a few
//! examples, and the best are scored on more that played no part in choosing them.

use multitac_model::vocabulary::{DecisionId, Facts, Vocabulary};
use multitac_model::{Instance, Model};
use multitac_solver::Work;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::enumerate::{Enumerator, MAX_SIZE};
use crate::examples::{self, Examples, Stop};
use crate::language::{Language, mean};
use crate::learned::{Findings, Learned, LearnedRule, SizeReport};
use crate::rule::{Choice, Target};
use crate::select::{Pool, diversify};
use crate::tables::Tables;
use crate::trial::{Candidate, Tested, Trial};

const MAX_INSTANCES: usize = 4;

/// How many of the screened rules are tested again, unless more are asked for.
const SHORTLIST: usize = 400;
const WORK_PER_ENUMERATION_STEP: Work = 250;

#[derive(Clone, Debug)]
pub struct LearnOptions {
    /// The most atoms in a rule.
    pub max_size: usize,
    /// The work for generating and screening rules, where a unit is about a nanosecond.
    pub work_budget: Work,
    /// The longest that each list of rules may be.
    pub max_rules: usize,
    pub seed: u64,
}

impl Default for LearnOptions {
    fn default() -> Self {
        Self {
            max_size: 4,
            work_budget: 4_000_000_000,
            max_rules: 24,
            seed: 0,
        }
    }
}

/// Induces ordering rules from instances of the model. It runs on the current rayon pool, and its
/// result does not depend on the number of threads.
pub fn learn(model: &Model, instances: &[&Instance], options: &LearnOptions) -> Learned {
    let vocabulary = Vocabulary::of(model.plan());
    let corpus = Corpus::new(&vocabulary, instances, options.seed);
    let mut learned = Learned::default();
    if corpus.instances.is_empty() {
        return learned;
    }
    let language = Language::observed(&vocabulary, &corpus.tables);
    let mut budget = options.work_budget;
    let mut targets_left = 2 * vocabulary.decisions.len() as Work;
    for decision in (0..vocabulary.decisions.len()).map(DecisionId) {
        let screening = corpus.stops(decision, Stage::Screening);
        let confirming = corpus.stops(decision, Stage::Confirming);
        for (choice, findings) in [
            (Choice::Variable, &mut learned.variable),
            (Choice::Value, &mut learned.value),
        ] {
            let target = Target { decision, choice };
            let screening = Examples::new(&screening, choice);
            let confirming = Examples::new(&confirming, choice);
            let mut induction = Induction {
                language: &language,
                target,
                targets: corpus.target_count(target),
                options,
                budget: budget / targets_left,
                work: 0,
            };
            findings.merge(induction.run(&screening, &confirming));
            findings.rules.truncate(options.max_rules);
            budget = budget.saturating_sub(induction.work);
            targets_left -= 1;
        }
    }
    learned
}

#[derive(Clone, Copy)]
pub(crate) enum Stage {
    Screening,
    Confirming,
}

impl Stage {
    fn stop_count(self) -> usize {
        match self {
            Self::Screening => 32,
            Self::Confirming => 96,
        }
    }
}

/// The few instances that examples come from.
pub(crate) struct Corpus<'a> {
    pub instances: Vec<&'a Instance>,
    pub tables: Vec<Tables>,
    seeds: Vec<u64>,
}

impl<'a> Corpus<'a> {
    pub fn new(vocabulary: &Vocabulary, instances: &[&'a Instance], seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut searchable = instances.to_vec();
        searchable.retain(|instance| !instance.problem().is_refuted());
        let instances: Vec<_> = searchable
            .sample(&mut random, MAX_INSTANCES)
            .copied()
            .collect();
        let tables = instances
            .par_iter()
            .map(|it| Tables::new(vocabulary, Facts::of(vocabulary, it)));
        Self {
            tables: tables.collect(),
            seeds: instances.iter().map(|_| random.random()).collect(),
            instances,
        }
    }

    /// Choice points from all the instances. Each stage's come from searches of its own.
    pub fn stops(&self, decision: DecisionId, stage: Stage) -> Vec<Stop<'_>> {
        let each = stage.stop_count().div_ceil(self.instances.len());
        let collect = |at: usize| {
            let problem = self.instances[at].problem();
            examples::collect(
                problem,
                &self.tables[at],
                decision,
                each,
                self.seeds[at] ^ stage as u64,
            )
        };
        (0..self.instances.len())
            .into_par_iter()
            .flat_map_iter(collect)
            .collect()
    }

    /// How many variables or values a rule scores on the mean instance.
    fn target_count(&self, target: Target) -> f64 {
        let pairs: Vec<_> = self.instances.iter().zip(&self.tables).collect();
        mean(&pairs, |(instance, tables)| {
            let variables = &tables.decision(target.decision).array;
            match target.choice {
                Choice::Variable => variables.len() as f64,
                Choice::Value => variables
                    .iter()
                    .map(|&var| instance.problem().domain(var).len() as f64)
                    .sum(),
            }
        })
    }
}

/// The search for the rules of one target.
struct Induction<'a> {
    language: &'a Language<'a>,
    target: Target,
    targets: f64,
    options: &'a LearnOptions,
    budget: Work,
    work: Work,
}

impl<'a> Induction<'a> {
    fn run(&mut self, screening: &'a Examples<'a>, confirming: &'a Examples<'a>) -> Findings {
        if screening.pairs.is_empty() {
            return Findings::default();
        }
        let (pool, sizes) = self.screen(screening);
        let shortlist = pool.best(self.options.max_rules.max(SHORTLIST));
        let ranked = self.confirm(shortlist, confirming).best(usize::MAX);
        let offered = diversify(ranked).into_iter().take(self.options.max_rules);
        Findings {
            rules: offered.map(|rule| self.describe(&rule)).collect(),
            sizes,
            screening_examples: screening.pairs.len(),
            examples: confirming.pairs.len(),
        }
    }

    fn trial(&self, examples: &'a Examples<'a>) -> Trial<'a> {
        Trial {
            language: self.language,
            examples,
            targets: self.targets,
        }
    }

    fn screen(&mut self, examples: &'a Examples<'a>) -> (Pool, Vec<SizeReport>) {
        let mut enumerator = Enumerator::new(self.language);
        let (mut pool, mut sizes) = (Pool::default(), Vec::new());
        for size in 1..=self.options.max_size.min(MAX_SIZE) {
            // Half of what is left is held back, to test what the other half generates.
            let steps = enumerator.steps();
            let allowance = self.budget.saturating_sub(self.work) / 2;
            enumerator.limit_steps(steps + allowance / WORK_PER_ENUMERATION_STEP);
            let rules = enumerator.rules(self.target, size).into_iter();
            let candidates: Vec<_> = rules
                .map(|preference| Candidate { preference, size })
                .collect();
            self.work += (enumerator.steps() - steps) * WORK_PER_ENUMERATION_STEP;

            let kept_before = pool.len();
            let left = self.budget.saturating_sub(self.work);
            let tally = self.trial(examples).run(&candidates, left, |mut rule| {
                if rule.verdict.margin() < 0 {
                    rule.reverse();
                }
                pool.offer(rule);
            });
            self.work += tally.work;
            let is_cut_short =
                !enumerator.is_complete() || tally.tested + tally.too_dear < candidates.len();
            sizes.push(SizeReport {
                size,
                generated: candidates.len(),
                too_dear: tally.too_dear,
                tested: tally.tested,
                kept: pool.len() - kept_before,
                is_cut_short,
            });
            if is_cut_short {
                break;
            }
        }
        (pool, sizes)
    }

    fn confirm(&self, shortlist: Vec<Tested>, examples: &'a Examples<'a>) -> Pool {
        let mut pool = Pool::default();
        if examples.pairs.is_empty() {
            return pool;
        }
        let candidates: Vec<_> = shortlist.into_iter().map(|rule| rule.candidate).collect();
        let mut tested = Vec::new();
        self.trial(examples)
            .run(&candidates, Work::MAX, |rule| tested.push(rule));
        tested.sort_by_key(|rule| rule.candidate.size);
        tested.into_iter().for_each(|rule| pool.offer(rule));
        pool
    }

    fn describe(&self, rule: &Tested) -> LearnedRule {
        let right = rule.verdict.right.count_ones(..);
        let wrong = rule.verdict.wrong.count_ones(..);
        LearnedRule {
            text: self
                .language
                .print_rule(self.target, &rule.candidate.preference),
            size: rule.candidate.size,
            right,
            wrong,
            tied: rule.verdict.right.len() - right - wrong,
            is_static: rule.is_static,
            cost: rule.cost as u64,
        }
    }
}
