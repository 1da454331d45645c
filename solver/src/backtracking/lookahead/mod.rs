//! Failed-literal lookahead: tries both sides of many splits before taking one.
//!
//! A side that fails is ruled out of the node. Of the other splits, the best is the one with the
//! greatest product of what its two sides narrow, since it leaves two small subtrees. A problem
//! made mostly of short clauses is probed in parallel, and any other one side at a time.

mod lanes;
mod parallel;

use std::cmp::Reverse;

use super::tree::Tree;
use crate::{Domains, Exchange, Lit, Var, Work};
use parallel::Parallel;

/// How many of the weightiest decisions are probed, when that is done one side at a time.
const SERIAL_CANDIDATES: usize = 8;
const WORK_PER_RANKED_VAR: Work = 20;
const WORK_PER_PROBE: Work = 100;

pub enum Advice {
    Split(Lit),
    /// The node has narrowed or failed.
    Propagate,
    /// There is nothing to probe.
    None,
}

pub struct Lookahead {
    parallel: Option<Parallel>,
    /// The split to take after what was found with it has been propagated, and the number of the
    /// node that it is meant for.
    planned: Option<(Lit, u64)>,
    candidates: Vec<Var>,
}

impl Lookahead {
    pub fn new(tree: &Tree, exchange: &mut Exchange) -> Self {
        Self {
            parallel: Parallel::new(tree, exchange),
            planned: None,
            candidates: Vec::with_capacity(tree.decisions.len()),
        }
    }

    /// Looks ahead from a settled node.
    pub fn advise(&mut self, tree: &mut Tree, exchange: &mut Exchange) -> Advice {
        let Some(parallel) = &mut self.parallel else {
            return self.probe_serially(tree, exchange);
        };
        if let Some((lit, moves)) = self.planned.take()
            && moves == tree.moves()
            && !tree.is_fixed(lit.var)
        {
            return Advice::Split(lit);
        }
        let trail_length = tree.store.trail_length();
        let best = parallel.probe(&mut tree.store, exchange);
        tree.has_failed = best.is_err();
        let best = best.unwrap_or_default();
        if tree.has_failed || tree.store.trail_length() > trail_length {
            self.planned = best.map(|lit| (lit, tree.moves()));
            return Advice::Propagate;
        }
        best.map_or(Advice::None, Advice::Split)
    }

    fn probe_serially(&mut self, tree: &mut Tree, exchange: &mut Exchange) -> Advice {
        self.candidates.clear();
        self.candidates
            .extend(tree.decisions.iter().filter(|&&var| !tree.is_fixed(var)));
        exchange.spend(WORK_PER_RANKED_VAR * tree.decisions.len() as Work);
        if self.candidates.len() > SERIAL_CANDIDATES {
            let promise = |&var: &Var| (tree.size(var), Reverse(tree.weights.of(var)), var);
            self.candidates
                .select_nth_unstable_by_key(SERIAL_CANDIDATES, promise);
            self.candidates.truncate(SERIAL_CANDIDATES);
            self.candidates.sort_unstable();
        }
        let mut best = (0, Advice::None);
        for &var in &self.candidates {
            let lower = var.at_most((tree.min(var) + tree.max(var)).div_euclid(2));
            let Some(below) = probe(lower, tree, exchange) else {
                return Advice::Propagate;
            };
            let Some(above) = probe(!lower, tree, exchange) else {
                return Advice::Propagate;
            };
            if below * above > best.0 {
                best = (
                    below * above,
                    Advice::Split(if below <= above { lower } else { !lower }),
                );
            }
        }
        best.1
    }
}

/// How many changes follow from `lit`. If it fails instead, its negation is left to propagate.
fn probe(lit: Lit, tree: &mut Tree, exchange: &mut Exchange) -> Option<u64> {
    let trail_length = tree.store.trail_length();
    tree.store.push_level();
    let outcome = tree
        .store
        .assume(lit)
        .and_then(|()| tree.network.propagate(&mut tree.store));
    let changes = tree.store.trail_length() - trail_length;
    tree.pop_level();
    exchange.spend(WORK_PER_PROBE + tree.network.take_work());
    if outcome.is_err() {
        tree.blame(exchange);
        tree.has_failed = tree.store.assume(!lit).is_err();
    }
    outcome.ok().map(|_| changes as u64)
}
