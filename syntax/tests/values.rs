use std::collections::BTreeSet;

use multitac_syntax::{Array, IntSet, OpError, ops};

/// Every subset of six neighbouring integers.
fn subsets(first: i64) -> impl Iterator<Item = (BTreeSet<i64>, IntSet)> {
    (0..64).map(move |bits| {
        let members = (0..6)
            .filter(|bit| bits >> bit & 1 == 1)
            .map(|bit| first + bit);
        (members.clone().collect(), members.rev().collect())
    })
}

#[test]
fn sets_agree_with_the_standard_library_even_at_the_ends_of_the_integers() {
    for first in [i64::MIN, -2, i64::MAX - 5] {
        for (a, left) in subsets(first) {
            assert!(left.iter().eq(a.iter().copied()));
            assert_eq!(left.len(), a.len() as u64);
            assert_eq!(
                (left.first(), left.last()),
                (a.first().copied(), a.last().copied())
            );
            assert!((first..=first + 5).all(|value| left.contains(value) == a.contains(&value)));
            for (b, right) in subsets(first) {
                assert_eq!(left.union(&right), (&a | &b).into_iter().collect());
                assert_eq!(left.intersect(&right), (&a & &b).into_iter().collect());
                assert_eq!(left.diff(&right), (&a - &b).into_iter().collect());
                assert_eq!(left.symdiff(&right), (&a ^ &b).into_iter().collect());
                assert_eq!(left.is_subset(&right), a.is_subset(&b));
                assert_eq!(left.cmp(&right), a.cmp(&b));
            }
        }
    }
}

#[test]
fn arrays_check_every_index() {
    let index_sets = [IntSet::range(-1, 0), IntSet::range(i64::MAX - 2, i64::MAX)];
    let array = Array::new(&index_sets, (0..6).collect()).unwrap();
    assert_eq!(array.index_sets(), index_sets);
    for offset in 0..6 {
        assert_eq!(array.get(&array.index_at(offset)), Some(&offset));
    }
    for index in [&[1, i64::MAX][..], &[-2, i64::MAX], &[0, i64::MIN], &[0]] {
        assert!(array.at(index).unwrap_err().is_undefined());
    }
    assert!(array.reshape(&[IntSet::range(1, 5)]).is_err());
    assert!(
        array
            .reshape(&[IntSet::from_ranges([(1, 3), (5, 7)])])
            .is_err()
    );
    assert_eq!(ops::concat(&array, &array).get(&[7]), Some(&0));
}

#[test]
fn operators_tell_undefined_from_overflow() {
    assert_eq!((ops::div(-7, 2), ops::modulo(-7, 2)), (Ok(-3), Ok(-1)));
    assert_eq!(
        (ops::modulo(i64::MIN, -1), ops::round(-2.5)),
        (Ok(0), Ok(-3))
    );
    let powers = [
        ops::pow(0, 0),
        ops::pow(-1, -3),
        ops::pow(2, -1),
        ops::pow(-2, 63),
    ];
    assert_eq!(powers, [1, -1, 0, i64::MIN].map(Ok));
    for result in [
        ops::div(1, 0),
        ops::modulo(1, 0),
        ops::pow(0, -1),
        ops::min([]),
    ] {
        assert_eq!(ops::or_false(result.map(|_| true)), Ok(false));
    }
    for result in [
        ops::div(i64::MIN, -1),
        ops::abs(i64::MIN),
        ops::pow(2, 63),
        ops::sum([i64::MAX, 1]),
        ops::floor(i64::MAX as f64),
        ops::card(&IntSet::range(0, i64::MAX)),
    ] {
        assert_eq!(ops::or_false(result.map(|_| true)), Err(OpError::Overflow));
    }
}
