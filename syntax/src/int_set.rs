//! Immutable sets of integers.
//!
//! A set is a sorted list of non-empty inclusive ranges that neither overlap nor touch. Each set
//! has one representation, so equality and hashing compare it directly.

use std::cmp::Ordering;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// A set of `i64`, cheap to clone. A single range needs no allocation.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct IntSet(Ranges);

#[derive(Clone, Default, PartialEq, Eq, Hash)]
enum Ranges {
    #[default]
    Empty,
    One((i64, i64)),
    Many(Arc<[(i64, i64)]>),
}

impl IntSet {
    /// The set `lo..hi`, both ends included. It is empty when `lo > hi`.
    #[inline]
    pub const fn range(lo: i64, hi: i64) -> Self {
        if lo <= hi {
            Self(Ranges::One((lo, hi)))
        } else {
            Self(Ranges::Empty)
        }
    }

    /// The union of inclusive ranges, which may be empty, overlap or come in any order.
    pub fn from_ranges(ranges: impl IntoIterator<Item = (i64, i64)>) -> Self {
        Self::normalize(ranges.into_iter().collect())
    }

    fn normalize(mut ranges: Vec<(i64, i64)>) -> Self {
        ranges.retain(|(lo, hi)| lo <= hi);
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        Self(match ranges[..] {
            [] => Ranges::Empty,
            [range] => Ranges::One(range),
            _ => Ranges::Many(ranges.into()),
        })
    }

    #[inline]
    fn as_slice(&self) -> &[(i64, i64)] {
        match &self.0 {
            Ranges::Empty => &[],
            Ranges::One(range) => std::slice::from_ref(range),
            Ranges::Many(ranges) => ranges,
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(self.0, Ranges::Empty)
    }

    /// The number of members. The set of all `i64` has one more than it reports.
    pub fn len(&self) -> u64 {
        self.ranges().fold(0, |total: u64, (lo, hi)| {
            total.saturating_add(hi.abs_diff(lo)).saturating_add(1)
        })
    }

    /// The smallest member.
    #[inline]
    pub fn first(&self) -> Option<i64> {
        self.as_slice().first().map(|range| range.0)
    }

    /// The largest member.
    #[inline]
    pub fn last(&self) -> Option<i64> {
        self.as_slice().last().map(|range| range.1)
    }

    #[inline]
    pub fn contains(&self, value: i64) -> bool {
        self.covers(value, value)
    }

    #[inline]
    fn covers(&self, lo: i64, hi: i64) -> bool {
        let ranges = self.as_slice();
        let position = ranges.partition_point(|range| range.1 < hi);
        ranges.get(position).is_some_and(|range| range.0 <= lo)
    }

    /// Whether the set has no holes. The empty set has none.
    #[inline]
    pub fn is_range(&self) -> bool {
        !matches!(self.0, Ranges::Many(_))
    }

    /// The maximal inclusive ranges, in increasing order.
    #[inline]
    pub fn ranges(&self) -> std::iter::Copied<std::slice::Iter<'_, (i64, i64)>> {
        self.as_slice().iter().copied()
    }

    /// The members, in increasing order.
    #[inline]
    pub fn iter(&self) -> Members<'_> {
        self.ranges().flat_map(|(lo, hi)| lo..=hi)
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::from_ranges(self.ranges().chain(other.ranges()))
    }

    pub fn intersect(&self, other: &Self) -> Self {
        if let (Ranges::One(left), Ranges::One(right)) = (&self.0, &other.0) {
            return Self::range(left.0.max(right.0), left.1.min(right.1));
        }
        let (mut left, mut right) = (self.as_slice(), other.as_slice());
        let mut common = Vec::new();
        while let (Some(a), Some(b)) = (left.first(), right.first()) {
            common.push((a.0.max(b.0), a.1.min(b.1)));
            if a.1 < b.1 {
                left = &left[1..];
            } else {
                right = &right[1..];
            }
        }
        Self::normalize(common)
    }

    pub fn diff(&self, other: &Self) -> Self {
        self.intersect(&other.complement())
    }

    pub fn symdiff(&self, other: &Self) -> Self {
        self.diff(other).union(&other.diff(self))
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.ranges().all(|(lo, hi)| other.covers(lo, hi))
    }

    fn complement(&self) -> Self {
        let mut gaps = Vec::new();
        let mut gap_start = Some(i64::MIN);
        for (lo, hi) in self.ranges() {
            gaps.extend(gap_start.zip(lo.checked_sub(1)));
            gap_start = hi.checked_add(1);
        }
        gaps.extend(gap_start.map(|start| (start, i64::MAX)));
        Self::normalize(gaps)
    }
}

/// The members of an [`IntSet`], in increasing order.
pub type Members<'a> = std::iter::FlatMap<
    std::iter::Copied<std::slice::Iter<'a, (i64, i64)>>,
    RangeInclusive<i64>,
    fn((i64, i64)) -> RangeInclusive<i64>,
>;

impl<'a> IntoIterator for &'a IntSet {
    type Item = i64;
    type IntoIter = Members<'a>;

    #[inline]
    fn into_iter(self) -> Members<'a> {
        self.iter()
    }
}

impl FromIterator<i64> for IntSet {
    fn from_iter<I: IntoIterator<Item = i64>>(members: I) -> Self {
        Self::from_ranges(members.into_iter().map(|member| (member, member)))
    }
}

/// MiniZinc's order: the sorted members, compared lexicographically.
impl Ord for IntSet {
    fn cmp(&self, other: &Self) -> Ordering {
        let (left, right) = (self.as_slice(), other.as_slice());
        let Some(at) = left.iter().zip(right).position(|(a, b)| a != b) else {
            return left.len().cmp(&right.len());
        };
        // The range that ends first is a prefix if its set ends too, and else jumps ahead.
        let by_end = match left[at].1 < right[at].1 {
            true if at + 1 == left.len() => Ordering::Less,
            true => Ordering::Greater,
            false if at + 1 == right.len() => Ordering::Greater,
            false => Ordering::Less,
        };
        left[at].0.cmp(&right[at].0).then(by_end)
    }
}

impl PartialOrd for IntSet {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A set with holes and more members than this is written as a union of ranges.
const LONGEST_LISTING: u64 = 1 << 20;

/// MiniZinc's `show` form: `1..3`, `{1,3}` or `{}`.
impl fmt::Display for IntSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if matches!(self.0, Ranges::One(_)) || self.len() > LONGEST_LISTING {
            let ranges: Vec<_> = self
                .ranges()
                .map(|(lo, hi)| format!("{lo}..{hi}"))
                .collect();
            return f.write_str(&ranges.join(" union "));
        }
        let members: Vec<_> = self.iter().map(|member| member.to_string()).collect();
        write!(f, "{{{}}}", members.join(","))
    }
}

impl fmt::Debug for IntSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
