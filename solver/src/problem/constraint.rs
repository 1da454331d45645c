//! The kinds of constraint, each with its plain definition.
//!
//! A variable may occur more than once in a global constraint. A constant argument is a
//! variable with one value.

use multitac_syntax::IntSet;

use super::{Linear, Lit, Var};

/// A stretch of time. Its duration is never negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Task {
    pub start: Var,
    pub duration: Var,
}

impl Task {
    fn begin(self, values: &[i64]) -> i64 {
        values[self.start.index()]
    }

    fn end(self, values: &[i64]) -> i64 {
        self.begin(values) + values[self.duration.index()]
    }
}

/// At every moment, the tasks under way together demand at most `capacity`.
/// No demand is negative.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cumulative {
    pub tasks: Vec<Task>,
    pub demands: Vec<Var>,
    pub capacity: Var,
}

impl Cumulative {
    fn holds(&self, values: &[i64]) -> bool {
        let mut changes = Vec::with_capacity(2 * self.tasks.len());
        for (task, demand) in self.tasks.iter().zip(&self.demands) {
            let demand = values[demand.index()];
            changes.push((task.begin(values), demand));
            changes.push((task.end(values), -demand));
        }
        // At one moment, releases sort before claims.
        changes.sort_unstable();
        let capacity = values[self.capacity.index()];
        let mut load = 0;
        changes.iter().all(|&(_, change)| {
            load += change;
            load <= capacity
        })
    }
}

/// Each item goes into one of the bins `first_bin..`, and no bin exceeds its capacity.
/// No size is negative.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BinPacking {
    pub bin_of_item: Vec<Var>,
    pub sizes: Vec<i64>,
    pub first_bin: i64,
    pub capacities: Vec<i64>,
}

impl BinPacking {
    fn holds(&self, values: &[i64]) -> bool {
        let mut room = self.capacities.clone();
        for (bin, size) in self.bin_of_item.iter().zip(&self.sizes) {
            let position = usize::try_from(values[bin.index()] - self.first_bin).ok();
            match position.and_then(|position| room.get_mut(position)) {
                Some(room) => *room -= size,
                None => return false,
            }
        }
        room.iter().all(|&room| room >= 0)
    }
}

/// Each value of `counts` is taken by as many of `vars` as its variable says.
/// Other values are free, and no value is listed twice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cardinality {
    pub vars: Vec<Var>,
    pub counts: Vec<(i64, Var)>,
}

impl Cardinality {
    fn holds(&self, values: &[i64]) -> bool {
        let taken = sorted_values(&self.vars, values);
        self.counts.iter().all(|&(value, count)| {
            let below = taken.partition_point(|&other| other < value);
            let through = taken.partition_point(|&other| other <= value);
            (through - below) as i64 == values[count.index()]
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Constraint {
    /// Some literal holds. A schema only ever sees two literals or more.
    Clause(Vec<Lit>),
    /// Already part of [`Problem::domain`](super::Problem::domain), so schemas skip it.
    Member(Var, IntSet),
    NotEqual(Var, Var),
    /// `before + gap <= after`.
    Difference {
        before: Var,
        gap: i64,
        after: Var,
    },
    Linear(Linear),
    AllDifferent(Vec<Var>),
    /// Of any two tasks, one ends before the other starts, even if it takes no time.
    Disjunctive(Vec<Task>),
    Cumulative(Box<Cumulative>),
    BinPacking(Box<BinPacking>),
    Cardinality(Box<Cardinality>),
}

impl Constraint {
    /// Whether the constraint holds when every variable has a value within its declared domain.
    pub fn holds(&self, values: &[i64]) -> bool {
        let value = |var: &Var| values[var.index()];
        match self {
            Self::Clause(lits) => lits.iter().any(|lit| lit.holds(values)),
            Self::Member(var, set) => set.contains(value(var)),
            Self::NotEqual(left, right) => value(left) != value(right),
            Self::Difference { before, gap, after } => value(before) + gap <= value(after),
            Self::Linear(linear) => linear.holds(values),
            Self::AllDifferent(vars) => {
                let taken = sorted_values(vars, values);
                taken.windows(2).all(|pair| pair[0] != pair[1])
            }
            Self::Disjunctive(tasks) => {
                let span = |task: &Task| (task.begin(values), task.end(values));
                let mut spans: Vec<_> = tasks.iter().map(span).collect();
                spans.sort_unstable();
                spans.windows(2).all(|pair| pair[0].1 <= pair[1].0)
            }
            Self::Cumulative(cumulative) => cumulative.holds(values),
            Self::BinPacking(packing) => packing.holds(values),
            Self::Cardinality(cardinality) => cardinality.holds(values),
        }
    }

    /// Visits each occurrence of a variable.
    pub fn for_each_var(&self, visit: &mut dyn FnMut(Var)) {
        let task_vars = |task: &Task| [task.start, task.duration];
        match self {
            Self::Clause(lits) => lits.iter().for_each(|lit| visit(lit.var)),
            Self::Member(var, _) => visit(*var),
            Self::NotEqual(before, after) | Self::Difference { before, after, .. } => {
                visit(*before);
                visit(*after);
            }
            Self::Linear(linear) => linear.sum.for_each_var(visit),
            Self::AllDifferent(vars) => vars.iter().copied().for_each(visit),
            Self::Disjunctive(tasks) => tasks.iter().flat_map(task_vars).for_each(visit),
            Self::Cumulative(cumulative) => {
                visit(cumulative.capacity);
                let timing = cumulative.tasks.iter().flat_map(task_vars);
                timing
                    .chain(cumulative.demands.iter().copied())
                    .for_each(visit);
            }
            Self::BinPacking(packing) => packing.bin_of_item.iter().copied().for_each(visit),
            Self::Cardinality(cardinality) => {
                let counts = cardinality.counts.iter().map(|&(_, count)| count);
                cardinality
                    .vars
                    .iter()
                    .copied()
                    .chain(counts)
                    .for_each(visit);
            }
        }
    }
}

fn sorted_values(vars: &[Var], values: &[i64]) -> Vec<i64> {
    let mut taken: Vec<i64> = vars.iter().map(|var| values[var.index()]).collect();
    taken.sort_unstable();
    taken
}
