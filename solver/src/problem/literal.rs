//! Variables, and the smallest statements that can be made about one.

use std::ops::Not;

use super::MAX_VALUE;

/// The index of an integer variable. A Boolean is a variable over `0..1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(u32);

impl Var {
    #[inline]
    pub fn from_index(index: usize) -> Self {
        debug_assert!(u32::try_from(index).is_ok());
        Self(index as u32)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn equals(self, value: i64) -> Lit {
        Lit::new(self, Test::Equals, value)
    }

    #[inline]
    pub fn differs(self, value: i64) -> Lit {
        Lit::new(self, Test::Differs, value)
    }

    #[inline]
    pub fn at_most(self, value: i64) -> Lit {
        Lit::new(self, Test::AtMost, value)
    }

    #[inline]
    pub fn at_least(self, value: i64) -> Lit {
        Lit::new(self, Test::AtLeast, value)
    }

    /// The literal that a Boolean variable stands for.
    #[inline]
    pub fn is_true(self) -> Lit {
        self.at_least(1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Test {
    Equals,
    Differs,
    AtMost,
    AtLeast,
}

/// A comparison of one variable with a constant, so `x = 3` needs no Boolean of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit {
    pub var: Var,
    pub test: Test,
    pub value: i64,
}

impl Lit {
    #[inline]
    pub fn new(var: Var, test: Test, value: i64) -> Self {
        Self { var, test, value }
    }

    /// Whether the literal holds when its variable takes `value`.
    #[inline]
    pub fn accepts(self, value: i64) -> bool {
        match self.test {
            Test::Equals => value == self.value,
            Test::Differs => value != self.value,
            Test::AtMost => value <= self.value,
            Test::AtLeast => value >= self.value,
        }
    }

    /// The ranges of values for which the literal holds.
    pub fn accepted_ranges(self) -> Vec<(i64, i64)> {
        let value = self.value;
        match self.test {
            Test::Equals => vec![(value, value)],
            Test::Differs => vec![(-MAX_VALUE, value - 1), (value + 1, MAX_VALUE)],
            Test::AtMost => vec![(-MAX_VALUE, value)],
            Test::AtLeast => vec![(value, MAX_VALUE)],
        }
    }

    /// Whether the literal holds under a value for every variable.
    #[inline]
    pub fn holds(self, values: &[i64]) -> bool {
        self.accepts(values[self.var.index()])
    }
}

impl Not for Lit {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self.test {
            Test::Equals => self.var.differs(self.value),
            Test::Differs => self.var.equals(self.value),
            Test::AtMost => self.var.at_least(self.value + 1),
            Test::AtLeast => self.var.at_most(self.value - 1),
        }
    }
}
