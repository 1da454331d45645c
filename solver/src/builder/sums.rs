//! Linear expressions, kept flat and in one normal form however the model spells them.

use multitac_syntax::IntSet;

use super::draft::Draft;
use super::error::Cause;
use super::term::{Bool, BoolForm, Int, IntForm};
use crate::{Function, Lit, MAX_SUM, Sum, Test, Var};

/// A sum in the normal form of [`Sum`], in which a 0/1 variable always counts as a literal.
#[derive(Clone, Debug, Default)]
pub(super) struct Affine {
    pub sum: Sum,
    pub constant: i64,
    pub min: i64,
    pub max: i64,
}

/// Terms as they come, in arithmetic wide enough that nothing wraps before it is checked.
#[derive(Default)]
struct Terms {
    vars: Vec<(Var, i128)>,
    lits: Vec<(Lit, i128)>,
    constant: i128,
}

impl Terms {
    /// Gives a literal and its negation one spelling, so that they merge.
    fn push_lit(&mut self, weight: i128, lit: Lit) {
        if matches!(lit.test, Test::Equals | Test::AtLeast) {
            self.lits.push((lit, weight));
        } else {
            self.constant = self.constant.saturating_add(weight);
            self.lits.push((!lit, -weight));
        }
    }
}

fn merge<T: Copy + Ord>(terms: &mut Vec<(T, i128)>) {
    terms.sort_unstable_by_key(|&(term, _)| term);
    terms.dedup_by(|next, kept| {
        let is_repeat = next.0 == kept.0;
        if is_repeat {
            kept.1 = kept.1.saturating_add(next.1);
        }
        is_repeat
    });
    terms.retain(|&(_, weight)| weight != 0);
}

impl Draft {
    /// The sum of `weight * term` over `parts`.
    pub fn affine(&mut self, parts: impl IntoIterator<Item = (i64, Int)>) -> Affine {
        let mut terms = Terms::default();
        for (weight, term) in parts {
            self.push_term(&mut terms, weight.into(), term);
        }
        self.normalise(terms).unwrap_or_else(|| {
            self.fail(Cause::Overflow);
            Affine::default()
        })
    }

    fn push_term(&self, terms: &mut Terms, weight: i128, term: Int) {
        let constant = match term.0 {
            IntForm::Const(value) => value,
            IntForm::Shifted(var, offset) => {
                if self.is_boolean(var) {
                    terms.push_lit(weight, var.is_true());
                } else {
                    terms.vars.push((var, weight));
                }
                offset
            }
            IntForm::Pending(position) => {
                let affine = &self.sums[position as usize];
                for &(inner, var) in &affine.sum.vars {
                    terms.vars.push((var, weight * i128::from(inner)));
                }
                for &(inner, lit) in &affine.sum.lits {
                    terms.push_lit(weight * i128::from(inner), lit);
                }
                affine.constant
            }
        };
        terms.constant = terms.constant.saturating_add(weight * i128::from(constant));
    }

    /// `None` if the terms can leave the range that [`Sum`] promises.
    fn normalise(&self, mut terms: Terms) -> Option<Affine> {
        merge(&mut terms.vars);
        merge(&mut terms.lits);
        let mut affine = Affine {
            constant: i64::try_from(terms.constant).ok()?,
            ..Affine::default()
        };
        let mut magnitude = affine.constant.checked_abs()?;
        for (var, weight) in terms.vars {
            let weight = i64::try_from(weight).ok()?;
            let (min, max) = self.var_bounds(var);
            let extent = weight
                .checked_abs()?
                .checked_mul(min.abs().max(max.abs()).max(1))?;
            magnitude = magnitude.checked_add(extent)?;
            affine.min += (weight * min).min(weight * max);
            affine.max += (weight * min).max(weight * max);
            affine.sum.vars.push((weight, var));
        }
        for (lit, weight) in terms.lits {
            let weight = i64::try_from(weight).ok()?;
            // Twice, since negating a literal moves its weight into the constant too.
            magnitude = magnitude.checked_add(weight.checked_abs()?.checked_mul(2)?)?;
            affine.constant += weight.min(0);
            affine.max += weight.abs();
            affine
                .sum
                .lits
                .push((weight.abs(), if weight < 0 { !lit } else { lit }));
        }
        (magnitude <= MAX_SUM).then(|| {
            affine.min += affine.constant;
            affine.max += affine.constant;
            affine
        })
    }

    pub fn weighted_sum(&mut self, parts: impl IntoIterator<Item = (i64, Int)>) -> Int {
        let affine = self.affine(parts);
        self.handle(affine)
    }

    fn handle(&mut self, affine: Affine) -> Int {
        Int(match (&affine.sum.vars[..], &affine.sum.lits[..]) {
            ([], []) => IntForm::Const(affine.constant),
            ([(1, var)], []) => IntForm::Shifted(*var, affine.constant),
            ([], [(1, lit)]) if *lit == lit.var.is_true() && self.is_boolean(lit.var) => {
                IntForm::Shifted(lit.var, affine.constant)
            }
            _ => {
                self.sums.push(affine);
                IntForm::Pending(self.sums.len() as u32 - 1)
            }
        })
    }

    pub fn add(&mut self, left: Int, right: Int) -> Int {
        // A start time plus a duration is the commonest sum, and needs no list.
        if let (IntForm::Shifted(var, 0), IntForm::Const(offset)) = (left.0, right.0)
            && i32::try_from(offset).is_ok()
        {
            return Int(IntForm::Shifted(var, offset));
        }
        self.weighted_sum([(1, left), (1, right)])
    }

    /// 1 if `condition` holds, else 0.
    pub fn indicator(&mut self, condition: Bool) -> Int {
        match self.resolve_bool(condition).0 {
            BoolForm::Lit(lit) if lit == lit.var.is_true() && self.is_boolean(lit.var) => {
                lit.var.into()
            }
            BoolForm::Lit(lit) => {
                let sum = Sum {
                    vars: Vec::new(),
                    lits: vec![(1, lit)],
                };
                self.handle(Affine {
                    sum,
                    constant: 0,
                    min: 0,
                    max: 1,
                })
            }
            constant => i64::from(constant == BoolForm::Const(true)).into(),
        }
    }

    pub fn bounds(&self, term: Int) -> (i64, i64) {
        match term.0 {
            IntForm::Const(value) => (value, value),
            IntForm::Shifted(var, offset) => {
                let (min, max) = self.var_bounds(var);
                (min + offset, max + offset)
            }
            IntForm::Pending(position) => {
                let affine = &self.sums[position as usize];
                (affine.min, affine.max)
            }
        }
    }

    pub fn fixed_value(&self, term: Int) -> Option<i64> {
        let (min, max) = self.bounds(term);
        (min == max).then_some(min)
    }

    /// A set that holds every value of `term`.
    pub fn domain(&self, term: Int) -> IntSet {
        match term.0 {
            IntForm::Shifted(var, offset) => shifted(self.declared(var), offset),
            _ => {
                let (min, max) = self.bounds(term);
                IntSet::range(min, max)
            }
        }
    }

    /// [`Self::domain`], less what has been required so far, unless that leaves nothing.
    pub fn known_domain(&self, term: Int) -> IntSet {
        let known = match term.0 {
            IntForm::Shifted(var, offset) => Some(shifted(self.problem.domain(var), offset)),
            IntForm::Pending(position) => self.sum_domains.get(&position).cloned(),
            IntForm::Const(_) => None,
        };
        known
            .filter(|known| !known.is_empty())
            .unwrap_or_else(|| self.domain(term))
    }

    /// A variable that equals `term`.
    pub fn var_of(&mut self, term: Int) -> Var {
        let (sum, constant) = match term.0 {
            IntForm::Const(value) => return self.constant(value),
            IntForm::Shifted(var, 0) => return var,
            _ => {
                let affine = self.affine([(1, term)]);
                (affine.sum, affine.constant)
            }
        };
        self.define(Function::Sum(sum, constant), self.domain(term))
    }

    /// `term` as a variable plus a constant.
    pub fn shifted_var_of(&mut self, term: Int) -> (Var, i64) {
        match term.0 {
            IntForm::Shifted(var, offset) => (var, offset),
            _ => (self.var_of(term), 0),
        }
    }

    /// An equal handle that is not pending.
    pub fn resolve_int(&mut self, term: Int) -> Int {
        match term.0 {
            IntForm::Pending(_) => self.var_of(term).into(),
            _ => term,
        }
    }
}

/// Saturates, which is harmless: no variable reaches the ends of `i64`.
pub(super) fn shifted(set: &IntSet, offset: i64) -> IntSet {
    if offset == 0 {
        return set.clone();
    }
    let moved = |(min, max): (i64, i64)| (min.saturating_add(offset), max.saturating_add(offset));
    IntSet::from_ranges(set.ranges().map(moved))
}
