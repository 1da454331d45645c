//! The global constraints that schemas see whole. They can only be required, not reified.

use multitac_syntax::{Array, IntSet};

use super::Builder;
use super::draft::Draft;
use super::error::{Cause, MAX_ITEMS};
use super::term::Int;
use crate::{BinPacking, Cardinality, Constraint, Cumulative, MAX_VALUE, Relation, Task, Var};

/// Anything that can stand for a `var int`: a handle or a number.
pub trait Term: Copy + Into<Int> {}

impl<T: Copy + Into<Int>> Term for T {}

fn ints(array: &Array<impl Term>) -> Array<Int> {
    array.map(|&item| item.into())
}

impl Builder {
    pub fn all_different(&self, terms: &Array<impl Term>) {
        self.draft().all_different(&ints(terms));
    }

    pub fn cumulative(
        &self,
        starts: &Array<impl Term>,
        durations: &Array<impl Term>,
        demands: &Array<impl Term>,
        capacity: impl Term,
    ) {
        let (starts, durations, demands) = (ints(starts), ints(durations), ints(demands));
        self.draft()
            .cumulative(&starts, &durations, &demands, capacity.into());
    }

    /// Tasks do not overlap, but one that takes no time may lie within another.
    pub fn disjunctive(&self, starts: &Array<impl Term>, durations: &Array<impl Term>) {
        self.draft()
            .disjunctive(&ints(starts), &ints(durations), false);
    }

    /// Tasks do not overlap, even those that take no time.
    pub fn disjunctive_strict(&self, starts: &Array<impl Term>, durations: &Array<impl Term>) {
        self.draft()
            .disjunctive(&ints(starts), &ints(durations), true);
    }

    /// No bin holds more than `capacity`.
    pub fn bin_packing(&self, capacity: i64, bins: &Array<impl Term>, sizes: &Array<i64>) {
        let (bins, mut draft) = (ints(bins), self.draft());
        let bounds = bins.iter().map(|&bin| draft.bounds(bin));
        let (min, max) = bounds
            .reduce(|(a, b), (c, d)| (a.min(c), b.max(d)))
            .unwrap_or((0, 0));
        if max.abs_diff(min) >= MAX_ITEMS as u64 {
            return draft.fail(Cause::TooLarge);
        }
        let capacities = vec![capacity; (max - min + 1) as usize];
        draft.bin_packing(&IntSet::range(min, max), capacities, &bins, sizes);
    }

    /// The bins are the index set of `capacities`.
    pub fn bin_packing_capacity(
        &self,
        capacities: &Array<i64>,
        bins: &Array<impl Term>,
        sizes: &Array<i64>,
    ) {
        let bin_set = capacities.index_set(0);
        self.draft()
            .bin_packing(&bin_set, capacities.as_slice().to_vec(), &ints(bins), sizes);
    }

    /// The bins are the index set of `loads`, and each load is the total size in its bin.
    pub fn bin_packing_load(
        &self,
        loads: &Array<impl Term>,
        bins: &Array<impl Term>,
        sizes: &Array<i64>,
    ) {
        self.draft()
            .bin_packing_load(&ints(loads), &ints(bins), sizes);
    }

    /// Each of `values` is taken by as many `terms` as `counts` says.
    pub fn global_cardinality(
        &self,
        terms: &Array<impl Term>,
        values: &Array<i64>,
        counts: &Array<impl Term>,
    ) {
        self.draft()
            .global_cardinality(&ints(terms), values, &ints(counts));
    }
}

impl Draft {
    fn vars_of(&mut self, terms: &Array<Int>) -> Vec<Var> {
        terms.iter().map(|&term| self.var_of(term)).collect()
    }

    fn agree<A, B>(&mut self, global: &'static str, left: &Array<A>, right: &Array<B>) -> bool {
        let agree =
            (left.is_empty() && right.is_empty()) || left.index_sets() == right.index_sets();
        if !agree {
            self.fail(Cause::Mismatch(global));
        }
        agree
    }

    fn task(&mut self, start: Int, duration: Int) -> Task {
        let (start, duration) = (self.var_of(start), self.amount(duration));
        Task { start, duration }
    }

    /// A variable that equals `term`, and whose domain holds nothing negative.
    fn amount(&mut self, term: Int) -> Var {
        let var = self.var_of(term);
        let is_valid = self.literal(var.at_least(0));
        self.require(is_valid);
        var
    }

    fn all_different(&mut self, terms: &Array<Int>) {
        match *terms.as_slice() {
            [] | [_] => {}
            [left, right] => {
                let differ = self.compare(left, Relation::Differs, right);
                self.require(differ);
            }
            _ => {
                let vars = self.vars_of(terms);
                self.post(Constraint::AllDifferent(vars));
            }
        }
    }

    fn cumulative(
        &mut self,
        starts: &Array<Int>,
        durations: &Array<Int>,
        demands: &Array<Int>,
        capacity: Int,
    ) {
        let name = "cumulative";
        if !self.agree(name, starts, durations)
            || !self.agree(name, starts, demands)
            || starts.is_empty()
        {
            return;
        }
        if durations
            .iter()
            .chain(demands)
            .any(|&term| self.known_domain(term).first() < Some(0))
        {
            return self.fail(Cause::Negative(name, "durations and demands"));
        }
        let has_room = self.compare(0.into(), Relation::AtMost, capacity);
        self.require(has_room);
        let mut cumulative = Cumulative {
            tasks: Vec::new(),
            demands: Vec::new(),
            capacity: self.var_of(capacity),
        };
        for ((&start, &duration), &demand) in starts.iter().zip(durations).zip(demands) {
            if self.bounds(duration).1 > 0 && self.bounds(demand).1 > 0 {
                cumulative.tasks.push(self.task(start, duration));
                cumulative.demands.push(self.amount(demand));
            }
        }
        if !cumulative.tasks.is_empty() {
            self.post(Constraint::Cumulative(Box::new(cumulative)));
        }
    }

    fn disjunctive(&mut self, starts: &Array<Int>, durations: &Array<Int>, is_strict: bool) {
        if !self.agree("disjunctive", starts, durations) {
            return;
        }
        let mut tasks = Vec::with_capacity(starts.len());
        for (&start, &duration) in starts.iter().zip(durations) {
            if is_strict || self.bounds(duration) != (0, 0) {
                tasks.push(self.task(start, duration));
            }
        }
        if tasks.len() < 2 {
            return;
        }
        if is_strict
            || tasks
                .iter()
                .all(|task| self.var_bounds(task.duration).0 > 0)
        {
            return self.post(Constraint::Disjunctive(tasks));
        }
        // A resource of capacity one lets a task of no length lie anywhere.
        let capacity = self.constant(1);
        let demands = vec![capacity; tasks.len()];
        self.post(Constraint::Cumulative(Box::new(Cumulative {
            tasks,
            demands,
            capacity,
        })));
    }

    fn bin_packing(
        &mut self,
        bin_set: &IntSet,
        mut capacities: Vec<i64>,
        bins: &Array<Int>,
        sizes: &Array<i64>,
    ) {
        let name = "bin_packing";
        if !self.agree(name, bins, sizes) {
            return;
        }
        if sizes.iter().chain(&capacities).any(|&amount| amount < 0) {
            return self.fail(Cause::Negative(name, "sizes and capacities"));
        }
        if let Some(&size) = sizes.iter().find(|&&size| size > MAX_VALUE) {
            return self.fail(Cause::TooWide(0, size));
        }
        // No bin can hold more than everything, and this keeps sums of capacities in range.
        let total: i64 = sizes.iter().sum();
        capacities
            .iter_mut()
            .for_each(|capacity| *capacity = total.min(*capacity));
        let bin_of_item = self.vars_of(bins);
        for &bin in &bin_of_item {
            let exists = self.member(bin.into(), bin_set);
            self.require(exists);
        }
        if let Some(first_bin) = bin_set.first().filter(|_| !bins.is_empty()) {
            let sizes = sizes.as_slice().to_vec();
            let packing = BinPacking {
                bin_of_item,
                sizes,
                first_bin,
                capacities,
            };
            self.post(Constraint::BinPacking(Box::new(packing)));
        }
    }

    fn bin_packing_load(&mut self, loads: &Array<Int>, bins: &Array<Int>, sizes: &Array<i64>) {
        let bin_set = loads.index_set(0);
        let capacities = loads
            .iter()
            .map(|&load| self.bounds(load).1.max(0))
            .collect();
        self.bin_packing(&bin_set, capacities, bins, sizes);
        for (bin, &load) in bin_set.iter().zip(loads) {
            let mut contents = Vec::with_capacity(bins.len());
            for (&choice, &size) in bins.iter().zip(sizes) {
                let is_here = self.compare(choice, Relation::Equals, bin.into());
                contents.push((size, self.indicator(is_here)));
            }
            let total = self.weighted_sum(contents);
            let adds_up = self.compare(total, Relation::Equals, load);
            self.require(adds_up);
        }
        let all_loads = self.weighted_sum(loads.iter().map(|&load| (1, load)));
        let all_sizes = self.weighted_sum(sizes.iter().map(|&size| (1, size.into())));
        let nothing_is_lost = self.compare(all_loads, Relation::Equals, all_sizes);
        self.require(nothing_is_lost);
    }

    fn global_cardinality(&mut self, terms: &Array<Int>, values: &Array<i64>, counts: &Array<Int>) {
        if !self.agree("global_cardinality", values, counts) {
            return;
        }
        let mut listed: Vec<(i64, Int)> =
            values.iter().copied().zip(counts.iter().copied()).collect();
        listed.sort_by_key(|&(value, _)| value);
        let mut counts = Vec::with_capacity(listed.len());
        for repeats in listed.chunk_by(|left, right| left.0 == right.0) {
            let (value, mut count) = repeats[0];
            if !(-MAX_VALUE..=MAX_VALUE).contains(&value) {
                count = 0.into();
            } else {
                counts.push((value, self.var_of(count)));
            }
            for &(_, other) in repeats {
                let agree = self.compare(other, Relation::Equals, count);
                self.require(agree);
            }
        }
        let vars = self.vars_of(terms);
        self.post(Constraint::Cardinality(Box::new(Cardinality {
            vars,
            counts,
        })));
    }
}
