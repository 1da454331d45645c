//! The settings, orders and pauses of the search.

use super::instances::{coloring, creeping_bounds, formula, grouping};
use super::{every_setting, run, stage};
use crate::backtracking::{Inference, Settings, default_order};
use crate::testing::assert_agrees_with_brute_force;
use crate::{Options, Order, RuleId, Stage, Status, Stop, ValueRule, VariableRule};

fn with(inference: Inference) -> Stage {
    stage(
        Settings {
            inference,
            ..Settings::default()
        },
        default_order(),
    )
}

#[test]
fn every_setting_agrees_with_brute_force() {
    for (position, settings) in (0..).zip(every_setting()) {
        let first = 50_000 + 40 * position;
        assert_agrees_with_brute_force(&[stage(settings, default_order())], first..first + 40);
    }
}

#[test]
fn lookahead_gives_the_answers_of_propagation_in_fewer_nodes() {
    let (mut nodes, mut refuted) = ([0, 0], 0);
    for seed in 0..20 {
        for problem in [
            formula(seed, 90, 385, 0),
            formula(seed, 90, 187, 187),
            formula(seed, 90, 285, 100),
        ] {
            let outcomes = [Inference::Propagation, Inference::Lookahead]
                .map(|inference| run(&problem, with(inference), &Options::default()));
            assert_eq!(outcomes[0].status(), outcomes[1].status(), "seed {seed}");
            refuted += usize::from(outcomes[0].status() == Status::Unsatisfiable);
            nodes[0] += outcomes[0].statistics.nodes;
            nodes[1] += outcomes[1].statistics.nodes;
        }
    }
    assert!(
        (10..50).contains(&refuted),
        "{refuted} formulas have no solution"
    );
    assert!(5 * nodes[1] < nodes[0], "{nodes:?}");
}

#[test]
fn stronger_inference_lists_the_same_solutions() {
    let options = Options {
        all_solutions: true,
        ..Options::default()
    };
    for seed in 0..10 {
        let mut problem = formula(seed, 14, 30, 10);
        problem.shown = problem.vars().collect();
        let listed = |inference| run(&problem, with(inference), &options).statistics;
        let (plain, ahead) = (listed(Inference::Checking), listed(Inference::Lookahead));
        assert_eq!(plain.solutions, ahead.solutions, "seed {seed}");
        assert!(ahead.failures < plain.failures, "seed {seed}");
    }
}

#[test]
fn a_kept_order_chooses_as_the_chooser_does() {
    use VariableRule::{ConflictsPerValue, InputOrder, Learned, MostConflicts, SmallestDomain};
    let fixed = Learned(RuleId(0));
    let orders = [
        vec![fixed],
        vec![SmallestDomain, InputOrder],
        vec![ConflictsPerValue],
        vec![ConflictsPerValue, fixed],
        vec![fixed, ConflictsPerValue],
        vec![SmallestDomain, MostConflicts, fixed],
        vec![SmallestDomain, fixed, MostConflicts],
        vec![fixed, SmallestDomain, MostConflicts],
        vec![MostConflicts, fixed],
    ];
    for (seed, variables) in (0..4).flat_map(|seed| orders.iter().map(move |order| (seed, order))) {
        let problem = coloring(seed, 60, 140);
        // A dynamic rule or a repeated one sends the same preferences through the chooser.
        let slow = variables.iter().map(|&rule| {
            if rule == fixed {
                Learned(RuleId(1))
            } else {
                rule
            }
        });
        let repeated = variables.first().filter(|_| !variables.contains(&fixed));
        let slow = repeated.copied().into_iter().chain(slow).collect();
        let [kept, chosen] = [variables.clone(), slow].map(|variables| {
            let order = Order {
                variables,
                values: vec![ValueRule::Learned(RuleId(1))],
            };
            let outcome = run(
                &problem,
                stage(Settings::default(), order),
                &Options::default(),
            );
            (outcome.statistics.nodes, outcome.best)
        });
        assert_eq!(kept, chosen, "seed {seed}, {variables:?}");
    }
}

#[test]
fn pauses_do_not_change_the_search() {
    for (seed, settings) in (0..).zip(every_setting()) {
        for problem in [
            coloring(seed, 30, 68),
            formula(seed, 30, 95, 30),
            grouping(seed),
        ] {
            let [seldom, always] = [u32::MAX, 0].map(|share| {
                let stage = Stage {
                    share,
                    ..stage(settings, default_order())
                };
                let outcome = run(&problem, stage, &Options::default());
                (outcome.statistics, outcome.best)
            });
            assert_eq!(seldom, always, "{settings:?}");
        }
    }
}

#[test]
fn endless_propagation_stops_at_the_limit() {
    let options = Options {
        work_limit: Some(5_000_000),
        ..Options::default()
    };
    let outcome = run(&creeping_bounds(), with(Inference::Propagation), &options);
    assert_eq!(outcome.stop, Stop::WorkLimit);
}

#[test]
fn progress_rises_with_work() {
    let problem = formula(3, 200, 900, 0);
    let [early, late] = [500_000, 8_000_000].map(|limit| {
        let options = Options {
            work_limit: Some(limit),
            ..Options::default()
        };
        run(&problem, with(Inference::Propagation), &options)
            .statistics
            .progress
    });
    assert!(
        0.0 < early && early < late && late < 1.0,
        "{early} and {late}"
    );
}
