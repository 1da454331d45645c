//! The list of schemas. A generated crate compiles only those that its strategy uses.

use super::{Engine, Exchange, Setting};
use crate::Problem;
use crate::rules::{Order, Rules};

macro_rules! schemas {
    ($($name:literal: $variant:ident in $module:ident,)*) => {
        /// A way to search, with its settings.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(tag = "schema"))]
        pub enum Schema {
            $(
                #[cfg(feature = $name)]
                #[cfg_attr(feature = "serde", serde(rename = $name))]
                $variant(crate::$module::Settings),
            )*
        }

        impl Schema {
            /// Every schema, with its default settings.
            pub fn all() -> Vec<Self> {
                vec![$(#[cfg(feature = $name)] Self::$variant(Default::default()),)*]
            }

            /// Its name in strategy files, which is also its Cargo feature.
            pub fn name(&self) -> &'static str {
                match *self {
                    $(#[cfg(feature = $name)] Self::$variant(_) => $name,)*
                }
            }

            /// The same schema with one setting changed, in each way worth trying.
            pub fn variations(&self) -> Vec<Self> {
                match *self {
                    $(#[cfg(feature = $name)] Self::$variant(settings) => {
                        settings.variations().into_iter().map(Self::$variant).collect()
                    })*
                }
            }

            pub fn settings(&self) -> Vec<Setting> {
                match *self {
                    $(#[cfg(feature = $name)] Self::$variant(settings) => settings.entries(),)*
                }
            }

            /// The generic rules that suit the schema when nothing has been learned.
            pub fn default_order(&self) -> Order {
                match *self {
                    $(#[cfg(feature = $name)] Self::$variant(_) => crate::$module::default_order(),)*
                }
            }

            pub(super) fn start<'a, R: Rules>(
                &self,
                problem: &'a Problem,
                order: &'a Order,
                seed: u64,
                exchange: &mut Exchange,
            ) -> Box<dyn Engine<R> + 'a> {
                match *self {
                    $(#[cfg(feature = $name)] Self::$variant(settings) => {
                        crate::$module::start(problem, settings, order, seed, exchange)
                    })*
                }
            }
        }
    };
}

schemas! {
    "backtracking": Backtracking in backtracking,
    "clause-learning": ClauseLearning in clause_learning,
}
