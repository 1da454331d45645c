//! The strategy space: where the search starts, and the single changes that lead on from there.

use itertools::Itertools;
use multitac_solver::{Order, Schema, ValueRule, VariableRule};

use crate::strategy::{Method, Rule, Strategy};

/// Later rules would only break ever rarer ties.
const LONGEST_ORDER: usize = 4;
/// How many learned rules of each kind are tried before the beam search.
const LONG_SHOT_RULES: usize = 4;

const GENERIC_VARIABLE_RULES: [VariableRule; 6] = [
    VariableRule::SmallestDomain,
    VariableRule::MostConflicts,
    VariableRule::ConflictsPerValue,
    VariableRule::SmallestMin,
    VariableRule::LargestMax,
    VariableRule::Annotation,
];

const GENERIC_VALUE_RULES: [ValueRule; 6] = [
    ValueRule::Max,
    ValueRule::Incumbent,
    ValueRule::LowerHalf,
    ValueRule::Min,
    ValueRule::UpperHalf,
    ValueRule::Random,
];

/// What strategies may be made of.
#[derive(Clone, Debug)]
pub struct Space {
    /// Not empty.
    pub schemas: Vec<Schema>,
    pub has_generic_rules: bool,
    /// Learned rules, the most promising first.
    pub variable_rules: Vec<String>,
    pub value_rules: Vec<String>,
}

impl Space {
    fn untuned(&self, schema: Schema) -> Method {
        if self.has_generic_rules {
            Method::untuned(schema)
        } else {
            Method::new(schema, Order::default())
        }
    }

    /// What a user gets without learning.
    pub fn default_strategy(&self) -> Strategy {
        let methods = self.schemas.iter().map(|&schema| self.untuned(schema));
        Strategy::new(methods.collect()).unwrap_or_default()
    }

    /// Each schema as the model's search annotation steers it.
    pub fn annotated(&self) -> Vec<Strategy> {
        let schemas = self.schemas.iter().filter(|_| self.has_generic_rules);
        schemas
            .map(|&schema| Method::annotated(schema).into())
            .collect()
    }

    /// Each schema untuned, then with one setting changed, since that can matter more than any rule.
    pub fn starters(&self) -> Vec<Strategy> {
        let varied = self.schemas.iter().flat_map(Schema::variations);
        let schemas = self.schemas.iter().copied().chain(varied);
        schemas.map(|schema| self.untuned(schema).into()).collect()
    }

    /// Starters that the most promising learned rules lead. A rule and a setting may pay only
    /// together, which a search by single changes would miss.
    pub fn long_shots(&self) -> Vec<Strategy> {
        let led_by = |rule: &String, mut method: Method| {
            method.variable_order.insert(0, Rule::Learned(rule.clone()));
            method
        };
        let mut methods = Vec::new();
        for &schema in &self.schemas {
            for rule in self.variable_rules.iter().take(LONG_SHOT_RULES) {
                methods.push(led_by(rule, self.untuned(schema)));
            }
            for rule in self.value_rules.iter().take(LONG_SHOT_RULES) {
                let mut method = self.untuned(schema);
                method.value_order.insert(0, Rule::Learned(rule.clone()));
                methods.push(method);
            }
            if let Some(best) = self.variable_rules.first() {
                let varied = schema.variations().into_iter();
                methods.extend(varied.map(|schema| led_by(best, self.untuned(schema))));
            }
        }
        methods.into_iter().map(Strategy::from).collect()
    }

    /// The methods one change away, with the kinds of change interleaved and the most promising of
    /// each kind first, so that any head of the list is a fair sample.
    pub fn neighbours(&self, method: &Method) -> Vec<Method> {
        let with_schema = |schema| Method {
            schema,
            ..method.clone()
        };
        let with_variables = |variable_order| Method {
            variable_order,
            ..method.clone()
        };
        let with_values = |value_order| Method {
            value_order,
            ..method.clone()
        };
        let variable_orders = self.edits(
            &method.variable_order,
            &self.variable_rules,
            &GENERIC_VARIABLE_RULES,
        );
        let value_orders = self.edits(&method.value_order, &self.value_rules, &GENERIC_VALUE_RULES);
        let value_orders = value_orders.into_iter().map(without_unreachable_rules);
        let settings = method.schema.variations().into_iter().map(with_schema);
        let rules = variable_orders
            .into_iter()
            .map(with_variables)
            .interleave(value_orders.map(with_values));
        rules
            .interleave(settings)
            .filter(|other| other != method)
            .unique()
            .collect()
    }

    fn edits<G: Copy + PartialEq>(
        &self,
        order: &[Rule<G>],
        learned: &[String],
        generic: &[G],
    ) -> Vec<Vec<Rule<G>>> {
        let learned = learned.iter().cloned().map(Rule::Learned);
        let generic = generic
            .iter()
            .filter(|_| self.has_generic_rules)
            .copied()
            .map(Rule::Generic);
        let mut edits = Vec::new();
        for rule in learned
            .interleave(generic)
            .filter(|rule| !order.contains(rule))
        {
            if order.len() < LONGEST_ORDER {
                for position in 0..=order.len() {
                    let mut longer = order.to_vec();
                    longer.insert(position, rule.clone());
                    edits.push(longer);
                }
            }
            if let Some((_, earlier)) = order.split_last() {
                edits.push([earlier, &[rule]].concat());
            }
        }
        let removals =
            (0..order.len()).map(|position| [&order[..position], &order[position + 1..]].concat());
        removals.interleave(edits).collect()
    }
}

/// Drops whatever follows a value rule that always decides.
fn without_unreachable_rules(mut order: Vec<Rule<ValueRule>>) -> Vec<Rule<ValueRule>> {
    let may_tie = |rule: &Rule<ValueRule>| {
        matches!(
            rule,
            Rule::Learned(_) | Rule::Generic(ValueRule::Incumbent | ValueRule::Annotation)
        )
    };
    if let Some(position) = order.iter().position(|rule| !may_tie(rule)) {
        order.truncate(position + 1);
    }
    order
}
