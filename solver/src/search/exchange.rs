//! What the schemas of one search share: the incumbent, the work done and the limits.
//!
//! Every solution passes through [`Exchange::submit`], which checks it and drops repeats, so no
//! schema can put a wrong one before the caller.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::Instant;

use super::{Fault, Found, Options, Outcome, Statistics, Stop, Work};
use crate::{Lit, Problem};

/// The clock is read after this much work.
const POLL_INTERVAL: Work = 200_000;
const CHECK_WORK_PER_ITEM: Work = 12;

pub type OnSolution<'a> = &'a mut dyn FnMut(Found) -> ControlFlow<()>;

pub struct Exchange<'a> {
    problem: &'a Problem,
    options: &'a Options,
    on_solution: OnSolution<'a>,
    /// Schemas count their own nodes, failures and restarts here.
    pub statistics: Statistics,
    incumbent: Option<Vec<i64>>,
    /// The shown values of each solution so far, when all are wanted.
    listed: HashSet<Vec<i64>>,
    turn_end: Work,
    next_poll: Work,
    ended: Option<Result<Stop, Fault>>,
}

impl<'a> Exchange<'a> {
    pub fn new(problem: &'a Problem, options: &'a Options, on_solution: OnSolution<'a>) -> Self {
        Self {
            problem,
            options,
            on_solution,
            statistics: Statistics::default(),
            incumbent: None,
            listed: HashSet::new(),
            turn_end: Work::MAX,
            next_poll: 0,
            ended: None,
        }
    }

    #[inline]
    pub fn spend(&mut self, work: Work) {
        self.statistics.work += work;
    }

    /// Whether the running schema must return now. Cheap enough to ask at every node.
    #[inline]
    pub fn should_pause(&mut self) -> bool {
        self.statistics.work >= self.next_poll && self.poll()
    }

    #[cold]
    fn poll(&mut self) -> bool {
        let work = self.statistics.work;
        let work_limit = self.options.work_limit.unwrap_or(Work::MAX);
        if work >= work_limit {
            self.end(Ok(Stop::WorkLimit));
        } else if self
            .options
            .deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
        {
            self.end(Ok(Stop::Deadline));
        }
        if self.ended.is_some() || work >= self.turn_end {
            return true;
        }
        self.next_poll = (work + POLL_INTERVAL).min(self.turn_end).min(work_limit);
        false
    }

    /// Whether solutions other than the first or the best are wanted. If so, a schema may not skip
    /// symmetric or dominated ones.
    pub fn lists_all_solutions(&self) -> bool {
        self.options.all_solutions && self.problem.objective().is_none()
    }

    /// The best solution that any schema has found.
    pub fn incumbent(&self) -> Option<&[i64]> {
        self.incumbent.as_deref()
    }

    /// What any further solution must satisfy. It only ever gets tighter.
    pub fn improvement(&self) -> Option<Lit> {
        let objective = self.problem.objective()?;
        Some(objective.better_than(self.objective_value()?))
    }

    fn objective_value(&self) -> Option<i64> {
        Some(self.incumbent()?[self.problem.objective()?.var.index()])
    }

    /// Offers a value for every variable. One that repeats a solution or does not improve on the
    /// incumbent is dropped. Afterwards [`should_pause`](Self::should_pause) tells whether to go on.
    pub fn submit(&mut self, values: &[i64]) {
        if self.ended.is_some() {
            return;
        }
        let items = self.problem.var_count() + self.problem.constraints().len();
        self.spend(CHECK_WORK_PER_ITEM * items as Work);
        if let Some(&violation) = self.problem.violations(values).first() {
            return self.end(Err(Fault(violation)));
        }
        if !self.is_news(values) {
            return;
        }
        self.incumbent = Some(values.to_vec());
        self.statistics.solutions += 1;
        let found = Found {
            values,
            objective: self.objective_value(),
            statistics: self.statistics,
        };
        if (self.on_solution)(found).is_break() {
            self.end(Ok(Stop::Cancelled));
        } else if self.has_enough_solutions() {
            self.end(Ok(Stop::SolutionLimit));
        }
    }

    fn is_news(&mut self, values: &[i64]) -> bool {
        if self.lists_all_solutions() {
            let shown = self.problem.shown().iter().map(|var| values[var.index()]);
            return self.listed.insert(shown.collect());
        }
        self.improvement().is_none_or(|better| better.holds(values))
    }

    fn has_enough_solutions(&self) -> bool {
        let wants_one = self.problem.objective().is_none() && !self.options.all_solutions;
        let limit = self.options.solution_limit;
        wants_one || limit.is_some_and(|limit| self.statistics.solutions >= limit)
    }

    /// Gives the next schema `work` to spend. Returns false if the search is over.
    pub(super) fn start_turn(&mut self, work: Work) -> bool {
        self.turn_end = self.statistics.work.saturating_add(work.max(1));
        !self.poll()
    }

    /// The first reason to end is the one that counts.
    pub(super) fn end(&mut self, reason: Result<Stop, Fault>) {
        self.ended.get_or_insert(reason);
        self.next_poll = 0;
    }

    /// The outcome, or `None` while the search can go on.
    pub(super) fn outcome(&mut self) -> Option<Result<Outcome, Fault>> {
        let ended = self.ended.take()?;
        Some(ended.map(|stop| Outcome {
            stop,
            objective: self.objective_value(),
            best: self.incumbent.take(),
            statistics: self.statistics,
        }))
    }
}
