//! Conflict weights, and the decisions kept sorted by them and by static rules.
//!
//! Only domain sizes are left to look at when choosing, so a choice is a short scan from the front.
//! It picks the variable that [`Chooser`](crate::Chooser) would.

use std::cmp::Reverse;

use super::store::{Store, is_single};
use crate::{Domains, Exchange, Order, Problem, RuleId, Var, VariableRule, Work};

/// A variable starts as if each of its constraints had failed this often.
const WEIGHT_PER_CONSTRAINT: u64 = 5;

const WORK_PER_BUMP: Work = 10;
const WORK_PER_SIZE: Work = 3;
const SETUP_WORK_PER_VAR: Work = 100;
const UNPLACED: u32 = u32::MAX;

/// How the size of a domain enters the order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sizes {
    Ignored,
    Smallest,
    DivideWeight,
}

/// The ranks that static rules give a variable. The lowest is best.
#[derive(Clone, Copy, Default)]
struct Ranks {
    /// By the rules before the one that reads sizes.
    tier: u32,
    /// By the rules before the one that reads weights.
    head: u32,
    /// By all static rules and then by index, so no two are equal.
    tail: u32,
}

pub struct KeptOrder {
    sizes: Sizes,
    reads_weights: bool,
    vars: Vec<Var>,
    positions: Vec<u32>,
    ranks: Vec<Ranks>,
    /// Whether the first domain of two values is the one to choose.
    takes_first_pair: bool,
    /// The variables before this position are fixed.
    fixed: usize,
}

/// The score of each decision under a learned rule, if that rule is static.
pub type StaticScores<'a> = &'a mut dyn FnMut(RuleId) -> Option<Vec<i64>>;

impl KeptOrder {
    /// `None` if the order is not of a kind that can be kept.
    pub fn new(
        problem: &Problem,
        order: &Order,
        decisions: &[Var],
        scores: StaticScores,
    ) -> Option<Self> {
        let places = annotated_places(problem);
        let mut columns: Vec<Vec<i64>> = Vec::new();
        let (mut sizes, mut before_sizes, mut before_weights) = (Sizes::Ignored, None, None);
        for &rule in &order.variables {
            let rule = match (rule, problem.annotation()) {
                (VariableRule::Annotation, []) => continue,
                (VariableRule::Annotation, [only]) => {
                    let covers_all = decisions.iter().all(|var| places[var.index()] != UNPLACED);
                    covers_all.then_some(only.variable)?
                }
                _ => rule,
            };
            let (reads_sizes, reads_weights) = (before_sizes.is_some(), before_weights.is_some());
            match rule {
                VariableRule::Learned(rule) => columns.push(scores(rule)?),
                VariableRule::InputOrder => {
                    columns.push(
                        decisions
                            .iter()
                            .map(|var| -i64::from(places[var.index()]))
                            .collect(),
                    );
                    break;
                }
                VariableRule::SmallestDomain if !reads_sizes && !reads_weights => {
                    (sizes, before_sizes) = (Sizes::Smallest, Some(columns.len()));
                }
                VariableRule::ConflictsPerValue if !reads_sizes && !reads_weights => {
                    (sizes, before_sizes) = (Sizes::DivideWeight, Some(columns.len()));
                    before_weights = before_sizes;
                }
                VariableRule::MostConflicts if !reads_weights => {
                    before_weights = Some(columns.len())
                }
                _ => return None,
            }
        }
        let [tier, head] = [before_sizes, before_weights].map(|count| count.unwrap_or(0));
        Some(Self {
            sizes,
            reads_weights: before_weights.is_some(),
            vars: decisions.to_vec(),
            positions: vec![UNPLACED; problem.var_count()],
            ranks: rank(decisions, &columns, tier, head, problem.var_count()),
            takes_first_pair: false,
            fixed: 0,
        })
    }

    #[inline]
    fn key(&self, var: Var, weights: &[u64]) -> (u32, Reverse<u64>, u32) {
        let ranks = self.ranks[var.index()];
        let weight = if self.reads_weights {
            weights[var.index()]
        } else {
            0
        };
        (ranks.head, Reverse(weight), ranks.tail)
    }

    /// Moves `var` up to where its weight now puts it, and returns how far that was.
    #[inline]
    fn promote(&mut self, var: Var, weights: &[u64]) -> usize {
        if self.positions[var.index()] == UNPLACED {
            return 0;
        }
        let (key, from) = (self.key(var, weights), self.positions[var.index()] as usize);
        let mut to = from;
        while to > 0 && key < self.key(self.vars[to - 1], weights) {
            self.vars[to] = self.vars[to - 1];
            self.positions[self.vars[to].index()] = to as u32;
            to -= 1;
        }
        (self.vars[to], self.positions[var.index()]) = (var, to as u32);
        self.fixed = self.fixed.min(to);
        from - to
    }

    #[inline]
    fn first_open(
        &mut self,
        store: &Store,
        weights: &[u64],
        exchange: &mut Exchange,
    ) -> Option<Var> {
        let skipped = self.vars[self.fixed..]
            .iter()
            .position(|&var| !store.is_fixed(var))?;
        self.fixed += skipped;
        exchange.spend(skipped as Work);
        let open = &self.vars[self.fixed..];
        if self.takes_first_pair {
            let pair = open.iter().position(|&var| is_pair(store.bits(var)));
            exchange.spend(pair.unwrap_or(open.len()) as Work);
            if let Some(position) = pair {
                return Some(open[position]);
            }
        }
        let tier = self.ranks[open[0].index()].tier;
        let (mut best, mut best_size) = (open[0], store.size(open[0]));
        let mut scanned = 0;
        for &var in open[1..]
            .iter()
            .take_while(|var| self.ranks[var.index()].tier == tier)
        {
            // How `var` compares with the best so far if it has `size` values.
            let beats = |size: u64| match self.sizes {
                Sizes::Ignored => false,
                Sizes::Smallest => size < best_size,
                Sizes::DivideWeight => {
                    let merit =
                        |var: Var, divisor| u128::from(weights[var.index()]) * u128::from(divisor);
                    let tail = |var: Var| Reverse(self.ranks[var.index()].tail);
                    (merit(var, best_size), tail(var)) > (merit(best, size), tail(best))
                }
            };
            if !beats(2) {
                break;
            }
            scanned += 1;
            let size = store.size(var);
            if (size > 1) & beats(size) {
                (best, best_size) = (var, size);
            }
        }
        exchange.spend(WORK_PER_SIZE * scanned);
        Some(best)
    }
}

#[inline]
fn is_pair(bits: u64) -> bool {
    let rest = bits & bits.wrapping_sub(1);
    (rest != 0) & is_single(rest)
}

/// Where each variable first occurs in the search annotation, counted through all its steps.
fn annotated_places(problem: &Problem) -> Vec<u32> {
    let mut places = vec![UNPLACED; problem.var_count()];
    let annotated = problem.annotation().iter().flat_map(|step| &step.vars);
    for (place, var) in (0..).zip(annotated) {
        places[var.index()] = places[var.index()].min(place);
    }
    places
}

/// `columns` holds a score for each decision, rule by rule. The first `tier` and `head` of them
/// make the ranks of those names.
fn rank(
    decisions: &[Var],
    columns: &[Vec<i64>],
    tier: usize,
    head: usize,
    var_count: usize,
) -> Vec<Ranks> {
    let scores = |row: usize, count: usize| columns[..count].iter().map(move |column| column[row]);
    let mut rows: Vec<usize> = (0..decisions.len()).collect();
    rows.sort_by(|&left, &right| scores(right, columns.len()).cmp(scores(left, columns.len())));
    let mut ranks = vec![Ranks::default(); var_count];
    for pair in rows.windows(2) {
        let step = |count| u32::from(scores(pair[0], count).ne(scores(pair[1], count)));
        let previous = ranks[decisions[pair[0]].index()];
        ranks[decisions[pair[1]].index()] = Ranks {
            tier: previous.tier + step(tier),
            head: previous.head + step(head),
            tail: previous.tail + 1,
        };
    }
    ranks
}

/// How often each variable has been in a conflict. Old conflicts count as much as new ones, since
/// decay made proofs longer.
pub struct Weights {
    counts: Vec<u64>,
    kept: Option<KeptOrder>,
}

impl Weights {
    pub fn new(degrees: &[u32]) -> Self {
        let initial = |&degree: &u32| 1 + WEIGHT_PER_CONSTRAINT * u64::from(degree);
        Self {
            counts: degrees.iter().map(initial).collect(),
            kept: None,
        }
    }

    /// Sorts `kept`, and keeps it sorted from now on.
    pub fn keep(&mut self, kept: Option<KeptOrder>, store: &Store) -> Work {
        let Some(mut kept) = kept else { return 0 };
        let mut vars = std::mem::take(&mut kept.vars);
        vars.sort_unstable_by_key(|&var| kept.key(var, &self.counts));
        for (position, var) in (0..).zip(&vars) {
            kept.positions[var.index()] = position;
        }
        let is_plain = |&var: &Var| store.records_holes(var) && kept.ranks[var.index()].tier == 0;
        kept.takes_first_pair = kept.sizes == Sizes::Smallest && vars.iter().all(is_plain);
        let work = SETUP_WORK_PER_VAR * vars.len() as Work;
        self.kept = Some(KeptOrder { vars, ..kept });
        work
    }

    #[inline]
    pub fn keeps_order(&self) -> bool {
        self.kept.is_some()
    }

    #[inline]
    pub fn of(&self, var: Var) -> u64 {
        self.counts[var.index()]
    }

    #[inline]
    pub fn bump(&mut self, var: Var) -> Work {
        self.counts[var.index()] += 1;
        let moves = self
            .kept
            .as_mut()
            .map_or(0, |kept| kept.promote(var, &self.counts));
        WORK_PER_BUMP + 2 * moves as Work
    }

    /// Notes that fixed variables may have opened again.
    #[inline]
    pub fn rewind(&mut self) {
        if let Some(kept) = &mut self.kept {
            kept.fixed = 0;
        }
    }

    /// The best open decision by the kept order.
    pub fn first_open(&mut self, store: &Store, exchange: &mut Exchange) -> Option<Var> {
        self.kept
            .as_mut()?
            .first_open(store, &self.counts, exchange)
    }
}
