//! The loop of propagating, learning and deciding, which is all of the schema but the rules.
//!
//! Learned clauses follow from the problem, the improvement asked for and the solutions already
//! listed. A conflict at the root therefore shows that nothing is left to find.

use std::cmp::Reverse;

use super::Settings;
use super::analysis::Analysis;
use super::bound::Bound;
use super::branching::{Brancher, Choice};
use super::clauses::PERMANENT;
use super::compile::compile;
use super::network::{Network, Propagation};
use super::pace::{Probe, Restarts};
use super::progress::Progress;
use super::trail::{Level, Reason};
use super::view::{Now, View, domains_through_view};
use crate::propagators::Conflict;
use crate::{Domains, Exchange, Halt, Lit, Order, Problem, State, Var, Work};

const WORK_PER_NODE: Work = 60;
const WORK_PER_CONFLICT: Work = 600;

pub struct Search<'a> {
    problem: &'a Problem,
    alternates: bool,
    network: Network,
    analysis: Analysis,
    brancher: Brancher,
    restarts: Restarts,
    probe: Probe,
    progress: Progress,
    /// What the root demands of the objective.
    improvement: Option<Bound>,
    is_exhausted: bool,
}

impl<'a> Search<'a> {
    pub fn new(problem: &'a Problem, settings: Settings, order: &Order) -> Self {
        let mut compiled = compile(problem, settings);
        Self {
            problem,
            alternates: settings.alternate,
            brancher: Brancher::new(problem, settings, order, &mut compiled),
            network: compiled.network,
            analysis: Analysis::default(),
            restarts: Restarts::new(settings.restart_interval),
            probe: Probe::default(),
            progress: Progress::default(),
            improvement: None,
            is_exhausted: compiled.outcome.is_err(),
        }
    }

    /// Takes on a better incumbent, if any schema has found one.
    pub fn catch_up(&mut self, exchange: &Exchange) {
        self.is_exhausted |= self.tighten(exchange).is_err();
    }

    /// Searches until it halts, or until the rules must choose among `candidates`.
    pub fn advance(&mut self, candidates: &mut Vec<Var>, exchange: &mut Exchange) -> Option<Halt> {
        while !self.is_exhausted {
            if self.network.should_pause(exchange) {
                return Some(Halt::Paused);
            }
            match self.network.propagate(exchange) {
                Ok(Propagation::Done) => {}
                Ok(Propagation::Paused) => return Some(Halt::Paused),
                Err(Conflict) => {
                    self.is_exhausted = self.learn(exchange).is_err();
                    continue;
                }
            }
            self.restart_if_due(exchange);
            match self.choose() {
                // Whoever is about to fix the objective must see its true bounds.
                Choice::Settle(_) if self.network.queue.wake_lagging_sums() => {}
                Choice::AskRules
                    if !self.brancher.follows_activity
                        && self.network.queue.wake_lagging_sums() => {}
                Choice::Decide(bound) | Choice::Settle(bound) => self.decide(bound, exchange),
                Choice::AllFixed => self.is_exhausted = self.submit(exchange).is_err(),
                Choice::AskRules => {
                    self.brancher
                        .list_candidates(candidates, &mut self.network.trail);
                    return None;
                }
            }
        }
        self.network.report_work(exchange);
        Some(Halt::Exhausted)
    }

    /// Branches on a literal that the rules chose.
    pub fn follow(&mut self, lit: Lit, exchange: &mut Exchange) {
        let bound = self.view().translate(lit);
        self.decide(
            bound.expect("rules pick a value only where holes are recorded"),
            exchange,
        );
    }

    pub fn progress(&self) -> f64 {
        self.progress
            .estimate(self.improvement, &self.network.trail)
    }

    #[inline]
    fn view(&self) -> View<'_, Now> {
        self.network.view()
    }

    fn choose(&mut self) -> Choice {
        let trail = &mut self.network.trail;
        let improvement = self.improvement.filter(|_| trail.level() == 0);
        match improvement.and_then(|bound| self.probe.demand(bound.side, trail)) {
            Some(demand) => Choice::Decide(demand),
            None => self.brancher.choose(trail),
        }
    }

    fn decide(&mut self, bound: Bound, exchange: &mut Exchange) {
        exchange.statistics.nodes += 1;
        self.network.trail.work += WORK_PER_NODE;
        self.network.trail.decide(bound);
    }

    fn backtrack(&mut self, level: Level) {
        self.brancher.backtrack(level, &self.network.trail);
        self.network.backtrack(level);
    }

    /// Fails if the conflict rests on no decision.
    fn learn(&mut self, exchange: &mut Exchange) -> Result<(), Conflict> {
        exchange.statistics.failures += 1;
        self.network.trail.work += WORK_PER_CONFLICT;
        let mut analysis = std::mem::take(&mut self.analysis);
        let lesson = analysis
            .of_failure(&mut self.network, &mut self.brancher.activity)
            .ok_or(Conflict)?;
        self.progress
            .note_conflict(lesson.glue, &mut self.network.trail);
        self.backtrack(lesson.backjump);
        self.network.assert(lesson.clause, lesson.glue)?;
        self.analysis = analysis;
        self.brancher.activity.decay();
        self.network.clauses.decay();
        self.restarts.note_conflict();
        self.probe.note_conflict();
        Ok(())
    }

    /// Propagation must be done.
    fn restart_if_due(&mut self, exchange: &mut Exchange) {
        let sheds_clauses = self.restarts.sheds(self.network.clauses.disposable());
        let begins_run = self.restarts.begins_run();
        self.brancher.follows_activity ^= begins_run && self.alternates;
        if self.probe.gives_up() || begins_run || sheds_clauses {
            exchange.statistics.restarts += 1;
            self.backtrack(0);
        }
        if sheds_clauses {
            self.network
                .clauses
                .reduce(&self.network.grid, &mut self.network.trail);
        }
    }

    /// Fails if no further solution can exist.
    fn submit(&mut self, exchange: &mut Exchange) -> Result<(), Conflict> {
        let values: Vec<i64> = self.problem.vars().map(|var| self.min(var)).collect();
        self.network.report_work(exchange);
        exchange.submit(&values);
        if self.problem.objective().is_some() {
            return self.tighten(exchange);
        }
        let mut bounds = Vec::new();
        for &var in self.problem.shown() {
            self.view()
                .support(var.equals(values[var.index()]), &mut bounds);
        }
        self.exclude(bounds)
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
        self.brancher.lean_towards(incumbent, &mut self.network);
        self.probe.note_solution();
        self.network.trail.set(bound, Reason::Given)
    }

    /// Rules out for good that all of `bounds` hold, as they now do.
    fn exclude(&mut self, mut bounds: Vec<Bound>) -> Result<(), Conflict> {
        let trail = &mut self.network.trail;
        trail.work += 30 * bounds.len() as Work;
        bounds.retain(|&bound| !trail.holds_at_root(bound));
        bounds.sort_unstable_by_key(|&bound| Reverse(trail.cause(bound)));
        bounds.dedup();
        let level_of = |index| bounds.get(index).map_or(0, |&bound| trail.level_of(bound));
        let (last, second) = (level_of(0), level_of(1));
        let clause: Vec<Bound> = bounds.iter().map(|&bound| !bound).collect();
        if last > second {
            self.backtrack(second);
            return self.network.assert(&clause, PERMANENT);
        }
        self.backtrack(last.checked_sub(1).ok_or(Conflict)?);
        self.network
            .clauses
            .add(&clause, PERMANENT, &self.network.grid);
        Ok(())
    }
}

domains_through_view!(Search<'_>);

impl State for Search<'_> {
    fn weight(&self, var: Var) -> f64 {
        const UNTOUCHED: f64 = 1e-9;
        let activity = &self.brancher.activity;
        let booleans = self
            .network
            .equalities
            .between(var, self.min(var), self.max(var));
        let of_values: f64 = booleans.map(|equal| activity.total(equal.side.var())).sum();
        UNTOUCHED + activity.total(var) + of_values
    }
}
