//! Calls an operator's function, exactly as the operator table spells it.

use multitac_solver::runtime::{self, Graph};
use multitac_solver::{Bool, Builder, Int};
use multitac_syntax::{Array, EnumType, IntSet, OpResult, ops};

use super::value::{Held, Value, with_array};
use crate::plan::Op;
use crate::plan::table::operator_table;

/// What an operator may take before its parameters.
#[derive(Clone, Copy)]
pub struct Receivers<'a> {
    pub builder: &'a Builder,
    pub graph: &'a Graph<'a>,
}

#[rustfmt::skip]
macro_rules! rust_type {
    (Unit) => { () };
    (Bool) => { bool };
    (Int) => { i64 };
    (Float) => { f64 };
    (String) => { String };
    (Set) => { IntSet };
    (Names) => { EnumType };
    (VarBool) => { Bool };
    (VarInt) => { Int };
    (Any) => { T };
    ([$element:ident]) => { Array<rust_type!($element)> };
}

/// The next argument: by value if its type is `Copy`, and else by reference.
#[rustfmt::skip]
macro_rules! argument {
    ($next:ident, Bool) => { $next().get::<bool>() };
    ($next:ident, Int) => { $next().get::<i64>() };
    ($next:ident, Float) => { $next().get::<f64>() };
    ($next:ident, VarBool) => { $next().get::<Bool>() };
    ($next:ident, VarInt) => { $next().get::<Int>() };
    ($next:ident, $other:tt) => { <rust_type!($other)>::held_by($next()) };
}

#[rustfmt::skip]
macro_rules! invoke {
    ($on:ident, fixed, (infix $symbol:tt), $left:expr, $right:expr) => { $left $symbol $right };
    ($on:ident, fixed, (prefix $symbol:tt), $operand:expr) => { $symbol $operand };
    ($on:ident, fixed, ($function:path) $(, $each:expr)*) => { $function($($each),*) };
    ($on:ident, graph, ($function:path) $(, $each:expr)*) => { $function($on.graph, $($each),*) };
    ($on:ident, $builds:ident, ($function:path) $(, $each:expr)*) => { $function($on.builder, $($each),*) };
}

#[rustfmt::skip]
macro_rules! outcome {
    (total, $result:tt, $call:expr) => { outcome!(fails, $result, Ok($call)) };
    ($fails:ident, $result:tt, $call:expr) => { OpResult::<rust_type!($result)>::map($call, Into::into) };
}

macro_rules! match_operator {
    ($op:ident, $arguments:ident, $on:ident, $otherwise:expr, $(
        $name:ident $names:tt $mode:ident $failure:ident $callee:tt
        ($($parameter:tt),*) -> $result:tt $($keeps:ident)?;
    )+) => {{
        let mut taken = 0;
        let mut next = || {
            taken += 1;
            $arguments[taken - 1]
        };
        match $op {
            $(Op::$name => outcome!(
                $failure,
                $result,
                invoke!($on, $mode, $callee $(, argument!(next, $parameter))*)
            ),)+
            _ => $otherwise,
        }
    }};
}

macro_rules! dispatch {
    (plain { $($plain:tt)+ } generic { $($generic:tt)+ }) => {
        #[allow(clippy::unit_arg, reason = "every result is wrapped alike")]
        pub fn apply(op: Op, arguments: &[&Value], on: Receivers) -> OpResult<Value> {
            let generic = || with_array!(arguments[0], array => apply_generic(op, array, arguments));
            match_operator!(op, arguments, on, generic(), $($plain)+)
        }

        /// `first` is the first argument again, and settles the element type.
        fn apply_generic<T: Clone>(op: Op, _first: &Array<T>, arguments: &[&Value]) -> OpResult<Value>
        where
            Array<T>: Held,
        {
            match_operator!(op, arguments, on, unreachable!("{op:?} is not generic"), $($generic)+)
        }
    };
}

operator_table!(dispatch);
