//! Fixed values as data files hold them, and the shapes that declarations expect of them.
//!
//! A value does not know its enums: a member is its position, counted from 1. The [`Shape`]
//! supplies the names when a value is read or printed.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use crate::{Array, IntSet, OpError, OpResult};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// `_`: a decision variable that the data leaves open.
    Hole,
    /// `<>`, or `null` in JSON.
    Absent,
    Bool(bool),
    /// An integer, or the position of an enum member.
    Int(i64),
    Float(f64),
    String(Arc<str>),
    /// A set of integers, of enum members, or of Booleans as 0 and 1.
    Set(IntSet),
    /// An array that holds only [`Value::Int`]s, in a fifth of the memory.
    Ints(Array<i64>),
    /// Any other array. Its elements are never arrays.
    Array(Array<Value>),
}

impl Value {
    /// An array of `elements`, as [`Value::Ints`] if they allow it.
    pub fn array(elements: Array<Value>) -> Self {
        let ints = elements.try_map(|element| match element {
            Self::Int(int) => Ok(*int),
            _ => Err(()),
        });
        ints.map_or(Self::Array(elements), Self::Ints)
    }

    /// The elements of either kind of array.
    pub fn to_array(&self) -> OpResult<Array<Value>> {
        match self {
            Self::Ints(ints) => Ok(ints.map(|&int| Self::Int(int))),
            Self::Array(elements) => Ok(elements.clone()),
            _ => Err(self.mismatch("an array")),
        }
    }

    /// The index sets of an array, and none for any other value.
    pub fn index_sets(&self) -> Vec<IntSet> {
        match self {
            Self::Ints(ints) => ints.index_sets(),
            Self::Array(elements) => elements.index_sets(),
            _ => Vec::new(),
        }
    }

    /// The same array over other index sets.
    pub fn reshape(&self, index_sets: &[IntSet]) -> OpResult<Self> {
        match self {
            Self::Ints(ints) => ints.reshape(index_sets).map(Self::Ints),
            _ => self.to_array()?.reshape(index_sets).map(Self::Array),
        }
    }

    pub(crate) fn mismatch(&self, expected: &str) -> OpError {
        let found = match self {
            Self::Hole => "`_`".into(),
            Self::Absent => "an absent value".into(),
            Self::Bool(value) => format!("`{value}`"),
            Self::Int(value) => format!("the integer {value}"),
            Self::Float(value) => format!("the float {value:?}"),
            Self::String(value) => format!("the string {value:?}"),
            Self::Set(_) => "a set".into(),
            Self::Ints(_) | Self::Array(_) => "an array".into(),
        };
        OpError::fatal(format!("expected {expected}, found {found}"))
    }
}

/// Conversion from a [`Value`], with MiniZinc's coercions. `From` converts the other way.
pub trait FromValue: Sized {
    fn from_value(value: &Value) -> OpResult<Self>;

    /// Converts a whole [`Value::Ints`]. `i64` overrides this to share the storage.
    fn from_ints(ints: &Array<i64>) -> OpResult<Array<Self>> {
        ints.try_map(|&int| Self::from_value(&Value::Int(int)))
    }
}

impl FromValue for i64 {
    fn from_value(value: &Value) -> OpResult<Self> {
        match *value {
            Value::Int(int) => Ok(int),
            Value::Bool(truth) => Ok(truth.into()),
            _ => Err(value.mismatch("an integer")),
        }
    }

    fn from_ints(ints: &Array<i64>) -> OpResult<Array<Self>> {
        Ok(ints.clone())
    }
}

impl FromValue for bool {
    fn from_value(value: &Value) -> OpResult<Self> {
        match *value {
            Value::Bool(truth) => Ok(truth),
            _ => Err(value.mismatch("`true` or `false`")),
        }
    }
}

impl FromValue for f64 {
    fn from_value(value: &Value) -> OpResult<Self> {
        match *value {
            Value::Float(float) => Ok(float),
            Value::Int(_) | Value::Bool(_) => Ok(i64::from_value(value)? as f64),
            _ => Err(value.mismatch("a number")),
        }
    }
}

impl FromValue for String {
    fn from_value(value: &Value) -> OpResult<Self> {
        match value {
            Value::String(text) => Ok(text.to_string()),
            _ => Err(value.mismatch("a string")),
        }
    }
}

impl FromValue for IntSet {
    fn from_value(value: &Value) -> OpResult<Self> {
        match value {
            Value::Set(set) => Ok(set.clone()),
            _ => Err(value.mismatch("a set")),
        }
    }
}

/// `None` is a hole.
impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: &Value) -> OpResult<Self> {
        match value {
            Value::Hole => Ok(None),
            _ => T::from_value(value).map(Some),
        }
    }
}

impl<T: FromValue> FromValue for Array<T> {
    fn from_value(value: &Value) -> OpResult<Self> {
        match value {
            Value::Ints(ints) => T::from_ints(ints),
            _ => value.to_array()?.try_map(T::from_value),
        }
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),+) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )+};
}

value_from!(bool => Bool, i64 => Int, f64 => Float, String => String, &str => String, IntSet => Set);

impl<T: Clone + Into<Value>> From<Array<T>> for Value {
    fn from(array: Array<T>) -> Self {
        Self::array(array.map(|element| element.clone().into()))
    }
}

/// An enum's name and members, cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EnumType(Arc<EnumMembers>);

#[derive(Debug, PartialEq, Eq)]
struct EnumMembers {
    name: String,
    count: i64,
    /// Empty in an anonymous enum.
    names: Vec<String>,
    positions: HashMap<String, i64>,
}

/// An enum with no name and no members.
impl Default for EnumType {
    fn default() -> Self {
        Self::anonymous("", 0)
    }
}

impl EnumType {
    /// An enum with the given members, which the caller has checked to be distinct.
    pub fn new(name: &str, members: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let names: Vec<String> = members.into_iter().map(Into::into).collect();
        Self::build(name, names.len() as i64, names)
    }

    /// `anon_enum(count)`.
    pub fn anonymous(name: &str, count: i64) -> Self {
        Self::build(name, count.max(0), Vec::new())
    }

    fn build(name: &str, count: i64, names: Vec<String>) -> Self {
        Self(Arc::new(EnumMembers {
            name: name.into(),
            count,
            positions: names.iter().cloned().zip(1..).collect(),
            names,
        }))
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The positions of all members.
    pub fn as_set(&self) -> IntSet {
        IntSet::range(1, self.0.count)
    }

    /// The members' names in order. An anonymous enum has none.
    pub fn member_names(&self) -> &[String] {
        &self.0.names
    }

    pub fn position(&self, member: &str) -> Option<i64> {
        self.0.positions.get(member).copied()
    }

    pub fn member_name(&self, position: i64) -> Option<&str> {
        let offset = usize::try_from(position).ok()?.checked_sub(1)?;
        self.0.names.get(offset).map(String::as_str)
    }

    /// A member as MiniZinc writes it.
    pub fn show(&self, position: i64) -> Cow<'_, str> {
        match self.member_name(position) {
            Some(name) => crate::quote_identifier(name),
            None => format!(
                "to_enum({},{position})",
                crate::quote_identifier(self.name())
            )
            .into(),
        }
    }
}

/// The type of a single value, or of the members of a set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Int,
    Float,
    String,
    Enum(EnumType),
}

/// One dimension of a declared array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dimension {
    /// The declared index set, or `None` for `int`, which takes that of the data.
    pub index_set: Option<IntSet>,
    /// The enum that the indices belong to.
    pub labels: Option<EnumType>,
}

/// What a declaration expects: `array[dimensions] of set of scalar`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Empty unless the value is an array.
    pub dimensions: Vec<Dimension>,
    pub is_set: bool,
    pub scalar: Scalar,
}

impl Shape {
    pub fn scalar(scalar: Scalar) -> Self {
        Self {
            dimensions: Vec::new(),
            is_set: false,
            scalar,
        }
    }

    pub fn set(scalar: Scalar) -> Self {
        Self {
            is_set: true,
            ..Self::scalar(scalar)
        }
    }

    /// Adds a last dimension, given as an [`IntSet`], an [`EnumType`] or a [`Dimension`].
    pub fn indexed_by(mut self, dimension: impl Into<Dimension>) -> Self {
        self.dimensions.push(dimension.into());
        self
    }
}

impl Dimension {
    /// The index `int`.
    pub const ANY: Self = Self {
        index_set: None,
        labels: None,
    };
}

impl From<IntSet> for Dimension {
    fn from(index_set: IntSet) -> Self {
        Self {
            index_set: Some(index_set),
            labels: None,
        }
    }
}

impl From<EnumType> for Dimension {
    fn from(labels: EnumType) -> Self {
        Self {
            index_set: Some(labels.as_set()),
            labels: Some(labels),
        }
    }
}
