//! The types of a Plan's values. Each has one Rust representation, which [`Scalar::rust`] names.

use super::EnumId;

/// Whether a value is known once the data is, or is left to the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Inst {
    /// A parameter: known from the data.
    Par,
    /// A handle from the builder, which may stand for a constant.
    Var,
}

/// What a value is, or what the elements of an array are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// No value: the expression is evaluated for its effect on the builder.
    Unit,
    Bool,
    Int,
    Float,
    String,
    /// A fixed set of integers.
    Set,
    /// The names of an enum's members, which only `show` uses.
    Names,
    VarBool,
    VarInt,
}

impl Scalar {
    /// The Rust type that holds such a value. An array of them is an `Array` of this type.
    pub fn rust(self) -> &'static str {
        match self {
            Self::Unit => "()",
            Self::Bool => "bool",
            Self::Int => "i64",
            Self::Float => "f64",
            Self::String => "String",
            Self::Set => "IntSet",
            Self::Names => "EnumType",
            Self::VarBool => "Bool",
            Self::VarInt => "Int",
        }
    }

    pub fn inst(self) -> Inst {
        match self {
            Self::VarBool | Self::VarInt => Inst::Var,
            _ => Inst::Par,
        }
    }

    /// The type of this one's value in a solution.
    pub fn par(self) -> Self {
        match self {
            Self::VarBool => Self::Bool,
            Self::VarInt => Self::Int,
            other => other,
        }
    }

    /// The variable counterpart, for the two types that have one.
    pub fn var(self) -> Option<Self> {
        match self {
            Self::Bool | Self::VarBool => Some(Self::VarBool),
            Self::Int | Self::VarInt => Some(Self::VarInt),
            _ => None,
        }
    }
}

/// The type of an expression. Enums matter only for checking and showing: their members are the
/// integers from 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub scalar: Scalar,
    /// The enum that an integer, or a set's members, belong to.
    pub members: Option<EnumId>,
    /// One entry for each dimension of an array, naming the enum that indexes it. Empty otherwise.
    pub dimensions: Vec<Option<EnumId>>,
}

impl Type {
    pub const fn of(scalar: Scalar) -> Self {
        Self {
            scalar,
            members: None,
            dimensions: Vec::new(),
        }
    }

    pub fn is_array(&self) -> bool {
        !self.dimensions.is_empty()
    }

    /// Whether this is `scalar` itself and not an array of it.
    pub fn is(&self, scalar: Scalar) -> bool {
        self.scalar == scalar && !self.is_array()
    }

    pub fn is_var(&self) -> bool {
        self.scalar.inst() == Inst::Var
    }

    /// Whether the Rust type is `Copy`. Operators take every other type by reference.
    pub fn is_copy(&self) -> bool {
        !self.is_array() && !matches!(self.scalar, Scalar::String | Scalar::Set | Scalar::Names)
    }

    /// The type of an array's elements.
    pub fn element(&self) -> Self {
        Self::of(self.scalar).in_enum(self.members)
    }

    /// The type of a list, indexed from 1, of this type's elements.
    pub fn list(&self) -> Self {
        self.element().indexed_by(vec![None])
    }

    pub fn in_enum(self, members: Option<EnumId>) -> Self {
        Self { members, ..self }
    }

    pub fn indexed_by(self, dimensions: Vec<Option<EnumId>>) -> Self {
        Self { dimensions, ..self }
    }

    pub fn with_scalar(&self, scalar: Scalar) -> Self {
        Self {
            scalar,
            ..self.clone()
        }
    }

    /// The type of this one's value in a solution.
    pub fn par(&self) -> Self {
        self.with_scalar(self.scalar.par())
    }
}
