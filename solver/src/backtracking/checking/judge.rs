//! Judges literals, functions and constraints on a partial assignment.
//!
//! A verdict never rules out what some completion allows, and it is exact once every variable
//! that it reads is fixed. A truth value is a span within `0..=1`.

use super::{Checking, Span};
use crate::{Constraint, Cumulative, Domains, Function, Lit, Relation, Task, Test, Var};

pub const FALSE: Span = (0, 0);
const ANYTHING: Span = (i64::MIN, i64::MAX);

/// The truth of `lit` when its variable lies within `span`.
pub fn truth(lit: Lit, span: Span) -> Span {
    match lit.test {
        Test::Equals => compare(span, Relation::Equals, lit.value),
        Test::Differs => compare(span, Relation::Differs, lit.value),
        Test::AtMost => compare(span, Relation::AtMost, lit.value),
        Test::AtLeast => negate(compare(span, Relation::AtMost, lit.value - 1)),
    }
}

pub fn compare((min, max): Span, relation: Relation, bound: i64) -> Span {
    match relation {
        Relation::AtMost => ((max <= bound).into(), (min <= bound).into()),
        Relation::Equals => (
            (min == bound && max == bound).into(),
            (min <= bound && bound <= max).into(),
        ),
        Relation::Differs => negate(compare((min, max), Relation::Equals, bound)),
    }
}

fn negate((surely, possibly): Span) -> Span {
    (1 - possibly, 1 - surely)
}

/// Combines the lower ends with each other, and the upper ends likewise.
fn combine(spans: impl Iterator<Item = Span>, pick: fn(i64, i64) -> i64) -> Option<Span> {
    spans.reduce(|left, right| (pick(left.0, right.0), pick(left.1, right.1)))
}

impl Checking<'_> {
    fn truth(&self, lit: Lit) -> Span {
        truth(lit, self.spans[lit.var.index()])
    }

    fn value(&self, var: Var) -> Option<i64> {
        self.is_fixed(var).then(|| self.min(var))
    }

    /// What the function of `var` may still give, or `None` if it surely has no value.
    pub(super) fn evaluate(&self, var: Var) -> Option<Span> {
        let span = |var: &Var| self.spans[var.index()];
        let total = || self.totals[self.total_of[var.index()]];
        match self.problem.definition(var)? {
            Function::Sum(_, constant) => Some((total().0 + constant, total().1 + constant)),
            Function::Compare(linear) => Some(compare(total(), linear.relation, linear.bound)),
            Function::All(lits) => {
                let truths = lits.iter().map(|&lit| self.truth(lit));
                combine(truths, i64::min).or(Some(negate(FALSE)))
            }
            Function::Same(left, right) => {
                let (left, right) = (self.truth(*left), self.truth(*right));
                Some(compare(
                    (left.0 - right.1, left.1 - right.0),
                    Relation::Equals,
                    0,
                ))
            }
            Function::Lookup {
                index,
                first,
                table,
            } => self.select(*index, *first, |at| {
                table.get(at).map(|&entry| (entry, entry))
            }),
            Function::Element {
                index,
                first,
                items,
            } => self.select(*index, *first, |at| items.get(at).map(span)),
            Function::Product(left, right) => self.apply(*left, *right, i64::checked_mul),
            Function::Quotient(left, right) => self.apply(*left, *right, i64::checked_div),
            Function::Remainder(left, right) => self.apply(*left, *right, i64::checked_rem),
            Function::Min(vars) => combine(vars.iter().map(span), i64::min),
            Function::Max(vars) => combine(vars.iter().map(span), i64::max),
        }
    }

    fn select(&self, index: Var, first: i64, item: impl Fn(usize) -> Option<Span>) -> Option<Span> {
        match self.value(index) {
            Some(index) => item(usize::try_from(index - first).ok()?),
            None => Some(ANYTHING),
        }
    }

    fn apply(&self, left: Var, right: Var, operator: fn(i64, i64) -> Option<i64>) -> Option<Span> {
        match (self.value(left), self.value(right)) {
            (Some(left), Some(right)) => operator(left, right).map(|result| (result, result)),
            _ => Some(ANYTHING),
        }
    }

    /// Whether `constraint` may still hold, given that it might before `changed` narrowed.
    pub(super) fn allows(&self, constraint: &Constraint, changed: Var) -> bool {
        let clashes = |var: &Var| self.is_fixed(*var) && self.value(*var) == self.value(changed);
        match constraint {
            Constraint::Clause(lits) => lits.iter().any(|&lit| self.truth(lit) != FALSE),
            Constraint::NotEqual(left, right) => !(clashes(left) && clashes(right)),
            Constraint::Difference { before, gap, after } => {
                self.min(*before) + gap <= self.max(*after)
            }
            Constraint::AllDifferent(vars) => vars.iter().filter(|var| clashes(var)).count() < 2,
            Constraint::Disjunctive(tasks) => self.allows_sequence(tasks, changed),
            Constraint::Cumulative(cumulative) => self.allows_load(cumulative, changed),
            // These are judged as domains and running totals.
            Constraint::Member(..)
            | Constraint::Linear(_)
            | Constraint::BinPacking(_)
            | Constraint::Cardinality(_) => true,
        }
    }

    /// The latest start and the earliest end: the task surely runs from one to the other.
    fn compulsory_part(&self, task: Task) -> Span {
        (
            self.max(task.start),
            self.min(task.start) + self.min(task.duration),
        )
    }

    fn allows_sequence(&self, tasks: &[Task], changed: Var) -> bool {
        let may_precede =
            |first: Task, second: Task| self.compulsory_part(first).1 <= self.max(second.start);
        let mut moved = tasks
            .iter()
            .enumerate()
            .filter(|(_, task)| reads(**task, changed));
        moved.all(|(position, &task)| {
            let mut others = tasks[..position].iter().chain(&tasks[position + 1..]);
            others.all(|&other| may_precede(task, other) || may_precede(other, task))
        })
    }

    fn allows_load(&self, cumulative: &Cumulative, changed: Var) -> bool {
        let claims = || {
            let pairs = cumulative.tasks.iter().zip(&cumulative.demands);
            pairs.map(|(&task, &demand)| (task, demand, self.compulsory_part(task)))
        };
        let covers = |(begin, end): Span, moment: i64| begin <= moment && moment < end;
        let load_at = |moment: i64| -> i64 {
            let running = claims().filter(|&(_, _, part)| covers(part, moment));
            running.map(|(_, demand, _)| self.min(demand)).sum()
        };
        let mut moved = claims().filter(|&(task, demand, _)| {
            reads(task, changed) || demand == changed || cumulative.capacity == changed
        });
        let capacity = self.max(cumulative.capacity);
        // The load only rises where some part begins.
        moved.all(|(_, _, part)| {
            let begins = claims().map(|(_, _, (begin, _))| begin);
            let mut peaks = begins.filter(|&begin| covers(part, begin));
            capacity >= 0 && peaks.all(|moment| load_at(moment) <= capacity)
        })
    }
}

fn reads(task: Task, var: Var) -> bool {
    task.start == var || task.duration == var
}
