//! Plain checking against the checker.

use multitac_syntax::{Array, IntSet};

use crate::backtracking::Checking;
use crate::testing::{Built, Model};
use crate::{Builder, Domains, Int, Var};

/// Appends every full assignment that is consistent at each step.
fn list(checking: &mut Checking, vars: &[Var], domains: &[IntSet], found: &mut Vec<Vec<i64>>) {
    let Some((domain, later)) = domains.split_first() else {
        return found.push(vars.iter().map(|&var| checking.min(var)).collect());
    };
    for value in domain.iter() {
        if checking.assign(vars[vars.len() - domains.len()], value) {
            list(checking, vars, later, found);
        }
        checking.undo();
    }
}

#[test]
fn exactly_the_solutions_stay_consistent() {
    for seed in 0..500 {
        let model = Model::random(seed);
        let Ok(Built { problem, vars }) = model.build() else {
            continue;
        };
        let declared = |var: &Var| problem.variables[var.index()].declared.clone();
        let domains: Vec<IntSet> = vars.iter().map(declared).collect();
        let mut found = Vec::new();
        list(&mut Checking::new(&problem), &vars, &domains, &mut found);
        assert_eq!(found, model.solutions(), "seed {seed}");
    }
}

/// The values left to the second of three variables over `0..=4`, once the first has the value 1.
fn values_left(post: impl FnOnce(&Builder, &Array<Int>)) -> Vec<i64> {
    let builder = Builder::new();
    post(
        &builder,
        &(0..3)
            .map(|_| builder.int_var(&IntSet::range(0, 4)))
            .collect(),
    );
    let problem = builder
        .finish()
        .expect("the problem should be small enough");
    let mut checking = Checking::new(&problem);
    assert!(checking.assign(Var::from_index(0), 1));
    (0..=4)
        .filter(|&value| checking.is_consistent(Var::from_index(1), value))
        .collect()
}

#[test]
fn partial_assignments_are_judged() {
    let twos: Array<i64> = [2, 2, 2].into_iter().collect();
    assert_eq!(values_left(|b, x| b.all_different(x)), [0, 2, 3, 4]);
    assert_eq!(
        values_left(|b, x| b.require(b.le(b.sum(x.iter().copied()), 3))),
        [0, 1, 2]
    );
    assert_eq!(
        values_left(|b, x| b.require(b.le(b.max(x.iter().copied()), 2))),
        [0, 1, 2]
    );
    assert_eq!(values_left(|b, x| b.bin_packing(3, x, &twos)), [0, 2, 3, 4]);
    assert_eq!(values_left(|b, x| b.disjunctive(x, &twos)), [3, 4]);
    assert_eq!(values_left(|b, x| b.cumulative(x, &twos, &twos, 3)), [3, 4]);
}
