//! The interpreter's values: one variant for each Rust type that generated code would use.
//!
//! The lowering has checked every type, so a value is always the variant that its reader expects.

use multitac_solver::{Bool, Int};
use multitac_syntax::{Array, EnumType, IntSet};

use crate::plan::Scalar;

/// The value of a declaration in an [`Instance`](crate::Instance).
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Unit,
    Bool(bool),
    Int(i64),
    Float(f64),
    String(String),
    Set(IntSet),
    Names(EnumType),
    VarBool(Bool),
    VarInt(Int),
    Bools(Array<bool>),
    Ints(Array<i64>),
    Floats(Array<f64>),
    Strings(Array<String>),
    Sets(Array<IntSet>),
    VarBools(Array<Bool>),
    VarInts(Array<Int>),
}

/// A Rust type that a [`Value`] can hold.
pub(crate) trait Held: Clone + Into<Value> {
    fn held_by(value: &Value) -> &Self;
}

#[cold]
pub(crate) fn mistyped(value: &Value) -> ! {
    unreachable!("the lowering gave {value:?} another type")
}

macro_rules! held {
    ($($variant:ident $rust:ty),+) => {$(
        impl From<$rust> for Value {
            #[inline]
            fn from(value: $rust) -> Self {
                Self::$variant(value)
            }
        }

        impl Held for $rust {
            #[inline]
            fn held_by(value: &Value) -> &Self {
                match value {
                    Value::$variant(held) => held,
                    other => mistyped(other),
                }
            }
        }
    )+};
}

held! {
    Bool bool, Int i64, Float f64, String String, Set IntSet, Names EnumType,
    VarBool Bool, VarInt Int,
    Bools Array<bool>, Ints Array<i64>, Floats Array<f64>, Strings Array<String>,
    Sets Array<IntSet>, VarBools Array<Bool>, VarInts Array<Int>
}

impl From<()> for Value {
    fn from((): ()) -> Self {
        Self::Unit
    }
}

/// Evaluates `$body` with `$array` bound to the array that `$value` holds, whatever its type.
macro_rules! with_array {
    ($value:expr, $array:ident => $body:expr) => {
        match $value {
            Value::Bools($array) => $body,
            Value::Ints($array) => $body,
            Value::Floats($array) => $body,
            Value::Strings($array) => $body,
            Value::Sets($array) => $body,
            Value::VarBools($array) => $body,
            Value::VarInts($array) => $body,
            other => $crate::interpret::mistyped(other),
        }
    };
}
pub(crate) use with_array;

impl Value {
    /// A copy of the value, as the type that the lowering gave it.
    #[inline]
    pub(crate) fn get<T: Held>(&self) -> T {
        T::held_by(self).clone()
    }

    /// An array, indexed from 1, of values of the type `scalar`.
    pub(crate) fn list(scalar: Scalar, elements: &[Self]) -> Self {
        fn collect<T: Held>(elements: &[Value]) -> Array<T> {
            elements.iter().map(Value::get).collect()
        }
        match scalar {
            Scalar::Bool => Self::Bools(collect(elements)),
            Scalar::Int => Self::Ints(collect(elements)),
            Scalar::Float => Self::Floats(collect(elements)),
            Scalar::String => Self::Strings(collect(elements)),
            Scalar::Set => Self::Sets(collect(elements)),
            Scalar::VarBool => Self::VarBools(collect(elements)),
            Scalar::VarInt => Self::VarInts(collect(elements)),
            Scalar::Unit | Scalar::Names => unreachable!("no array holds {scalar:?}"),
        }
    }

    /// The same value with each variable replaced by its value in a solution.
    pub(crate) fn in_solution(&self, values: &[i64]) -> Self {
        use multitac_solver::runtime::{Handle, values_in};
        match self {
            Self::VarBool(handle) => handle.value_in(values).into(),
            Self::VarInt(handle) => handle.value_in(values).into(),
            Self::VarBools(handles) => values_in(handles, values).into(),
            Self::VarInts(handles) => values_in(handles, values).into(),
            fixed => fixed.clone(),
        }
    }

    /// A fixed value, as data files hold it.
    pub(crate) fn into_data(self) -> multitac_syntax::Value {
        match self {
            Self::Bool(value) => value.into(),
            Self::Int(value) => value.into(),
            Self::Float(value) => value.into(),
            Self::String(value) => value.into(),
            Self::Set(value) => value.into(),
            Self::Bools(values) => values.into(),
            Self::Ints(values) => multitac_syntax::Value::Ints(values),
            Self::Floats(values) => values.into(),
            Self::Strings(values) => values.into(),
            Self::Sets(values) => values.into(),
            other => mistyped(&other),
        }
    }
}
