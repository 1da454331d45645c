//! Tests of what the shared random models seldom reach: symmetry, short clauses and long searches.

mod checking;
mod instances;
mod search;
mod structure;

use std::ops::ControlFlow;

use super::{Inference, Restarts, Settings};
use crate::{
    Domains, Options, Order, Outcome, Problem, RuleId, Rules, Schema, Stage, Var, Work, solve,
};

/// Rule 0 is static and rule 1 claims not to be. Both give the same scores, with many ties.
struct Scrambled;

impl Rules for Scrambled {
    fn is_static(&self, rule: RuleId) -> bool {
        rule.0 == 0
    }

    fn refresh(&mut self, _: RuleId, _: &impl Domains) -> Work {
        0
    }

    fn variable_score(&self, _: RuleId, var: Var) -> i64 {
        (var.index() * var.index() % 7) as i64
    }

    fn value_score(&self, _: RuleId, var: Var, value: i64) -> i64 {
        (var.index() as i64 + value) % 3
    }
}

fn every_setting() -> Vec<Settings> {
    use Inference::{Checking, ForwardChecking, Lookahead, Propagation};
    use Restarts::{Always, Never};
    let mut found = Vec::new();
    for inference in [Checking, ForwardChecking, Propagation, Lookahead] {
        for (restarts, fill_values) in [(Never, false), (Always, false), (Never, true)] {
            found.push(Settings {
                inference,
                restarts,
                first_run: 1,
                fill_values,
            });
        }
    }
    found
}

fn stage(settings: Settings, order: Order) -> Stage {
    Stage {
        schema: Schema::Backtracking(settings),
        share: 1,
        order,
    }
}

fn run(problem: &Problem, stage: Stage, options: &Options) -> Outcome {
    let outcome = solve(problem, &[stage], &mut Scrambled, options, &mut |_| {
        ControlFlow::Continue(())
    });
    outcome.expect("every solution should pass the checker")
}
