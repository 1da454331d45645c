//! Runs the stages of a strategy in turns until one of them ends the search or a limit does.

mod exchange;
mod outcome;
mod schema;
pub(crate) mod settings;
#[cfg(test)]
mod tests;

pub use exchange::{Exchange, OnSolution};
pub use outcome::{Fault, Found, Options, Outcome, Statistics, Status, Stop, Work};
pub use schema::Schema;
pub use settings::Setting;

use crate::Problem;
use crate::rules::{Order, Rules};

/// The work of one share in the first round. Rounds grow, so that switching costs ever less.
const FIRST_TURN: Work = 200_000;
const LONGEST_TURN: Work = 20_000_000;

/// Why a schema returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The exchange asked it to.
    Paused,
    /// No solution is left that the exchange would accept.
    Exhausted,
}

/// A schema's state on one problem.
pub trait Engine<R: Rules> {
    /// Searches until [`Exchange::should_pause`]. The next call goes on from the same point, so
    /// pauses alone never change the nodes visited; but the incumbent may have improved.
    fn run(&mut self, rules: &mut R, exchange: &mut Exchange) -> Halt;

    /// See [`Statistics::progress`].
    fn progress(&self) -> f64;
}

/// One way to search, with its rules and its share of the work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stage {
    pub schema: Schema,
    pub share: u32,
    pub order: Order,
}

impl Stage {
    /// One share for the schema, with the generic rules that suit it.
    pub fn untuned(schema: Schema) -> Self {
        Self {
            schema,
            share: 1,
            order: schema.default_order(),
        }
    }
}

/// Searches `problem`, and calls `on_solution` with each new or better solution.
///
/// # Panics
/// If `stages` is empty, or names a learned rule that `rules` lacks.
pub fn solve<R: Rules>(
    problem: &Problem,
    stages: &[Stage],
    rules: &mut R,
    options: &Options,
    on_solution: OnSolution,
) -> Result<Outcome, Fault> {
    assert!(!stages.is_empty(), "a search needs a stage");
    let mut exchange = Exchange::new(problem, options, on_solution);
    if problem.is_refuted() {
        exchange.end(Ok(Stop::Exhausted));
    }
    // A schema is set up only when its first turn comes.
    let mut engines: Vec<Option<Box<dyn Engine<R>>>> = stages.iter().map(|_| None).collect();
    let mut turn = FIRST_TURN;
    loop {
        for (stage, engine) in stages.iter().zip(&mut engines) {
            if exchange.start_turn(turn * Work::from(stage.share)) {
                let engine = engine.get_or_insert_with(|| {
                    stage
                        .schema
                        .start(problem, &stage.order, options.seed, &mut exchange)
                });
                if engine.run(rules, &mut exchange) == Halt::Exhausted {
                    exchange.end(Ok(Stop::Exhausted));
                }
            }
            if let Some(outcome) = exchange.outcome() {
                let progress = engines.iter().flatten().map(|engine| engine.progress());
                let progress = progress.fold(0.0, f64::max);
                return outcome.map(|mut outcome| {
                    outcome.statistics.progress = progress;
                    outcome
                });
            }
        }
        turn = (turn + turn / 2).min(LONGEST_TURN);
    }
}
