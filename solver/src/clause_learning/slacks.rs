//! Keeps the slack of each long sum up to date, so that its propagator runs only when it can prune.
//!
//! A slack is the bound less the least that the sum can be, over the changes seen so far. A sum that
//! could only narrow the objective is put off until the search needs that variable: otherwise it
//! would run at every node, to no effect on any other.

use super::bound::{Bound, Side};
use super::lists::Lists;
use super::trail::{Change, Level};
use super::view::{Now, View};
use crate::propagators::SumAtMost;
use crate::{Domains, Var};

#[derive(Clone, Copy)]
struct Term {
    sum: u32,
    weight: i64,
    /// A literal takes its weight from the slack once its side is at most this. A variable has
    /// none, and takes its weight for each step.
    limit: Option<i32>,
}

#[derive(Clone, Copy)]
struct Slack {
    value: i64,
    /// The level at which the value before it was last saved.
    level: Level,
    /// Whether its propagator has been put off since it last ran.
    is_behind: bool,
}

struct Sum {
    propagator: u32,
    /// The most that any term but the objective can add.
    swing: i64,
    has_objective: bool,
    slack: Slack,
}

#[derive(Default)]
pub struct SlacksBuilder {
    sums: Vec<Sum>,
    terms: Vec<(usize, Term)>,
}

impl SlacksBuilder {
    /// Every literal of the sum must be a bound in `root`.
    pub fn add(
        &mut self,
        propagator: u32,
        linear: &SumAtMost,
        objective: Option<Var>,
        root: View<Now>,
    ) {
        let sum = self.sums.len() as u32;
        let (mut value, mut swing, mut has_objective) = (linear.bound(), 0, false);
        for (weight, var) in linear.vars() {
            let side = if weight > 0 {
                Side::minus(var)
            } else {
                Side::plus(var)
            };
            let weight = weight.abs();
            value += weight * root.trail.limit(side);
            self.terms.push((
                side.index(),
                Term {
                    sum,
                    weight,
                    limit: None,
                },
            ));
            if Some(var) == objective {
                has_objective = true;
            } else {
                swing = swing.max(weight * (root.max(var) - root.min(var)));
            }
        }
        for &(weight, lit) in linear.lits() {
            let bound = root.mentioned(lit);
            if root.trail.holds(bound) {
                value -= weight;
            } else {
                let limit = Some(bound.limit);
                self.terms
                    .push((bound.side.index(), Term { sum, weight, limit }));
                swing = swing.max(weight);
            }
        }
        let slack = Slack {
            value,
            level: 0,
            is_behind: false,
        };
        self.sums.push(Sum {
            propagator,
            swing,
            has_objective,
            slack,
        });
    }

    pub fn finish(self, side_count: usize) -> Slacks {
        let with_objective = (0..).zip(&self.sums).filter(|(_, sum)| sum.has_objective);
        Slacks {
            with_objective: with_objective.map(|(index, _)| index).collect(),
            sums: self.sums,
            terms: Lists::new(side_count, self.terms),
            saved: Vec::new(),
        }
    }
}

pub struct Slacks {
    sums: Vec<Sum>,
    with_objective: Vec<u32>,
    terms: Lists<Term>,
    saved: Vec<(u32, Slack)>,
}

impl Slacks {
    /// Calls `wake` with each propagator that may now prune. Returns the number of terms looked at.
    #[inline]
    pub fn notice(&mut self, change: Change, mut wake: impl FnMut(u32)) -> usize {
        let Bound { side, limit } = change.bound;
        let terms = self.terms.of(side.index());
        for term in terms {
            let steps = match term.limit {
                None => i64::from(change.old_limit) - i64::from(limit),
                Some(needed) if (limit..change.old_limit).contains(&needed) => 1,
                Some(_) => continue,
            };
            let sum = &mut self.sums[term.sum as usize];
            if sum.slack.level < change.level {
                self.saved.push((term.sum, sum.slack));
                sum.slack.level = change.level;
            }
            sum.slack.value -= steps * term.weight;
            sum.slack.is_behind = sum.slack.value >= sum.swing;
            if !sum.slack.is_behind {
                wake(sum.propagator);
            }
        }
        terms.len()
    }

    /// Calls `wake` with each propagator that was put off and could narrow the objective.
    pub fn catch_up(&mut self, mut wake: impl FnMut(u32)) {
        for &index in &self.with_objective {
            let sum = &mut self.sums[index as usize];
            if std::mem::take(&mut sum.slack.is_behind) {
                wake(sum.propagator);
            }
        }
    }

    pub fn backtrack(&mut self, level: Level) {
        while let Some(&(index, slack)) = self.saved.last() {
            let current = &mut self.sums[index as usize].slack;
            if current.level <= level {
                break;
            }
            *current = slack;
            self.saved.pop();
        }
    }
}
