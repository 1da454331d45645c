//! Literals. With a sign on the variable every bound is an upper bound, so that entailment is one
//! comparison and a wide domain costs nothing to encode.

use std::ops::Not;

use crate::{MAX_VALUE, Var};

/// A variable or its negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Side(pub u32);

impl Side {
    #[inline]
    pub fn plus(var: Var) -> Self {
        Self(2 * var.index() as u32)
    }

    #[inline]
    pub fn minus(var: Var) -> Self {
        Self::plus(var).opposite()
    }

    #[inline]
    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }

    #[inline]
    pub fn var(self) -> Var {
        Var::from_index(self.index() / 2)
    }

    #[inline]
    pub fn is_minus(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Converts between values of the variable and values of this side.
    #[inline]
    pub fn orient(self, value: i64) -> i64 {
        if self.is_minus() { -value } else { value }
    }

    /// A limit beyond every domain is pulled in to one that means the same.
    #[inline]
    pub fn at_most(self, limit: i64) -> Bound {
        let limit = limit.clamp(-MAX_VALUE - 1, MAX_VALUE) as i32;
        Bound { side: self, limit }
    }
}

/// `side <= limit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bound {
    pub side: Side,
    pub limit: i32,
}

impl Bound {
    #[inline]
    pub fn at_most(var: Var, value: i64) -> Self {
        Side::plus(var).at_most(value)
    }

    #[inline]
    pub fn at_least(var: Var, value: i64) -> Self {
        Side::minus(var).at_most(-value)
    }

    #[inline]
    pub fn is_true(var: Var) -> Self {
        Self::at_least(var, 1)
    }

    /// The `t` for which this bound or its negation says `var <= t`.
    #[inline]
    pub fn threshold(self) -> i32 {
        if self.side.is_minus() {
            !self.limit
        } else {
            self.limit
        }
    }
}

impl Not for Bound {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self {
            side: self.side.opposite(),
            limit: !self.limit,
        }
    }
}
