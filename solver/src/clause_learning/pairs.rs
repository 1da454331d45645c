//! Finds the pairs of tasks that cannot overlap. Each gets a Boolean for which comes first.
//!
//! Clauses over those Booleans hold wherever the tasks lie in time, so they prune far more than
//! clauses over start times.

use super::bound::Bound;
use super::cliques::Apart;
use super::differences::Difference;
use super::lists::Lists;
use crate::propagators::edge_finding::MAX_TASKS;
use crate::{Constraint, Cumulative, Problem, Task, Var, Work};

/// Constraints whose pairs would pass this total are left to their propagators.
const BUDGET: usize = 150_000;

const WORK_PER_PAIR: Work = 100;
const WORK_PER_LINK: Work = 5;

/// The search for pairs that are in order anyway gives up after this much work.
const MOST_CHAIN_WORK: Work = 50_000_000;

/// A task at its least duration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: Var,
    pub length: i64,
}

impl Span {
    fn of(problem: &Problem, task: Task) -> Self {
        Self {
            start: task.start,
            length: problem.bounds(task.duration).0,
        }
    }
}

/// Either `first` ends by the start of `second`, or the other way round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair {
    pub first: Span,
    pub second: Span,
}

impl Pair {
    fn new(left: Span, right: Span) -> Self {
        Self {
            first: left.min(right),
            second: left.max(right),
        }
    }

    /// `is_in_order` picks the first of the two cases, and its negation the second.
    pub fn differences(self, is_in_order: Bound) -> [Difference; 2] {
        let precedence = |guard, before: Span, after: Span| Difference {
            guard,
            before: before.start,
            gap: before.length,
            after: after.start,
        };
        [
            precedence(is_in_order, self.first, self.second),
            precedence(!is_in_order, self.second, self.first),
        ]
    }

    pub fn is_in_order(self, values: &[i64]) -> bool {
        values[self.first.start.index()] + self.first.length <= values[self.second.start.index()]
    }
}

#[derive(Default)]
pub struct Pairs {
    found: Vec<Pair>,
    /// The tasks that have a rival on some cumulative.
    rivals: Vec<Span>,
}

impl Pairs {
    pub fn can_afford(&self, tasks: usize) -> bool {
        tasks <= MAX_TASKS && self.found.len() + tasks * tasks / 2 <= BUDGET
    }

    /// Returns false, and adds nothing, if the tasks share a start.
    fn add(&mut self, left: Span, right: Span) -> bool {
        if left.start != right.start {
            self.found.push(Pair::new(left, right));
        }
        left.start != right.start
    }

    /// Returns whether the pairs say all that the constraint does.
    pub fn add_disjunctive(&mut self, problem: &Problem, tasks: &[Task]) -> bool {
        let mut is_exact = tasks
            .iter()
            .all(|task| problem.fixed_value(task.duration).is_some());
        for (position, &right) in tasks.iter().enumerate() {
            for &left in &tasks[..position] {
                is_exact &= self.add(Span::of(problem, left), Span::of(problem, right));
            }
        }
        is_exact
    }

    /// Adds the pairs that together demand more than the capacity.
    pub fn add_rivals(&mut self, problem: &Problem, cumulative: &Cumulative) {
        let capacity = problem.bounds(cumulative.capacity).1;
        let tasks = cumulative.tasks.iter().zip(&cumulative.demands);
        let tasks: Vec<(Span, i64)> = tasks
            .map(|(&task, &demand)| (Span::of(problem, task), problem.bounds(demand).0))
            .filter(|&(span, demand)| span.length > 0 && demand > 0)
            .collect();
        if !self.can_afford(tasks.len()) {
            return;
        }
        for (position, &(right, demand)) in tasks.iter().enumerate() {
            for &(left, other_demand) in &tasks[..position] {
                if demand + other_demand > capacity && self.add(left, right) {
                    self.rivals.extend([left, right]);
                }
            }
        }
    }

    /// The pairs whose order is open, and some cliques among the rivals.
    pub fn finish(self, problem: &Problem, work: &mut Work) -> (Vec<Pair>, Vec<Vec<Span>>) {
        let Self {
            found: mut pairs,
            mut rivals,
        } = self;
        *work += WORK_PER_PAIR * pairs.len() as Work;
        pairs.sort_unstable();
        pairs.dedup();
        rivals.sort_unstable();
        rivals.dedup();
        if rivals.is_empty() || rivals.len() > MAX_TASKS {
            return (pairs, Vec::new());
        }
        let chained = chained_pairs(problem, &rivals, work);
        pairs.retain(|pair| chained.binary_search(pair).is_err());
        let is_apart = |left, right| {
            let pair = Pair::new(left, right);
            pairs.binary_search(&pair).is_ok() || chained.binary_search(&pair).is_ok()
        };
        let cliques = Apart::new(rivals, is_apart).cliques(work);
        (pairs, cliques)
    }
}

/// Pairs of `spans`, in rising order, of which a chain of differences puts one after the other.
fn chained_pairs(problem: &Problem, spans: &[Span], work: &mut Work) -> Vec<Pair> {
    let links = problem
        .constraints()
        .iter()
        .filter_map(|constraint| match *constraint {
            Constraint::Difference { before, gap, after } if gap >= 0 => {
                Some((before.index(), (gap, after)))
            }
            _ => None,
        });
    let links = Lists::new(problem.var_count(), links.collect());
    let mut chained = Vec::new();
    let mut reached_from = vec![None; problem.var_count()];
    let mut pending = Vec::new();
    let limit = *work + MOST_CHAIN_WORK;
    for (origin, &span) in spans.iter().enumerate() {
        let clears = |&&(gap, _): &&(i64, Var)| gap >= span.length;
        pending.extend(links.of(span.start.index()).iter().filter(clears));
        while let Some((_, var)) = pending.pop() {
            *work += WORK_PER_LINK;
            if reached_from[var.index()].replace(origin) != Some(origin) && *work < limit {
                pending.extend(links.of(var.index()));
            }
        }
        let follows = |other: &&Span| {
            other.start != span.start && reached_from[other.start.index()] == Some(origin)
        };
        chained.extend(
            spans
                .iter()
                .filter(follows)
                .map(|&other| Pair::new(span, other)),
        );
    }
    chained.sort_unstable();
    chained
}
