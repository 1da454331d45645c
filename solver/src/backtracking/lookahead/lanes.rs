//! A set of probes, one bit each, that fits a vector register.

use std::ops::{BitAnd, BitOr, BitOrAssign, BitXor, Not};

/// How many splits are probed at once.
pub const SPLITS: usize = 64;

/// Bit `i` of the two words stands for the two sides of split `i`.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub struct Lanes(pub [u64; 2]);

impl Lanes {
    pub const ALL: Self = Self([u64::MAX; 2]);

    #[inline]
    pub fn is_empty(self) -> bool {
        self.on_either_side() == 0
    }

    /// The splits that have one side or both in the set.
    #[inline]
    pub fn on_either_side(self) -> u64 {
        self.0[0] | self.0[1]
    }

    /// The splits that have both sides in the set.
    #[inline]
    pub fn on_both_sides(self) -> u64 {
        self.0[0] & self.0[1]
    }
}

macro_rules! bitwise {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Lanes {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self([self.0[0].$method(other.0[0]), self.0[1].$method(other.0[1])])
            }
        }
    )*};
}
bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl BitOrAssign for Lanes {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Not for Lanes {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}
