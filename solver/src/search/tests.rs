//! The exchange, as the last line of defence against a faulty schema.

use std::ops::ControlFlow;

use multitac_syntax::IntSet;

use super::{Exchange, Fault, Found, Options};
use crate::{Builder, Problem, Violation};

/// `x < y` over `0..3`.
fn ordered_pair(minimizes_y: bool) -> Problem {
    let builder = Builder::new();
    let [x, y] = [(); 2].map(|()| builder.int_var(&IntSet::range(0, 3)));
    builder.require(builder.lt(x, y));
    builder.show(x);
    if minimizes_y {
        builder.minimize(y);
    }
    builder.finish().unwrap()
}

/// What reaches the caller when a schema submits `offers`, and the fault if there is one.
fn passed_on(problem: &Problem, offers: &[[i64; 2]]) -> (Vec<Vec<i64>>, Option<Fault>) {
    let mut seen = Vec::new();
    let mut record = |found: Found| {
        seen.push(found.values.to_vec());
        ControlFlow::Continue(())
    };
    let options = Options {
        all_solutions: true,
        ..Options::default()
    };
    let mut exchange = Exchange::new(problem, &options, &mut record);
    offers.iter().for_each(|offer| exchange.submit(offer));
    let fault = exchange.outcome().and_then(Result::err);
    (seen, fault)
}

#[test]
fn an_invalid_solution_ends_the_search_and_is_never_shown() {
    let (seen, fault) = passed_on(&ordered_pair(false), &[[0, 1], [2, 2], [1, 2]]);
    assert_eq!(seen, [[0, 1]]);
    assert_eq!(fault.unwrap().0, Violation::Constraint(0));
}

#[test]
fn solutions_that_print_alike_are_shown_once() {
    let (seen, fault) = passed_on(&ordered_pair(false), &[[0, 1], [0, 2], [1, 2]]);
    assert_eq!(seen, [[0, 1], [1, 2]]);
    assert!(fault.is_none());
}

#[test]
fn only_improvements_are_shown() {
    let (seen, _) = passed_on(&ordered_pair(true), &[[0, 2], [1, 2], [0, 3], [0, 1]]);
    assert_eq!(seen, [[0, 2], [0, 1]]);
}
