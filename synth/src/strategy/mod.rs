//! A strategy: schemas with their shares of the work, their settings and their ordered rules.

mod file;
mod lowered;

use std::fmt;

use multitac_solver::{Order, Schema, ValueRule, VariableRule};
use serde::Serialize;

pub use lowered::Lowered;

/// A generic heuristic, or a rule in the model's own words.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum Rule<Generic> {
    Generic(Generic),
    Learned(String),
}

impl<Generic> Rule<Generic> {
    pub fn learned_text(&self) -> Option<&str> {
        match self {
            Self::Generic(_) => None,
            Self::Learned(text) => Some(text),
        }
    }
}

impl<Generic: Serialize> fmt::Display for Rule<Generic> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// One schema's part in a strategy. In each order, a later rule breaks the earlier ones' ties.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Method {
    pub schema: Schema,
    pub share: u32,
    pub variable_order: Vec<Rule<VariableRule>>,
    pub value_order: Vec<Rule<ValueRule>>,
}

impl Method {
    pub fn new(schema: Schema, order: Order) -> Self {
        Self {
            schema,
            share: 1,
            variable_order: order.variables.into_iter().map(Rule::Generic).collect(),
            value_order: order.values.into_iter().map(Rule::Generic).collect(),
        }
    }

    /// The schema with the generic rules that suit it.
    pub fn untuned(schema: Schema) -> Self {
        Self::new(schema, schema.default_order())
    }

    /// The schema as the model's search annotation steers it.
    pub fn annotated(schema: Schema) -> Self {
        let order = Order {
            variables: vec![VariableRule::Annotation],
            values: vec![ValueRule::Annotation],
        };
        Self::new(schema, order)
    }

    pub fn learned_rules(&self) -> impl Iterator<Item = &str> {
        let of_variables = self.variable_order.iter().filter_map(Rule::learned_text);
        of_variables.chain(self.value_order.iter().filter_map(Rule::learned_text))
    }

    pub fn with_share(self, share: u32) -> Self {
        Self { share, ..self }
    }
}

/// It has at least one method, and every share is positive.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Strategy {
    methods: Vec<Method>,
}

impl Strategy {
    /// The methods take turns. `None` if there are none, or a share is zero.
    pub fn new(methods: Vec<Method>) -> Option<Self> {
        let is_valid = !methods.is_empty() && methods.iter().all(|method| method.share > 0);
        is_valid.then_some(Self { methods })
    }

    pub fn methods(&self) -> &[Method] {
        &self.methods
    }

    /// Each learned rule once, in the order of first use.
    pub fn learned_rules(&self) -> Vec<&str> {
        let mut texts = Vec::new();
        for text in self.methods.iter().flat_map(Method::learned_rules) {
            if !texts.contains(&text) {
                texts.push(text);
            }
        }
        texts
    }

    pub fn without_learned_rules(&self) -> Self {
        let mut stripped = self.clone();
        for method in &mut stripped.methods {
            method
                .variable_order
                .retain(|rule| rule.learned_text().is_none());
            method
                .value_order
                .retain(|rule| rule.learned_text().is_none());
        }
        stripped
    }
}

impl From<Method> for Strategy {
    fn from(method: Method) -> Self {
        Self {
            methods: vec![method.with_share(1)],
        }
    }
}

/// Every schema in equal turns, since nothing tells yet which suits the model.
impl Default for Strategy {
    fn default() -> Self {
        Self {
            methods: Schema::all().into_iter().map(Method::untuned).collect(),
        }
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let total: u64 = self
            .methods
            .iter()
            .map(|method| u64::from(method.share))
            .sum();
        for method in &self.methods {
            let percent = 100.0 * f64::from(method.share) / total as f64;
            writeln!(
                f,
                "{}, with {percent:.0}% of the work",
                method.schema.name()
            )?;
            let settings = file::settings_table(method.schema);
            let settings = settings
                .iter()
                .map(|(name, value)| format!("{name} = {value}"));
            writeln!(
                f,
                "  settings:  {}",
                settings.collect::<Vec<_>>().join(", ")
            )?;
            write_order(f, "variables:", &method.variable_order)?;
            write_order(f, "values:", &method.value_order)?;
        }
        Ok(())
    }
}

fn write_order(f: &mut fmt::Formatter, title: &str, rules: &[impl fmt::Display]) -> fmt::Result {
    for (position, rule) in rules.iter().enumerate() {
        let label = if position == 0 { title } else { "     then" };
        writeln!(f, "  {label:10} {rule}")?;
    }
    Ok(())
}
