//! Complete depth-first search, from plain checking to lookahead.
//!
//! A node either fails or splits on a literal. When the first branch is exhausted, the negation is
//! added to the parent, so nothing that the search has left behind holds a solution that is wanted.

mod aside;
mod checking;
mod engine;
mod kept_order;
mod lookahead;
mod network;
mod store;
mod symmetry;
#[cfg(test)]
mod tests;
mod tree;

pub use checking::Checking;

use crate::search::settings::settings;
use crate::{Engine, Exchange, Order, Problem, Rules, ValueRule, VariableRule};

/// How much is inferred at each node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Inference {
    /// Constraints are tested, and never narrow a decision.
    Checking,
    /// A costly constraint looks at a decision only once it is fixed.
    ForwardChecking,
    /// Every constraint runs until none has more to say.
    Propagation,
    /// Both sides of many splits are tried. Those that fail are ruled out, and the split that
    /// narrows both its sides most is taken, whatever the order prefers.
    Lookahead,
}

/// Restarts find better solutions sooner, but make a proof about three times as long. A search for
/// all solutions never restarts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Restarts {
    Never,
    WhenOptimizing,
    Always,
}

settings! {
    /// How much is inferred at each node.
    inference: Inference = Inference::Propagation, try [Inference::Lookahead];
    /// When to go back to the root now and then, keeping the conflict weights.
    restarts: Restarts = Restarts::WhenOptimizing, try [Restarts::Never, Restarts::Always];
    /// The failures before the first restart. Each run is longer than the last.
    first_run: u32 = 100, try [];
    /// Whether a value, once chosen, is offered to other variables until none can take it. This
    /// fills one bin or group at a time.
    fill_values: bool = false, try [true];
}

/// The generic rules that suit this schema when nothing has been learned.
pub fn default_order() -> Order {
    Order {
        variables: vec![VariableRule::ConflictsPerValue],
        values: vec![ValueRule::Incumbent, ValueRule::Min],
    }
}

pub(crate) fn start<'a, R: Rules>(
    problem: &'a Problem,
    settings: Settings,
    order: &'a Order,
    seed: u64,
    exchange: &mut Exchange,
) -> Box<dyn Engine<R> + 'a> {
    Box::new(engine::Backtracking::new(
        problem, settings, order, seed, exchange,
    ))
}
