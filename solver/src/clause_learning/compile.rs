//! Turns a problem into a [`Network`].
//!
//! The problem's variables keep their numbers. After them come some constants,
//! a Boolean for each [`Pair`], and the Booleans of [`Equalities`].

use super::Settings;
use super::bound::Bound;
use super::clauses::Clauses;
use super::differences::{Difference, Differences};
use super::encoding::dense_variables;
use super::equalities::Equalities;
use super::grid::Grid;
use super::network::Network;
use super::pairs::{Pair, Pairs};
use super::queue::Queue;
use super::trail::Trail;
use super::view::{Now, View};
use crate::propagators::cumulative::Timetable;
use crate::propagators::edge_finding::EdgeFinding;
use crate::propagators::{Conflict, Propagate, Propagator, Sink, lower};
use crate::{Constraint, Cumulative, Lit, Problem, Task, Test, Var, Work};

const WORK_PER_VARIABLE: Work = 150;
const WORK_PER_CELL: Work = 40;
const WORK_PER_PRIMITIVE: Work = 200;

/// Beyond this many literals in all, `x != y` is no longer spelled out as a clause for each value.
const SPELLING_BUDGET: usize = 1 << 21;

/// Takes nothing natively, so that a primitive becomes its general propagators.
struct General<'a>(&'a mut Vec<Propagator>, &'a [bool]);

impl Sink for General<'_> {
    fn records_holes(&self, var: Var) -> bool {
        self.1[var.index()]
    }

    fn propagator(&mut self, propagator: Propagator) {
        self.0.push(propagator);
    }
}

/// The primitives, held until it is known which equalities they mention.
struct Primitives<'a> {
    problem: &'a Problem,
    settings: Settings,
    trail: Trail,
    is_dense: Vec<bool>,
    literals: Vec<Lit>,
    /// Where each clause ends in `literals`.
    clause_ends: Vec<usize>,
    differences: Vec<(Option<Lit>, Var, i64, Var)>,
    pairs: Pairs,
    propagators: Vec<Propagator>,
    redundant: Vec<Propagator>,
}

impl Sink for Primitives<'_> {
    fn records_holes(&self, var: Var) -> bool {
        self.is_dense[var.index()]
    }

    fn propagator(&mut self, propagator: Propagator) {
        self.propagators.push(propagator);
    }

    fn redundant(&mut self, propagator: Propagator) {
        if self.settings.global_reasoning {
            self.redundant.push(propagator);
        }
    }

    fn adopts(&mut self, constraint: &Constraint) -> bool {
        if let (Constraint::Cumulative(cumulative), true) = (constraint, self.settings.order_rivals)
        {
            self.pairs.add_rivals(self.problem, cumulative);
        }
        false
    }

    fn clause(&mut self, lits: &[Lit]) {
        self.literals.extend(lits);
        self.clause_ends.push(self.literals.len());
    }

    fn not_equal(&mut self, left: Var, right: Var) {
        if !(self.records_holes(left) && self.records_holes(right))
            || self.literals.len() > SPELLING_BUDGET
        {
            return General(&mut self.propagators, &self.is_dense).not_equal(left, right);
        }
        for value in self
            .problem
            .domain(left)
            .intersect(self.problem.domain(right))
            .iter()
        {
            self.clause(&[left.differs(value), right.differs(value)]);
        }
    }

    fn difference(&mut self, before: Var, gap: i64, after: Var) {
        self.differences.push((None, before, gap, after));
    }

    fn difference_if(&mut self, condition: Lit, before: Var, gap: i64, after: Var) {
        self.differences.push((Some(condition), before, gap, after));
    }

    fn disjunctive(&mut self, tasks: &[Task]) {
        let takes_time = |task: &Task| self.trail.min(task.duration) > 0;
        if self.pairs.can_afford(tasks.len()) {
            if self.pairs.add_disjunctive(self.problem, tasks) {
                return;
            }
        } else if tasks.iter().all(takes_time) {
            let one = self.trail.add_var(1, 1);
            let machine = Cumulative {
                tasks: tasks.to_vec(),
                demands: vec![one; tasks.len()],
                capacity: one,
            };
            let timetable =
                Timetable::new(&machine, &|var| (self.trail.min(var), self.trail.max(var)));
            return self.propagator(timetable.into());
        }
        General(&mut self.propagators, &self.is_dense).disjunctive(tasks);
    }
}

impl Primitives<'_> {
    /// Once the guards are settled, the numbers that only differences read can all take their least
    /// values without a conflict, so there is no need to branch on them.
    fn implied_variables(&self) -> Vec<bool> {
        let is_number = |var| self.trail.max(var) - self.trail.min(var) > 1;
        let mut is_implied: Vec<bool> = self.trail.vars().map(is_number).collect();
        for lit in self.conditions().chain(self.literals.iter().copied()) {
            is_implied[lit.var.index()] = false;
        }
        for propagator in &self.propagators {
            propagator.watches(&mut |var, _| is_implied[var.index()] = false);
        }
        is_implied
    }

    fn conditions(&self) -> impl Iterator<Item = Lit> {
        self.differences
            .iter()
            .filter_map(|&(condition, ..)| condition)
    }

    /// The values that get a Boolean: all of a dense variable's, and those mentioned of another's.
    fn equalities(&self) -> Vec<(Var, i32)> {
        let problem = self.problem;
        let mut mentioned: Vec<Lit> = self.conditions().collect();
        for propagator in &self.propagators {
            if let Propagator::SumAtMost(sum) = propagator {
                mentioned.extend(
                    sum.lits()
                        .iter()
                        .map(|&(_, lit)| lit)
                        .chain(sum.condition()),
                );
            }
        }
        let needs_boolean = |lit: &&Lit| {
            let (min, max) = problem.bounds(lit.var);
            let is_equality = matches!(lit.test, Test::Equals | Test::Differs);
            is_equality && !self.records_holes(lit.var) && (min..=max).contains(&lit.value)
        };
        let sparse = mentioned.iter().chain(&self.literals).filter(needs_boolean);
        let mut pairs: Vec<(Var, i32)> = sparse.map(|lit| (lit.var, lit.value as i32)).collect();
        for var in problem.vars().filter(|&var| self.records_holes(var)) {
            let (min, max) = problem.bounds(var);
            if max - min > 1 {
                pairs.extend((min..=max).map(|value| (var, value as i32)));
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }
}

pub struct Compiled {
    pub network: Network,
    /// Each order Boolean, with what it says.
    pub orders: Vec<(Var, Pair)>,
    /// For each variable of the problem, whether it is a number that only differences read.
    pub is_implied: Vec<bool>,
    /// A conflict here shows that there is no solution.
    pub outcome: Result<(), Conflict>,
}

pub fn compile(problem: &Problem, settings: Settings) -> Compiled {
    let mut primitives = Primitives {
        problem,
        settings,
        trail: Trail::new(problem.vars().map(|var| problem.bounds(var))),
        is_dense: dense_variables(problem),
        literals: Vec::new(),
        clause_ends: Vec::new(),
        differences: Vec::new(),
        pairs: Pairs::default(),
        propagators: Vec::new(),
        redundant: Vec::new(),
    };
    lower(problem, &mut primitives);

    let (pairs, cliques) =
        std::mem::take(&mut primitives.pairs).finish(problem, &mut primitives.trail.work);
    for clique in cliques {
        let tasks: Vec<(Var, i64)> = clique
            .iter()
            .map(|span| (span.start, span.length))
            .collect();
        for mirrored in [false, true] {
            primitives.redundant(EdgeFinding::new(&tasks, mirrored).into());
        }
    }
    let is_implied = primitives.implied_variables();
    let values = primitives.equalities();
    let mut trail = primitives.trail;
    let mut differences = Vec::new();
    let mut orders = Vec::new();
    for pair in pairs {
        let boolean = trail.add_var(0, 1);
        differences.extend(pair.differences(Bound::is_true(boolean)));
        orders.push((boolean, pair));
    }
    let equalities = Equalities::new(&mut trail, values);

    let view = View {
        trail: &trail,
        equalities: &equalities,
        moment: Now,
    };
    let translate = |&lit: &Lit| view.mentioned(lit);
    let literals: Vec<Bound> = primitives.literals.iter().map(translate).collect();
    for &(condition, before, gap, after) in &primitives.differences {
        let guard = condition.as_ref().map_or(trail.truth, translate);
        differences.push(Difference {
            guard,
            before,
            gap,
            after,
        });
    }

    let count = differences.len() + primitives.propagators.len();
    let objective = problem.objective().map(|objective| objective.var);
    let queue = Queue::new(
        primitives.propagators,
        primitives.redundant,
        objective,
        view,
    );
    let grid = Grid::new(&trail);
    trail.work += WORK_PER_VARIABLE * trail.var_count() as Work
        + WORK_PER_CELL * grid.bounds().len() as Work
        + WORK_PER_PRIMITIVE * count as Work;
    let mut network = Network {
        clauses: Clauses::new(&grid),
        differences: Differences::new(&differences, &trail),
        queue,
        trail,
        grid,
        equalities,
        head: 0,
    };
    let outcome = load(&mut network, problem, &literals, &primitives.clause_ends);
    Compiled {
        network,
        orders,
        is_implied,
        outcome,
    }
}

fn load(
    network: &mut Network,
    problem: &Problem,
    literals: &[Bound],
    clause_ends: &[usize],
) -> Result<(), Conflict> {
    let mut clause = Vec::new();
    for index in problem.var_count()..network.trail.var_count() {
        let boolean = Var::from_index(index);
        let meaning = network.equalities.meaning(boolean);
        if meaning.is_some_and(|(var, value)| !problem.domain(var).contains(value)) {
            network.add_clause(&mut vec![!Bound::is_true(boolean)])?;
        }
    }
    let mut start = 0;
    for &end in clause_ends {
        clause.clear();
        clause.extend_from_slice(&literals[start..end]);
        network.add_clause(&mut clause)?;
        start = end;
    }
    network.differences.start(&mut network.trail)
}
