//! Propagates many probes at once through the short clauses on two-valued variables.
//!
//! Each literal holds the set of probes in which it is true, so one pass over the clauses serves
//! them all. The other constraints are left out, which can only hide a failure. The variable in
//! slot `s` has the literals `2 * s` and `2 * s + 1`, for its lower and its higher value.

use rustc_hash::FxHashSet;

use super::lanes::{Lanes, SPLITS};
use crate::backtracking::store::{Atom, Store, is_single, ones};
use crate::backtracking::tree::Tree;
use crate::propagators::Conflict;
use crate::{Domains, Exchange, Lit, Work};

/// A clause of two literals presses this much harder than a clause of three.
const PAIR_WEIGHT: f32 = 8.0;
const PRESSURE_PER_OCCURRENCE: f32 = 0.25;
const LEAST_PRESSURE: f32 = 0.05;
/// Keeps a side that narrows nothing from hiding what the other side narrows.
const LEAST_IMPACT: f32 = 0.01;

const SETUP_WORK_PER_CLAUSE: Work = 60;
const WORK_PER_NODE_ITEM: Work = 12;
const WORK_PER_SWEPT_ITEM: Work = 2;

/// A literal's standing at the node, as bits that can be combined.
const OPEN: u8 = 1;
const HOLDS: u8 = 2;

#[derive(Clone, Default)]
struct Clauses {
    pairs: Vec<[u32; 2]>,
    triples: Vec<[u32; 3]>,
    /// Each stands for a clause and its complement: the three literals are not all alike.
    twins: Vec<[u32; 3]>,
}

pub struct Parallel {
    atoms: Vec<Atom>,
    is_decision: Vec<bool>,
    all: Clauses,
    /// What the node leaves of `all`.
    left: Clauses,
    standing: Vec<u8>,
    /// An estimate of how much each literal constrains the rest, refined from node to node.
    pressure: Vec<f32>,
    /// For each literal, the pressure of the pairs that it would make out of triples.
    credit: Vec<f32>,
    candidates: Vec<(f32, usize)>,
    facts: Vec<Lanes>,
}

#[inline]
fn indices<const N: usize>(clause: &[u32; N]) -> [usize; N] {
    clause.map(|literal| literal as usize)
}

impl Parallel {
    /// `None` unless most of the constraints are clauses that suit it.
    pub fn new(tree: &Tree, exchange: &mut Exchange) -> Option<Self> {
        let mut atoms = Vec::new();
        let mut slots = vec![None; tree.network.degrees().len()];
        let mut literal_of = |atom: &Atom| {
            let (var, bits) = (atom.var, tree.store.bits(atom.var));
            let higher = bits & (bits - 1);
            if higher == 0
                || !is_single(higher)
                || tree.store.is_true(*atom)
                || tree.store.is_false(*atom)
            {
                return None;
            }
            let first = *slots[var.index()].get_or_insert_with(|| {
                atoms.extend([Atom { var, mask: !higher }, Atom { var, mask: higher }]);
                atoms.len() as u32 - 2
            });
            Some(first + u32::from(atom.mask & higher != 0))
        };
        let mut all = Clauses::default();
        let short_clauses = tree.network.short_clauses();
        for clause in short_clauses {
            let mut literals: Vec<u32> = clause
                .iter()
                .map(&mut literal_of)
                .collect::<Option<_>>()
                .unwrap_or_default();
            literals.sort_unstable();
            match literals[..] {
                [a, b] => all.pairs.push([a, b]),
                [a, b, c] => all.triples.push([a, b, c]),
                _ => {}
            }
        }
        exchange.spend(SETUP_WORK_PER_CLAUSE * short_clauses.len() as Work);
        if 2 * all.triples.len() <= tree.network.constraint_count() - all.pairs.len() {
            return None;
        }
        all.find_twins();
        let is_decision = |atom: &Atom| tree.decisions.binary_search(&atom.var).is_ok();
        Some(Self {
            is_decision: atoms.iter().step_by(2).map(is_decision).collect(),
            left: all.clone(),
            all,
            standing: vec![0; atoms.len()],
            pressure: vec![1.0; atoms.len()],
            credit: vec![0.0; atoms.len()],
            candidates: Vec::with_capacity(atoms.len() / 2),
            facts: vec![Lanes::NONE; atoms.len()],
            atoms,
        })
    }

    /// Adds to a settled node what its probes show, and returns the best literal to try.
    pub fn probe(
        &mut self,
        store: &mut Store,
        exchange: &mut Exchange,
    ) -> Result<Option<Lit>, Conflict> {
        for (standing, &atom) in self.standing.iter_mut().zip(&self.atoms) {
            let is_open = !is_single(store.bits(atom.var));
            *standing = OPEN * u8::from(is_open) + HOLDS * u8::from(store.is_true(atom));
        }
        self.left.reduce_from(&self.all, &self.standing);
        exchange.spend(WORK_PER_NODE_ITEM * (self.atoms.len() + self.all.len()) as Work);
        if self.left.len() == 0 {
            return Ok(None);
        }
        self.refine_pressure();
        self.refine_pressure();
        self.pick_candidates();
        let failed = self.saturate(exchange)?;
        for (fact, &atom) in self.facts.iter().zip(&self.atoms) {
            if fact.is_full() {
                store.assume_atom(atom)?;
            }
        }
        Ok(self.best_literal(failed).map(|literal| {
            let var = self.atoms[literal].var;
            var.equals(if literal % 2 == 0 {
                store.min(var)
            } else {
                store.max(var)
            })
        }))
    }

    fn count_credit(&mut self) {
        let (credit, pressure) = (&mut self.credit[..], &self.pressure[..]);
        credit.fill(0.0);
        for triple in &self.left.triples {
            add_credit(indices(triple), pressure, credit);
        }
        for triple in self.left.twins.iter().map(indices) {
            add_credit(triple, pressure, credit);
            add_credit(triple.map(|literal| literal ^ 1), pressure, credit);
        }
    }

    /// One round of the recursive weight heuristic of lookahead solvers.
    fn refine_pressure(&mut self) {
        self.count_credit();
        for [a, b] in self.left.pairs.iter().map(indices) {
            self.credit[a ^ 1] += PAIR_WEIGHT * self.pressure[b];
            self.credit[b ^ 1] += PAIR_WEIGHT * self.pressure[a];
        }
        let occurrences = 3 * self.left.len() - self.left.pairs.len();
        let scale = PRESSURE_PER_OCCURRENCE * occurrences as f32 / total(&self.credit);
        for (pressure, credit) in self.pressure.iter_mut().zip(&self.credit) {
            *pressure = credit * scale + LEAST_PRESSURE;
        }
    }

    /// Gives a lane to each side of the open decisions that press hardest both ways.
    fn pick_candidates(&mut self) {
        let slots = (0..self.is_decision.len())
            .filter(|&slot| self.is_decision[slot] & (self.standing[2 * slot] == OPEN));
        let promise = |slot: usize| self.pressure[2 * slot] * self.pressure[2 * slot + 1];
        self.candidates.clear();
        self.candidates
            .extend(slots.map(|slot| (promise(slot), slot)));
        if self.candidates.len() > SPLITS {
            self.candidates
                .select_nth_unstable_by(SPLITS, |left, right| right.0.total_cmp(&left.0));
            self.candidates.truncate(SPLITS);
        }
        self.facts.fill(Lanes::NONE);
        for (split, &(_, slot)) in self.candidates.iter().enumerate() {
            self.facts[2 * slot] = Lanes::new([1 << split, 0]);
            self.facts[2 * slot + 1] = Lanes::new([0, 1 << split]);
        }
    }

    /// Propagates until the surviving probes stop changing, and returns those that failed.
    fn saturate(&mut self, exchange: &mut Exchange) -> Result<Lanes, Conflict> {
        let (mut known_failed, mut previous_parity) = (Lanes::NONE, Lanes::NONE);
        loop {
            exchange.spend(WORK_PER_SWEPT_ITEM * (self.left.len() + self.facts.len()) as Work);
            self.left.sweep(&mut self.facts);
            let (mut failed, mut parity) = (Lanes::NONE, Lanes::NONE);
            for &[lower, higher] in self.facts.as_chunks().0 {
                failed |= lower & higher;
                parity = parity ^ lower ^ higher;
            }
            if failed.on_both_sides() != 0 {
                return Err(Conflict);
            }
            // Parity is a cheap test of change, and stopping early only weakens the lookahead.
            let is_quiet = ((parity ^ previous_parity) & !failed).is_empty();
            let has_new_failure = !(failed ^ known_failed).is_empty();
            let has_news = (is_quiet || has_new_failure) && self.share_facts(failed);
            if is_quiet && !has_news {
                return Ok(failed);
            }
            (known_failed, previous_parity) = (failed, parity);
        }
    }

    /// What holds on every surviving side of some split holds in all probes.
    /// Returns whether that is news to a surviving one.
    fn share_facts(&mut self, failed: Lanes) -> bool {
        let mut news = Lanes::NONE;
        for fact in &mut self.facts {
            let is_forced = (*fact | failed).on_both_sides() != 0;
            let shared = Lanes::new([u64::from(is_forced).wrapping_neg(); 2]);
            news |= shared & !*fact;
            *fact |= shared;
        }
        !(news & !failed).is_empty()
    }

    /// The milder side of the surviving split that makes the most pairs on both sides.
    fn best_literal(&mut self, failed: Lanes) -> Option<usize> {
        self.count_credit();
        let surviving = !failed.on_either_side();
        let mut impacts = [[LEAST_IMPACT; SPLITS]; 2];
        for (&fact, credit) in self.facts.iter().zip(&self.credit) {
            if !fact.is_full() {
                for (side, splits) in impacts.iter_mut().zip(fact.sides()) {
                    ones(splits & surviving).for_each(|split| side[split] += credit);
                }
            }
        }
        let [lower, higher] = impacts;
        let is_open = |&split: &usize| {
            let sides = self
                .candidates
                .get(split)
                .map(|&(_, slot)| &self.facts[2 * slot..][..2]);
            sides.is_some_and(|sides| sides.iter().all(|side| !side.is_full()))
        };
        let split = ones(surviving)
            .filter(is_open)
            .max_by_key(|&split| (lower[split] * higher[split]).to_bits())?;
        Some(2 * self.candidates[split].1 + usize::from(higher[split] < lower[split]))
    }
}

#[inline(always)]
fn add_credit([a, b, c]: [usize; 3], pressure: &[f32], credit: &mut [f32]) {
    let [x, y, z] = [pressure[a], pressure[b], pressure[c]];
    credit[a ^ 1] += y * z;
    credit[b ^ 1] += x * z;
    credit[c ^ 1] += x * y;
}

/// Sums in strands, which the compiler may put in one vector.
fn total(values: &[f32]) -> f32 {
    let (chunks, rest) = values.as_chunks::<8>();
    let add = |sums: [f32; 8], chunk: &[f32; 8]| std::array::from_fn(|i| sums[i] + chunk[i]);
    chunks.iter().fold([0.0; 8], add).iter().chain(rest).sum()
}

impl Clauses {
    fn len(&self) -> usize {
        self.pairs.len() + self.triples.len() + self.twins.len()
    }

    fn find_twins(&mut self) {
        let known: FxHashSet<[u32; 3]> = self.triples.iter().copied().collect();
        self.triples.retain(|&triple| {
            let complement = triple.map(|literal| literal ^ 1);
            let has_twin = known.contains(&complement);
            if has_twin && triple < complement {
                self.twins.push(triple);
            }
            !has_twin
        });
    }

    /// Keeps what is still open of `all`. Every clause is written, and kept by moving the end of
    /// its list, because a branch on it could not be predicted.
    fn reduce_from(&mut self, all: &Self, standing: &[u8]) {
        self.pairs.resize(all.len(), [0; 2]);
        let mut pair_count = 0;
        for pair in &all.pairs {
            let [a, b] = indices(pair);
            self.pairs[pair_count] = *pair;
            pair_count += usize::from(standing[a] & standing[b] & OPEN);
        }
        for (kept, source, are_twins) in [
            (&mut self.triples, &all.triples, false),
            (&mut self.twins, &all.twins, true),
        ] {
            kept.resize(source.len(), [0; 3]);
            let mut count = 0;
            for triple @ &[a, b, c] in source {
                let [x, y, z] = indices(triple).map(|literal| standing[literal]);
                let open_count = (x & OPEN) + (y & OPEN) + (z & OPEN);
                kept[count] = *triple;
                count += usize::from(open_count == 3);
                // A literal that holds satisfies the clause, and shortens its twin.
                let holds = (x | y | z) & HOLDS != 0;
                let pair = [if x == OPEN { a } else { b }, if z == OPEN { c } else { b }];
                self.pairs[pair_count] = pair.map(|literal| literal ^ u32::from(holds));
                pair_count += usize::from((open_count == 2) & (are_twins | !holds));
            }
            kept.truncate(count);
        }
        self.pairs.truncate(pair_count);
    }

    /// One pass of unit propagation in every probe.
    fn sweep(&self, facts: &mut [Lanes]) {
        // Pairs are cheap and carry most implications, so they get two turns.
        for _ in 0..2 {
            for [a, b] in self.pairs.iter().map(indices) {
                let (not_a, not_b) = (facts[a ^ 1], facts[b ^ 1]);
                facts[a] |= not_b;
                facts[b] |= not_a;
            }
        }
        for [a, b, c] in self.triples.iter().map(indices) {
            let forced = forced_by([facts[a ^ 1], facts[b ^ 1], facts[c ^ 1]]);
            facts[a] |= forced[0];
            facts[b] |= forced[1];
            facts[c] |= forced[2];
        }
        for [a, b, c] in self.twins.iter().map(indices) {
            let (holds, fails) = (
                [facts[a], facts[b], facts[c]],
                [facts[a ^ 1], facts[b ^ 1], facts[c ^ 1]],
            );
            let (forced, denied) = (forced_by(fails), forced_by(holds));
            for (position, literal) in [a, b, c].into_iter().enumerate() {
                facts[literal] = holds[position] | forced[position];
                facts[literal ^ 1] = fails[position] | denied[position];
            }
        }
    }
}

/// The probes in which a clause forces each of its literals, given those in which each is false.
#[inline]
fn forced_by([x, y, z]: [Lanes; 3]) -> [Lanes; 3] {
    [y & z, x & z, x & y]
}
