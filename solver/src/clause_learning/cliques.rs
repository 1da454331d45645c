//! Finds large sets of tasks of which no two can overlap, though no one constraint says so.
//!
//! Such a set is a disjunctive constraint, and reasoning on its total length proves bounds that
//! would take an exponential number of clauses over its pairs.

use std::cmp::Reverse;

use super::pairs::Span;
use crate::Work;

const MOST_CLIQUES: usize = 3;
const MOST_WORK: Work = 20_000_000;

/// Which tasks cannot overlap. The relation is symmetric and irreflexive.
pub struct Apart {
    spans: Vec<Span>,
    matrix: Vec<bool>,
}

impl Apart {
    pub fn new(spans: Vec<Span>, is_apart: impl Fn(Span, Span) -> bool) -> Self {
        let row = |&left: &Span| spans.iter().map(move |&right| (left, right));
        let matrix = spans
            .iter()
            .flat_map(row)
            .map(|(left, right)| is_apart(left, right))
            .collect();
        Self { spans, matrix }
    }

    fn holds(&self, left: usize, right: usize) -> bool {
        self.matrix[left * self.spans.len() + right]
    }

    fn length<'a>(&self, tasks: impl Iterator<Item = &'a usize>) -> i64 {
        tasks.map(|&task| self.spans[task].length).sum()
    }

    /// Grows a clique from `seed`, each time by a long task that leaves much length within reach.
    fn grow(&self, seed: usize, work: &mut Work) -> Vec<usize> {
        let mut clique = vec![seed];
        let mut candidates: Vec<usize> = (0..self.spans.len())
            .filter(|&task| self.holds(seed, task))
            .collect();
        loop {
            *work += (candidates.len() * candidates.len()) as Work;
            let promise = |&task: &usize| {
                let neighbours = candidates.iter().filter(|&&other| self.holds(task, other));
                2 * self.spans[task].length + self.length(neighbours)
            };
            let Some(best) = candidates.iter().copied().max_by_key(promise) else {
                clique.sort_unstable();
                return clique;
            };
            clique.push(best);
            candidates.retain(|&task| self.holds(best, task));
        }
    }

    /// A few long cliques that differ from each other.
    pub fn cliques(&self, work: &mut Work) -> Vec<Vec<Span>> {
        let limit = *work + MOST_WORK;
        let mut found = Vec::new();
        for seed in 0..self.spans.len() {
            if *work < limit {
                found.push(self.grow(seed, work));
            }
        }
        found.sort_by_key(|clique| Reverse(self.length(clique.iter())));
        let longest = found.first().map_or(0, |clique| self.length(clique.iter()));
        // One that is much shorter than the longest seldom prunes.
        found.retain(|clique| {
            clique.len() > 2 && self.length(clique.iter()) >= longest - longest / 8
        });
        let mut kept: Vec<Vec<usize>> = Vec::new();
        for clique in found {
            let differs =
                |other: &Vec<usize>| clique.iter().filter(|task| !other.contains(task)).count() > 1;
            if kept.len() < MOST_CLIQUES && kept.iter().all(differs) {
                kept.push(clique);
            }
        }
        let spans = |clique: Vec<usize>| clique.into_iter().map(|task| self.spans[task]).collect();
        kept.into_iter().map(spans).collect()
    }
}
