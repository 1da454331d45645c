//! Brute-force smallest-first enumeration, after Minton and Underwood, "Small is Beautiful".
//!
//! ```text
//! formula = literal | (and | or)(formula, formula, ...) | (exists | forall)(guard, formula)
//! score   = quantity | count(guard, [formula]) | (sum | min | max)(guard, [formula], score)
//! ```
//!
//! Size is the number of atoms, guards and quantities. A quantifier's body mentions a variable that
//! it binds, and a formula is closed only where the scope is empty. Each list is built once for a
//! scope and a size, from smaller lists, and its order depends on the Language alone.

mod atoms;
mod irreducible;

use std::sync::Arc;

use multitac_model::vocabulary::SortId;
use rustc_hash::FxHashMap;

use crate::Language;
use crate::formula::{Connective, Element, Form, Formula, Guard, Literal};
use crate::rule::{Choice, Fold, Generator, Preference, Score, Target};
use atoms::Scope;
use irreducible::Binder;

/// Larger formulas could bind more variables than a `VariableSet` holds.
pub const MAX_SIZE: usize = 12;

type Memo<T> = FxHashMap<(Vec<SortId>, usize), Arc<[T]>>;

pub struct Enumerator<'a> {
    language: &'a Language<'a>,
    open: Option<Element>,
    formulas: Memo<Formula>,
    scores: Memo<Arc<Score>>,
    steps: u64,
    step_limit: u64,
    is_complete: bool,
}

impl<'a> Enumerator<'a> {
    pub fn new(language: &'a Language<'a>) -> Self {
        Self {
            language,
            open: None,
            formulas: Memo::default(),
            scores: Memo::default(),
            steps: 0,
            step_limit: u64::MAX,
            is_complete: true,
        }
    }

    /// How many combinations of smaller formulas it has looked at.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Cuts every list short once [`steps`](Self::steps) reaches the limit.
    pub fn limit_steps(&mut self, limit: u64) {
        self.step_limit = limit;
    }

    /// Whether no list has been cut short.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    fn step(&mut self) -> Option<()> {
        self.is_complete &= self.steps < self.step_limit;
        self.is_complete.then(|| self.steps += 1)
    }

    /// The rules of one size. Each stands for itself and for its [reverse](Preference::reversed).
    pub fn rules(&mut self, target: Target, size: usize) -> Vec<Preference> {
        let vocabulary = self.language.vocabulary;
        self.set_open(Some(target.element(vocabulary)));
        let scope = target.scope(vocabulary);
        let tells_apart =
            |free: u64| target.choice == Choice::Variable || free >> (scope.len() - 1) != 0;
        let is_positive = |formula: &Formula| match formula.form {
            Form::Literal(literal) => literal.holds,
            Form::Junction(connective, _) => connective == Connective::All,
            Form::Quantified(connective, ..) => connective == Connective::Any,
        };
        let (scores, formulas) = (
            self.scores_over(&scope, size),
            self.formulas_over(&scope, size),
        );
        let scores = scores.iter().filter(|score| tells_apart(score.free()));
        let formulas = formulas
            .iter()
            .filter(|it| tells_apart(it.free) && is_positive(it));
        let scored = scores.cloned().map(Preference::Most);
        scored
            .chain(formulas.cloned().map(Preference::If))
            .collect()
    }

    /// The irreducible formulas of one size over variables of these sorts. With none, they are closed.
    pub fn formulas(&mut self, scope: &[SortId], size: usize) -> Arc<[Formula]> {
        self.set_open(None);
        self.formulas_over(scope, size)
    }

    fn set_open(&mut self, open: Option<Element>) {
        if std::mem::replace(&mut self.open, open) != open {
            self.formulas.clear();
            self.scores.clear();
        }
    }

    fn scope<'s>(&self, sorts: &'s [SortId]) -> Scope<'s>
    where
        'a: 's,
    {
        Scope {
            language: self.language,
            sorts,
            open: self.open,
        }
    }

    fn formulas_over(&mut self, scope: &[SortId], size: usize) -> Arc<[Formula]> {
        let key = (scope.to_vec(), size);
        if let Some(known) = self.formulas.get(&key) {
            return known.clone();
        }
        let mut found = Vec::new();
        match size {
            1 => self.add_literals(scope, &mut found),
            2..=MAX_SIZE => self
                .for_each_guard(scope, |this, binder, inner| {
                    this.add_quantified(binder, inner, size, &mut found)
                })
                .and_then(|()| self.add_junctions(scope, size, &mut found)),
            _ => None,
        };
        self.formulas.entry(key).or_insert(found.into()).clone()
    }

    fn add_literals(&mut self, scope: &[SortId], found: &mut Vec<Formula>) -> Option<()> {
        self.step()?;
        for atom in self.scope(scope).atoms() {
            self.step()?;
            found.extend([true, false].map(|holds| Form::Literal(Literal { atom, holds }).into()));
        }
        Some(())
    }

    /// Visits each guard with the scope inside it, until the steps run out.
    fn for_each_guard(
        &mut self,
        scope: &[SortId],
        mut visit: impl FnMut(&mut Self, &Binder, &[SortId]) -> Option<()>,
    ) -> Option<()> {
        self.step()?;
        let guards: Vec<Guard> = self.scope(scope).guards();
        guards
            .iter()
            .enumerate()
            .try_for_each(|(position, &guard)| {
                let binder = Binder {
                    language: self.language,
                    guard,
                    earlier: &guards[..position],
                    all: &guards,
                };
                let inner = [scope, &self.language.bound_sorts(&guard)].concat();
                visit(self, &binder, &inner)
            })
    }

    fn add_quantified(
        &mut self,
        binder: &Binder,
        inner: &[SortId],
        size: usize,
        found: &mut Vec<Formula>,
    ) -> Option<()> {
        let guard = binder.guard;
        // Over exactly one binding, the two quantifiers say the same.
        let is_single = self.language.reach(&guard).is_single;
        let quantifiers = &Connective::BOTH[..if is_single { 1 } else { 2 }];
        for body in self.formulas_over(inner, size - 1).iter() {
            self.step()?;
            if guard.first > 0 && guard.free_with(body.free) == 0 {
                continue;
            }
            for &quantifier in quantifiers {
                if binder.may_quantify(quantifier, body) {
                    found.push(Form::Quantified(quantifier, guard, body.clone()).into());
                }
            }
        }
        Some(())
    }

    fn add_junctions(
        &mut self,
        scope: &[SortId],
        size: usize,
        found: &mut Vec<Formula>,
    ) -> Option<()> {
        let smaller: Vec<_> = (1..size)
            .map(|part| self.formulas_over(scope, part))
            .collect();
        Connective::BOTH.into_iter().try_for_each(|connective| {
            let all = smaller.iter().flat_map(|list| list.iter());
            let operands: Vec<&Formula> =
                all.filter(|it| it.parts(connective).len() == 1).collect();
            self.extend_junction(connective, &mut Vec::new(), &operands, size, found)
        })
    }

    /// Completes `chosen` in every way, taking later and later operands, which rise in size.
    fn extend_junction(
        &mut self,
        connective: Connective,
        chosen: &mut Vec<Formula>,
        operands: &[&Formula],
        missing: usize,
        found: &mut Vec<Formula>,
    ) -> Option<()> {
        let reaching = |size: usize| operands.partition_point(|operand| operand.size < size);
        let leave_room = 0..reaching(missing / 2 + 1);
        let fill_up = reaching(missing)..reaching(missing + 1);
        for position in leave_room.chain(fill_up) {
            self.step()?;
            let next = operands[position];
            if !chosen
                .iter()
                .all(|part| self.language.may_join(connective, part, next))
            {
                continue;
            }
            chosen.push(next.clone());
            if next.size == missing {
                found.push(Form::Junction(connective, chosen.clone()).into());
            } else {
                let later = &operands[position + 1..];
                self.extend_junction(connective, chosen, later, missing - next.size, found)?;
            }
            chosen.pop();
        }
        Some(())
    }

    fn scores_over(&mut self, scope: &[SortId], size: usize) -> Arc<[Arc<Score>]> {
        let key = (scope.to_vec(), size);
        if let Some(known) = self.scores.get(&key) {
            return known.clone();
        }
        let mut found = Vec::new();
        if size == 1 {
            found.extend(
                self.scope(scope)
                    .quantities()
                    .into_iter()
                    .map(Score::Quantity),
            );
        }
        if (1..=MAX_SIZE).contains(&size) {
            self.for_each_guard(scope, |this, binder, inner| {
                this.add_aggregates(binder, inner, size, &mut found)
            });
        }
        let open = found.into_iter().filter(|score| score.free() != 0);
        self.scores
            .entry(key)
            .or_insert(open.map(Arc::new).collect())
            .clone()
    }

    fn add_aggregates(
        &mut self,
        binder: &Binder,
        inner: &[SortId],
        size: usize,
        found: &mut Vec<Score>,
    ) -> Option<()> {
        // Over exactly one binding, a count is a formula and the three folds agree.
        let folds: &[Fold] = if self.language.reach(&binder.guard).is_single {
            &[Fold::Sum]
        } else {
            found.extend(
                self.generators(binder, inner, size - 1)?
                    .into_iter()
                    .map(Score::Count),
            );
            &[Fold::Sum, Fold::Min, Fold::Max]
        };
        for term_size in 1..size {
            let terms = self.scores_over(inner, term_size);
            let generators = self.generators(binder, inner, size - 1 - term_size)?;
            for term in terms.iter() {
                self.step()?;
                if !binder.is_mentioned(term.free()) || term.has_literal(&|it| binder.settles(it)) {
                    continue;
                }
                for generator in &generators {
                    for &fold in folds {
                        self.step()?;
                        found.push(Score::Fold(fold, generator.clone(), term.clone()));
                    }
                }
            }
        }
        Some(())
    }

    fn generators(
        &mut self,
        binder: &Binder,
        inner: &[SortId],
        filter_size: usize,
    ) -> Option<Vec<Generator>> {
        let guard = binder.guard;
        if filter_size == 0 {
            return Some(vec![Generator {
                guard,
                filter: None,
            }]);
        }
        let mut generators = Vec::new();
        for filter in self.formulas_over(inner, filter_size).iter() {
            self.step()?;
            if binder.may_filter(filter) {
                let filter = Some(filter.clone());
                generators.push(Generator { guard, filter });
            }
        }
        Some(generators)
    }
}
