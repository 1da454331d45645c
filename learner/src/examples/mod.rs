//! Examples of most-constrained variables and least-constraining values.
//!
//! An example is a search state and two candidates, of which the first is better. The candidates of
//! one state are listed once and compared in pairs, so a rule is evaluated less often than judged.

mod search;
#[cfg(test)]
mod tests;

use multitac_model::vocabulary::DecisionId;
use multitac_solver::{Problem, Var};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::evaluate::{Rows, State};
use crate::rule::Choice;
use crate::tables::Tables;
use search::Search;

const STOPS_PER_DESCENT: usize = 4;
/// The checks that go into ranking one state's variables. If they need more, a random panel of them
/// stands for all.
const PROBES_FOR_VARIABLES: usize = 1_024;
/// Values often tie, so variables are tried until enough differ or these checks are spent.
const PROBES_FOR_VALUES: usize = 4_096;
/// How many of the best candidates, and of the others, a contest takes.
const BEST: usize = 2;
const OTHERS: usize = 4;

const CANDIDATE_VALUES_PER_STATE: usize = 6;

/// An element's indices, and then a value if values are compared.
type Binding = Vec<i64>;

/// Each of `best` is better than each of `others`.
struct Contest {
    best: Vec<Binding>,
    others: Vec<Binding>,
}

impl Contest {
    /// The candidates, in random order, with the lowest label against the rest, unless all tie.
    fn by_lowest<Label: Ord + Copy>(labelled: Vec<(Label, Binding)>) -> Option<Self> {
        let lowest = labelled.iter().map(|&(label, _)| label).min()?;
        let pick = |is_best: bool, count: usize| -> Vec<Binding> {
            let matching = labelled
                .iter()
                .filter(|(label, _)| (*label == lowest) == is_best);
            matching
                .take(count)
                .map(|(_, binding)| binding.clone())
                .collect()
        };
        let (best, others) = (pick(true, BEST), pick(false, OTHERS));
        (!others.is_empty()).then_some(Self { best, others })
    }

    fn bindings(&self) -> impl Iterator<Item = &[i64]> {
        self.best.iter().chain(&self.others).map(Vec::as_slice)
    }
}

/// A choice point, and what was found there about the elements of one decision array.
pub(crate) struct Stop<'a> {
    pub state: State<'a>,
    variables: Option<Contest>,
    values: Vec<Contest>,
}

impl Stop<'_> {
    fn contests(&self, choice: Choice) -> &[Contest] {
        match choice {
            Choice::Variable => self.variables.as_slice(),
            Choice::Value => &self.values,
        }
    }
}

/// Stops a search of one instance `count` times.
pub(crate) fn collect<'a>(
    problem: &Problem,
    tables: &'a Tables,
    decision: DecisionId,
    count: usize,
    seed: u64,
) -> Vec<Stop<'a>> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut collector = Collector {
        search: Search::new(problem, tables.variables().collect(), &mut random),
        tables,
        decision,
        random,
    };
    let descents = 0..count.div_ceil(STOPS_PER_DESCENT);
    descents
        .flat_map(|_| collector.descend())
        .take(count)
        .collect()
}

struct Collector<'a, 'p> {
    search: Search<'p>,
    tables: &'a Tables,
    decision: DecisionId,
    random: ChaCha8Rng,
}

impl<'a> Collector<'a, '_> {
    /// Each assignment that led to where the search ended was made at a choice point.
    fn descend(&mut self) -> Vec<Stop<'a>> {
        let reached = self.search.descend(&mut self.random);
        let mut depths = [(); STOPS_PER_DESCENT].map(|()| self.random.random_range(0..=reached));
        depths.sort_unstable();
        depths
            .into_iter()
            .rev()
            .map(|depth| self.stop_at(depth))
            .collect()
    }

    fn stop_at(&mut self, depth: usize) -> Stop<'a> {
        self.search.retreat_to(depth);
        let array = &self.tables.decision(self.decision).array;
        let elements = array.iter().copied().enumerate();
        let mut open: Vec<_> = elements
            .filter(|&(_, var)| self.search.is_open(var))
            .collect();
        open.shuffle(&mut self.random);
        let open = open
            .into_iter()
            .map(|(offset, var)| (array.index_at(offset), var));
        Stop {
            state: State {
                tables: self.tables,
                bounds: self.search.bounds(),
            },
            variables: self.most_constrained(open.clone()),
            values: self.least_constraining(open),
        }
    }

    fn most_constrained(&mut self, open: impl Iterator<Item = (Binding, Var)>) -> Option<Contest> {
        let mut labelled = Vec::new();
        let mut probes = 0;
        for (indices, var) in open {
            labelled.push((self.search.value_count(var), indices));
            probes += self.search.probe_count(var);
            if probes >= PROBES_FOR_VARIABLES {
                break;
            }
        }
        Contest::by_lowest(labelled)
    }

    fn least_constraining(&mut self, open: impl Iterator<Item = (Binding, Var)>) -> Vec<Contest> {
        let mut contests = Vec::new();
        let (mut probes, mut candidates) = (0, 0);
        for (indices, var) in open {
            if probes >= PROBES_FOR_VALUES || candidates >= CANDIDATE_VALUES_PER_STATE {
                break;
            }
            probes += self.search.probe_count(var);
            let mut values = self.search.consistent_values(var);
            if values.len() < 2 {
                continue;
            }
            values.shuffle(&mut self.random);
            values.truncate(OTHERS + 1);
            let neighbours = self.search.neighbours(var, &mut self.random);
            let per_value: usize = neighbours
                .iter()
                .map(|&it| self.search.probe_count(it))
                .sum();
            probes += per_value * values.len();
            let labelled = values.into_iter().map(|value| {
                let left = self.search.values_left(var, value, &neighbours);
                (std::cmp::Reverse(left), [&indices[..], &[value]].concat())
            });
            if let Some(contest) = Contest::by_lowest(labelled.collect()) {
                candidates += contest.bindings().count();
                contests.push(contest);
            }
        }
        contests
    }
}

/// The examples of one kind of choice.
#[derive(Default)]
pub(crate) struct Examples<'a> {
    pub candidates: Rows<'a>,
    /// The rows of the better candidate and of the worse one.
    pub pairs: Vec<(usize, usize)>,
}

impl<'a> Examples<'a> {
    pub fn new(stops: impl IntoIterator<Item = &'a Stop<'a>>, choice: Choice) -> Self {
        let mut examples = Self::default();
        for stop in stops {
            for contest in stop.contests(choice) {
                let first = examples.candidates.len();
                examples
                    .candidates
                    .push_state(&stop.state, contest.bindings());
                let middle = first + contest.best.len();
                let pairs = itertools::iproduct!(first..middle, middle..examples.candidates.len());
                examples.pairs.extend(pairs);
            }
        }
        examples
    }
}
