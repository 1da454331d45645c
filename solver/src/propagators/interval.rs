//! Interval arithmetic for products, quotients and remainders.
//!
//! Each function takes intervals within the range of values, so no product overflows, and returns
//! one that holds every possible value. On single values the forward functions are exact.

use std::ops::Neg;

/// Empty when `min > max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub min: i64,
    pub max: i64,
}

const HUGE: i64 = i64::MAX;
const EMPTY: Interval = Interval::new(HUGE, -HUGE);
const ANY: Interval = Interval::new(-HUGE, HUGE);

impl Interval {
    pub const fn new(min: i64, max: i64) -> Self {
        Self { min, max }
    }

    pub fn is_empty(self) -> bool {
        self.min > self.max
    }

    fn contains(self, value: i64) -> bool {
        self.min <= value && value <= self.max
    }

    fn meet(self, other: Self) -> Self {
        Self::new(self.min.max(other.min), self.max.min(other.max))
    }

    fn hull(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self::new(self.min.min(other.min), self.max.max(other.max)),
        }
    }

    /// The absolute values.
    fn magnitude(self) -> Self {
        Self::new(self.min.max(-self.max).max(0), self.max.max(-self.min))
    }

    /// The values whose absolute value lies in `magnitude`.
    fn with_magnitude(self, magnitude: Self) -> Self {
        self.meet(magnitude).hull(self.meet(-magnitude))
    }
}

impl Neg for Interval {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.max, -self.min)
    }
}

/// The range of an operation that is monotone in each argument.
fn corners(left: Interval, right: Interval, operation: impl Fn(i64, i64) -> i64) -> Interval {
    let mut range = EMPTY;
    for left in [left.min, left.max] {
        for right in [right.min, right.max] {
            let value = operation(left, right);
            range = range.hull(Interval::new(value, value));
        }
    }
    range
}

/// Joins the cases of a positive and a negative `divisor`. The second is the first with both
/// `other` and the divisor negated.
fn by_sign(
    other: Interval,
    divisor: Interval,
    positive_case: impl Fn(Interval, Interval) -> Interval,
) -> Interval {
    let case = |other, divisor: Interval| {
        let positive = divisor.meet(Interval::new(1, HUGE));
        if positive.is_empty() {
            EMPTY
        } else {
            positive_case(other, positive)
        }
    };
    case(other, divisor).hull(case(-other, -divisor))
}

pub fn product(left: Interval, right: Interval) -> Interval {
    corners(left, right, |left, right| left * right)
}

/// What `other` must be multiplied by to give `product`.
pub fn factor(product: Interval, other: Interval) -> Interval {
    if product.contains(0) && other.contains(0) {
        return ANY;
    }
    by_sign(product, other, |product, other| {
        let rounded_up = -corners(-product, other, i64::div_euclid);
        Interval::new(rounded_up.min, corners(product, other, i64::div_euclid).max)
    })
}

pub fn square(root: Interval) -> Interval {
    product(root.magnitude(), root.magnitude())
}

/// The part of `root` whose squares lie in `square`.
pub fn root(root: Interval, square: Interval) -> Interval {
    if square.max < 0 {
        return EMPTY;
    }
    let least = (square.min - 1)
        .checked_isqrt()
        .map_or(0, |below| below + 1);
    root.with_magnitude(Interval::new(least, square.max.isqrt()))
}

pub fn quotient(dividend: Interval, divisor: Interval) -> Interval {
    by_sign(dividend, divisor, |dividend, divisor| {
        corners(dividend, divisor, |dividend, divisor| dividend / divisor)
    })
}

pub fn dividend_of_quotient(divisor: Interval, quotient: Interval) -> Interval {
    by_sign(quotient, divisor, |quotient, divisor| {
        let greatest = |quotient: i64| match quotient {
            ..0 => quotient * divisor.min,
            _ => (quotient + 1) * divisor.max - 1,
        };
        Interval::new(-greatest(-quotient.min), greatest(quotient.max))
    })
}

pub fn divisor_of_quotient(dividend: Interval, divisor: Interval, quotient: Interval) -> Interval {
    let (whole, times) = (dividend.magnitude(), quotient.magnitude());
    let greatest = whole.max.checked_div(times.min).unwrap_or(HUGE);
    let magnitude = Interval::new(whole.min / (times.max + 1) + 1, greatest);
    let possible = |side: Interval| {
        let side = divisor.meet(side);
        let reached = self::quotient(dividend, side).meet(quotient);
        if reached.is_empty() { EMPTY } else { side }
    };
    possible(magnitude).hull(possible(-magnitude))
}

pub fn remainder(dividend: Interval, divisor: Interval) -> Interval {
    let limit = divisor.magnitude().max - 1;
    let signed = dividend.hull(Interval::new(0, 0));
    let coarse = signed.meet(Interval::new(-limit, limit));
    let times = quotient(dividend, divisor);
    if times.min != times.max {
        return coarse;
    }
    let taken = product(times, divisor);
    coarse.meet(Interval::new(
        dividend.min - taken.max,
        dividend.max - taken.min,
    ))
}

pub fn dividend_of_remainder(
    dividend: Interval,
    divisor: Interval,
    remainder: Interval,
) -> Interval {
    let modulus = divisor.magnitude();
    // One step towards the least dividend with a fitting remainder.
    let least = |dividend: Interval, remainder: Interval| {
        if remainder.min > dividend.min.max(0) {
            return remainder.min;
        }
        if modulus.min != modulus.max || modulus.min == 0 {
            return dividend.min;
        }
        let left_over = dividend.min % modulus.min;
        let multiple = dividend.min - left_over;
        match (left_over > remainder.max, dividend.min < 0) {
            (true, true) => multiple + 1,
            (true, false) => multiple + modulus.min,
            (false, true) => multiple + left_over.max(remainder.min.min(0)),
            (false, false) => multiple + left_over.max(remainder.min),
        }
    };
    Interval::new(least(dividend, remainder), -least(-dividend, -remainder))
}

pub fn divisor_of_remainder(divisor: Interval, remainder: Interval) -> Interval {
    divisor.with_magnitude(Interval::new(remainder.magnitude().min + 1, HUGE))
}
