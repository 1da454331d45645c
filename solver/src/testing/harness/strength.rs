//! Pruning that soundness does not demand, so that losing it fails a test.

use multitac_syntax::IntSet;

use super::cases::Case;
use super::{Harness, propagators_of};
use crate::{BinPacking, Cardinality, Constraint, Domains, Function, Sum, Task, Var};

/// The values left at the root, or `None` on a conflict.
fn propagated(domains: &[&[i64]], post: impl FnOnce(&mut Case, &[Var])) -> Option<Vec<Vec<i64>>> {
    let mut case = Case::new(0);
    let vars: Vec<Var> = domains
        .iter()
        .map(|values| case.new_var(values.iter().copied().collect()))
        .collect();
    post(&mut case, &vars);
    let problem = &case.problem;
    let records_holes = vec![true; problem.var_count()];
    let mut harness = Harness::new(
        problem,
        &records_holes,
        propagators_of(problem, &records_holes),
    );
    let (mut now, mut queue) = (
        harness.root.clone(),
        (0..harness.propagators.len()).collect(),
    );
    let is_consistent = harness.reach_fixpoint(&mut now, &mut queue).unwrap();
    is_consistent.then(|| {
        problem
            .vars()
            .map(|var| now.values(var).collect())
            .collect()
    })
}

fn all_different(domains: &[&[i64]]) -> Option<Vec<Vec<i64>>> {
    propagated(domains, |case, vars| {
        case.post(Constraint::AllDifferent(vars.to_vec()))
    })
}

#[test]
fn all_different_counts_values() {
    assert_eq!(all_different(&[&[1, 5], &[1, 5], &[1, 5]]), None);
    assert_eq!(
        all_different(&[&[1, 5], &[1, 5], &[1, 3, 5]]).unwrap()[2],
        [3]
    );
}

#[test]
fn all_different_skips_hall_intervals() {
    assert_eq!(
        all_different(&[&[1, 2], &[1, 2], &[1, 2, 3, 99]]).unwrap()[2],
        [3, 99]
    );
    assert_eq!(
        all_different(&[&[1, 2], &[1, 2], &[-99, 0, 2]]).unwrap()[2],
        [-99, 0]
    );
}

#[test]
fn an_offset_carries_holes() {
    let left = propagated(&[&[0, 2, 3, 5]], |case, vars| {
        let sum = Sum {
            vars: vec![(1, vars[0])],
            lits: Vec::new(),
        };
        case.define(IntSet::range(0, 20), Function::Sum(sum, 10));
    });
    assert_eq!(left.unwrap()[1], [10, 12, 13, 15]);
}

#[test]
fn a_task_follows_a_set_that_it_cannot_join() {
    let left = propagated(
        &[&[0, 1, 2, 3], &[0, 1, 2, 3], &[0, 1, 2, 3, 4, 5], &[2]],
        |case, vars| {
            let tasks = vars[..3].iter().map(|&start| Task {
                start,
                duration: vars[3],
            });
            case.post(Constraint::Disjunctive(tasks.collect()));
        },
    );
    assert_eq!(left.unwrap()[2], [4, 5]);
}

#[test]
fn packing_sees_full_bins_and_wasted_space() {
    let pack = |sizes: [i64; 3]| {
        propagated(&[&[0], &[0, 1], &[0, 1]], |case, vars| {
            let packing = BinPacking {
                bin_of_item: vars.to_vec(),
                sizes: sizes.to_vec(),
                first_bin: 0,
                capacities: vec![10, 10],
            };
            case.post(Constraint::BinPacking(Box::new(packing)));
        })
    };
    assert_eq!(pack([8, 3, 2]).unwrap()[1..], [vec![1], vec![0, 1]]);
    assert_eq!(pack([8, 6, 5]), None);
}

#[test]
fn a_scarce_value_goes_to_all_who_can_take_it() {
    let left = propagated(&[&[0, 1], &[1, 2], &[0, 2], &[2]], |case, vars| {
        let cardinality = Cardinality {
            vars: vars[..3].to_vec(),
            counts: vec![(1, vars[3])],
        };
        case.post(Constraint::Cardinality(Box::new(cardinality)));
    });
    assert_eq!(left.unwrap()[..2], [[1], [1]]);
}

#[test]
fn a_remainder_never_equals_its_divisor() {
    let left = propagated(&[&[-7, 3, 8], &[3]], |case, vars| {
        case.define(IntSet::range(3, 3), Function::Remainder(vars[0], vars[1]));
    });
    assert_eq!(left, None);
}
