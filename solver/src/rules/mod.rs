//! The rules that steer a schema's choices. They change how long an answer takes, never what it is.

mod chooser;
mod counters;
mod scores;

pub use chooser::Chooser;
pub(crate) use chooser::MOST_LISTED_VALUES;
pub(crate) use counters::{Counters, Signal};
pub use scores::Scores;
pub(crate) use scores::Target;

use crate::{Domains, Var, Work};

/// The position of a learned rule among those of a strategy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RuleId(pub usize);

/// A preference among the open variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum VariableRule {
    /// Whatever the model's search annotation says.
    Annotation,
    InputOrder,
    SmallestDomain,
    LargestDomain,
    SmallestMin,
    LargestMax,
    /// The greatest [`State::weight`].
    MostConflicts,
    /// The greatest [`State::weight`] for each value left.
    ConflictsPerValue,
    #[cfg_attr(feature = "serde", serde(skip))]
    Learned(RuleId),
}

/// A preference among the values of the chosen variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum ValueRule {
    /// Whatever the model's search annotation says.
    Annotation,
    /// The value in the best solution so far, while that value is left.
    Incumbent,
    Min,
    Max,
    Median,
    LowerHalf,
    UpperHalf,
    Random,
    #[cfg_attr(feature = "serde", serde(skip))]
    Learned(RuleId),
}

/// In each list, a later rule breaks the ties of the earlier ones.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Order {
    pub variables: Vec<VariableRule>,
    pub values: Vec<ValueRule>,
}

/// What a rule may read of a search.
pub trait State: Domains {
    /// How much `var` has taken part in conflicts, by the schema's own measure. Positive.
    fn weight(&self, var: Var) -> f64;
}

/// The learned rules of a strategy, grounded on one problem. The highest score is preferred.
pub trait Rules {
    /// Whether the scores of `rule` never change.
    fn is_static(&self, rule: RuleId) -> bool;

    /// Brings the scores of `rule` up to date with `domains`, however far the search has moved.
    fn refresh(&mut self, rule: RuleId, domains: &impl Domains) -> Work;

    fn variable_score(&self, rule: RuleId, var: Var) -> i64;

    fn value_score(&self, rule: RuleId, var: Var, value: i64) -> i64;
}

impl Rules for Vec<Scores> {
    fn is_static(&self, rule: RuleId) -> bool {
        self[rule.0].is_static()
    }

    fn refresh(&mut self, rule: RuleId, domains: &impl Domains) -> Work {
        self[rule.0].refresh(domains)
    }

    #[inline]
    fn variable_score(&self, rule: RuleId, var: Var) -> i64 {
        self[rule.0].of_variable(var)
    }

    #[inline]
    fn value_score(&self, rule: RuleId, var: Var, value: i64) -> i64 {
        self[rule.0].of_value(var, value)
    }
}
