//! The path from the root to the current node, and how the search moves along it.
//!
//! The store holds the root, one level for each split on the path, and the negations of the splits
//! already exhausted. None of this depends on the rules, so it is compiled once.

use super::aside::Aside;
use super::kept_order::Weights;
use super::network::{Network, Propagated};
use super::store::{Atom, Store, domains_of_store};
use super::symmetry::Symmetry;
use super::{Inference, Restarts, Settings};
use crate::propagators::Conflict;
use crate::{Domains, Exchange, Lit, Problem, Role, State, Test, Var, Work};

const WORK_PER_SPLIT: Work = 60;
const WORK_PER_SKIPPED_VAR: Work = 2;
const SETUP_WORK_PER_ITEM: Work = 60;

struct Split {
    lit: Lit,
    /// What is ruled out once `lit` is exhausted, if its variable is narrow.
    exhausts: Option<Atom>,
    /// Whether every one of the decisions was fixed already.
    completes: bool,
    /// The parts of the whole tree that lie below the split, and on its other side.
    share: f64,
    other_share: f64,
}

/// Where the search stands after one step.
pub enum Node {
    /// Propagation is over, and has not failed.
    Settled,
    /// There is more to propagate.
    Unsettled,
    Exhausted,
}

pub struct Tree<'a> {
    problem: &'a Problem,
    pub store: Store<'a>,
    pub network: Network,
    pub weights: Weights,
    aside: Aside,
    symmetry: Symmetry,
    /// The variables that the rules choose among.
    pub decisions: Vec<Var>,
    /// The others that may be open once all decisions are fixed.
    rest: Vec<Var>,
    /// How many of `rest` are known to be fixed.
    rest_fixed: usize,
    path: Vec<Split>,
    /// How many levels have been undone.
    moves: u64,
    /// Set by whoever finds that the current node holds nothing more.
    pub has_failed: bool,
    pub improvement: Option<Lit>,
    /// The length of this run in failures, if it is to end in a restart.
    run_length: Option<u64>,
    failures_in_run: u64,
    /// The part of the tree below the current node, that exhausted in this run, and the most that
    /// any run has exhausted. A split is taken to divide a node as it divides a domain.
    share: f64,
    explored: f64,
    most_explored: f64,
    values: Vec<i64>,
}

impl<'a> Tree<'a> {
    pub fn new(problem: &'a Problem, settings: Settings, exchange: &mut Exchange) -> Self {
        let mut store = Store::new(problem, settings.inference == Inference::Checking);
        let wants_all = exchange.lists_all_solutions();
        let (aside, (symmetry, proof_work)) = if wants_all {
            (Aside::nothing(problem), Default::default())
        } else {
            (
                Aside::find(problem, &store),
                Symmetry::find(problem, &mut store),
            )
        };
        let (mut network, started) = Network::new(problem, &aside, settings.inference, &mut store);
        let items = problem.var_count() + problem.constraints().len();
        exchange.spend(SETUP_WORK_PER_ITEM * items as Work + proof_work + network.take_work());

        let restarts = match settings.restarts {
            Restarts::Never => false,
            Restarts::WhenOptimizing => problem.objective().is_some(),
            Restarts::Always => true,
        };
        let open = problem
            .vars()
            .filter(|&var| !aside.has_var(var) && !store.is_fixed(var));
        let comes_first = first_variables(problem, wants_all);
        let (decisions, rest) = open.partition(|&var| comes_first[var.index()]);
        Self {
            problem,
            weights: Weights::new(network.degrees()),
            store,
            network,
            aside,
            symmetry,
            decisions,
            rest,
            rest_fixed: 0,
            path: Vec::new(),
            moves: 0,
            has_failed: started.is_err(),
            improvement: None,
            run_length: (restarts && !wants_all).then_some(settings.first_run.max(1).into()),
            failures_in_run: 0,
            share: 1.0,
            explored: 0.0,
            most_explored: 0.0,
            values: Vec::with_capacity(problem.var_count()),
        }
    }

    /// Propagates the current node for a while, and leaves it if it fails.
    pub fn step(&mut self, exchange: &mut Exchange) -> Node {
        let outcome = if self.has_failed {
            Err(Conflict)
        } else {
            self.propagate()
        };
        exchange.spend(self.network.take_work());
        match outcome {
            Ok(Propagated::Fully)
                if self
                    .run_length
                    .is_some_and(|length| self.failures_in_run >= length) =>
            {
                exchange.statistics.restarts += 1;
                self.restart();
                Node::Unsettled
            }
            Ok(Propagated::Fully) => Node::Settled,
            Ok(Propagated::Partly) => Node::Unsettled,
            Err(Conflict) => {
                exchange.statistics.failures += 1;
                self.blame(exchange);
                self.backtrack(exchange)
            }
        }
    }

    fn propagate(&mut self) -> Result<Propagated, Conflict> {
        if let Some(improvement) = self.improvement {
            self.store.assume(improvement)?;
        }
        self.network.propagate(&mut self.store)
    }

    /// Adds weight to the variables of the latest conflict, or else to the latest split.
    pub fn blame(&mut self, exchange: &mut Exchange) {
        let culprits = &mut self.network.report.culprits;
        if !culprits
            .iter()
            .any(|&var| self.problem.role(var) == Role::Decision)
        {
            culprits.extend(self.path.last().map(|split| split.lit.var));
        }
        for var in culprits.drain(..) {
            exchange.spend(self.weights.bump(var));
        }
    }

    fn backtrack(&mut self, exchange: &mut Exchange) -> Node {
        self.has_failed = true;
        self.failures_in_run += 1;
        self.explored += self.share;
        self.most_explored = self.most_explored.max(self.explored);
        let Some(split) = self.path.pop() else {
            return Node::Exhausted;
        };
        exchange.statistics.nodes += 1;
        exchange.spend(WORK_PER_SPLIT);
        self.pop_level();
        self.share = split.other_share;
        let refuted = match split.exhausts {
            Some(atom) => self.store.assume_atom(!atom),
            None => self.store.assume(!split.lit),
        };
        self.has_failed = refuted.is_err();
        Node::Unsettled
    }

    pub fn pop_level(&mut self) {
        self.moves += 1;
        self.store.pop_level();
        self.network.forget_pending();
        self.weights.rewind();
        self.rest_fixed = 0;
    }

    /// What was refuted at the root stays, and runs grow without limit, so the search is complete.
    fn restart(&mut self) {
        if let Some(first) = self.path.first() {
            self.share = first.share;
        }
        while self.path.pop().is_some() {
            self.pop_level();
        }
        self.explored = 1.0 - self.share;
        self.failures_in_run = 0;
        self.run_length = self
            .run_length
            .map(|length| length.saturating_add(length.div_ceil(2)));
    }

    /// Goes down the branch where `lit` holds. Neither it nor its negation may be entailed.
    pub fn split(&mut self, lit: Lit, exchange: &mut Exchange) {
        exchange.statistics.nodes += 1;
        exchange.spend(WORK_PER_SPLIT);
        let atom = self.store.atom(lit);
        let exhausts = atom.map(|atom| self.symmetry.widen(atom, &self.store));
        let size = self.store.size(lit.var);
        let exhausted_size =
            exhausts.map(|atom| (self.store.bits(atom.var) & atom.mask).count_ones());
        self.store.push_level();
        self.symmetry
            .note_decision(lit.var, atom, self.problem, &mut self.store);
        self.has_failed = self.store.assume(lit).is_err();

        let own_size = exhausted_size.map_or_else(|| self.store.size(lit.var), u64::from);
        let share = self.share;
        self.share *= own_size as f64 / size as f64;
        self.path.push(Split {
            lit,
            exhausts,
            completes: false,
            share,
            other_share: share - self.share,
        });
    }

    /// With all decisions fixed, splits on some other variable or else offers the solution.
    pub fn finish(&mut self, exchange: &mut Exchange) {
        let unseen = &self.rest[self.rest_fixed..];
        let fixed = unseen
            .iter()
            .take_while(|&&var| self.store.is_fixed(var))
            .count();
        self.rest_fixed += fixed;
        exchange.spend(WORK_PER_SKIPPED_VAR * fixed as Work);
        if let Some(&var) = self.rest.get(self.rest_fixed) {
            self.split(self.better_half(var), exchange);
            if let Some(split) = self.path.last_mut() {
                split.completes = true;
            }
            return;
        }
        self.values.clear();
        self.values
            .extend(self.problem.vars().map(|var| self.store.min(var)));
        self.aside.complete(&mut self.values);
        exchange.submit(&self.values);
        self.improvement = exchange.improvement();
        if exchange.lists_all_solutions() {
            // Another way to complete the same shown values would print alike.
            while let Some(split) = self.path.pop_if(|split| split.completes) {
                self.share = split.share;
                self.pop_level();
            }
        }
        self.has_failed = true;
    }

    fn better_half(&self, var: Var) -> Lit {
        let lower = var.at_most((self.store.min(var) + self.store.max(var)).div_euclid(2));
        let wants_more = self
            .problem
            .objective()
            .is_some_and(|goal| goal.var == var && goal.maximize);
        if wants_more { !lower } else { lower }
    }

    /// Stays the same for as long as domains only narrow.
    pub fn moves(&self) -> u64 {
        self.moves
    }

    /// The value that the latest split on the path gave to its variable.
    pub fn latest_value(&self) -> Option<i64> {
        let lit = self.path.last()?.lit;
        (lit.test == Test::Equals).then_some(lit.value)
    }

    /// Rises with the logarithm of the part of the tree that one run has exhausted.
    pub fn progress(&self) -> f64 {
        1.0 / (1.0 - self.most_explored.min(1.0).log2())
    }
}

/// Marks the variables that the rules choose among. To list all solutions these are the shown ones,
/// so that the others need only one completion.
fn first_variables(problem: &Problem, wants_all: bool) -> Vec<bool> {
    if !wants_all {
        return problem
            .vars()
            .map(|var| problem.role(var) == Role::Decision)
            .collect();
    }
    let mut is_shown = vec![false; problem.var_count()];
    for var in problem.shown() {
        is_shown[var.index()] = true;
    }
    is_shown
}

domains_of_store!(Tree<'_>);

impl State for Tree<'_> {
    #[inline]
    fn weight(&self, var: Var) -> f64 {
        self.weights.of(var) as f64
    }
}
