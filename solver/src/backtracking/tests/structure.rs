//! Symmetry breaking and setting aside must save search, and lose no answer.

use super::instances::{coloring, formula, grouping, pigeons};
use super::{every_setting, run, stage};
use crate::backtracking::aside::Aside;
use crate::backtracking::store::Store;
use crate::backtracking::{Settings, default_order};
use crate::testing::assignments;
use crate::{Options, Order, Problem, Status, ValueRule};

/// `None` if there is no solution, and otherwise the optimum if there is an objective.
fn brute_force(problem: &Problem) -> Option<Option<i64>> {
    let declared: Vec<_> = problem.vars().take(6).collect();
    let domains: Vec<_> = declared
        .iter()
        .map(|&var| problem.domain(var).clone())
        .collect();
    let solutions = assignments(&domains).into_iter().filter_map(|mut values| {
        values.resize(problem.var_count(), 0);
        problem.complete(&mut values);
        problem.is_solution(&values).then_some(values)
    });
    let worths = solutions.map(|values| problem.objective().map(|goal| values[goal.var.index()]));
    match problem.objective() {
        Some(goal) if goal.maximize => worths.max(),
        _ => worths.min(),
    }
}

#[test]
fn nearly_symmetric_problems_keep_their_answers() {
    let settings = every_setting();
    let value_rules = [
        ValueRule::Min,
        ValueRule::Max,
        ValueRule::Random,
        ValueRule::LowerHalf,
        ValueRule::Median,
    ];
    let mut solvable = 0;
    for seed in 0..600 {
        let problem = grouping(seed as u64);
        let expected = brute_force(&problem);
        solvable += usize::from(expected.is_some());
        for rule in value_rules {
            let order = Order {
                values: vec![rule],
                ..default_order()
            };
            let outcome = run(
                &problem,
                stage(settings[seed % settings.len()], order),
                &Options::default(),
            );
            assert_eq!(
                outcome.best.map(|_| outcome.objective),
                expected,
                "seed {seed}, {rule:?}"
            );
        }
    }
    assert!(
        (300..560).contains(&solvable),
        "{solvable} problems have solutions"
    );
}

/// The nodes that refute `problem` when one solution is wanted, and when all are.
fn nodes_to_refute(problem: &Problem) -> [u64; 2] {
    [false, true].map(|all_solutions| {
        let options = Options {
            all_solutions,
            ..Options::default()
        };
        let outcome = run(
            problem,
            stage(Settings::default(), Order::default()),
            &options,
        );
        assert_eq!(outcome.status(), Status::Unsatisfiable);
        outcome.statistics.nodes
    })
}

#[test]
fn interchangeable_values_are_tried_once() {
    let [broken, whole] = nodes_to_refute(&pigeons(7));
    assert!(broken <= 14 && whole >= 5040, "{broken} and {whole} nodes");
}

#[test]
fn a_formula_that_equals_its_complement_takes_half_the_nodes() {
    let [broken, whole] = nodes_to_refute(&formula(1, 40, 110, 110));
    assert!(broken <= whole / 2 + 1, "{broken} and {whole} nodes");
}

#[test]
fn sparse_problems_are_set_aside_whole_and_completed() {
    for problem in [coloring(1, 200, 220), formula(1, 200, 200, 0)] {
        let aside = Aside::find(&problem, &Store::new(&problem, false));
        assert!(problem.vars().all(|var| aside.has_var(var)));
        let mut values = vec![0; problem.var_count()];
        aside.complete(&mut values);
        assert!(problem.is_solution(&values));
    }
}
