//! Lazy clause generation: search that learns a clause from every conflict.
//!
//! A literal is a bound on a signed variable, as in Aries (Bit-Monnot, 2023). Clauses, difference
//! constraints and equalities are propagated natively, all else by the shared propagators, which
//! explain an inference only when a conflict needs it.
//!
//! If the first variable rule is [`VariableRule::MostConflicts`], the search branches on the most
//! active bound, towards its saved phase. The other rules then steer it wherever no conflict has
//! yet had a say, which includes the whole first dive. Any other order is followed at every node.

mod activity;
mod agenda;
mod analysis;
mod bound;
mod branching;
mod clauses;
mod cliques;
mod compile;
mod differences;
mod encoding;
mod equalities;
mod grid;
mod lists;
mod network;
mod pace;
mod pairs;
mod progress;
mod pruner;
mod queue;
mod search;
mod slacks;
#[cfg(test)]
mod tests;
mod trail;
mod view;

use crate::search::settings::settings;
use crate::{Chooser, Engine, Exchange, Halt, Order, Problem, Rules, ValueRule, Var, VariableRule};
use search::Search;

settings! {
    /// The conflicts in the shortest run between restarts. With 0, only shedding clauses restarts.
    restart_interval: u32 = 100, try [25, 1000];
    /// For about how many conflicts a bound's part in one counts towards its activity.
    memory: u32 = 20, try [100];
    /// Lean to the best solution so far, rather than to the values last tried.
    solution_guided: bool = true, try [false];
    /// Switch between activity and the rules at each restart.
    alternate: bool = false, try [true];
    /// Also run the propagators that only prune sooner, such as edge finding.
    global_reasoning: bool = true, try [false];
    /// Give a Boolean to each pair of tasks that a cumulative has no room for together.
    order_rivals: bool = true, try [false];
}

pub fn default_order() -> Order {
    Order {
        variables: vec![
            VariableRule::MostConflicts,
            VariableRule::Annotation,
            VariableRule::SmallestMin,
        ],
        values: vec![ValueRule::Annotation, ValueRule::Min],
    }
}

pub(crate) fn start<'a, R: Rules>(
    problem: &'a Problem,
    settings: Settings,
    order: &'a Order,
    seed: u64,
    _exchange: &mut Exchange,
) -> Box<dyn Engine<R> + 'a> {
    let rules = order.variables.strip_prefix(&[VariableRule::MostConflicts]);
    Box::new(Learner {
        search: Search::new(problem, settings, order),
        chooser: Chooser::new(problem, order, seed),
        variable_rules: rules.unwrap_or(&order.variables),
        candidates: Vec::new(),
    })
}

/// The only part that is compiled anew for each type of rules.
struct Learner<'a> {
    search: Search<'a>,
    chooser: Chooser<'a>,
    variable_rules: &'a [VariableRule],
    candidates: Vec<Var>,
}

impl<R: Rules> Engine<R> for Learner<'_> {
    fn run(&mut self, rules: &mut R, exchange: &mut Exchange) -> Halt {
        let Self {
            search,
            chooser,
            candidates,
            ..
        } = self;
        search.catch_up(exchange);
        loop {
            if let Some(halt) = search.advance(candidates, exchange) {
                return halt;
            }
            for &rule in self.variable_rules {
                exchange.spend(chooser.narrow_by(rule, candidates, search, rules));
            }
            let lit = chooser.branch(candidates[0], search, rules, exchange);
            search.follow(lit, exchange);
        }
    }

    fn progress(&self) -> f64 {
        self.search.progress()
    }
}
