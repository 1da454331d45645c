//! A strategy checked against a model, in the form that the solver and the emitter take.

use multitac_model::plan::RulePlan;
use multitac_model::{Instance, Model};
use multitac_solver::{Order, RuleId, Scores, Stage, ValueRule, VariableRule};
use multitac_syntax::Diagnostic;

use super::{Rule, Strategy};

#[derive(Clone, Debug)]
pub struct Lowered {
    pub stages: Vec<Stage>,
    /// The stages refer to these by position.
    pub rules: Vec<RulePlan>,
}

impl Lowered {
    pub fn ground(&self, instance: &Instance) -> Vec<Scores> {
        self.rules
            .iter()
            .map(|rule| instance.ground(rule))
            .collect()
    }
}

impl Strategy {
    pub fn lower(&self, model: &Model) -> Result<Lowered, Diagnostic> {
        let texts = self.learned_rules();
        let rules = texts.iter().map(|text| model.lower_rule(text));
        let rules = rules.collect::<Result<Vec<_>, _>>()?;
        let id_of = |text: &str, orders_values: bool| {
            let position = texts.iter().position(|known| *known == text);
            let fitting =
                position.filter(|&position| rules[position].value.is_some() == orders_values);
            fitting.map(RuleId).ok_or_else(|| {
                let list = if orders_values {
                    "variable_order"
                } else {
                    "value_order"
                };
                Diagnostic::new(format!("the strategy's rule `{text}` belongs in `{list}`"))
            })
        };
        let mut stages = Vec::new();
        for method in &self.methods {
            let variables = method.variable_order.iter().map(|rule| match rule {
                Rule::Generic(rule) => Ok(*rule),
                Rule::Learned(text) => id_of(text, false).map(VariableRule::Learned),
            });
            let values = method.value_order.iter().map(|rule| match rule {
                Rule::Generic(rule) => Ok(*rule),
                Rule::Learned(text) => id_of(text, true).map(ValueRule::Learned),
            });
            let order = Order {
                variables: variables.collect::<Result<_, _>>()?,
                values: values.collect::<Result<_, _>>()?,
            };
            stages.push(Stage {
                schema: method.schema,
                share: method.share,
                order,
            });
        }
        Ok(Lowered { stages, rules })
    }
}
