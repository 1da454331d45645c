// Written by multitac 0.1.0 from a model and strategy with the hash 558461bf38d41966.

//! How to search: `strategy.toml` as code.

use multitac_solver::runtime::Graph;
use multitac_solver::{
    Domains, Int, Order, Problem, RuleId, Rules, Schema, Scores, Stage, ValueRule, Var,
    VariableRule, Work, runtime,
};
use multitac_syntax::{Array, IntSet};

use crate::model::Model;

// prefer color[v] with most count(c in Color)(exists(w in Vertex where shares_constraint(color[v], color[w], 1))(is_fixed(color[w]) /\ fix(color[w]) = c))
const RULE_1: RuleId = RuleId(0);

// prefer color[v] with most count(w in Vertex where shares_constraint(color[v], color[w], 1))(true)
const RULE_2: RuleId = RuleId(1);

/// The stages take turns. In each order, a later rule breaks the ties of the earlier ones.
pub(crate) fn stages() -> Vec<Stage> {
    Vec::from([Stage {
        schema: Schema::Backtracking(multitac_solver::backtracking::Settings {
            inference: multitac_solver::backtracking::Inference::Propagation,
            restarts: multitac_solver::backtracking::Restarts::WhenOptimizing,
            first_run: 100,
            fill_values: false,
        }),
        share: 1,
        order: Order {
            variables: Vec::from([VariableRule::Learned(RULE_1), VariableRule::Learned(RULE_2)]),
            values: Vec::from([ValueRule::Min]),
        },
    }])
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
            RULE_2 => self.rule_2.of_variable(var),
            _ => 0,
        }
    }

    #[inline]
    fn value_score(&self, _: RuleId, _: Var, _: i64) -> i64 {
        0
    }
}

impl Model {
    // prefer color[v] with most count(c in Color)(exists(w in Vertex where shares_constraint(color[v], color[w], 1))(is_fixed(color[w]) /\ fix(color[w]) = c))
    fn score_rule_1(&self, problem: &Problem) -> Scores {
        runtime::ground(problem, |builder| {
            let graph = &Graph::new(problem);
            runtime::score_variables(builder, &self.color, |index| {
                let v = index[0];
                let mut terms = Vec::new();
                for c in &self.color_set {
                    let mut conditions = Vec::new();
                    for w in &IntSet::intersect(
                        &self.vertex,
                        &Graph::sharing_indices(graph, *self.color.at(&[v])?, &self.color, 0, 1),
                    ) {
                        if Graph::shares_constraint(
                            graph,
                            *self.color.at(&[v])?,
                            *self.color.at(&[w])?,
                            1,
                        ) {
                            let condition = builder.observe_fixed(*self.color.at(&[w])?);
                            let condition_2 = runtime::catch_var(builder, || {
                                Ok(builder.eq(builder.observe_value(*self.color.at(&[w])?), c))
                            })?;
                            conditions.push(builder.and(condition, condition_2));
                        }
                    }
                    terms.push(
                        builder.bool_to_int(runtime::var_any(builder, &Array::from(conditions))),
                    );
                }
                Ok(runtime::var_sum(builder, &Array::from(terms)))
            })
        })
    }

    // prefer color[v] with most count(w in Vertex where shares_constraint(color[v], color[w], 1))(true)
    fn score_rule_2(&self, problem: &Problem) -> Scores {
        runtime::ground(problem, |builder| {
            let graph = &Graph::new(problem);
            runtime::score_variables(builder, &self.color, |index| {
                let v = index[0];
                let mut numbers = Vec::new();
                for w in &IntSet::intersect(
                    &self.vertex,
                    &Graph::sharing_indices(graph, *self.color.at(&[v])?, &self.color, 0, 1),
                ) {
                    if Graph::shares_constraint(
                        graph,
                        *self.color.at(&[v])?,
                        *self.color.at(&[w])?,
                        1,
                    ) {
                        numbers.push(i64::from(true));
                    }
                }
                Ok(Int::from(runtime::sum(&Array::from(numbers))?))
            })
        })
    }
}
