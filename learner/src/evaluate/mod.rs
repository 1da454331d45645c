//! Evaluates formulas and scores on many bindings at once, compiling nothing.
//!
//! A [`Context`] is a table with a row for each binding of a scope in some search state. A formula's
//! value there is a bit vector, worked out once however many formulas contain it. A guard extends
//! each row into a run of rows of a child context, and a quantifier folds each run back into one.
//! Only the latest child is kept, so formulas with the same guards should be asked for together.

mod rows;

use std::rc::Rc;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use multitac_solver::Work;
use rustc_hash::FxHashMap;

use crate::formula::{Atom, Connective, Form, Formula, Guard, Quantity};
use crate::rule::{Fold, Generator, Preference, Score};
pub(crate) use rows::{Rows, State};

const WORK_PER_VECTOR: Work = 150;
const WORK_PER_LOOKUP: Work = 8;
const WORK_PER_FOLDED_ROW: Work = 3;
const WORD: usize = usize::BITS as usize;

/// The formulas that it is asked about outlive it, since it remembers them by address.
pub(crate) struct Context<'a> {
    rows: Rows<'a>,
    /// No context may have more rows. Evaluation gives `None` if one would.
    max_rows: usize,
    atoms: FxHashMap<Atom, Rc<FixedBitSet>>,
    formulas: FxHashMap<usize, Rc<FixedBitSet>>,
    quantities: FxHashMap<Quantity, Rc<[i64]>>,
    latest_score: Option<(&'a Arc<Score>, Rc<[i64]>)>,
    child: Option<Box<Child<'a>>>,
    work: Work,
}

struct Child<'a> {
    guard: Guard,
    /// For each row of the parent, where its run of rows ends.
    ends: Vec<usize>,
    context: Context<'a>,
}

impl<'a> Context<'a> {
    pub fn new(rows: Rows<'a>, max_rows: usize) -> Self {
        Self {
            work: WORK_PER_LOOKUP * rows.cell_count() as Work,
            rows,
            max_rows,
            atoms: FxHashMap::default(),
            formulas: FxHashMap::default(),
            quantities: FxHashMap::default(),
            latest_score: None,
            child: None,
        }
    }

    /// The price of everything evaluated so far.
    pub fn work(&self) -> Work {
        self.work + self.child.as_ref().map_or(0, |child| child.context.work())
    }

    fn charge(&mut self, per_row: Work) {
        let rows = self.rows.len() as Work;
        self.work += WORK_PER_VECTOR + per_row * rows + rows / WORD as Work;
    }

    /// How much each row is preferred.
    pub fn preference(&mut self, preference: &'a Preference) -> Option<Rc<[i64]>> {
        self.charge(WORK_PER_FOLDED_ROW);
        Some(match preference {
            Preference::If(condition) => {
                let truth = self.truth(condition)?;
                (0..self.rows.len()).map(|row| truth[row].into()).collect()
            }
            Preference::Most(score) => self.score(score)?,
            Preference::Least(score) => self
                .score(score)?
                .iter()
                .map(|it| it.saturating_neg())
                .collect(),
        })
    }

    fn truth(&mut self, formula: &'a Formula) -> Option<Rc<FixedBitSet>> {
        if let Some(known) = self.formulas.get(&formula.identity()) {
            return Some(known.clone());
        }
        self.charge(0);
        let truth = match &formula.form {
            Form::Literal(literal) if literal.holds => self.atom(literal.atom),
            Form::Literal(literal) => {
                let mut truth = Rc::unwrap_or_clone(self.atom(literal.atom));
                truth.toggle_range(..);
                Rc::new(truth)
            }
            Form::Junction(connective, parts) => {
                let (first, rest) = parts.split_first()?;
                let mut truth = Rc::unwrap_or_clone(self.truth(first)?);
                for part in rest {
                    let part = self.truth(part)?;
                    match connective {
                        Connective::Any => truth.union_with(&part),
                        Connective::All => truth.intersect_with(&part),
                    }
                }
                Rc::new(truth)
            }
            Form::Quantified(connective, guard, body) => {
                let child = self.child(guard)?;
                let body = child.context.truth(body)?;
                let counts = ones_in_runs(&body, &child.ends);
                Rc::new(match connective {
                    Connective::Any => pack(counts.map(|(ones, _)| ones > 0)),
                    Connective::All => pack(counts.map(|(ones, length)| ones == length)),
                })
            }
        };
        self.formulas.insert(formula.identity(), truth.clone());
        Some(truth)
    }

    fn atom(&mut self, atom: Atom) -> Rc<FixedBitSet> {
        if !self.atoms.contains_key(&atom) {
            self.charge(WORK_PER_LOOKUP);
        }
        let truth = self.atoms.entry(atom);
        truth
            .or_insert_with(|| Rc::new(pack(self.rows.truth(&atom).into_iter())))
            .clone()
    }

    fn quantity(&mut self, quantity: Quantity) -> Rc<[i64]> {
        if !self.quantities.contains_key(&quantity) {
            self.charge(WORK_PER_LOOKUP);
        }
        let values = self.quantities.entry(quantity);
        values
            .or_insert_with(|| self.rows.quantity(&quantity).into())
            .clone()
    }

    fn score(&mut self, score: &'a Arc<Score>) -> Option<Rc<[i64]>> {
        if let Some((latest, values)) = &self.latest_score
            && Arc::ptr_eq(latest, score)
        {
            return Some(values.clone());
        }
        let values = match score.as_ref() {
            Score::Quantity(quantity) => self.quantity(*quantity),
            Score::Count(generator) => {
                let (child, passed) = self.generate(generator)?;
                ones_in_runs(&passed, &child.ends)
                    .map(|(ones, _)| ones as i64)
                    .collect()
            }
            Score::Fold(fold, generator, term) => {
                let (child, passed) = self.generate(generator)?;
                let terms = child.context.score(term)?;
                child.context.charge(WORK_PER_FOLDED_ROW);
                match fold {
                    Fold::Sum => fold_runs(&terms, &passed, &child.ends, i64::saturating_add),
                    Fold::Min => fold_runs(&terms, &passed, &child.ends, i64::min),
                    Fold::Max => fold_runs(&terms, &passed, &child.ends, i64::max),
                }
            }
        };
        self.latest_score = Some((score, values.clone()));
        Some(values)
    }

    /// The context inside the guard, and which of its rows pass the filter.
    fn generate(&mut self, generator: &'a Generator) -> Option<(&mut Child<'a>, Rc<FixedBitSet>)> {
        let child = self.child(&generator.guard)?;
        let passed = match &generator.filter {
            Some(filter) => child.context.truth(filter)?,
            None => {
                let mut all = FixedBitSet::with_capacity(child.context.rows.len());
                all.insert_range(..);
                Rc::new(all)
            }
        };
        Some((child, passed))
    }

    fn child(&mut self, guard: &Guard) -> Option<&mut Child<'a>> {
        self.charge(WORK_PER_FOLDED_ROW);
        if self
            .child
            .as_ref()
            .is_none_or(|child| child.guard != *guard)
        {
            self.work = self.work();
            self.child = None;
            let (rows, ends) = self.rows.extend(guard, self.max_rows)?;
            self.child = Some(Box::new(Child {
                guard: *guard,
                ends,
                context: Self::new(rows, self.max_rows),
            }));
        }
        self.child.as_deref_mut()
    }
}

/// Sets a word at a time, with no branch on the bits.
pub(crate) fn pack(mut bits: impl ExactSizeIterator<Item = bool>) -> FixedBitSet {
    let mut packed = FixedBitSet::with_capacity(bits.len());
    for word in packed.as_mut_slice() {
        let numbered = (0..WORD).zip(bits.by_ref());
        *word = numbered.fold(0, |word, (at, bit)| word | usize::from(bit) << at);
    }
    packed
}

/// For each run, how many of its bits are set, and its length.
fn ones_in_runs(
    bits: &FixedBitSet,
    ends: &[usize],
) -> impl ExactSizeIterator<Item = (usize, usize)> {
    let words = bits.as_slice();
    let mut before_word = Vec::with_capacity(words.len() + 1);
    before_word.push(0);
    for (position, word) in words.iter().enumerate() {
        before_word.push(before_word[position] + word.count_ones() as usize);
    }
    let (mut start, mut before_start) = (0, 0);
    ends.iter().map(move |&end| {
        let partial = words
            .get(end / WORD)
            .map_or(0, |word| word & ((1 << (end % WORD)) - 1));
        let before_end = before_word[end / WORD] + partial.count_ones() as usize;
        let run = (before_end - before_start, end - start);
        (start, before_start) = (end, before_end);
        run
    })
}

/// Folds the terms that passed in each run. A run with none gives 0.
fn fold_runs(
    terms: &[i64],
    passed: &FixedBitSet,
    ends: &[usize],
    combine: impl Fn(i64, i64) -> i64,
) -> Rc<[i64]> {
    let mut rows = passed.ones().peekable();
    let fold = |&end: &usize| {
        let run = std::iter::from_fn(|| rows.next_if(|&row| row < end));
        run.map(|row| terms[row]).reduce(&combine).unwrap_or(0)
    };
    ends.iter().map(fold).collect()
}
