// Written by multitac 0.1.0 from a model and strategy with the hash de606ace44e7a9eb.

//! How to search: `strategy.toml` as code.

use multitac_solver::runtime::Graph;
use multitac_solver::{
    Domains, Int, Order, Problem, RuleId, Rules, Schema, Scores, Stage, ValueRule, Var,
    VariableRule, Work, runtime,
};
use multitac_syntax::{Array, IntSet};

use crate::model::{Model, Shift};

// prefer shift[n, d] with most count(o in Nurse, e in Day where shares_constraint(shift[n, d], shift[o, e], 3))(is_fixed(shift[n, e]))
const RULE_1: RuleId = RuleId(0);

// prefer shift[n, d] = s if needed[d, s] = 1 \/ s = Off
const RULE_2: RuleId = RuleId(1);

/// The stages take turns. In each order, a later rule breaks the ties of the earlier ones.
pub(crate) fn stages() -> Vec<Stage> {
    Vec::from([
        Stage {
            schema: Schema::ClauseLearning(multitac_solver::clause_learning::Settings {
                restart_interval: 100,
                memory: 20,
                solution_guided: true,
                alternate: false,
                global_reasoning: true,
                order_rivals: true,
            }),
            share: 3,
            order: Order {
                variables: Vec::from([
                    VariableRule::MostConflicts,
                    VariableRule::Annotation,
                    VariableRule::SmallestMin,
                ]),
                values: Vec::from([ValueRule::Annotation, ValueRule::Min]),
            },
        },
        Stage {
            schema: Schema::Backtracking(multitac_solver::backtracking::Settings {
                inference: multitac_solver::backtracking::Inference::Propagation,
                restarts: multitac_solver::backtracking::Restarts::WhenOptimizing,
                first_run: 100,
                fill_values: false,
            }),
            share: 1,
            order: Order {
                variables: Vec::from([
                    VariableRule::Learned(RULE_1),
                    VariableRule::ConflictsPerValue,
                ]),
                values: Vec::from([ValueRule::Learned(RULE_2), ValueRule::Min]),
            },
        },
    ])
}

pub(crate) fn rules(model: &Model, problem: &Problem) -> LearnedRules {
    LearnedRules {
        rule_1: model.score_rule_1(problem),
        rule_2: model.score_rule_2(problem),
    }
}

/// Each rule's scores. Those that read the search are counters, updated by differences.
pub(crate) struct LearnedRules {
    rule_1: Scores,
    rule_2: Scores,
}

impl Rules for LearnedRules {
    fn is_static(&self, rule: RuleId) -> bool {
        match rule {
            RULE_1 => self.rule_1.is_static(),
            RULE_2 => self.rule_2.is_static(),
            _ => true,
        }
    }

    #[inline]
    fn refresh(&mut self, rule: RuleId, domains: &impl Domains) -> Work {
        match rule {
            RULE_1 => self.rule_1.refresh(domains),
            _ => 0,
        }
    }

    #[inline]
    fn variable_score(&self, rule: RuleId, var: Var) -> i64 {
        match rule {
            RULE_1 => self.rule_1.of_variable(var),
            _ => 0,
        }
    }

    #[inline]
    fn value_score(&self, rule: RuleId, var: Var, value: i64) -> i64 {
        match rule {
            RULE_2 => self.rule_2.of_value(var, value),
            _ => 0,
        }
    }
}

impl Model {
    // prefer shift[n, d] with most count(o in Nurse, e in Day where shares_constraint(shift[n, d], shift[o, e], 3))(is_fixed(shift[n, e]))
    fn score_rule_1(&self, problem: &Problem) -> Scores {
        runtime::ground(problem, |builder| {
            let graph = &Graph::new(problem);
            runtime::score_variables(builder, &self.shift, |index| {
                let n = index[0];
                let d = index[1];
                let mut terms = Vec::new();
                for o in &IntSet::intersect(
                    &self.nurse,
                    &Graph::sharing_indices(graph, *self.shift.at(&[n, d])?, &self.shift, 0, 3),
                ) {
                    for e in &IntSet::intersect(
                        &self.day,
                        &Graph::sharing_indices(graph, *self.shift.at(&[n, d])?, &self.shift, 1, 3),
                    ) {
                        if Graph::shares_constraint(
                            graph,
                            *self.shift.at(&[n, d])?,
                            *self.shift.at(&[o, e])?,
                            3,
                        ) {
                            terms.push(
                                builder
                                    .bool_to_int(builder.observe_fixed(*self.shift.at(&[n, e])?)),
                            );
                        }
                    }
                }
                Ok(runtime::var_sum(builder, &Array::from(terms)))
            })
        })
    }

    // prefer shift[n, d] = s if needed[d, s] = 1 \/ s = Off
    fn score_rule_2(&self, problem: &Problem) -> Scores {
        runtime::ground(problem, |builder| {
            runtime::score_values(builder, &self.shift, |index, s| {
                let d = index[1];
                Ok(Int::from(i64::from(
                    *self.needed.at(&[d, s])? == 1 || s == Shift::OFF,
                )))
            })
        })
    }
}
