//! A set of probes, one bit each, that fits a vector register.

use std::mem::transmute;
use std::ops::{BitAnd, BitOr, BitOrAssign, BitXor, Not};

/// How many splits are probed at once.
pub const SPLITS: usize = 64;

/// The compiler splits an array over scalar registers, which made whole searches 40% slower.
#[cfg(target_arch = "x86_64")]
type Register = std::arch::x86_64::__m128i;
#[cfg(not(target_arch = "x86_64"))]
type Register = u128;

/// Two words, whose bits `i` stand for the two sides of split `i`.
#[derive(Clone, Copy)]
pub struct Lanes(Register);

impl Lanes {
    pub const NONE: Self = Self::new([0; 2]);
    pub const ALL: Self = Self::new([u64::MAX; 2]);

    #[inline]
    pub const fn new(sides: [u64; 2]) -> Self {
        // SAFETY: both types are sixteen bytes that may hold any bits.
        Self(unsafe { transmute::<[u64; 2], Register>(sides) })
    }

    #[inline]
    pub fn sides(self) -> [u64; 2] {
        // SAFETY: as in `new`.
        unsafe { transmute::<Register, [u64; 2]>(self.0) }
    }

    #[inline]
    pub fn is_full(self) -> bool {
        self.on_both_sides() == u64::MAX
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.on_either_side() == 0
    }

    /// The splits that have one side or both in the set.
    #[inline]
    pub fn on_either_side(self) -> u64 {
        let [lower, higher] = self.sides();
        lower | higher
    }

    /// The splits that have both sides in the set.
    #[inline]
    pub fn on_both_sides(self) -> u64 {
        let [lower, higher] = self.sides();
        lower & higher
    }
}

macro_rules! bitwise {
    ($($operator:ident $method:ident $sse2:ident),*) => {$(
        impl $operator for Lanes {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                // SAFETY: every x86-64 processor has SSE2.
                #[cfg(target_arch = "x86_64")]
                let register = unsafe { std::arch::x86_64::$sse2(self.0, other.0) };
                #[cfg(not(target_arch = "x86_64"))]
                let register = self.0.$method(other.0);
                Self(register)
            }
        }
    )*};
}
bitwise!(BitAnd bitand _mm_and_si128, BitOr bitor _mm_or_si128, BitXor bitxor _mm_xor_si128);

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
