//! A small model as an expression tree, and what it means. Nothing here uses the solver's logic.
//!
//! An undefined number makes the nearest condition false, even from a branch or an array item that
//! is not chosen. Outside any condition it rules the assignment out.

use multitac_syntax::IntSet;

use super::dice::assignments;
use crate::{ValueRule, VariableRule};

#[derive(Clone, Copy, Debug)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
}

#[derive(Clone, Copy, Debug)]
pub enum Fold {
    Sum,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug)]
pub enum Comparison {
    Eq,
    Ne,
    Le,
    Lt,
    Ge,
    Gt,
}

#[derive(Clone, Copy, Debug)]
pub enum Connective {
    Implies,
    Iff,
    Xor,
}

/// `items[indices]`, where each index has its first and last valid value.
#[derive(Clone, Debug)]
pub struct Access<T> {
    pub items: Vec<T>,
    pub indices: Vec<(Number, i64, i64)>,
}

#[derive(Clone, Debug)]
pub enum Number {
    Const(i64),
    Var(usize),
    Neg(Box<Number>),
    Abs(Box<Number>),
    Binary(Binary, Box<[Number; 2]>),
    Fold(Fold, Vec<Number>),
    Element(Access<Number>),
    Indicator(Box<Condition>),
    Choose(Box<Condition>, Box<[Number; 2]>),
}

#[derive(Clone, Debug)]
pub enum Condition {
    Compare(Comparison, [Number; 2]),
    Member(Number, IntSet),
    Element(Access<Condition>),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Connect(Connective, Box<[Condition; 2]>),
}

/// The items of a packing: the bin and the size of each.
pub type Items = (Vec<Number>, Vec<i64>);

#[derive(Clone, Debug)]
pub enum Requirement {
    Holds(Condition),
    AllDifferent(Vec<Number>),
    Disjunctive {
        starts: Vec<Number>,
        durations: Vec<Number>,
        is_strict: bool,
    },
    Cumulative {
        starts: Vec<Number>,
        durations: Vec<Number>,
        demands: Vec<Number>,
        capacity: Number,
    },
    BinPacking(Items, i64),
    /// The bins count from one.
    BinCapacities(Items, Vec<i64>),
    /// The bins count from one.
    BinLoads(Items, Vec<Number>),
    Cardinality {
        terms: Vec<Number>,
        values: Vec<i64>,
        counts: Vec<Number>,
    },
}

#[derive(Clone, Debug)]
pub struct Model {
    pub(super) domains: Vec<IntSet>,
    pub(super) requirements: Vec<Requirement>,
    /// With whether it is maximised.
    pub(super) objective: Option<(Number, bool)>,
    pub(super) shown: Vec<usize>,
    pub(super) annotation: Vec<(Vec<usize>, VariableRule, ValueRule)>,
}

impl Model {
    /// Every solution, as the values of the model's variables, in rising order.
    pub fn solutions(&self) -> Vec<Vec<i64>> {
        let mut found = assignments(&self.domains);
        found.retain(|values| {
            let has_objective = self.objective.is_none() || self.objective_at(values).is_some();
            has_objective
                && self
                    .requirements
                    .iter()
                    .all(|required| required.holds(values))
        });
        found
    }

    pub fn objective_at(&self, values: &[i64]) -> Option<i64> {
        self.objective.as_ref()?.0.value(values)
    }

    /// The best objective among `solutions`.
    pub fn optimum(&self, solutions: &[Vec<i64>]) -> Option<i64> {
        let reached = solutions
            .iter()
            .filter_map(|values| self.objective_at(values));
        if self.objective.as_ref()?.1 {
            reached.max()
        } else {
            reached.min()
        }
    }
}

fn all_values(numbers: &[Number], values: &[i64]) -> Option<Vec<i64>> {
    numbers.iter().map(|number| number.value(values)).collect()
}

impl<T> Access<T> {
    fn position(&self, values: &[i64]) -> Option<usize> {
        let mut position = 0;
        for (index, first, last) in &self.indices {
            let index = index
                .value(values)
                .filter(|index| (first..=last).contains(&index))?;
            position = position * (last - first + 1) + index - first;
        }
        Some(position as usize)
    }
}

impl Number {
    /// Overflow counts as undefined, but the builder refuses any model where it can happen.
    fn value(&self, values: &[i64]) -> Option<i64> {
        match self {
            Self::Const(value) => Some(*value),
            Self::Var(position) => Some(values[*position]),
            Self::Neg(inner) => inner.value(values)?.checked_neg(),
            Self::Abs(inner) => inner.value(values)?.checked_abs(),
            Self::Binary(operator, sides) => {
                let (left, right) = (sides[0].value(values)?, sides[1].value(values)?);
                match operator {
                    Binary::Add => left.checked_add(right),
                    Binary::Sub => left.checked_sub(right),
                    Binary::Mul => left.checked_mul(right),
                    Binary::Div => left.checked_div(right),
                    Binary::Mod => left.checked_rem(right),
                }
            }
            Self::Fold(fold, terms) => {
                let mut terms = all_values(terms, values)?.into_iter();
                match fold {
                    Fold::Sum => terms.try_fold(0, i64::checked_add),
                    Fold::Min => terms.min(),
                    Fold::Max => terms.max(),
                }
            }
            Self::Element(access) => {
                Some(all_values(&access.items, values)?[access.position(values)?])
            }
            Self::Indicator(condition) => Some(condition.holds(values).into()),
            Self::Choose(condition, branches) => {
                let (then, otherwise) = (branches[0].value(values)?, branches[1].value(values)?);
                Some(if condition.holds(values) {
                    then
                } else {
                    otherwise
                })
            }
        }
    }
}

impl Condition {
    fn holds(&self, values: &[i64]) -> bool {
        match self {
            Self::Compare(comparison, [left, right]) => {
                let sides = left.value(values).zip(right.value(values));
                sides.is_some_and(|(left, right)| match comparison {
                    Comparison::Eq => left == right,
                    Comparison::Ne => left != right,
                    Comparison::Le => left <= right,
                    Comparison::Lt => left < right,
                    Comparison::Ge => left >= right,
                    Comparison::Gt => left > right,
                })
            }
            Self::Member(number, set) => number
                .value(values)
                .is_some_and(|value| set.contains(value)),
            Self::Element(access) => access
                .position(values)
                .is_some_and(|at| access.items[at].holds(values)),
            Self::Not(inner) => !inner.holds(values),
            Self::All(parts) => parts.iter().all(|part| part.holds(values)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(values)),
            Self::Connect(connective, sides) => {
                let (left, right) = (sides[0].holds(values), sides[1].holds(values));
                match connective {
                    Connective::Implies => !left || right,
                    Connective::Iff => left == right,
                    Connective::Xor => left != right,
                }
            }
        }
    }
}

fn every_pair(count: usize, holds: impl Fn(usize, usize) -> bool) -> bool {
    (0..count).all(|later| (0..later).all(|earlier| holds(earlier, later)))
}

fn load(bins: &[i64], sizes: &[i64], bin: i64) -> i64 {
    let inside = bins.iter().zip(sizes).filter(|&(&chosen, _)| chosen == bin);
    inside.map(|(_, size)| size).sum()
}

/// The loads of the bins `1..=count`, unless an item lies outside them.
fn loads((bins, sizes): &Items, count: usize, values: &[i64]) -> Option<Vec<i64>> {
    let (bins, range) = (all_values(bins, values)?, 1..=count as i64);
    let all_inside = bins.iter().all(|bin| range.contains(bin));
    all_inside.then(|| range.map(|bin| load(&bins, sizes, bin)).collect())
}

impl Requirement {
    pub fn holds(&self, values: &[i64]) -> bool {
        self.judge(values) == Some(true)
    }

    fn judge(&self, values: &[i64]) -> Option<bool> {
        let read = |numbers| all_values(numbers, values);
        Some(match self {
            Self::Holds(condition) => condition.holds(values),
            Self::AllDifferent(terms) => {
                let terms = read(terms)?;
                every_pair(terms.len(), |one, other| terms[one] != terms[other])
            }
            Self::Disjunctive {
                starts,
                durations,
                is_strict,
            } => {
                let (starts, durations) = (read(starts)?, read(durations)?);
                let yields = |one: usize, other: usize| {
                    (!is_strict && durations[one] == 0)
                        || starts[one] + durations[one] <= starts[other]
                };
                durations.iter().all(|&duration| duration >= 0)
                    && every_pair(starts.len(), |one, other| {
                        yields(one, other) || yields(other, one)
                    })
            }
            Self::Cumulative {
                starts,
                durations,
                demands,
                capacity,
            } => {
                let (starts, durations, demands) =
                    (read(starts)?, read(durations)?, read(demands)?);
                let capacity = capacity.value(values)?;
                starts.iter().all(|&moment| {
                    let is_running =
                        |&task: &usize| (0..durations[task]).contains(&(moment - starts[task]));
                    let running = (0..starts.len()).filter(is_running);
                    running.map(|task| demands[task]).sum::<i64>() <= capacity
                })
            }
            Self::BinPacking((bins, sizes), capacity) => {
                let bins = read(bins)?;
                bins.iter().all(|&bin| load(&bins, sizes, bin) <= *capacity)
            }
            Self::BinCapacities(items, capacities) => {
                let loads = loads(items, capacities.len(), values)?;
                loads
                    .iter()
                    .zip(capacities)
                    .all(|(load, capacity)| load <= capacity)
            }
            Self::BinLoads(items, claimed) => {
                loads(items, claimed.len(), values)? == read(claimed)?
            }
            Self::Cardinality {
                terms,
                values: listed,
                counts,
            } => {
                let terms = read(terms)?;
                let count = |value| terms.iter().filter(|&term| term == value).count() as i64;
                listed.iter().map(count).eq(read(counts)?)
            }
        })
    }
}
