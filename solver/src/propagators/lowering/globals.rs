//! Lowers global constraints.

use multitac_syntax::IntSet;

use super::Lowering;
use crate::propagators::all_different::{Pigeonhole, ValueTaken};
use crate::propagators::bin_packing::Packing;
use crate::propagators::cardinality::Counting;
use crate::propagators::edge_finding::{EdgeFinding, MAX_TASKS};
use crate::propagators::narrow::WINDOW;
use crate::{BinPacking, Cardinality, Linear, Relation, Sum, Task, Var};

impl Lowering<'_> {
    pub(super) fn all_different(&mut self, vars: &[Var]) {
        match *vars {
            [] | [_] => return,
            [left, right] => return self.not_equal(left, right),
            _ if has_repeats(vars.iter().copied()) => return self.clause([]),
            _ => {}
        }
        for propagator in ValueTaken::for_each(vars) {
            self.sink.propagator(propagator.into());
        }
        let bounds = vars.iter().map(|&var| self.problem.bounds(var));
        let first = bounds
            .clone()
            .fold(i64::MAX, |first, (min, _)| first.min(min));
        let last = bounds.fold(i64::MIN, |last, (_, max)| last.max(max));
        if last - first < WINDOW {
            self.sink
                .redundant(Pigeonhole::new(self.problem, vars, first).into());
        } else {
            self.edge_finding(vars.iter().map(|&var| (var, 1)).collect());
        }
    }

    pub(super) fn disjunctive(&mut self, tasks: &[Task]) {
        self.sink.disjunctive(tasks);
        // Tasks cut down to their least durations do not overlap either.
        let shortened = tasks
            .iter()
            .map(|task| (task.start, self.problem.bounds(task.duration).0));
        self.edge_finding(shortened.filter(|&(_, length)| length > 0).collect());
    }

    fn edge_finding(&mut self, tasks: Vec<(Var, i64)>) {
        if has_repeats(tasks.iter().map(|&(start, _)| start)) {
            self.clause([]);
        } else if (3..=MAX_TASKS).contains(&tasks.len()) {
            for mirrored in [false, true] {
                self.sink
                    .redundant(EdgeFinding::new(&tasks, mirrored).into());
            }
        }
    }

    pub(super) fn bin_packing(&mut self, packing: &BinPacking) {
        let last_bin = packing.first_bin + packing.capacities.len() as i64 - 1;
        for bin in &packing.bin_of_item {
            self.clause([bin.at_least(packing.first_bin)]);
            self.clause([bin.at_most(last_bin)]);
        }
        self.sink.propagator(Packing::new(packing).into());
    }

    pub(super) fn cardinality(&mut self, cardinality: &Cardinality) {
        let mut counts = cardinality.counts.clone();
        counts.sort_unstable();
        let mut rest = &counts[..];
        while let Some(&(first, _)) = rest.first() {
            let window;
            (window, rest) =
                rest.split_at(rest.partition_point(|&(value, _)| value < first + WINDOW));
            self.sink
                .propagator(Counting::new(&cardinality.vars, window).into());
        }
        self.counts_add_up(cardinality);
    }

    /// Counting one value at a time misses that no variable is counted twice.
    fn counts_add_up(&mut self, Cardinality { vars, counts }: &Cardinality) {
        let counted: IntSet = counts.iter().map(|&(value, _)| value).collect();
        let is_closed = vars
            .iter()
            .all(|&var| self.problem.domain(var).is_subset(&counted));
        let mut counters: Vec<Var> = counts.iter().map(|&(_, count)| count).collect();
        counters.sort_unstable();
        let terms = counters
            .chunk_by(Var::eq)
            .map(|same| (same.len() as i64, same[0]));
        let total = Linear {
            sum: Sum {
                vars: terms.collect(),
                lits: Vec::new(),
            },
            relation: if is_closed {
                Relation::Equals
            } else {
                Relation::AtMost
            },
            bound: vars.len() as i64,
        };
        self.linear(None, &total);
    }
}

fn has_repeats(vars: impl Iterator<Item = Var>) -> bool {
    let mut vars: Vec<Var> = vars.collect();
    vars.sort_unstable();
    vars.windows(2).any(|pair| pair[0] == pair[1])
}
