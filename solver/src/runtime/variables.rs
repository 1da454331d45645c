//! Operators on variables, in the forms that a model's code calls.

use multitac_syntax::{Array, IntSet, OpError, OpResult, Value};

use super::arrays::filled;
use crate::{Bool, Builder, Int, Term, ValueRule, Var, VariableRule};

/// A handle from the builder: [`Int`] or [`Bool`].
pub trait Handle: Copy {
    /// The type of its value in a solution.
    type Value: Clone + Into<Value>;

    fn constant(value: i64) -> Self;

    /// A new decision variable. A Boolean's domain is part of `0..1`.
    fn declare(builder: &Builder, domain: &IntSet) -> Self;

    /// An equal handle whose value can be read from a solution.
    fn define(self, builder: &Builder) -> Self;

    fn to_int(self, builder: &Builder) -> Int;

    /// The variable behind a handle from [`Self::declare`].
    fn variable(self) -> Option<Var>;

    /// The value of a handle from [`Self::declare`] or [`Self::define`].
    fn value_in(self, values: &[i64]) -> Self::Value;
}

const UNDECLARED: &str = "only declared and defined handles are read from a solution";

impl Handle for Int {
    type Value = i64;

    fn constant(value: i64) -> Self {
        value.into()
    }

    fn declare(builder: &Builder, domain: &IntSet) -> Self {
        builder.int_var(domain)
    }

    fn define(self, builder: &Builder) -> Self {
        builder.define_int(self)
    }

    fn to_int(self, _: &Builder) -> Int {
        self
    }

    fn variable(self) -> Option<Var> {
        self.var()
    }

    fn value_in(self, values: &[i64]) -> i64 {
        self.value(values).expect(UNDECLARED)
    }
}

impl Handle for Bool {
    type Value = bool;

    fn constant(value: i64) -> Self {
        (value != 0).into()
    }

    fn declare(builder: &Builder, domain: &IntSet) -> Self {
        let variable = builder.bool_var();
        if domain.len() == 1 {
            builder.require(if domain.contains(1) {
                variable
            } else {
                !variable
            });
        }
        variable
    }

    fn define(self, builder: &Builder) -> Self {
        builder.define_bool(self)
    }

    fn to_int(self, builder: &Builder) -> Int {
        builder.bool_to_int(self)
    }

    fn variable(self) -> Option<Var> {
        self.lit().map(|lit| lit.var)
    }

    fn value_in(self, values: &[i64]) -> bool {
        self.value(values).expect(UNDECLARED)
    }
}

/// The values that a solution gives to a top-level array of variables.
pub fn values_in<T: Handle>(handles: &Array<T>, values: &[i64]) -> Array<T::Value> {
    handles.map(|handle| handle.value_in(values))
}

/// Makes solutions that differ in any of `handles` count as different.
pub fn distinguish_by<T: Handle>(builder: &Builder, handles: &[T]) {
    for handle in handles {
        builder.show(handle.to_int(builder));
    }
}

pub fn bools_to_vars(values: &Array<bool>) -> Array<Bool> {
    values.map(|&value| value.into())
}

pub fn ints_to_vars(values: &Array<i64>) -> Array<Int> {
    values.map(|&value| value.into())
}

pub fn var_bools_to_ints(builder: &Builder, conditions: &Array<Bool>) -> Array<Int> {
    conditions.map(|&condition| builder.bool_to_int(condition))
}

pub fn var_lesser(builder: &Builder, left: Int, right: Int) -> Int {
    builder.min([left, right])
}

pub fn var_greater(builder: &Builder, left: Int, right: Int) -> Int {
    builder.max([left, right])
}

pub fn var_sum(builder: &Builder, terms: &Array<Int>) -> Int {
    builder.sum(terms.iter().copied())
}

pub fn var_product(builder: &Builder, terms: &Array<Int>) -> Int {
    let multiply = |product, &term| builder.mul(product, term);
    terms.iter().fold(1.into(), multiply)
}

fn non_empty(terms: &Array<Int>) -> OpResult<impl Iterator<Item = Int>> {
    if terms.is_empty() {
        return Err(OpError::undefined(
            "the minimum or maximum of an empty array",
        ));
    }
    Ok(terms.iter().copied())
}

pub fn var_min(builder: &Builder, terms: &Array<Int>) -> OpResult<Int> {
    Ok(builder.min(non_empty(terms)?))
}

pub fn var_max(builder: &Builder, terms: &Array<Int>) -> OpResult<Int> {
    Ok(builder.max(non_empty(terms)?))
}

/// The least of the terms that are present, undefined where none is.
pub fn var_min_where(
    builder: &Builder,
    present: &Array<Bool>,
    terms: &Array<Int>,
) -> OpResult<Int> {
    let highest = terms.iter().map(|&term| builder.upper_bound(term)).max();
    var_min(builder, &padded(builder, present, terms, highest))
}

/// The greatest of the terms that are present, undefined where none is.
pub fn var_max_where(
    builder: &Builder,
    present: &Array<Bool>,
    terms: &Array<Int>,
) -> OpResult<Int> {
    let lowest = terms.iter().map(|&term| builder.lower_bound(term)).min();
    var_max(builder, &padded(builder, present, terms, lowest))
}

/// Assumes that some term is present, and puts `filler` in place of those that are not.
fn padded(
    builder: &Builder,
    present: &Array<Bool>,
    terms: &Array<Int>,
    filler: Option<i64>,
) -> Array<Int> {
    builder.assume(var_any(builder, present));
    let pad = |(&is_present, &term)| builder.if_then_else(is_present, term, filler.unwrap_or(0));
    present.iter().zip(terms).map(pad).collect()
}

pub fn element(builder: &Builder, array: &Array<impl Term>, indices: &Array<Int>) -> Int {
    builder.element(array, indices.as_slice())
}

pub fn bool_element(
    builder: &Builder,
    array: &Array<impl Copy + Into<Bool>>,
    indices: &Array<Int>,
) -> Bool {
    builder.bool_element(array, indices.as_slice())
}

pub fn var_all(builder: &Builder, conditions: &Array<Bool>) -> Bool {
    builder.all(conditions.iter().copied())
}

pub fn var_any(builder: &Builder, conditions: &Array<Bool>) -> Bool {
    builder.any(conditions.iter().copied())
}

pub fn is_fixed(builder: &Builder, term: Int) -> bool {
    builder.fixed_value(term).is_some()
}

pub fn fix(builder: &Builder, term: Int) -> OpResult<i64> {
    let value = builder.fixed_value(term);
    value.ok_or_else(|| OpError::fatal("`fix` was given a variable that is not fixed"))
}

/// A local variable. With an empty domain it is undefined, which fails only its own context.
pub fn new_int(builder: &Builder, domain: &IntSet) -> OpResult<Int> {
    check_inhabited(domain)?;
    Ok(builder.int_var(domain))
}

pub fn new_ints(
    builder: &Builder,
    index_sets: &Array<IntSet>,
    domain: &IntSet,
) -> OpResult<Array<Int>> {
    if !index_sets.iter().any(IntSet::is_empty) {
        check_inhabited(domain)?;
    }
    filled(index_sets.as_slice(), |_| builder.int_var(domain))
}

pub fn new_bools(builder: &Builder, index_sets: &Array<IntSet>) -> OpResult<Array<Bool>> {
    filled(index_sets.as_slice(), |_| builder.bool_var())
}

fn check_inhabited(domain: &IntSet) -> OpResult<()> {
    match domain.is_empty() {
        true => Err(OpError::undefined("the domain of this variable is empty")),
        false => Ok(()),
    }
}

/// `int_search` or `bool_search`. A choice that no schema has falls back on the nearest one.
pub fn branch(builder: &Builder, terms: &Array<Int>, variable: &str, value: &str) {
    let variable = match variable {
        "input_order" => VariableRule::InputOrder,
        "first_fail" | "most_constrained" => VariableRule::SmallestDomain,
        "anti_first_fail" => VariableRule::LargestDomain,
        "smallest" => VariableRule::SmallestMin,
        "largest" => VariableRule::LargestMax,
        "occurrence" => VariableRule::MostConflicts,
        _ => VariableRule::ConflictsPerValue,
    };
    let value = match value {
        "indomain_max" | "outdomain_min" => ValueRule::Max,
        "indomain_median" | "indomain_middle" => ValueRule::Median,
        "indomain_split" | "indomain_interval" => ValueRule::LowerHalf,
        "indomain_reverse_split" => ValueRule::UpperHalf,
        "indomain_random" | "indomain_split_random" => ValueRule::Random,
        _ => ValueRule::Min,
    };
    builder.branch(terms.iter().copied(), variable, value);
}
