//! The Vocabulary: what can be said about a model's instances and about a search over them.
//!
//! It depends on the Plan alone, and nothing in it depends on how a name is spelled: symbols are
//! numbered in the order of their declarations. [`Facts`] give it a meaning on one instance.

mod derive;
mod facts;
#[cfg(test)]
mod tests;
mod unify;

use std::collections::BTreeSet;

pub use facts::{Facts, Tuples};

use crate::plan::GlobalId;

/// Arrays with more dimensions than this are left out.
pub const MAX_DIMENSIONS: usize = 4;

macro_rules! symbol_types {
    ($($id:ident: $symbol:ident in $field:ident;)+) => {$(
        #[doc = concat!("A position in [`Vocabulary::", stringify!($field), "`].")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub usize);

        impl std::ops::Index<$id> for Vocabulary {
            type Output = $symbol;

            fn index(&self, id: $id) -> &$symbol {
                &self.$field[id.0]
            }
        }
    )+};
}

symbol_types! {
    SortId: Sort in sorts;
    RelationId: Relation in relations;
    AttributeId: Attribute in attributes;
    DecisionId: Decision in decisions;
}

#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    pub sorts: Vec<Sort>,
    pub relations: Vec<Relation>,
    pub attributes: Vec<Attribute>,
    pub decisions: Vec<Decision>,
    /// Every name that the model declares, which a formula's own variables must not hide.
    pub names: BTreeSet<String>,
}

/// The integers that the model uses for one purpose.
#[derive(Clone, Debug)]
pub struct Sort {
    pub kind: SortKind,
    /// Whether the model does arithmetic on the members, so that their order means something.
    pub is_ordered: bool,
    /// The members that the model mentions, in rising order.
    pub constants: Vec<Constant>,
}

#[derive(Clone, Debug)]
pub enum SortKind {
    /// Things that a formula may range over. `text` is the MiniZinc for the set of them.
    Listed { text: String, extent: Extent },
    /// The values of a decision array that no set of things names, such as start times.
    Values,
    /// `false` and `true`, as 0 and 1.
    Boolean,
}

/// Where an instance holds the members of a sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Set(GlobalId),
    IndexSet { array: GlobalId, dimension: usize },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constant {
    pub value: i64,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Relation {
    pub sorts: Vec<SortId>,
    pub source: Source,
}

#[derive(Clone, Debug)]
pub enum Source {
    /// A parameter. Its indices are the relation's first arguments.
    Data {
        name: String,
        global: GlobalId,
        form: Form,
        /// Whether its declaration keeps the last argument within that argument's sort.
        is_confined: bool,
    },
    /// Invented: an element of `left` and a different element of `right` occur in one constraint
    /// of the constraint item at position `item`. The arguments are the indices of both.
    SharesConstraint {
        item: usize,
        left: DecisionId,
        right: DecisionId,
        /// How many of the arguments index `left`.
        split: usize,
    },
}

/// How a parameter holds a relation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `y in a[x]`, or `y in a` for a lone set.
    Sets,
    /// `a[x] = y`.
    References,
    /// `a[x, y]`.
    Booleans,
    /// `a[x, y] = 1`, where each instance decides whether the array holds only zeros and ones.
    ZeroOne,
}

/// An array of fixed numbers.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: String,
    pub global: GlobalId,
    pub sorts: Vec<SortId>,
}

/// An array of variables that the search assigns.
#[derive(Clone, Debug)]
pub struct Decision {
    pub name: String,
    pub global: GlobalId,
    pub sorts: Vec<SortId>,
    pub values: SortId,
}

impl Sort {
    /// The MiniZinc for the set of its members, if a formula may range over them.
    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            SortKind::Listed { text, .. } => Some(text),
            SortKind::Values | SortKind::Boolean => None,
        }
    }

    pub fn is_boolean(&self) -> bool {
        matches!(self.kind, SortKind::Boolean)
    }
}
