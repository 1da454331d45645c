//! The domains of a search, and everything else that backtracking must undo.
//!
//! All of it lives in one array of words, so one trail undoes it. The first words are the domains:
//! a *narrow* one is a set of bits, and a *wide* one is a pair of bounds. No domain is ever empty.
//! Each change waits, on the trail or in a list, until propagation has seen it.

use crate::propagators::Conflict;
use crate::{Domains, Lit, Problem, Role, Test, Var};

/// The position of a word that backtracking restores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell(u32);

impl Cell {
    #[inline]
    fn of(var: Var) -> Self {
        Self(var.index() as u32)
    }

    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// A literal on a narrow variable, as the bits of the values that it accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atom {
    pub var: Var,
    pub mask: u64,
}

impl std::ops::Not for Atom {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self {
            var: self.var,
            mask: !self.mask,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Change {
    cell: Cell,
    pub before: u64,
    /// Zero unless the word is a narrow domain.
    pub after: u64,
}

impl Change {
    /// The variable, if it was a domain that changed.
    #[inline]
    pub fn var(self) -> Var {
        Var::from_index(self.cell.index())
    }
}

/// How a domain is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Bit `i` stands for the value `base + i`.
    Narrow { base: i32 },
    /// `saved_at` holds the depth at which the bounds were last trailed. Once a level is enough,
    /// and keeps the trail short however often they move.
    Wide { saved_at: Cell },
}

pub struct Store<'a> {
    problem: &'a Problem,
    shapes: Vec<Shape>,
    words: Vec<u64>,
    /// Only `..trail_end` counts. The rest is room to write a change before knowing if it is one.
    trail: Vec<Change>,
    trail_end: usize,
    /// The length of the trail at the start of each level.
    levels: Vec<usize>,
    /// Propagation has seen the trail up to here.
    trail_seen: usize,
    /// The narrow variables that became fixed. Propagation has yet to see `fixed_seen..fixed_end`.
    fixed: Vec<Var>,
    fixed_seen: usize,
    fixed_end: usize,
    /// Changes of wide domains to propagate, with their former bounds.
    pub moved: Vec<(Var, (i64, i64))>,
    /// Plain checking: an inference about a decision is tested, but not recorded.
    only_checks: bool,
}

#[inline]
pub fn is_single(bits: u64) -> bool {
    bits & bits.wrapping_sub(1) == 0
}

/// The positions of the set bits.
#[inline]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}

/// The lowest `count` bits.
#[inline]
fn low_bits(count: i64) -> u64 {
    ((1_u128 << count.clamp(0, 64)) - 1) as u64
}

#[inline]
fn pack((min, max): (i64, i64)) -> u64 {
    u64::from(min as u32) | u64::from(max as u32) << 32
}

#[inline]
fn unpack(word: u64) -> (i64, i64) {
    ((word as i32).into(), ((word >> 32) as i32).into())
}

impl<'a> Store<'a> {
    pub fn new(problem: &'a Problem, only_checks: bool) -> Self {
        let mut store = Self {
            problem,
            shapes: Vec::with_capacity(problem.var_count()),
            words: vec![0; problem.var_count()],
            trail: Vec::new(),
            trail_end: 0,
            levels: Vec::new(),
            trail_seen: 0,
            fixed: vec![Var::from_index(0); problem.var_count() + 1],
            fixed_seen: 0,
            fixed_end: 0,
            moved: Vec::new(),
            only_checks,
        };
        for var in problem.vars() {
            let (min, max) = problem.bounds(var);
            if max - min < 64 {
                // A common base lets two domains be compared bit by bit.
                let base = [0, 1]
                    .into_iter()
                    .find(|&base| base <= min && max < base + 64)
                    .unwrap_or(min);
                let bits = problem.domain(var).iter().map(|value| 1 << (value - base));
                store.words[var.index()] = bits.sum();
                store.shapes.push(Shape::Narrow { base: base as i32 });
            } else {
                store.words[var.index()] = pack((min, max));
                let saved_at = store.new_cell(0);
                store.shapes.push(Shape::Wide { saved_at });
            }
        }
        store
    }

    pub fn new_cell(&mut self, word: u64) -> Cell {
        self.words.push(word);
        Cell(self.words.len() as u32 - 1)
    }

    #[inline]
    pub fn get(&self, cell: Cell) -> u64 {
        self.words[cell.index()]
    }

    #[inline]
    pub fn set(&mut self, cell: Cell, word: u64) {
        self.record(cell, word, 0);
    }

    #[inline]
    fn record(&mut self, cell: Cell, word: u64, after: u64) {
        self.reserve(1);
        let before = std::mem::replace(&mut self.words[cell.index()], word);
        self.trail[self.trail_end] = Change {
            cell,
            before,
            after,
        };
        self.trail_end += 1;
    }

    #[inline]
    fn reserve(&mut self, count: usize) {
        if self.trail_end + count > self.trail.len() {
            self.grow(count);
        }
    }

    #[cold]
    fn grow(&mut self, count: usize) {
        self.trail
            .resize(2 * (self.trail_end + count), Change::default());
    }

    #[inline]
    pub fn trail_length(&self) -> usize {
        self.trail_end
    }

    /// Every change so far must have been propagated.
    pub fn push_level(&mut self) {
        self.levels.push(self.trail_end);
    }

    /// Undoes the latest level and forgets every change that was still to be propagated.
    #[inline]
    pub fn pop_level(&mut self) {
        let start = self.levels.pop().unwrap_or(self.trail_end);
        for change in self.trail[start..self.trail_end].iter().rev() {
            self.words[change.cell.index()] = change.before;
        }
        self.trail_end = start;
        self.trail_seen = start;
        (self.fixed_seen, self.fixed_end) = (0, 0);
        self.moved.clear();
    }

    /// The oldest change of a narrow domain that is still to be propagated.
    #[inline]
    pub fn next_change(&mut self) -> Option<Change> {
        while self.trail_seen < self.trail_end {
            let change = self.trail[self.trail_seen];
            self.trail_seen += 1;
            if change.after != 0 {
                return Some(change);
            }
        }
        None
    }

    /// The next narrow variable that became fixed.
    #[inline]
    pub fn next_fixed(&mut self) -> Option<Var> {
        (self.fixed_seen < self.fixed_end).then(|| {
            self.fixed_seen += 1;
            self.fixed[self.fixed_seen - 1]
        })
    }

    #[inline]
    pub fn shape(&self, var: Var) -> Shape {
        self.shapes[var.index()]
    }

    /// The values left to a narrow variable.
    #[inline]
    pub fn bits(&self, var: Var) -> u64 {
        self.words[var.index()]
    }

    #[inline]
    pub fn is_true(&self, atom: Atom) -> bool {
        self.bits(atom.var) & !atom.mask == 0
    }

    #[inline]
    pub fn is_false(&self, atom: Atom) -> bool {
        self.bits(atom.var) & atom.mask == 0
    }

    /// `None` for a wide variable.
    #[inline]
    pub fn atom(&self, lit: Lit) -> Option<Atom> {
        let Shape::Narrow { base } = self.shape(lit.var) else {
            return None;
        };
        let position = lit.value - i64::from(base);
        let (below, through) = (low_bits(position), low_bits(position + 1));
        let mask = match lit.test {
            Test::Equals => through ^ below,
            Test::Differs => !(through ^ below),
            Test::AtMost => through,
            Test::AtLeast => !below,
        };
        Some(Atom { var: lit.var, mask })
    }

    /// Bit `i` says whether `var` may take the value `first + i`.
    #[inline]
    pub fn window(&self, var: Var, first: i64) -> u64 {
        let Shape::Narrow { base } = self.shape(var) else {
            return low_bits(self.max(var) + 1 - first) & !low_bits(self.min(var) - first);
        };
        match first - i64::from(base) {
            shift @ 0..64 => self.bits(var) >> shift,
            shift @ -63..0 => self.bits(var) << -shift,
            _ => 0,
        }
    }

    /// Makes `lit` hold, even under plain checking.
    pub fn assume(&mut self, lit: Lit) -> Result<(), Conflict> {
        match self.atom(lit) {
            Some(atom) => self.assume_atom(atom),
            None => self.tighten(lit),
        }
    }

    /// Makes `atom` hold, even under plain checking.
    #[inline]
    pub fn assume_atom(&mut self, Atom { var, mask }: Atom) -> Result<(), Conflict> {
        let before = self.bits(var);
        let after = before & mask;
        if after == 0 {
            return Err(Conflict);
        }
        if after != before {
            self.record(Cell::of(var), after, after);
            self.fixed[self.fixed_end] = var;
            self.fixed_end += usize::from(is_single(after));
        }
        Ok(())
    }

    #[inline]
    pub fn infer(&mut self, lit: Lit) -> Result<(), Conflict> {
        if self.is_only_checked(lit.var) && !self.entails(!lit) {
            return Ok(());
        }
        self.assume(lit)
    }

    #[inline]
    pub fn infer_atom(&mut self, atom: Atom) -> Result<(), Conflict> {
        if self.is_only_checked(atom.var) && !self.is_false(atom) {
            return Ok(());
        }
        self.assume_atom(atom)
    }

    #[inline]
    fn is_only_checked(&self, var: Var) -> bool {
        self.only_checks && self.problem.role(var) == Role::Decision
    }

    /// Rules `bit` out of narrow variables, or returns one that has no other value.
    ///
    /// Whether a domain changes is as hard to predict as a coin, so the loop does not branch on it:
    /// it always writes to the trail and to `fixed`, and only their ends depend on the answer.
    #[inline]
    pub fn remove_from_all(&mut self, vars: &[Var], bit: u64) -> Result<(), Var> {
        if self.only_checks {
            let clash = vars.iter().find(|&&var| self.bits(var) == bit);
            return clash.map_or(Ok(()), |&var| Err(var));
        }
        self.reserve(vars.len());
        let (words, trail) = (&mut self.words[..], &mut self.trail[..]);
        let fixed = &mut self.fixed[..];
        let (mut trail_end, mut fixed_end) = (self.trail_end, self.fixed_end);
        let mut outcome = Ok(());
        for &var in vars {
            let before = words[var.index()];
            let after = before & !bit;
            if after == 0 {
                outcome = Err(var);
                break;
            }
            words[var.index()] = after;
            trail[trail_end] = Change {
                cell: Cell::of(var),
                before,
                after,
            };
            fixed[fixed_end] = var;
            let has_changed = after != before;
            trail_end += usize::from(has_changed);
            fixed_end += usize::from(has_changed & is_single(after));
        }
        (self.trail_end, self.fixed_end) = (trail_end, fixed_end);
        outcome
    }

    /// Moves the bounds of a wide variable.
    fn tighten(&mut self, Lit { var, test, value }: Lit) -> Result<(), Conflict> {
        let before @ (mut min, mut max) = unpack(self.bits(var));
        match test {
            Test::Equals => (min, max) = (min.max(value), max.min(value)),
            Test::AtMost => max = max.min(value),
            Test::AtLeast => min = min.max(value),
            Test::Differs if value == min => min += 1,
            Test::Differs => max -= i64::from(value == max),
        }
        if (min, max) == before {
            return Ok(());
        }
        if min > max {
            return Err(Conflict);
        }
        let depth = self.levels.len() as u64;
        match self.shape(var) {
            Shape::Wide { saved_at } if self.get(saved_at) != depth => {
                self.set(saved_at, depth);
                self.set(Cell::of(var), pack((min, max)));
            }
            _ => self.words[var.index()] = pack((min, max)),
        }
        self.moved.push((var, before));
        Ok(())
    }
}

impl Domains for Store<'_> {
    #[inline]
    fn min(&self, var: Var) -> i64 {
        match self.shape(var) {
            Shape::Narrow { base } => i64::from(base) + i64::from(self.bits(var).trailing_zeros()),
            Shape::Wide { .. } => unpack(self.bits(var)).0,
        }
    }

    #[inline]
    fn max(&self, var: Var) -> i64 {
        match self.shape(var) {
            Shape::Narrow { base } => {
                i64::from(base) + 63 - i64::from(self.bits(var).leading_zeros())
            }
            Shape::Wide { .. } => unpack(self.bits(var)).1,
        }
    }

    #[inline]
    fn records_holes(&self, var: Var) -> bool {
        matches!(self.shape(var), Shape::Narrow { .. })
    }

    #[inline]
    fn contains(&self, var: Var, value: i64) -> bool {
        match self.shape(var) {
            Shape::Narrow { base } => {
                let position = value - i64::from(base);
                (0..64).contains(&position) && self.bits(var) >> position & 1 == 1
            }
            Shape::Wide { .. } => (self.min(var)..=self.max(var)).contains(&value),
        }
    }

    #[inline]
    fn size(&self, var: Var) -> u64 {
        match self.shape(var) {
            Shape::Narrow { .. } => self.bits(var).count_ones().into(),
            Shape::Wide { .. } => self.max(var).abs_diff(self.min(var)) + 1,
        }
    }

    #[inline]
    fn is_fixed(&self, var: Var) -> bool {
        match self.shape(var) {
            Shape::Narrow { .. } => is_single(self.bits(var)),
            Shape::Wide { .. } => self.min(var) == self.max(var),
        }
    }
}

/// Implements [`Domains`] for a type with a `store` field.
macro_rules! domains_of_store {
    ($owner:ty) => {
        impl Domains for $owner {
            #[inline]
            fn min(&self, var: Var) -> i64 {
                self.store.min(var)
            }

            #[inline]
            fn max(&self, var: Var) -> i64 {
                self.store.max(var)
            }

            #[inline]
            fn records_holes(&self, var: Var) -> bool {
                self.store.records_holes(var)
            }

            #[inline]
            fn contains(&self, var: Var, value: i64) -> bool {
                self.store.contains(var, value)
            }

            #[inline]
            fn size(&self, var: Var) -> u64 {
                self.store.size(var)
            }

            #[inline]
            fn is_fixed(&self, var: Var) -> bool {
                self.store.is_fixed(var)
            }
        }
    };
}
pub(super) use domains_of_store;
