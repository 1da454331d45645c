//! The search loop, which asks the rules where to split. It is the only part that is compiled
//! again for each set of rules.

use super::kept_order::KeptOrder;
use super::lookahead::{Advice, Lookahead};
use super::tree::{Node, Tree};
use super::{Inference, Settings};
use crate::{Chooser, Domains, Engine, Exchange, Halt, Lit, Order, Problem, Rules, Var, Work};

const WORK_PER_LISTED_VAR: Work = 2;

pub struct Backtracking<'a> {
    problem: &'a Problem,
    order: &'a Order,
    tree: Tree<'a>,
    chooser: Chooser<'a>,
    lookahead: Option<Lookahead>,
    fills_values: bool,
    /// Static rules are read on the first run, since that is when they arrive.
    has_started: bool,
    candidates: Vec<Var>,
}

impl<'a> Backtracking<'a> {
    pub fn new(
        problem: &'a Problem,
        settings: Settings,
        order: &'a Order,
        seed: u64,
        exchange: &mut Exchange,
    ) -> Self {
        let tree = Tree::new(problem, settings, exchange);
        let looks_ahead = settings.inference == Inference::Lookahead;
        Self {
            problem,
            order,
            chooser: Chooser::new(problem, order, seed),
            lookahead: looks_ahead.then(|| Lookahead::new(&tree, exchange)),
            fills_values: settings.fill_values,
            has_started: false,
            candidates: Vec::with_capacity(tree.decisions.len()),
            tree,
        }
    }

    fn keep_order(&mut self, rules: &mut impl Rules, exchange: &mut Exchange) {
        let mut static_scores = |rule| {
            rules.is_static(rule).then(|| {
                exchange.spend(rules.refresh(rule, &self.tree));
                self.tree
                    .decisions
                    .iter()
                    .map(|&var| rules.variable_score(rule, var))
                    .collect()
            })
        };
        let kept = KeptOrder::new(
            self.problem,
            self.order,
            &self.tree.decisions,
            &mut static_scores,
        );
        exchange.spend(self.tree.weights.keep(kept, &self.tree.store));
    }

    /// The literal to try first, unless every decision is fixed.
    fn choose(&mut self, rules: &mut impl Rules, exchange: &mut Exchange) -> Option<Lit> {
        if self.fills_values
            && let Some(value) = self.tree.latest_value()
        {
            let can_take = |tree: &Tree, var| tree.records_holes(var) && tree.contains(var, value);
            if let Some(var) = self.best_of(can_take, rules, exchange) {
                return Some(var.equals(value));
            }
        }
        let var = if self.tree.weights.keeps_order() {
            self.tree.weights.first_open(&self.tree.store, exchange)?
        } else {
            self.best_of(|_, _| true, rules, exchange)?
        };
        Some(self.chooser.branch(var, &self.tree, rules, exchange))
    }

    /// The open decision that the rules like best, of those that `admits` lets in.
    fn best_of(
        &mut self,
        admits: impl Fn(&Tree, Var) -> bool,
        rules: &mut impl Rules,
        exchange: &mut Exchange,
    ) -> Option<Var> {
        let tree = &self.tree;
        let open = tree
            .decisions
            .iter()
            .filter(|&&var| !tree.is_fixed(var) && admits(tree, var));
        self.candidates.clear();
        self.candidates.extend(open);
        exchange.spend(WORK_PER_LISTED_VAR * tree.decisions.len() as Work);
        exchange.spend(self.chooser.narrow(&mut self.candidates, tree, rules));
        self.candidates.first().copied()
    }
}

impl<R: Rules> Engine<R> for Backtracking<'_> {
    fn run(&mut self, rules: &mut R, exchange: &mut Exchange) -> Halt {
        if !std::mem::replace(&mut self.has_started, true) {
            self.keep_order(rules, exchange);
        }
        self.tree.improvement = exchange.improvement();
        while !exchange.should_pause() {
            match self.tree.step(exchange) {
                Node::Exhausted => return Halt::Exhausted,
                Node::Unsettled => continue,
                Node::Settled => {}
            }
            let advice = match &mut self.lookahead {
                Some(lookahead) => lookahead.advise(&mut self.tree, exchange),
                None => Advice::None,
            };
            let lit = match advice {
                Advice::Propagate => continue,
                Advice::Split(lit) => Some(lit),
                Advice::None => self.choose(rules, exchange),
            };
            match lit {
                Some(lit) => self.tree.split(lit, exchange),
                None => self.tree.finish(exchange),
            }
        }
        Halt::Paused
    }

    fn progress(&self) -> f64 {
        self.tree.progress()
    }
}
