//! Search rules: what is preferred, and by which formula or score.

use std::sync::Arc;

use multitac_model::vocabulary::{DecisionId, SortId, Vocabulary};

use crate::formula::{Element, Formula, Guard, Literal, Quantity, Variable, VariableSet};

/// The choice that a rule steers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Choice {
    Variable,
    Value,
}

/// What a rule speaks of. Its scope is the array's indices, then the value if it orders values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub decision: DecisionId,
    pub choice: Choice,
}

impl Target {
    pub fn scope(self, vocabulary: &Vocabulary) -> Vec<SortId> {
        let decision = &vocabulary[self.decision];
        let value = (self.choice == Choice::Value).then_some(decision.values);
        decision.sorts.iter().copied().chain(value).collect()
    }

    pub fn element(self, vocabulary: &Vocabulary) -> Element {
        let dimensions = vocabulary[self.decision].sorts.len() as Variable;
        Element {
            decision: self.decision,
            indices: (0..dimensions).collect(),
        }
    }
}

/// The least or greatest of nothing is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    Sum,
    Min,
    Max,
}

/// The bindings of a guard that pass a filter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Generator {
    pub guard: Guard,
    pub filter: Option<Formula>,
}

/// A number made of the facts and the search state. Nested generators are a sum of counts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Score {
    Quantity(Quantity),
    Count(Generator),
    Fold(Fold, Generator, Arc<Score>),
}

impl Score {
    pub fn free(&self) -> VariableSet {
        let (generator, inner) = match self {
            Self::Quantity(quantity) => return quantity.free(),
            Self::Count(generator) => (generator, 0),
            Self::Fold(_, generator, term) => (generator, term.free()),
        };
        let filter = generator.filter.as_ref().map_or(0, |filter| filter.free);
        generator.guard.free_with(filter | inner)
    }

    pub fn is_static(&self) -> bool {
        match self {
            Self::Quantity(quantity) => quantity.is_static(),
            Self::Count(generator) => generator.filter.iter().all(Formula::is_static),
            Self::Fold(_, generator, term) => {
                generator.filter.iter().all(Formula::is_static) && term.is_static()
            }
        }
    }

    /// Whether some literal, at any depth, passes the test.
    pub fn has_literal(&self, test: &impl Fn(&Literal) -> bool) -> bool {
        let filters =
            |generator: &Generator| generator.filter.iter().any(|it| it.has_literal(test));
        match self {
            Self::Quantity(_) => false,
            Self::Count(generator) => filters(generator),
            Self::Fold(_, generator, term) => filters(generator) || term.has_literal(test),
        }
    }

    fn list_guards(&self, guards: &mut Vec<Guard>) {
        if let Self::Count(generator) | Self::Fold(_, generator, _) = self {
            guards.push(generator.guard);
            if let Some(filter) = &generator.filter {
                filter.list_guards(guards);
            }
        }
        if let Self::Fold(_, _, term) = self {
            term.list_guards(guards);
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Preference {
    If(Formula),
    Most(Arc<Score>),
    Least(Arc<Score>),
}

impl Preference {
    /// The preference that is right exactly where this one is wrong.
    pub fn reversed(&self) -> Self {
        match self {
            Self::If(condition) => Self::If(condition.negated()),
            Self::Most(score) => Self::Least(score.clone()),
            Self::Least(score) => Self::Most(score.clone()),
        }
    }

    /// Whether it reads no search state.
    pub fn is_static(&self) -> bool {
        match self {
            Self::If(condition) => condition.is_static(),
            Self::Most(score) | Self::Least(score) => score.is_static(),
        }
    }

    /// Appends its guards, each before those inside it.
    pub(crate) fn list_guards(&self, guards: &mut Vec<Guard>) {
        match self {
            Self::If(condition) => condition.list_guards(guards),
            Self::Most(score) | Self::Least(score) => score.list_guards(guards),
        }
    }
}
