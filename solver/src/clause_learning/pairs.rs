//! Finds the pairs of tasks that cannot overlap. Each gets a Boolean for which comes first.
//!
//! Clauses over those Booleans hold wherever the tasks lie in time, so they prune far more than
//! clauses over start times.

use super::bound::Bound;
use super::differences::Difference;
use crate::{Cumulative, Problem, Task, Var};

/// Constraints whose pairs would pass this total are left to their propagators.
const BUDGET: usize = 150_000;

/// Either `first` ends by the start of `second`, or the other way round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Precedence {
    first: Var,
    second: Var,
    first_length: i64,
    second_length: i64,
}

impl Precedence {
    /// `is_in_order` picks the first of the two cases, and its negation the second.
    pub fn differences(self, is_in_order: Bound) -> [Difference; 2] {
        let Self {
            first,
            second,
            first_length,
            second_length,
        } = self;
        [
            Difference {
                guard: is_in_order,
                before: first,
                gap: first_length,
                after: second,
            },
            Difference {
                guard: !is_in_order,
                before: second,
                gap: second_length,
                after: first,
            },
        ]
    }

    pub fn is_in_order(self, values: &[i64]) -> bool {
        values[self.first.index()] + self.first_length <= values[self.second.index()]
    }
}

#[derive(Default)]
pub struct Pairs {
    found: Vec<Precedence>,
}

impl Pairs {
    fn can_afford(&self, tasks: usize) -> bool {
        self.found.len() + tasks * tasks / 2 <= BUDGET
    }

    /// Keeps two tasks apart at their least durations. Returns false if they share a start.
    fn add(&mut self, problem: &Problem, left: Task, right: Task) -> bool {
        let (first, second) = if left.start < right.start {
            (left, right)
        } else {
            (right, left)
        };
        let length = |task: Task| problem.bounds(task.duration).0;
        if first.start != second.start {
            self.found.push(Precedence {
                first: first.start,
                second: second.start,
                first_length: length(first),
                second_length: length(second),
            });
        }
        first.start != second.start
    }

    /// Returns whether the pairs say all that the constraint does.
    pub fn add_disjunctive(&mut self, problem: &Problem, tasks: &[Task]) -> bool {
        if !self.can_afford(tasks.len()) {
            return false;
        }
        let mut is_exact = tasks
            .iter()
            .all(|task| problem.fixed_value(task.duration).is_some());
        for (position, &right) in tasks.iter().enumerate() {
            for &left in &tasks[..position] {
                is_exact &= self.add(problem, left, right);
            }
        }
        is_exact
    }

    /// Adds the pairs that together demand more than the capacity.
    pub fn add_rivals(&mut self, problem: &Problem, cumulative: &Cumulative) {
        let least = |var| problem.bounds(var).0;
        let capacity = problem.bounds(cumulative.capacity).1;
        let tasks = cumulative.tasks.iter().zip(&cumulative.demands);
        let lasting = tasks.filter(|(task, _)| least(task.duration) > 0);
        let tasks: Vec<(Task, i64)> = lasting
            .map(|(&task, &demand)| (task, least(demand)))
            .collect();
        if !self.can_afford(tasks.len()) {
            return;
        }
        for (position, &(right, demand)) in tasks.iter().enumerate() {
            for &(left, _) in tasks[..position]
                .iter()
                .filter(|(_, other)| demand + other > capacity)
            {
                self.add(problem, left, right);
            }
        }
    }

    pub fn finish(mut self, _problem: &Problem) -> Vec<Precedence> {
        self.found.sort_unstable();
        self.found.dedup();
        self.found
    }
}
