//! Typed first-order formulas over a Vocabulary, in negation normal form.
//!
//! A variable is its position in the scope, counted from the outermost, so formulas that differ
//! only in their variables' names are equal. Subformulas are shared, not copied.

use std::ops::{Deref, Range};
use std::sync::Arc;

use multitac_model::vocabulary::{AttributeId, DecisionId, MAX_DIMENSIONS, RelationId, SortId};
use tinyvec::ArrayVec;

/// A position in the scope.
pub type Variable = u8;

pub type Arguments = ArrayVec<[Variable; 2 * MAX_DIMENSIONS]>;

/// A set of variables, one bit each.
pub type VariableSet = u64;

pub(crate) fn set_of(variables: impl IntoIterator<Item = Variable>) -> VariableSet {
    variables.into_iter().fold(0, |set, one| set | 1 << one)
}

/// An element of a decision array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Element {
    pub decision: DecisionId,
    pub indices: Arguments,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Term {
    Variable(Variable),
    Constant(i64),
}

/// A number that can be looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Quantity {
    Attribute(AttributeId, Arguments),
    /// A member of an ordered sort.
    Variable(Variable),
    LowerBound(Element),
    UpperBound(Element),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Atom {
    Related(RelationId, Arguments),
    /// If both are variables, the later is on the left.
    Equal(Variable, Term),
    Less(Quantity, Quantity),
    Assigned(Element),
    /// The element is assigned, and has this value.
    Takes(Element, Term),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal {
    pub atom: Atom,
    pub holds: bool,
}

/// The atom that a quantifier ranges over, which binds the next variables of the scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Guard {
    /// The first variable that it binds: the length of the scope around it.
    pub first: Variable,
    pub over: Over,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Over {
    /// The new variables appear once each, in rising order.
    Relation(RelationId, Arguments),
    Sort(SortId),
}

/// `Any` is "or" and "exists"; `All` is "and" and "for all".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Connective {
    Any,
    All,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Literal(Literal),
    Junction(Connective, Vec<Formula>),
    Quantified(Connective, Guard, Formula),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub form: Form,
    /// The number of atoms, guards included.
    pub size: usize,
    pub free: VariableSet,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Formula(Arc<Node>);

impl Deref for Formula {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

impl From<Form> for Formula {
    fn from(form: Form) -> Self {
        let (size, free) = match &form {
            Form::Literal(literal) => (1, literal.atom.free()),
            Form::Junction(_, parts) => (
                parts.iter().map(|part| part.size).sum(),
                parts.iter().fold(0, |free, part| free | part.free),
            ),
            Form::Quantified(_, guard, body) => (1 + body.size, guard.free_with(body.free)),
        };
        Self(Arc::new(Node { form, size, free }))
    }
}

impl Formula {
    pub fn negated(&self) -> Self {
        Self::from(match &self.form {
            Form::Literal(literal) => Form::Literal(literal.negated()),
            Form::Junction(connective, parts) => {
                Form::Junction(connective.dual(), parts.iter().map(Self::negated).collect())
            }
            Form::Quantified(connective, guard, body) => {
                Form::Quantified(connective.dual(), *guard, body.negated())
            }
        })
    }

    /// The operands if this is a junction of that kind, and otherwise the formula itself.
    pub fn parts(&self, of: Connective) -> &[Self] {
        match &self.form {
            Form::Junction(connective, parts) if *connective == of => parts,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn as_literal(&self) -> Option<&Literal> {
        match &self.form {
            Form::Literal(literal) => Some(literal),
            _ => None,
        }
    }

    /// Whether some literal, at any depth, passes the test.
    pub fn has_literal(&self, test: &impl Fn(&Literal) -> bool) -> bool {
        match &self.form {
            Form::Literal(literal) => test(literal),
            Form::Junction(_, parts) => parts.iter().any(|part| part.has_literal(test)),
            Form::Quantified(_, _, body) => body.has_literal(test),
        }
    }

    /// Whether it reads no search state.
    pub fn is_static(&self) -> bool {
        !self.has_literal(&|literal| !literal.atom.is_static())
    }

    /// Appends its guards, each before those inside it.
    pub(crate) fn list_guards(&self, guards: &mut Vec<Guard>) {
        match &self.form {
            Form::Literal(_) => {}
            Form::Junction(_, parts) => parts.iter().for_each(|part| part.list_guards(guards)),
            Form::Quantified(_, guard, body) => {
                guards.push(*guard);
                body.list_guards(guards);
            }
        }
    }

    /// Equal for the clones of one formula, for as long as one of them lives.
    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

impl Connective {
    pub const BOTH: [Self; 2] = [Self::Any, Self::All];

    pub fn dual(self) -> Self {
        match self {
            Self::Any => Self::All,
            Self::All => Self::Any,
        }
    }
}

impl Literal {
    pub fn negated(self) -> Self {
        Self {
            holds: !self.holds,
            ..self
        }
    }
}

impl Atom {
    pub fn free(&self) -> VariableSet {
        match *self {
            Self::Related(_, arguments) => set_of(arguments),
            Self::Equal(variable, term) => set_of([variable]) | term.free(),
            Self::Less(left, right) => left.free() | right.free(),
            Self::Assigned(element) => set_of(element.indices),
            Self::Takes(element, term) => set_of(element.indices) | term.free(),
        }
    }

    pub fn is_static(&self) -> bool {
        match self {
            Self::Related(..) | Self::Equal(..) => true,
            Self::Less(left, right) => left.is_static() && right.is_static(),
            Self::Assigned(_) | Self::Takes(..) => false,
        }
    }
}

impl Term {
    fn free(self) -> VariableSet {
        match self {
            Self::Variable(variable) => set_of([variable]),
            Self::Constant(_) => 0,
        }
    }
}

impl Quantity {
    pub fn free(&self) -> VariableSet {
        match *self {
            Self::Attribute(_, indices) => set_of(indices),
            Self::Variable(variable) => set_of([variable]),
            Self::LowerBound(element) | Self::UpperBound(element) => set_of(element.indices),
        }
    }

    pub fn is_static(&self) -> bool {
        matches!(self, Self::Attribute(..) | Self::Variable(_))
    }
}

impl Guard {
    pub fn binds(&self) -> Range<Variable> {
        let end = match self.over {
            Over::Relation(_, arguments) => arguments.into_iter().max().unwrap_or(self.first),
            Over::Sort(_) => self.first,
        };
        self.first..end + 1
    }

    /// The free variables of a quantifier with this guard, given those of its body.
    pub fn free_with(&self, body: VariableSet) -> VariableSet {
        let own = match self.over {
            Over::Relation(_, arguments) => set_of(arguments),
            Over::Sort(_) => 0,
        };
        (own | body) & set_of(0..self.first)
    }

    /// The relation that it follows and the direction, unless it ranges over a whole sort.
    pub fn direction(&self) -> Option<Direction> {
        let Over::Relation(relation, arguments) = self.over else {
            return None;
        };
        let new = (0..).zip(arguments).filter(|&(_, one)| one >= self.first);
        let sought = new.fold(0, |sought, (position, _)| sought | 1 << position);
        Some(Direction { relation, sought })
    }
}

/// A way to follow a relation: from some of its arguments to the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Direction {
    pub relation: RelationId,
    /// The positions of the arguments that are found rather than given, one bit each.
    pub sought: u8,
}

impl Direction {
    pub fn seeks(self, position: usize) -> bool {
        self.sought >> position & 1 == 1
    }
}
