//! The laws by which a formula is reducible, or another spelling of one that is generated.
//!
//! Each check assumes that the parts are irreducible, and rejects only what some accepted formula
//! of the same or a smaller size also says. The laws are local, so a few equivalent formulas get
//! through; they are dropped later, when they agree on every example.

use multitac_model::vocabulary::Source;

use crate::Language;
use crate::formula::{
    Arguments, Atom, Connective, Element, Form, Formula, Guard, Literal, Over, Quantity, Term,
    Variable, set_of,
};

/// The literal as it is assumed where the rest of a junction matters.
fn assumed(literal: &Literal, junction: Connective) -> Literal {
    match junction {
        Connective::All => *literal,
        Connective::Any => literal.negated(),
    }
}

impl Language<'_> {
    /// Whether both may be operands of one junction.
    pub(super) fn may_join(&self, junction: Connective, left: &Formula, right: &Formula) -> bool {
        if self.simplifies(junction, left, right) || self.simplifies(junction, right, left) {
            return false;
        }
        match (&left.form, &right.form) {
            // A Boolean has three states, and one literal can name any one or two of them.
            (Form::Literal(left), Form::Literal(right)) => {
                let element = self.boolean_element(&left.atom);
                element.is_none() || element != self.boolean_element(&right.atom)
            }
            (Form::Quantified(first, guard, body), Form::Quantified(second, same, other))
                if guard == same =>
            {
                let merges =
                    (*first, *second) == (junction, junction) || self.reach(guard).is_single;
                let are_opposite =
                    first != second && body.size == other.size && body.negated() == *other;
                !merges && !are_opposite
            }
            // A common operand can be factored out, or absorbs the other junction.
            _ => {
                let others = right.parts(junction.dual());
                !left
                    .parts(junction.dual())
                    .iter()
                    .any(|part| others.contains(part))
            }
        }
    }

    /// Whether `known`, if it is a literal, settles part of the operand beside it.
    fn simplifies(&self, junction: Connective, known: &Formula, beside: &Formula) -> bool {
        let Some(known) = known.as_literal().map(|literal| assumed(literal, junction)) else {
            return false;
        };
        if let (Atom::Equal(later, Term::Variable(_)), true) = (known.atom, known.holds)
            && beside.free & set_of([later]) != 0
        {
            return true;
        }
        beside.has_literal(&|literal| self.settles(&known, &literal.atom))
    }

    fn settles(&self, known: &Literal, atom: &Atom) -> bool {
        if known.atom == *atom {
            return true;
        }
        if !known.holds {
            return matches!((&known.atom, atom), (Atom::Assigned(open), Atom::Takes(same, _)) if open == same);
        }
        match (&known.atom, atom) {
            (Atom::Takes(element, _), Atom::Assigned(same))
            | (Atom::Takes(element, Term::Constant(_)), Atom::Takes(same, Term::Constant(_))) => {
                element == same
            }
            (Atom::Equal(variable, Term::Constant(_)), Atom::Equal(same, Term::Constant(_))) => {
                variable == same
            }
            (Atom::Less(low, high), Atom::Less(left, right)) => (low, high) == (right, left),
            (separating, Atom::Equal(_, Term::Variable(_))) => {
                separating.free() == atom.free() && self.needs_two(separating)
            }
            _ => false,
        }
    }

    /// Whether the atom is false when all its variables are equal.
    fn needs_two(&self, atom: &Atom) -> bool {
        match atom {
            Atom::Related(relation, _) => {
                self.traits(*relation).is_some_and(|it| it.is_irreflexive)
            }
            Atom::Less(Quantity::Attribute(..), _)
            | Atom::Less(Quantity::Variable(_), Quantity::Variable(_)) => true,
            _ => false,
        }
    }

    fn boolean_element<'a>(&self, atom: &'a Atom) -> Option<&'a Element> {
        let (Atom::Assigned(element) | Atom::Takes(element, Term::Constant(_))) = atom else {
            return None;
        };
        let values = self.vocabulary[element.decision].values;
        self.vocabulary[values].is_boolean().then_some(element)
    }
}

/// One guard among all those of its scope, which are in their canonical order.
pub(super) struct Binder<'a> {
    pub language: &'a Language<'a>,
    pub guard: Guard,
    pub earlier: &'a [Guard],
    pub all: &'a [Guard],
}

impl Binder<'_> {
    pub fn is_mentioned(&self, free: u64) -> bool {
        free >> self.guard.first != 0
    }

    /// Whether the guard makes the literal true or false.
    pub fn settles(&self, literal: &Literal) -> bool {
        let Over::Relation(relation, arguments) = self.guard.over else {
            return false;
        };
        let known = Literal {
            atom: Atom::Related(relation, arguments),
            holds: true,
        };
        self.language.settles(&known, &literal.atom)
    }

    pub fn may_quantify(&self, quantifier: Connective, body: &Formula) -> bool {
        // `exists(y in Sort)(R(x, y))` has no smaller form, since a body is never empty.
        let may_become_guard = body.size > 1 || matches!(self.guard.over, Over::Relation(..));
        self.may_restrict(quantifier.dual(), body, may_become_guard)
            && self.needs_alternatives(quantifier, body)
            && self.is_outermost(quantifier, body)
    }

    /// Over a whole sort, which is taken to have a member, an alternative without the variable can
    /// move outside unless that leaves the rest closed, and
    /// "it equals another variable" is always met.
    fn needs_alternatives(&self, quantifier: Connective, body: &Formula) -> bool {
        let inside = body
            .parts(quantifier)
            .iter()
            .filter(|part| self.is_mentioned(part.free));
        let would_close = inside
            .map(|part| self.guard.free_with(part.free))
            .all(|free| free == 0);
        let is_needed = |part: &Formula| {
            let literal = part.as_literal().map(|it| assumed(it, quantifier.dual()));
            let is_met = literal
                .is_some_and(|it| it.holds && matches!(it.atom, Atom::Equal(_, Term::Variable(_))));
            (would_close || self.is_mentioned(part.free)) && !is_met
        };
        matches!(self.guard.over, Over::Relation(..))
            || body.parts(quantifier).iter().all(is_needed)
    }

    pub fn may_filter(&self, filter: &Formula) -> bool {
        self.may_restrict(Connective::All, filter, true)
    }

    /// Checks the operands that narrow the guard: conjuncts, or disjuncts under "for all".
    fn may_restrict(&self, junction: Connective, body: &Formula, may_become_guard: bool) -> bool {
        let is_in_place = |part: &Formula| {
            let literal = part.as_literal().map(|literal| assumed(literal, junction));
            let is_better_guard = match literal.filter(|literal| literal.holds).map(|it| it.atom) {
                Some(Atom::Equal(_, Term::Variable(_))) => self.allows_substitution(),
                Some(Atom::Related(relation, arguments)) => {
                    may_become_guard && self.yields_to(Over::Relation(relation, arguments))
                }
                _ => false,
            };
            self.is_mentioned(part.free) && !is_better_guard
        };
        body.parts(junction).iter().all(is_in_place) && !body.has_literal(&|it| self.settles(it))
    }

    /// Whether the guard is still a guard or a literal once one of its variables is replaced.
    fn allows_substitution(&self) -> bool {
        let Over::Relation(relation, _) = self.guard.over else {
            return true;
        };
        let is_data = matches!(
            self.language.vocabulary[relation].source,
            Source::Data { .. }
        );
        is_data || self.guard.binds().len() == 1
    }

    /// Whether an atom of the body should be the guard instead.
    fn yields_to(&self, over: Over) -> bool {
        let other = Guard { over, ..self.guard };
        let rivals = match self.guard.over {
            Over::Sort(_) => self.all,
            Over::Relation(..) => self.earlier,
        };
        other.binds() == self.guard.binds() && rivals.contains(&other)
    }

    /// Of two like quantifiers that could change places, only one order is generated.
    fn is_outermost(&self, quantifier: Connective, body: &Formula) -> bool {
        let Form::Quantified(like, inner, matrix) = &body.form else {
            return true;
        };
        if *like != quantifier || self.is_mentioned(inner.free_with(0)) {
            return true;
        }
        let ours = self.guard.binds();
        let width = ours.len() as Variable;
        let is_used = |part: &Formula| part.free & set_of(ours.clone()) != 0;
        let lowered = |variable| {
            if variable >= ours.end {
                variable - width
            } else {
                variable
            }
        };
        let hoisted = Guard {
            first: ours.start,
            over: match inner.over {
                Over::Relation(relation, arguments) => {
                    Over::Relation(relation, rename(arguments, &lowered))
                }
                sort => sort,
            },
        };
        if !matrix.parts(quantifier.dual()).iter().all(is_used) || self.earlier.contains(&hoisted) {
            return false;
        }
        let swapped = |variable| match variable {
            _ if ours.contains(&variable) => variable + width,
            _ if inner.binds().contains(&variable) => variable - width,
            _ => variable,
        };
        hoisted != self.guard
            || self.outline(matrix, &|same| same) <= self.outline(matrix, &swapped)
    }

    /// The literals and guards under a renaming, whatever their arrangement.
    fn outline(&self, formula: &Formula, renaming: Renaming) -> Vec<Literal> {
        let mut literals = match &formula.form {
            Form::Literal(literal) => vec![Literal {
                atom: self.renamed(literal.atom, renaming),
                ..*literal
            }],
            Form::Junction(_, parts) => parts
                .iter()
                .flat_map(|it| self.outline(it, renaming))
                .collect(),
            Form::Quantified(_, guard, body) => {
                let mut literals = self.outline(body, renaming);
                if let Over::Relation(relation, arguments) = guard.over {
                    let atom = self.renamed(Atom::Related(relation, arguments), renaming);
                    literals.push(Literal { atom, holds: true });
                }
                literals
            }
        };
        literals.sort_unstable();
        literals
    }

    fn renamed(&self, atom: Atom, renaming: Renaming) -> Atom {
        let element = |element: Element| Element {
            indices: rename(element.indices, renaming),
            ..element
        };
        let quantity = |quantity| match quantity {
            Quantity::Attribute(id, indices) => Quantity::Attribute(id, rename(indices, renaming)),
            Quantity::Variable(variable) => Quantity::Variable(renaming(variable)),
            Quantity::LowerBound(of) => Quantity::LowerBound(element(of)),
            Quantity::UpperBound(of) => Quantity::UpperBound(element(of)),
        };
        match atom {
            Atom::Related(relation, arguments) => {
                let mut arguments = rename(arguments, renaming);
                let half = arguments.len() / 2;
                let is_symmetric = self
                    .language
                    .traits(relation)
                    .is_some_and(|it| it.is_symmetric);
                if is_symmetric && arguments[..half] > arguments[half..] {
                    arguments.rotate_left(half);
                }
                Atom::Related(relation, arguments)
            }
            Atom::Equal(left, Term::Variable(right)) => {
                let (left, right) = (renaming(left), renaming(right));
                Atom::Equal(left.max(right), Term::Variable(left.min(right)))
            }
            Atom::Equal(variable, constant) => Atom::Equal(renaming(variable), constant),
            Atom::Less(left, right) => Atom::Less(quantity(left), quantity(right)),
            Atom::Assigned(of) => Atom::Assigned(element(of)),
            Atom::Takes(of, Term::Variable(value)) => {
                Atom::Takes(element(of), Term::Variable(renaming(value)))
            }
            Atom::Takes(of, constant) => Atom::Takes(element(of), constant),
        }
    }
}

type Renaming<'a> = &'a dyn Fn(Variable) -> Variable;

fn rename(arguments: Arguments, renaming: Renaming) -> Arguments {
    arguments.into_iter().map(renaming).collect()
}
