//! The loop of propagating, learning and deciding, which is all of the schema but the rules.
//!
//! Learned clauses follow from the problem, the improvement asked for and the solutions already
//! listed. A conflict at the root therefore shows that nothing is left to find.

use super::Settings;
use super::activity::Activity;
use super::analysis::Analysis;
use super::bound::{Bound, Side};
use super::compile::{Compiled, compile};
use super::network::{Network, Propagation};
use super::pace::{Probe, Restarts};
use super::pairs::Precedence;
use super::progress::Progress;
use super::trail::{Level, Reason};
use super::view::{Now, View};
use crate::propagators::Conflict;
use crate::{Domains, Exchange, Halt, Lit, Order, Problem, Role, State, Var, VariableRule, Work};

const WORK_PER_NODE: Work = 40;
const WORK_PER_CONFLICT: Work = 400;

/// When the rules only break ties, one dive shows them at most about this many candidates.
const CANDIDATES_PER_DIVE: usize = 1 << 24;

pub struct Search<'a> {
    problem: &'a Problem,
    settings: Settings,
    network: Network,
    analysis: Analysis,
    activity: Activity,
    restarts: Restarts,
    probe: Probe,
    precedences: Vec<(Var, Precedence)>,
    /// The value that each variable leans to.
    phases: Vec<i64>,
    /// The variables that the rules choose among, then all others, the objective last.
    sequence: Vec<Var>,
    choosable: usize,
    /// Every variable of `sequence` before this is fixed.
    cursor: usize,
    improvement: Option<Bound>,
    prefers_activity: bool,
    follows_activity: bool,
    is_exhausted: bool,
    probe_gave_up: bool,
    progress: Progress,
}

impl<'a> Search<'a> {
    pub fn new(problem: &'a Problem, settings: Settings, order: &Order) -> Self {
        let Compiled {
            network,
            precedences,
            outcome,
        } = compile(problem, settings);
        let trail = &network.trail;
        let prefers_activity = order.variables.first() == Some(&VariableRule::MostConflicts);
        let growth = 1.0 + 1.0 / f64::from(settings.memory.max(1));
        let is_eligible = |var| {
            problem
                .objective()
                .is_none_or(|objective| objective.var != var)
        };
        let (sequence, choosable) = branching_sequence(problem, order);
        Self {
            problem,
            settings,
            analysis: Analysis::default(),
            activity: Activity::new(&network.grid, trail.var_count(), growth, is_eligible),
            restarts: Restarts::new(settings.restart_interval),
            probe: Probe::default(),
            precedences,
            phases: (0..trail.var_count())
                .map(|index| trail.min(Var::from_index(index)))
                .collect(),
            sequence,
            choosable,
            cursor: 0,
            improvement: None,
            prefers_activity,
            follows_activity: prefers_activity,
            is_exhausted: outcome.is_err(),
            progress: Progress::default(),
            probe_gave_up: false,
            network,
        }
    }

    /// Searches until it halts, or until the rules must choose among `candidates`.
    pub fn advance(&mut self, candidates: &mut Vec<Var>, exchange: &mut Exchange) -> Option<Halt> {
        while !self.is_exhausted {
            if self.network.should_pause(exchange) {
                return Some(Halt::Paused);
            }
            let outcome = match self.network.propagate(exchange) {
                Ok(Propagation::Paused) => return Some(Halt::Paused),
                Ok(Propagation::Done) => match self.next_step(exchange) {
                    Step::Decide(bound) => {
                        self.decide(bound, exchange);
                        Ok(())
                    }
                    Step::Submit => self.submit(exchange),
                    Step::AskRules => {
                        self.list_candidates(candidates);
                        return None;
                    }
                },
                Err(Conflict) => self.learn(exchange),
            };
            self.is_exhausted = outcome.is_err();
        }
        self.network.should_pause(exchange);
        Some(Halt::Exhausted)
    }

    /// Takes on a better incumbent, if any schema has found one.
    pub fn catch_up(&mut self, exchange: &Exchange) {
        self.is_exhausted |= self.tighten(exchange).is_err();
    }

    fn tighten(&mut self, exchange: &Exchange) -> Result<(), Conflict> {
        let improvement = exchange
            .improvement()
            .and_then(|lit| self.view().translate(lit));
        let (Some(bound), Some(incumbent)) = (improvement, exchange.incumbent()) else {
            return Ok(());
        };
        if self.improvement.replace(bound) == improvement {
            return Ok(());
        }
        self.backtrack(0);
        self.lean_towards(incumbent);
        self.probe.note_solution();
        self.network.trail.set(bound, Reason::Given)
    }

    fn lean_towards(&mut self, solution: &[i64]) {
        let Network {
            trail,
            grid,
            equalities,
            ..
        } = &mut self.network;
        self.phases[..solution.len()].copy_from_slice(solution);
        for &(boolean, precedence) in &self.precedences {
            self.phases[boolean.index()] = precedence.is_in_order(solution).into();
        }
        for var in (0..trail.var_count()).map(Var::from_index) {
            if let Some((owner, value)) = equalities.meaning(var) {
                self.phases[var.index()] = (solution[owner.index()] == value).into();
            }
            // Other variables are left to the rules, which can shift a whole schedule earlier.
            if trail.max(var) - trail.min(var) == 1 {
                self.activity
                    .enlist(grid.cell(Bound::at_most(var, trail.min(var))));
            }
        }
        trail.work += 10 * trail.var_count() as Work;
    }

    fn backtrack(&mut self, level: Level) {
        let trail = &self.network.trail;
        if !(self.settings.solution_guided && self.improvement.is_some()) {
            for change in trail.changes_above(level) {
                let Bound { side, limit } = change.bound;
                let phase = &mut self.phases[side.var().index()];
                *phase = side.orient(side.orient(*phase).min(limit.into()));
            }
        }
        self.activity.backtrack(trail.level(), level);
        self.network.backtrack(level);
        self.cursor = 0;
    }

    fn learn(&mut self, exchange: &mut Exchange) -> Result<(), Conflict> {
        exchange.statistics.failures += 1;
        exchange.spend(WORK_PER_CONFLICT);
        let mut analysis = std::mem::take(&mut self.analysis);
        let lesson = analysis
            .of_failure(&mut self.network, &mut self.activity)
            .ok_or(Conflict)?;
        self.progress
            .note_conflict(lesson.glue, &mut self.network.trail);
        self.backtrack(lesson.backjump);
        self.assert(lesson.clause, lesson.glue)?;
        self.analysis = analysis;
        self.activity.decay();
        self.network.clauses.decay();
        self.restarts.note_conflict();
        self.probe_gave_up |= self.probe.note_conflict();
        Ok(())
    }

    /// Adds a clause whose literals are all false but the first, and makes that one true.
    fn assert(&mut self, clause: &[Bound], glue: u32) -> Result<(), Conflict> {
        let Network {
            trail,
            grid,
            clauses,
            ..
        } = &mut self.network;
        let reason = if clause.len() > 1 {
            clauses.add(clause, glue, grid)
        } else {
            Reason::Given
        };
        trail.set(clause[0], reason)
    }

    fn restart_if_due(&mut self, exchange: &mut Exchange) {
        let has_too_many = self
            .restarts
            .has_too_many(self.network.clauses.disposable());
        let begins_run = self.restarts.begins_run();
        if begins_run && self.settings.alternate {
            self.follows_activity = !self.follows_activity;
        }
        let gave_up = std::mem::take(&mut self.probe_gave_up);
        if (begins_run || has_too_many || gave_up) && self.network.trail.level() > 0 {
            exchange.statistics.restarts += 1;
            self.backtrack(0);
        }
        if has_too_many {
            self.network
                .clauses
                .reduce(&self.network.grid, &mut self.network.trail);
            self.restarts.note_reduction();
        }
    }

    fn next_step(&mut self, exchange: &mut Exchange) -> Step {
        self.restart_if_due(exchange);
        let trail = &mut self.network.trail;
        if trail.level() == 0
            && let Some(demand) = self
                .improvement
                .and_then(|bound| self.probe.demand(bound, trail))
        {
            return Step::Decide(demand);
        }
        if self.follows_activity
            && let Some(bound) = self.activity.propose(trail)
        {
            let leans_below = self.phases[bound.side.var().index()] <= bound.limit.into();
            return Step::Decide(if leans_below { bound } else { !bound });
        }
        let fixed = self.sequence[self.cursor..]
            .iter()
            .take_while(|&&var| trail.is_fixed(var))
            .count();
        self.cursor += fixed;
        trail.work += fixed as Work;
        let Some(&var) = self.sequence.get(self.cursor) else {
            return Step::Submit;
        };
        if self.cursor < self.choosable {
            return Step::AskRules;
        }
        let is_maximized = self
            .problem
            .objective()
            .is_some_and(|goal| goal.var == var && goal.maximize);
        let side = if is_maximized {
            Side::minus(var)
        } else {
            Side::plus(var)
        };
        Step::Decide(side.at_most(-trail.limit(side.opposite())))
    }

    fn list_candidates(&mut self, candidates: &mut Vec<Var>) {
        let trail = &mut self.network.trail;
        let mut rest = self.sequence[self.cursor..self.choosable].iter();
        let most = if self.prefers_activity {
            CANDIDATES_PER_DIVE / self.choosable + 1
        } else {
            usize::MAX
        };
        candidates.clear();
        candidates.extend(
            rest.by_ref()
                .filter(|&&var| !trail.is_fixed(var))
                .take(most),
        );
        trail.work += 2 * (self.choosable - self.cursor - rest.len()) as Work;
    }

    /// Branches on a literal that the rules chose.
    pub fn follow(&mut self, lit: Lit, exchange: &mut Exchange) {
        let bound = self
            .view()
            .translate(lit)
            .expect("rules branch on values only where holes are recorded");
        self.decide(bound, exchange);
    }

    fn decide(&mut self, bound: Bound, exchange: &mut Exchange) {
        exchange.statistics.nodes += 1;
        let trail = &mut self.network.trail;
        trail.work += WORK_PER_NODE;

        trail.decide(bound);
    }

    fn submit(&mut self, exchange: &mut Exchange) -> Result<(), Conflict> {
        let trail = &self.network.trail;
        let values: Vec<i64> = self.problem.vars().map(|var| trail.min(var)).collect();
        exchange.submit(&values);
        if self.problem.objective().is_some() {
            return self.tighten(exchange);
        }
        let mut clause = Vec::new();
        for &var in self.problem.shown() {
            self.view()
                .support(var.equals(values[var.index()]), &mut clause);
        }
        self.exclude(clause)
    }

    /// Rules out for good that all of `bounds` hold, as they now do.
    fn exclude(&mut self, mut bounds: Vec<Bound>) -> Result<(), Conflict> {
        let trail = &mut self.network.trail;
        trail.work += 30 * bounds.len() as Work;
        bounds.retain(|&bound| !trail.holds_at_root(bound));
        bounds.sort_unstable_by_key(|&bound| std::cmp::Reverse(trail.cause(bound)));
        bounds.dedup();
        let level_of = |index| bounds.get(index).map_or(0, |&bound| trail.level_of(bound));
        let (last, second) = (level_of(0), level_of(1));
        let clause: Vec<Bound> = bounds.iter().map(|&bound| !bound).collect();
        if last > second {
            self.backtrack(second);
            return self.assert(&clause, 0);
        }
        self.backtrack(last.checked_sub(1).ok_or(Conflict)?);
        self.network.clauses.add(&clause, 0, &self.network.grid);
        Ok(())
    }

    pub fn progress(&self) -> f64 {
        self.progress
            .estimate(self.improvement, &self.network.trail)
    }

    #[inline]
    fn view(&self) -> View<'_, Now> {
        self.network.view()
    }
}

enum Step {
    Decide(Bound),
    AskRules,
    Submit,
}

/// The order in which variables are fixed, and how many at its head the rules choose among.
fn branching_sequence(problem: &Problem, order: &Order) -> (Vec<Var>, usize) {
    let mut is_choosable: Vec<bool> = problem
        .vars()
        .map(|var| problem.role(var) == Role::Decision)
        .collect();
    if order.variables.contains(&VariableRule::Annotation) {
        for var in problem
            .annotation()
            .iter()
            .flat_map(|branching| &branching.vars)
        {
            is_choosable[var.index()] = true;
        }
    }
    let is_objective = |var| {
        problem
            .objective()
            .is_some_and(|objective| objective.var == var)
    };
    let mut sequence: Vec<Var> = problem.vars().collect();
    sequence.sort_by_key(|&var| (!is_choosable[var.index()], is_objective(var)));
    (
        sequence,
        is_choosable
            .iter()
            .filter(|&&is_choosable| is_choosable)
            .count(),
    )
}

super::view::domains_through_view!(Search<'_>);

impl State for Search<'_> {
    fn weight(&self, var: Var) -> f64 {
        const UNTOUCHED: f64 = 1e-9;
        let booleans = self
            .network
            .equalities
            .between(var, self.min(var), self.max(var));
        let of_values: f64 = booleans
            .map(|equal| self.activity.total(equal.side.var()))
            .sum();
        UNTOUCHED + self.activity.total(var) + of_values
    }
}
