//! Uninformed backtracking with propagation off, which can be stopped and questioned.
//!
//! Variables and values are tried in random order. Every variable is probed at a fixed sample of its
//! values, so a question costs no more for a start time than for a colour.

use multitac_solver::backtracking::Checking;
use multitac_solver::{Domains, Problem, Var};
use multitac_syntax::IntSet;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

/// A wider domain is probed at this many evenly spaced values.
const MAX_SAMPLED_VALUES: u64 = 32;
/// A descent stops after this many choice points, or this many dead ends.
const MAX_STEPS: usize = 5_000;
const MAX_DEAD_ENDS: usize = 16;
/// How many variables around an assignment are asked what it costs them.
const MAX_NEIGHBOURS: usize = 32;

pub(super) struct Search<'a> {
    problem: &'a Problem,
    checking: Checking<'a>,
    variables: Vec<Var>,
    /// The values at which each variable is probed, by its index.
    samples: Vec<Vec<i64>>,
    /// The variables of each constraint, the narrowest constraint first.
    scopes: Vec<Vec<Var>>,
    /// For each variable, the rising positions in `scopes` that hold it.
    memberships: Vec<Vec<usize>>,
    depth: usize,
}

impl<'a> Search<'a> {
    /// A search that assigns `variables`, of a problem that is not refuted.
    pub fn new(problem: &'a Problem, variables: Vec<Var>, random: &mut ChaCha8Rng) -> Self {
        let mut samples =
            vec![Vec::new(); variables.iter().max().map_or(0, |last| last.index() + 1)];
        for var in &variables {
            samples[var.index()] = sample(problem.domain(*var), random);
        }
        let mut scopes: Vec<_> = (0..problem.constraints().len())
            .map(|at| problem.scope(at))
            .collect();
        scopes.sort_by_key(Vec::len);
        let mut memberships = vec![Vec::new(); problem.var_count()];
        for (position, scope) in scopes.iter().enumerate() {
            for var in scope {
                memberships[var.index()].push(position);
            }
        }
        Self {
            problem,
            checking: Checking::new(problem),
            variables,
            samples,
            scopes,
            memberships,
            depth: 0,
        }
    }

    /// Starts afresh, and searches until it is solved, stuck or tired. Returns the depth reached.
    pub fn descend(&mut self, random: &mut ChaCha8Rng) -> usize {
        self.retreat_to(0);
        let mut order: Vec<Var> = self
            .variables
            .iter()
            .copied()
            .filter(|&var| self.is_open(var))
            .collect();
        order.shuffle(random);
        let mut untried: Vec<Vec<i64>> = Vec::new();
        let mut dead_ends = 0;
        for _ in 0..MAX_STEPS {
            let Some(&var) = order.get(self.depth) else {
                break;
            };
            if untried.len() == self.depth {
                let mut values = self.samples[var.index()].clone();
                values.shuffle(random);
                untried.push(values);
            }
            let mut values = std::iter::from_fn(|| untried[self.depth].pop());
            if let Some(value) = values.find(|&value| self.checking.is_consistent(var, value)) {
                self.checking.assign(var, value);
                self.depth += 1;
            } else if self.depth == 0 || dead_ends == MAX_DEAD_ENDS {
                break;
            } else {
                dead_ends += 1;
                untried.pop();
                self.retreat_to(self.depth - 1);
            }
        }
        self.depth
    }

    /// Goes back to the choice point at which `depth` variables were assigned.
    pub fn retreat_to(&mut self, depth: usize) {
        while self.depth > depth {
            self.checking.undo();
            self.depth -= 1;
        }
    }

    pub fn is_open(&self, var: Var) -> bool {
        self.probe_count(var) > 0 && !self.checking.is_fixed(var)
    }

    /// How many checks it takes to count the values of `var`.
    pub fn probe_count(&self, var: Var) -> usize {
        self.samples.get(var.index()).map_or(0, Vec::len)
    }

    pub fn bounds(&self) -> Vec<(i32, i32)> {
        // No variable's value lies outside an `i32`.
        let bounds = |var| (self.checking.min(var) as i32, self.checking.max(var) as i32);
        (0..self.samples.len())
            .map(Var::from_index)
            .map(bounds)
            .collect()
    }

    /// The sampled values of `var` that are consistent with the assignments.
    pub fn consistent_values(&mut self, var: Var) -> Vec<i64> {
        let values = self.samples[var.index()].iter().copied();
        values
            .filter(|&value| self.checking.is_consistent(var, value))
            .collect()
    }

    /// How many values of `var` are consistent: exactly, unless its domain is sampled.
    pub fn value_count(&mut self, var: Var) -> u64 {
        let consistent = self.consistent_values(var).len() as u64;
        consistent * self.problem.domain(var).len() / self.probe_count(var) as u64
    }

    /// Open variables that share a constraint with `var`, those of narrow constraints first.
    pub fn neighbours(&self, var: Var, random: &mut ChaCha8Rng) -> Vec<Var> {
        let mut found = Vec::new();
        for &scope in &self.memberships[var.index()] {
            let others = self.scopes[scope].iter().copied();
            let is_new =
                |other: &Var| *other != var && self.is_open(*other) && !found.contains(other);
            let mut new: Vec<Var> = others.filter(is_new).collect();
            let (chosen, _) = new.partial_shuffle(random, MAX_NEIGHBOURS - found.len());
            found.extend_from_slice(chosen);
            if found.len() == MAX_NEIGHBOURS {
                break;
            }
        }
        found
    }

    /// How many values `others` have between them once `var` takes a consistent value.
    pub fn values_left(&mut self, var: Var, value: i64, others: &[Var]) -> u64 {
        self.checking.assign(var, value);
        let left = others.iter().map(|&other| self.value_count(other)).sum();
        self.checking.undo();
        left
    }
}

/// The whole domain, or evenly spaced members from a random start.
fn sample(domain: &IntSet, random: &mut ChaCha8Rng) -> Vec<i64> {
    let size = domain.len();
    if size <= MAX_SAMPLED_VALUES {
        return domain.iter().collect();
    }
    let member = |mut rank: i64| {
        domain.ranges().find_map(|(first, last)| {
            let candidate = first + rank;
            rank -= last - first + 1;
            (candidate <= last).then_some(candidate)
        })
    };
    let start = random.random_range(0..size);
    let ranks = (0..MAX_SAMPLED_VALUES).map(|step| (start + step * size) / MAX_SAMPLED_VALUES);
    ranks.filter_map(|rank| member(rank as i64)).collect()
}
