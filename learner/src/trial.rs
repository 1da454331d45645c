//! Tests candidate rules on examples.
//!
//! Candidates with the same guards form a batch, which shares its contexts. Batches run cheapest
//! first, in rounds of a fixed length, so the thread count cannot change where the work runs out.

use fixedbitset::FixedBitSet;
use multitac_solver::Work;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::Language;
use crate::evaluate::{Context, pack};
use crate::examples::Examples;
use crate::formula::Guard;
use crate::rule::Preference;

/// A rule is not tested if it binds more tuples than this for one candidate.
const MAX_BREADTH: f64 = 256.0;
/// How far a skewed instance may exceed the estimated breadth.
const BREADTH_SLACK: usize = 4;
/// Nor is it tested if grounding it would visit more bindings than this.
const MAX_COST: f64 = 4e6;
const BATCHES_PER_ROUND: usize = 32;
const MAX_BATCH: usize = 2_048;
const WORK_PER_PAIR: Work = 2;

/// A rule before it is tested.
pub(crate) struct Candidate {
    pub preference: Preference,
    pub size: usize,
}

/// The examples on which a rule prefers the better candidate, and those on which the worse.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Verdict {
    pub right: FixedBitSet,
    pub wrong: FixedBitSet,
}

impl Verdict {
    fn of(scores: &[i64], pairs: &[(usize, usize)]) -> Self {
        let compared = pairs
            .iter()
            .map(|&(better, worse)| (scores[better], scores[worse]));
        Self {
            right: pack(compared.clone().map(|(better, worse)| better > worse)),
            wrong: pack(compared.map(|(better, worse)| better < worse)),
        }
    }

    /// How much more often it is right than wrong.
    pub fn margin(&self) -> i64 {
        self.right.count_ones(..) as i64 - self.wrong.count_ones(..) as i64
    }
}

pub(crate) struct Tested {
    pub candidate: Candidate,
    pub verdict: Verdict,
    pub is_static: bool,
    /// The bindings visited to ground it on one instance.
    pub cost: f64,
}

impl Tested {
    pub fn reverse(&mut self) {
        self.candidate.preference = self.candidate.preference.reversed();
        std::mem::swap(&mut self.verdict.right, &mut self.verdict.wrong);
    }
}

struct Batch<'a> {
    candidates: Vec<&'a Candidate>,
    cost: f64,
}

/// What became of the candidates. Any that neither count covers were beyond the budget.
#[derive(Default)]
pub(crate) struct Tally {
    pub tested: usize,
    pub too_dear: usize,
    pub work: Work,
}

pub(crate) struct Trial<'a> {
    pub language: &'a Language<'a>,
    pub examples: &'a Examples<'a>,
    /// How many variables or values a rule has to score on one instance.
    pub targets: f64,
}

impl Trial<'_> {
    /// Hands each result to `consume`, in an order that depends on the candidates alone.
    pub fn run(
        &self,
        candidates: &[Candidate],
        budget: Work,
        mut consume: impl FnMut(Tested),
    ) -> Tally {
        let mut tally = Tally::default();
        let batches = self.batches(candidates, &mut tally);
        for round in batches.chunks(BATCHES_PER_ROUND) {
            let Some(left) = budget.checked_sub(tally.work) else {
                break;
            };
            let results: Vec<_> = round
                .par_iter()
                .map(|batch| self.test(batch, left))
                .collect();
            for (tested, part) in results {
                tally.tested += part.tested;
                tally.too_dear += part.too_dear;
                tally.work += part.work;
                tested.into_iter().for_each(&mut consume);
            }
        }
        tally
    }

    fn batches<'c>(&self, candidates: &'c [Candidate], tally: &mut Tally) -> Vec<Batch<'c>> {
        let mut batches: Vec<Batch> = Vec::new();
        // The batch that is being filled for each list of guards, unless they are too dear.
        let mut filling: FxHashMap<Vec<Guard>, Option<usize>> = FxHashMap::default();
        let mut guards = Vec::new();
        for candidate in candidates {
            guards.clear();
            candidate.preference.list_guards(&mut guards);
            let has_room = |batch: &usize| batches[*batch].candidates.len() < MAX_BATCH;
            let known = filling
                .get(&guards)
                .filter(|batch| batch.as_ref().is_none_or(has_room));
            let batch = known.copied().unwrap_or_else(|| {
                let batch = self.cost(&guards).map(|cost| {
                    let candidates = Vec::new();
                    batches.push(Batch { candidates, cost });
                    batches.len() - 1
                });
                filling.insert(guards.clone(), batch);
                batch
            });
            match batch {
                Some(batch) => batches[batch].candidates.push(candidate),
                None => tally.too_dear += 1,
            }
        }
        batches.sort_by(|left, right| left.cost.total_cmp(&right.cost));
        batches
    }

    /// The bindings that grounding a rule with these guards visits, unless it could never pay.
    fn cost(&self, guards: &[Guard]) -> Option<f64> {
        let mut visited = 1.0;
        // Each guard around the current one, with the bindings inside it.
        let mut around: Vec<(&Guard, f64)> = Vec::new();
        for guard in guards {
            around.retain(|(outer, _)| outer.first < guard.first);
            let outside = around.last().map_or(1.0, |&(_, bindings)| bindings);
            let reach = self.language.reach(guard);
            let inside = outside * reach.found;
            if inside > MAX_BREADTH {
                return None;
            }
            visited += outside * reach.scanned;
            around.push((guard, inside));
        }
        Some(visited * self.targets).filter(|&cost| cost <= MAX_COST)
    }

    fn test(&self, batch: &Batch, budget: Work) -> (Vec<Tested>, Tally) {
        let Examples { candidates, pairs } = self.examples;
        let max_rows = candidates.len() * MAX_BREADTH as usize * BREADTH_SLACK;
        let mut context = Context::new(candidates.clone(), max_rows);
        let (mut tested, mut tally) = (Vec::new(), Tally::default());
        for &Candidate {
            ref preference,
            size,
        } in batch.candidates.iter().copied()
        {
            let scores = context.preference(preference);
            tally.work = context.work() + WORK_PER_PAIR * (pairs.len() * tested.len()) as Work;
            let Some(scores) = scores else {
                tally.too_dear = batch.candidates.len() - tested.len();
                break;
            };
            tested.push(Tested {
                verdict: Verdict::of(&scores, pairs),
                is_static: preference.is_static(),
                cost: batch.cost,
                candidate: Candidate {
                    preference: preference.clone(),
                    size,
                },
            });
            if tally.work > budget {
                break;
            }
        }
        tally.tested = tested.len();
        (tested, tally)
    }
}
