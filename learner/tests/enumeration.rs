//! The enumerator against the raw grammar, on one sort, one relation and one state atom.
//!
//! The reference simplifies nothing. It builds every formula, and tells them apart by their truth in
//! random small structures.

use std::collections::HashSet;
use std::rc::Rc;

use itertools::iproduct;
use multitac_learner::formula::{Atom, Connective, Form, Formula, Over, Term};
use multitac_learner::{Enumerator, Language};
use multitac_model::Model;
use multitac_model::vocabulary::{SortId, Vocabulary};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The values of `x` are no things and the model names none, so its only atom is "assigned".
const MODEL: &str =
    "set of int: N; array[N, N] of bool: r; array[N] of var 1..9: x; solve satisfy;";

#[derive(Clone, Copy, Debug)]
enum Fact {
    /// Always true: the guard of a whole sort.
    Member,
    Related(usize, usize),
    Equal(usize, usize),
    Assigned(usize),
}

#[derive(Debug)]
enum Raw {
    Literal(Fact, bool),
    Junction(Connective, Vec<Rc<Raw>>),
    Quantified(Connective, Fact, Rc<Raw>),
}

struct Structure {
    related: Vec<Vec<bool>>,
    assigned: Vec<bool>,
}

impl Fact {
    fn holds(self, structure: &Structure, scope: &[usize]) -> bool {
        match self {
            Self::Member => true,
            Self::Related(from, to) => structure.related[scope[from]][scope[to]],
            Self::Equal(left, right) => scope[left] == scope[right],
            Self::Assigned(element) => structure.assigned[scope[element]],
        }
    }

    fn mentions(self, variable: usize) -> bool {
        match self {
            Self::Member => false,
            Self::Related(left, right) | Self::Equal(left, right) => {
                left == variable || right == variable
            }
            Self::Assigned(element) => element == variable,
        }
    }
}

impl Raw {
    fn holds(&self, structure: &Structure, scope: &mut Vec<usize>) -> bool {
        match self {
            Self::Literal(fact, holds) => fact.holds(structure, scope) == *holds,
            Self::Junction(Connective::Any, parts) => {
                parts.iter().any(|it| it.holds(structure, scope))
            }
            Self::Junction(Connective::All, parts) => {
                parts.iter().all(|it| it.holds(structure, scope))
            }
            Self::Quantified(quantifier, guard, body) => {
                let is_sought = *quantifier == Connective::Any;
                let is_witness = |element| {
                    scope.push(element);
                    let found =
                        guard.holds(structure, scope) && body.holds(structure, scope) == is_sought;
                    scope.pop();
                    found
                };
                (0..structure.assigned.len()).any(is_witness) == is_sought
            }
        }
    }

    fn mentions(&self, variable: usize) -> bool {
        match self {
            Self::Literal(fact, _) => fact.mentions(variable),
            Self::Junction(_, parts) => parts.iter().any(|part| part.mentions(variable)),
            Self::Quantified(_, guard, body) => guard.mentions(variable) || body.mentions(variable),
        }
    }

    fn meaning(&self, structures: &[Structure]) -> Vec<bool> {
        let cases = structures
            .iter()
            .flat_map(|it| (0..it.assigned.len()).map(move |free| (it, free)));
        cases
            .map(|(structure, free)| self.holds(structure, &mut vec![free]))
            .collect()
    }
}

/// The language asks that a quantifier's variable is used, and that no part of a formula is closed.
fn is_well_formed(quantifier: Connective, guard: Fact, body: &Rc<Raw>, bound: usize) -> bool {
    let inside = match &**body {
        Raw::Junction(connective, parts) if *connective != quantifier => parts.as_slice(),
        _ => std::slice::from_ref(body),
    };
    let is_tied_outwards = |outer| {
        guard.mentions(outer)
            || inside
                .iter()
                .any(|part| part.mentions(bound) && part.mentions(outer))
    };
    body.mentions(bound) && (0..bound).any(is_tied_outwards)
}

fn every_formula(variables: usize, size: usize) -> Vec<Rc<Raw>> {
    let mut found = Vec::new();
    if size == 1 {
        let pairs = iproduct!(0..variables, 0..variables);
        let distinct = pairs.clone().filter(|(left, right)| left != right);
        let facts = (pairs.map(|(from, to)| Fact::Related(from, to)))
            .chain(distinct.map(|(left, right)| Fact::Equal(left, right)))
            .chain((0..variables).map(Fact::Assigned));
        return iproduct!(facts, [true, false])
            .map(|(fact, holds)| Rc::new(Raw::Literal(fact, holds)))
            .collect();
    }
    for left_size in 1..size {
        let (lefts, rights) = (
            every_formula(variables, left_size),
            every_formula(variables, size - left_size),
        );
        for (connective, left, right) in iproduct!(Connective::BOTH, lefts, rights) {
            found.push(Rc::new(Raw::Junction(connective, vec![left, right])));
        }
    }
    let steps = (0..variables)
        .flat_map(|old| [Fact::Related(old, variables), Fact::Related(variables, old)]);
    let bodies = every_formula(variables + 1, size - 1);
    for (quantifier, guard, body) in
        iproduct!(Connective::BOTH, steps.chain([Fact::Member]), bodies)
    {
        if is_well_formed(quantifier, guard, &body, variables) {
            found.push(Rc::new(Raw::Quantified(quantifier, guard, body)));
        }
    }
    found
}

fn translate(formula: &Formula) -> Rc<Raw> {
    let related = |arguments: &[u8]| Fact::Related(arguments[0].into(), arguments[1].into());
    Rc::new(match &formula.form {
        Form::Literal(literal) => {
            let fact = match literal.atom {
                Atom::Related(_, arguments) => related(&arguments),
                Atom::Equal(left, Term::Variable(right)) => Fact::Equal(left.into(), right.into()),
                Atom::Assigned(element) => Fact::Assigned(element.indices[0].into()),
                other => panic!("{other:?} is not in the vocabulary"),
            };
            Raw::Literal(fact, literal.holds)
        }
        Form::Junction(connective, parts) => {
            Raw::Junction(*connective, parts.iter().map(translate).collect())
        }
        Form::Quantified(quantifier, guard, body) => {
            let guard = match guard.over {
                Over::Relation(_, arguments) => related(&arguments),
                Over::Sort(_) => Fact::Member,
            };
            Raw::Quantified(*quantifier, guard, translate(body))
        }
    })
}

fn structures() -> Vec<Structure> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let structure = |(size, density, _)| Structure {
        related: (0..size)
            .map(|_| (0..size).map(|_| random.random_bool(density)).collect())
            .collect(),
        assigned: (0..size).map(|_| random.random()).collect(),
    };
    iproduct!(1..=4, [0.2, 0.5, 0.8], 0..60)
        .map(structure)
        .collect()
}

fn vocabulary() -> Vocabulary {
    Vocabulary::of(Model::from_text("tiny", MODEL).unwrap().plan())
}

#[test]
fn each_size_has_exactly_the_meanings_that_first_appear_in_the_raw_grammar() {
    let (vocabulary, structures) = (vocabulary(), structures());
    let language = Language::of(&vocabulary);
    let mut enumerator = Enumerator::new(&language);
    let cases = structures.iter().map(|it| it.assigned.len()).sum();
    let mut smaller: HashSet<Vec<bool>> = [vec![false; cases], vec![true; cases]].into();
    for size in 1..=3 {
        let new_meanings = |formulas: Vec<Rc<Raw>>| -> HashSet<Vec<bool>> {
            let meanings = formulas.iter().map(|formula| formula.meaning(&structures));
            meanings
                .filter(|meaning| !smaller.contains(meaning))
                .collect()
        };
        let expected = new_meanings(every_formula(1, size));
        let generated = enumerator.formulas(&[SortId(0)], size);
        let found = new_meanings(generated.iter().map(translate).collect());
        println!(
            "size {size}: {} formulas, {} meanings",
            generated.len(),
            expected.len()
        );
        assert_eq!(found.len(), expected.len(), "size {size}");
        assert!(found == expected, "size {size}");
        // From size 3 on, some equivalences take more than the enumerator's local laws.
        let allowance = if size < 3 { 0 } else { expected.len() / 4 };
        assert!(generated.len() <= expected.len() + allowance, "size {size}");
        smaller.extend(expected);
    }
}

#[test]
fn no_formula_comes_twice_and_each_has_its_size() {
    let vocabulary = vocabulary();
    let language = Language::of(&vocabulary);
    let mut enumerator = Enumerator::new(&language);
    for (scope, size) in iproduct!([&[][..], &[SortId(0)]], 2..=4) {
        let formulas = enumerator.formulas(scope, size);
        let texts: HashSet<_> = formulas
            .iter()
            .map(|it| language.print_formula(scope, it))
            .collect();
        assert!(!texts.is_empty());
        assert_eq!(texts.len(), formulas.len());
        assert!(
            formulas
                .iter()
                .all(|it| it.size == size && (it.free == 0) == scope.is_empty())
        );
    }
}
