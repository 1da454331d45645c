//! Spells the constraints that only count or weigh things as sums, which can be kept up to date.

use std::borrow::Cow;

use crate::{BinPacking, Cardinality, Constraint, Linear, Problem, Relation, Sum, Var};

/// Comparisons that together say the same as `constraint`, if it is of such a kind.
pub fn as_linears<'a>(constraint: &'a Constraint, problem: &Problem) -> Option<Cow<'a, [Linear]>> {
    match constraint {
        Constraint::Linear(linear) => Some(Cow::Borrowed(std::slice::from_ref(linear))),
        Constraint::BinPacking(packing) => Some(Cow::Owned(loads(packing, problem))),
        Constraint::Cardinality(cardinality) => Some(Cow::Owned(counts(cardinality, problem))),
        _ => None,
    }
}

fn loads(packing: &BinPacking, problem: &Problem) -> Vec<Linear> {
    let at_most = |sum, bound| Linear {
        sum,
        relation: Relation::AtMost,
        bound,
    };
    let items = || {
        packing
            .sizes
            .iter()
            .copied()
            .zip(packing.bin_of_item.iter().copied())
    };
    let bins = (packing.first_bin..).zip(&packing.capacities);
    let mut linears: Vec<Linear> = bins
        .map(|(bin, &capacity)| at_most(weight_of(bin, items(), problem), capacity))
        .collect();

    let past_last_bin = packing.first_bin + packing.capacities.len() as i64;
    for &var in &packing.bin_of_item {
        let (min, max) = problem.bounds(var);
        if min < packing.first_bin || max >= past_last_bin {
            let lits = vec![
                (1, var.at_most(packing.first_bin - 1)),
                (1, var.at_least(past_last_bin)),
            ];
            linears.push(at_most(
                Sum {
                    vars: Vec::new(),
                    lits,
                },
                0,
            ));
        }
    }
    linears
}

fn counts(cardinality: &Cardinality, problem: &Problem) -> Vec<Linear> {
    let count_of = |&(value, count): &(i64, Var)| {
        let mut sum = weight_of(value, cardinality.vars.iter().map(|&var| (1, var)), problem);
        let fixed = problem.fixed_value(count);
        if fixed.is_none() {
            sum.vars.push((-1, count));
        }
        Linear {
            sum,
            relation: Relation::Equals,
            bound: fixed.unwrap_or(0),
        }
    };
    cardinality.counts.iter().map(count_of).collect()
}

/// The total weight of the items that take `value`.
fn weight_of(value: i64, items: impl Iterator<Item = (i64, Var)>, problem: &Problem) -> Sum {
    let lits = items
        .filter(|&(weight, var)| weight > 0 && problem.domain(var).contains(value))
        .map(|(weight, var)| (weight, var.equals(value)))
        .collect();
    Sum {
        vars: Vec::new(),
        lits,
    }
}
