//! Decides which tested rules are kept, and in what order they are offered.

use rustc_hash::FxHashMap;

use crate::rule::Preference;
use crate::trial::{Tested, Verdict};

/// What an atom, and a doubling of the cost, must earn as a share of the examples.
const PRICE_OF_ATOM: f64 = 0.04;
const PRICE_OF_DOUBLING: f64 = 0.015;
/// How many rules are picked for being unlike those before them.
const DIVERSE_HEAD: usize = 24;
/// The merit that a rule loses by agreeing entirely with one that is already picked.
const PRICE_OF_LIKENESS: f64 = 0.6;
/// One place in this many of the head goes to a small static rule, which costs a search nothing.
const STATIC_PERIOD: usize = 4;
const MAX_STATIC_SIZE: usize = 3;

/// The rules that are right more often than wrong and that no earlier rule makes needless.
#[derive(Default)]
pub(crate) struct Pool {
    rules: Vec<Tested>,
    by_verdict: FxHashMap<Verdict, Vec<usize>>,
}

impl Pool {
    pub fn len(&self) -> usize {
        self.rules.len()
    }

    /// Rules are offered smallest first.
    pub fn offer(&mut self, rule: Tested) {
        if rule.verdict.margin() <= 0 {
            return;
        }
        let is_better = |&earlier: &usize| supersedes(&self.rules[earlier], &rule);
        if self
            .by_verdict
            .get(&rule.verdict)
            .is_some_and(|alike| alike.iter().any(is_better))
        {
            return;
        }
        self.by_verdict
            .entry(rule.verdict.clone())
            .or_default()
            .push(self.rules.len());
        self.rules.push(rule);
    }

    /// The best `count` rules and the best `count` static ones, best first.
    pub fn best(self, count: usize) -> Vec<Tested> {
        let mut ranked: Vec<_> = self
            .rules
            .into_iter()
            .map(|rule| (merit(&rule), rule))
            .collect();
        ranked.sort_by(|left, right| right.0.total_cmp(&left.0));
        let mut static_count = 0;
        let chosen = ranked.into_iter().enumerate().filter(|(place, (_, rule))| {
            static_count += usize::from(rule.is_static);
            *place < count || (rule.is_static && static_count <= count)
        });
        chosen.map(|(_, (_, rule))| rule).collect()
    }
}

/// Whether `earlier`, which agrees with `rule` on every example, is the one to keep. A condition and
/// a score of one size both stay, since they leave different ties to the next rule.
fn supersedes(earlier: &Tested, rule: &Tested) -> bool {
    let is_condition = |it: &Tested| matches!(it.candidate.preference, Preference::If(_));
    let is_no_dearer = earlier.cost <= rule.cost && (earlier.is_static || !rule.is_static);
    let is_smaller = earlier.candidate.size < rule.candidate.size;
    is_no_dearer && (is_smaller || is_condition(earlier) == is_condition(rule))
}

fn merit(rule: &Tested) -> f64 {
    let accuracy = rule.verdict.margin() as f64 / rule.verdict.right.len() as f64;
    let doublings = f64::from((rule.cost as u64).max(1).ilog2());
    accuracy - PRICE_OF_ATOM * rule.candidate.size as f64 - PRICE_OF_DOUBLING * doublings
}

/// Whether the margin is two standard deviations above a coin's. Noise is unlike every other rule,
/// and would otherwise be picked for its novelty.
fn beats_chance(verdict: &Verdict) -> bool {
    let decided = verdict.right.union_count(&verdict.wrong) as i64;
    verdict.margin().pow(2) >= 4 * decided
}

/// The share of the examples that either rule decides on which both decide alike.
fn likeness(left: &Verdict, right: &Verdict) -> f64 {
    let alike =
        left.right.intersection_count(&right.right) + left.wrong.intersection_count(&right.wrong);
    let decided = |verdict: &Verdict| &verdict.right | &verdict.wrong;
    alike as f64 / decided(left).union_count(&decided(right)).max(1) as f64
}

/// Reorders ranked rules so that the first few differ from one another and include static ones.
pub(crate) fn diversify(ranked: Vec<Tested>) -> Vec<Tested> {
    let mut rest: Vec<(Tested, f64)> = ranked.into_iter().map(|rule| (rule, 0.0)).collect();
    let mut head: Vec<Tested> = Vec::new();
    while head.len() < DIVERSE_HEAD {
        let wants_static = head.len() % STATIC_PERIOD == 1;
        let appeal = |(rule, likeness): &(Tested, f64)| {
            let novelty = merit(rule) - PRICE_OF_LIKENESS * likeness * likeness;
            let is_small_and_static = rule.is_static && rule.candidate.size <= MAX_STATIC_SIZE;
            (
                beats_chance(&rule.verdict),
                wants_static && is_small_and_static,
                novelty,
            )
        };
        let places = rest.iter().map(appeal).enumerate();
        let Some((place, _)) =
            places.reduce(|best, next| if next.1 > best.1 { next } else { best })
        else {
            break;
        };
        let (picked, _) = rest.remove(place);
        for (rule, nearest) in &mut rest {
            *nearest = nearest.max(likeness(&rule.verdict, &picked.verdict));
        }
        head.push(picked);
    }
    head.extend(rest.into_iter().map(|(rule, _)| rule));
    head
}
