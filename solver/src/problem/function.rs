//! How a defined variable follows from earlier ones.

use super::{Linear, Lit, Sum, Var};

/// A Boolean function gives 0 or 1. Where a function has no value, there is no solution.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    /// The sum plus a constant.
    Sum(Sum, i64),
    /// Whether every literal holds.
    All(Vec<Lit>),
    /// Whether both literals hold or neither does.
    Same(Lit, Lit),
    Compare(Linear),
    /// `table[index - first]`.
    Lookup {
        index: Var,
        first: i64,
        table: Vec<i64>,
    },
    /// `items[index - first]`.
    Element {
        index: Var,
        first: i64,
        items: Vec<Var>,
    },
    Product(Var, Var),
    /// Rounded towards zero.
    Quotient(Var, Var),
    /// With the sign of the dividend.
    Remainder(Var, Var),
    Min(Vec<Var>),
    Max(Vec<Var>),
}

impl Function {
    pub fn evaluate(&self, values: &[i64]) -> Option<i64> {
        let value = |var: &Var| values[var.index()];
        let position = |index: &Var, first: &i64| usize::try_from(value(index) - first).ok();
        match self {
            Self::Sum(sum, constant) => Some(sum.evaluate(values) + constant),
            Self::All(lits) => Some(lits.iter().all(|lit| lit.holds(values)).into()),
            Self::Same(left, right) => Some((left.holds(values) == right.holds(values)).into()),
            Self::Compare(linear) => Some(linear.holds(values).into()),
            Self::Lookup {
                index,
                first,
                table,
            } => table.get(position(index, first)?).copied(),
            Self::Element {
                index,
                first,
                items,
            } => items.get(position(index, first)?).map(value),
            Self::Product(left, right) => value(left).checked_mul(value(right)),
            Self::Quotient(dividend, divisor) => value(dividend).checked_div(value(divisor)),
            Self::Remainder(dividend, divisor) => value(dividend).checked_rem(value(divisor)),
            Self::Min(vars) => vars.iter().map(value).min(),
            Self::Max(vars) => vars.iter().map(value).max(),
        }
    }

    /// Visits each occurrence of an argument.
    pub fn for_each_var(&self, visit: &mut dyn FnMut(Var)) {
        match self {
            Self::Sum(sum, _) | Self::Compare(Linear { sum, .. }) => sum.for_each_var(visit),
            Self::All(lits) => lits.iter().for_each(|lit| visit(lit.var)),
            Self::Same(left, right) => [left.var, right.var].into_iter().for_each(visit),
            Self::Lookup { index, .. } => visit(*index),
            Self::Element { index, items, .. } => {
                visit(*index);
                items.iter().copied().for_each(visit);
            }
            Self::Product(left, right)
            | Self::Quotient(left, right)
            | Self::Remainder(left, right) => [*left, *right].into_iter().for_each(visit),
            Self::Min(vars) | Self::Max(vars) => vars.iter().copied().for_each(visit),
        }
    }
}

/// `var = function`. Every argument has a lower index than `var`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub var: Var,
    pub function: Function,
}
