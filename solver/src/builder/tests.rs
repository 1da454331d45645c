//! One form gives one constraint, however the model spells it. That the constraints mean the right
//! thing is tested against brute force, in `testing`.

use multitac_syntax::{Array, IntSet};

use super::{Bool, Builder, Cause, Int};
use crate::{Constraint, Family, Function, MAX_VALUE, Problem, Role};

type Spelling = fn(&Builder, [Int; 3]) -> Bool;

fn built(spelling: Spelling) -> Problem {
    let builder = Builder::new();
    let variables = [(); 3].map(|()| builder.int_var(&IntSet::range(0, 9)));
    builder.require(spelling(&builder, variables));
    builder.finish().unwrap()
}

/// The one constraint that every spelling gives, with no defined variable.
fn common_form(spellings: &[Spelling]) -> Constraint {
    let first = built(spellings[0]).constraints()[0].clone();
    for (position, &spelling) in spellings.iter().enumerate() {
        let problem = built(spelling);
        assert_eq!(
            problem.constraints(),
            std::slice::from_ref(&first),
            "spelling {position}"
        );
        assert_eq!(problem.definitions(), [], "spelling {position}");
    }
    first
}

#[test]
fn a_disequality_is_recognised() {
    let form = common_form(&[
        |b, [x, y, _]| b.ne(x, y),
        |b, [x, y, _]| !b.eq(x, y),
        |b, [x, y, _]| b.ne(b.sub(x, y), 0),
        |b, [x, y, z]| b.ne(b.add(x, z), b.add(z, y)),
    ]);
    assert!(matches!(form, Constraint::NotEqual(..)));
}

#[test]
fn a_precedence_is_recognised() {
    let form = common_form(&[
        |b, [x, y, _]| b.le(b.add(x, 3), y),
        |b, [x, y, _]| b.gt(b.sub(y, x), 2),
        |b, [x, y, _]| !b.lt(y, b.add(3, x)),
    ]);
    assert!(matches!(form, Constraint::Difference { gap: 3, .. }));
}

#[test]
fn tasks_in_either_order_are_recognised() {
    let form = common_form(&[
        |b, [x, y, _]| b.or(b.le(b.add(x, 2), y), b.le(b.add(y, 3), x)),
        |b, [x, y, _]| !b.and(b.lt(y, b.add(x, 2)), b.lt(x, b.add(y, 3))),
        |b, [x, y, _]| b.implies(b.lt(b.sub(y, x), 2), b.ge(b.sub(x, y), 3)),
    ]);
    assert!(matches!(form, Constraint::Disjunctive(_)));
}

#[test]
fn a_count_that_only_says_some_is_a_clause() {
    let form = common_form(&[
        |b, all| b.any(all.map(|each| b.eq(each, 4))),
        |b, all| b.ge(b.sum(all.map(|each| b.bool_to_int(b.eq(each, 4)))), 1),
        |b, all| b.lt(b.sum(all.map(|each| b.bool_to_int(b.ne(each, 4)))), 3),
    ]);
    assert!(matches!(form, Constraint::Clause(lits) if lits.len() == 3));
}

#[test]
fn a_count_of_values_needs_no_new_variable() {
    let form = common_form(&[
        |b, all| b.le(b.sum(all.map(|each| b.bool_to_int(b.eq(each, 4)))), 1),
        |b, all| b.gt(b.sum(all.map(|each| b.bool_to_int(b.ne(each, 4)))), 1),
    ]);
    assert!(matches!(form, Constraint::Linear(linear) if linear.sum.lits.len() == 3));
}

#[test]
fn a_row_of_costs_is_a_lookup_on_the_decision_itself() {
    let builder = Builder::new();
    let choice = builder.int_var(&IntSet::range(1, 3));
    let total = builder.int_var(&IntSet::range(0, 99));
    let index_sets = [IntSet::range(1, 2), IntSet::range(1, 3)];
    let costs = Array::new(&index_sets, vec![1_i64, 2, 3, 40, 50, 60]).unwrap();
    builder.require(builder.eq(total, builder.element(&costs, &[2.into(), choice])));
    let problem = builder.finish().unwrap();
    let expected = Function::Lookup {
        index: choice.var().unwrap(),
        first: 1,
        table: vec![40, 50, 60],
    };
    assert_eq!(problem.definitions()[0].function, expected);
    assert_eq!(problem.role(total.var().unwrap()), Role::Dependent);
}

#[test]
fn what_does_not_fit_is_an_error_of_its_family() {
    let cause = |spelling: fn(&Builder, Int) -> Bool| {
        let builder = Builder::new();
        let wide = builder.int_var(&IntSet::range(0, MAX_VALUE));
        builder.family(Family(7));
        builder.require(spelling(&builder, wide));
        let error = builder.finish().unwrap_err();
        assert_eq!(error.family, Family(7));
        error.cause
    };
    assert!(matches!(
        cause(|b, x| b.le(b.mul(x, x), 5)),
        Cause::TooWide(..)
    ));
    assert_eq!(cause(|b, x| b.le(b.mul(x, i64::MAX), 5)), Cause::Overflow);
    assert_eq!(cause(|b, x| b.le(b.add(x, i64::MAX), 5)), Cause::Overflow);
}
