//! The atoms, quantities and guards that can be formed over a scope, each in one spelling.

use itertools::Itertools;
use multitac_model::vocabulary::{AttributeId, DecisionId, SortId};

use crate::Language;
use crate::formula::{Arguments, Atom, Element, Guard, Over, Quantity, Term, Variable};

pub(super) struct Scope<'a> {
    pub language: &'a Language<'a>,
    pub sorts: &'a [SortId],
    /// The element that a rule is choosing. It is never assigned, so its state says nothing.
    pub open: Option<Element>,
}

impl Scope<'_> {
    fn variables(&self) -> impl Iterator<Item = (Variable, SortId)> + Clone {
        (0..).zip(self.sorts.iter().copied())
    }

    fn variables_of(&self, sort: SortId) -> Vec<Variable> {
        let ours = self.variables().filter(|&(_, other)| other == sort);
        ours.map(|(variable, _)| variable).collect()
    }

    fn arguments(&self, sorts: &[SortId]) -> impl Iterator<Item = Arguments> {
        combinations(sorts.iter().map(|&sort| self.variables_of(sort)))
    }

    fn elements(&self) -> Vec<Element> {
        let decisions = (0..)
            .map(DecisionId)
            .zip(&self.language.vocabulary.decisions);
        let all = decisions.flat_map(|(decision, array)| {
            let indices = self.arguments(&array.sorts);
            indices.map(move |indices| Element { decision, indices })
        });
        all.filter(|&element| Some(element) != self.open).collect()
    }

    pub fn atoms(&self) -> Vec<Atom> {
        let vocabulary = self.language.vocabulary;
        let mut atoms = Vec::new();
        for (relation, traits) in self.language.relations() {
            let admitted = self
                .arguments(&vocabulary[relation].sorts)
                .filter(|it| traits.admits(it));
            atoms.extend(admitted.map(|arguments| Atom::Related(relation, arguments)));
        }
        for (variable, sort) in self.variables() {
            // A Boolean that is not true is false, so one of its constants is enough.
            let skipped = usize::from(vocabulary[sort].is_boolean());
            let terms = self.terms(sort).skip(skipped);
            let earlier =
                terms.filter(|&term| !matches!(term, Term::Variable(other) if other >= variable));
            atoms.extend(earlier.map(|term| Atom::Equal(variable, term)));
        }
        for element in self.elements() {
            atoms.push(Atom::Assigned(element));
            let values = self.terms(vocabulary[element.decision].values);
            atoms.extend(values.map(|value| Atom::Takes(element, value)));
        }
        let quantities = self.quantities();
        let pairs = quantities.iter().cartesian_product(&quantities);
        let comparable =
            pairs.filter(|(left, right)| left != right && self.are_comparable(left, right));
        atoms.extend(comparable.map(|(&left, &right)| Atom::Less(left, right)));
        atoms
    }

    /// The constants of a sort, then its variables.
    fn terms(&self, sort: SortId) -> impl Iterator<Item = Term> {
        let constants = self.language.vocabulary[sort].constants.iter();
        let variables = self.variables_of(sort).into_iter().map(Term::Variable);
        constants
            .map(|constant| Term::Constant(constant.value))
            .chain(variables)
    }

    pub fn quantities(&self) -> Vec<Quantity> {
        let vocabulary = self.language.vocabulary;
        let mut quantities = Vec::new();
        for (id, attribute) in (0..).map(AttributeId).zip(&vocabulary.attributes) {
            let indices = self.arguments(&attribute.sorts);
            quantities.extend(indices.map(|indices| Quantity::Attribute(id, indices)));
        }
        let ordered = self
            .variables()
            .filter(|&(_, sort)| vocabulary[sort].is_ordered);
        quantities.extend(ordered.map(|(variable, _)| Quantity::Variable(variable)));
        for element in self.elements() {
            if vocabulary[vocabulary[element.decision].values].is_ordered {
                quantities.extend([Quantity::LowerBound(element), Quantity::UpperBound(element)]);
            }
        }
        quantities
    }

    /// Whether both measure the same thing.
    fn are_comparable(&self, left: &Quantity, right: &Quantity) -> bool {
        let sort = |quantity: &Quantity| match *quantity {
            Quantity::Attribute(..) => None,
            Quantity::Variable(variable) => Some(self.sorts[usize::from(variable)]),
            Quantity::LowerBound(element) | Quantity::UpperBound(element) => {
                Some(self.language.vocabulary[element.decision].values)
            }
        };
        match (left, right) {
            (Quantity::Attribute(left, _), Quantity::Attribute(right, _)) => left == right,
            // These two are ordered exactly when the element is not assigned.
            (Quantity::LowerBound(low), Quantity::UpperBound(high))
            | (Quantity::UpperBound(high), Quantity::LowerBound(low))
                if low == high =>
            {
                false
            }
            _ => sort(left) == sort(right),
        }
    }

    /// The cheapest come first, so that a canonical form is also a cheap one.
    pub fn guards(&self) -> Vec<Guard> {
        let vocabulary = self.language.vocabulary;
        let first = self.sorts.len() as Variable;
        let mut ranges = Vec::new();
        for (relation, traits) in self.language.relations() {
            for (direction, _) in &traits.directions {
                let mut new = first..;
                let choices = vocabulary[relation]
                    .sorts
                    .iter()
                    .enumerate()
                    .map(|(at, &sort)| {
                        if direction.seeks(at) {
                            new.next().into_iter().collect()
                        } else {
                            self.variables_of(sort)
                        }
                    });
                let admitted = combinations(choices).filter(|chosen| traits.admits(chosen));
                ranges.extend(admitted.map(|chosen| Over::Relation(relation, chosen)));
            }
        }
        let sorts = (0..vocabulary.sorts.len()).map(SortId);
        ranges.extend(
            sorts
                .filter(|&sort| vocabulary[sort].text().is_some())
                .map(Over::Sort),
        );
        let mut guards = ranges
            .into_iter()
            .map(|over| Guard { first, over })
            .collect_vec();
        let price = |guard: &Guard| {
            let reach = self.language.reach(guard);
            reach.found + reach.scanned
        };
        guards.sort_by(|left, right| price(left).total_cmp(&price(right)));
        guards
    }
}

fn combinations(choices: impl Iterator<Item = Vec<Variable>>) -> impl Iterator<Item = Arguments> {
    choices.multi_cartesian_product().map(Arguments::from_iter)
}
