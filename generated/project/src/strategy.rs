// Written by multitac 0.1.0 from a model and strategy with the hash f47aaeda734a7371.

//! How to search: `strategy.toml` as code.

use multitac_solver::{Order, Problem, Schema, Scores, Stage, ValueRule, VariableRule};

use crate::model::Model;

/// The stages take turns. In each order, a later rule breaks the ties of the earlier ones.
pub(crate) fn stages() -> Vec<Stage> {
    Vec::from([Stage {
        schema: Schema::ClauseLearning(multitac_solver::clause_learning::Settings {
            restart_interval: 100,
            memory: 20,
            solution_guided: true,
            alternate: false,
            global_reasoning: true,
            order_rivals: true,
        }),
        share: 1,
        order: Order {
            variables: Vec::from([
                VariableRule::MostConflicts,
                VariableRule::Annotation,
                VariableRule::SmallestMin,
            ]),
            values: Vec::from([ValueRule::Annotation, ValueRule::Min]),
        },
    }])
}

/// This strategy has no learned rule.
pub(crate) fn rules(_: &Model, _: &Problem) -> Vec<Scores> {
    Vec::new()
}
