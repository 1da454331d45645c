//! The part of a Vocabulary that formulas are built from, and what is known about it.
//!
//! Training instances can show that a relation is empty, universal, symmetric, a function or a copy
//! of another. Each such finding spares the enumerator formulas that no example could tell apart.

use itertools::Itertools;
use multitac_model::vocabulary::{Form, Relation, RelationId, SortId, Source, Vocabulary};

use crate::formula::{Direction, Guard, Over, Variable};
use crate::tables::Tables;

#[derive(Clone, Debug)]
pub struct Language<'a> {
    pub vocabulary: &'a Vocabulary,
    /// For each relation of the Vocabulary, unless it is left out.
    relations: Vec<Option<Traits>>,
    /// The mean number of members of each sort.
    sort_sizes: Vec<f64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Traits {
    /// The two halves of its arguments may be swapped.
    pub is_symmetric: bool,
    /// The two halves of its arguments always differ.
    pub is_irreflexive: bool,
    /// The dimensions in which two elements that share a constraint never differ, one bit each.
    pub aligned: u8,
    /// A set-valued array that holds the same pairs the other way round.
    pub converse: Option<RelationId>,
    pub directions: Vec<(Direction, Reach)>,
}

/// What following a guard yields and takes, for one binding of the variables around it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    /// The mean number of bindings.
    pub found: f64,
    /// The mean number of candidates that the printed rule looks at to find them.
    pub scanned: f64,
    /// There is always exactly one binding.
    pub is_single: bool,
}

impl Traits {
    /// Whether these arguments are the one way to write an atom that could hold.
    pub fn admits(&self, arguments: &[Variable]) -> bool {
        let (left, right) = arguments.split_at(arguments.len() / 2);
        let is_misaligned =
            (0..left.len()).any(|at| self.aligned >> at & 1 == 1 && left[at] != right[at]);
        let is_mirrored = self.is_symmetric && left > right;
        let is_reflexive = self.is_irreflexive && left == right;
        !(is_misaligned || is_mirrored || is_reflexive)
    }
}

impl Reach {
    fn direct(found: f64) -> Self {
        Self {
            found,
            scanned: found,
            is_single: false,
        }
    }
}

impl<'a> Language<'a> {
    /// Every symbol, with only what holds on all possible instances.
    pub fn of(vocabulary: &'a Vocabulary) -> Self {
        let traits = |(position, relation): (usize, &Relation)| {
            let is_mutual = matches!(
                relation.source,
                Source::SharesConstraint { left, right, .. } if left == right
            );
            let directions = directions(RelationId(position), relation);
            Some(Traits {
                is_symmetric: is_mutual,
                is_irreflexive: is_mutual,
                aligned: 0,
                converse: None,
                directions: directions.map(|way| (way, Reach::direct(1.0))).collect(),
            })
        };
        Self {
            vocabulary,
            relations: vocabulary
                .relations
                .iter()
                .enumerate()
                .map(traits)
                .collect(),
            sort_sizes: vec![1.0; vocabulary.sorts.len()],
        }
    }

    /// The symbols that tell things apart on these instances, of which there is at least one.
    pub(crate) fn observed(vocabulary: &'a Vocabulary, instances: &[Tables]) -> Self {
        let mut language = Self::of(vocabulary);
        for (sort, size) in language.sort_sizes.iter_mut().enumerate() {
            *size = mean(instances, |tables| {
                tables.members(SortId(sort)).len() as f64
            });
        }
        for id in (0..vocabulary.relations.len()).map(RelationId) {
            let is_known = instances.iter().all(|tables| tables.relation(id).is_some());
            let mut tables = instances.iter().filter_map(|tables| tables.relation(id));
            let is_useful = is_known && tables.any(|table| table.tells_apart());
            if !is_useful || language.absorb_copy(id, instances) {
                language.relations[id.0] = None;
            }
        }
        for id in (0..vocabulary.relations.len()).map(RelationId) {
            if let Some(traits) = language.relations[id.0].take() {
                language.relations[id.0] = Some(language.measure(id, traits, instances));
            }
        }
        language
    }

    /// Whether an earlier relation already says what `id` says.
    fn absorb_copy(&mut self, id: RelationId, instances: &[Tables]) -> bool {
        let relation = &self.vocabulary[id];
        for (position, traits) in self.relations[..id.0].iter_mut().enumerate() {
            let earlier = RelationId(position);
            let sorts = &self.vocabulary[earlier].sorts;
            let Some(traits) = traits else { continue };
            if *sorts == relation.sorts && agree(instances, earlier, id, 0) {
                return true;
            }
            if let [from, to] = sorts[..]
                && relation.sorts == [to, from]
                && agree(instances, earlier, id, 1)
            {
                if matches!(
                    relation.source,
                    Source::Data {
                        form: Form::Sets,
                        ..
                    }
                ) {
                    traits.converse = Some(id);
                }
                return true;
            }
        }
        false
    }

    fn measure(&self, id: RelationId, mut traits: Traits, instances: &[Tables]) -> Traits {
        let relation = &self.vocabulary[id];
        let tables = || instances.iter().filter_map(|tables| tables.relation(id));
        if matches!(relation.sorts[..], [from, to] if from == to) {
            traits.is_symmetric = traits.is_symmetric || agree(instances, id, id, 1);
            traits.is_irreflexive =
                tables().all(|table| table.tuples().all(|pair| pair[0] != pair[1]));
        }
        for (direction, reach) in &mut traits.directions {
            let tables: Vec<_> = tables().collect();
            reach.found = mean(&tables, |table| table.mean_matches(*direction));
            reach.is_single = tables.iter().all(|table| table.is_function(*direction));
            let positions = relation.sorts.iter().enumerate();
            let sought = positions.filter(|&(position, _)| direction.seeks(position));
            let everything: f64 = sought.map(|(_, sort)| self.sort_sizes[sort.0]).product();
            let is_direct = match relation.source {
                Source::SharesConstraint { .. } => true,
                Source::Data {
                    form: Form::Sets | Form::References,
                    ..
                } => {
                    direction.sought == 1 << (relation.sorts.len() - 1)
                        || (direction.sought == 1 && traits.converse.is_some())
                }
                Source::Data { .. } => false,
            };
            reach.scanned = if is_direct { reach.found } else { everything };
        }
        if let Source::SharesConstraint {
            left, right, split, ..
        } = relation.source
            && left == right
        {
            // Within a row, say, a guard binds just the column, and the scope stays small.
            for dimension in 0..split {
                let is_aligned = |tuple: &[i64]| tuple[dimension] == tuple[split + dimension];
                if tables().all(|table| table.tuples().all(is_aligned)) {
                    traits.aligned |= 1 << dimension;
                }
            }
            for (direction, _) in &mut traits.directions {
                direction.sought &= !(traits.aligned | traits.aligned << split);
            }
        }
        traits
    }

    pub(crate) fn relations(&self) -> impl Iterator<Item = (RelationId, &Traits)> {
        let numbered = (0..).map(RelationId).zip(&self.relations);
        numbered.filter_map(|(id, traits)| Some((id, traits.as_ref()?)))
    }

    pub(crate) fn traits(&self, relation: RelationId) -> Option<&Traits> {
        self.relations[relation.0].as_ref()
    }

    pub(crate) fn reach(&self, guard: &Guard) -> Reach {
        match guard.over {
            Over::Sort(sort) => Reach::direct(self.sort_sizes[sort.0]),
            Over::Relation(relation, _) => {
                let mut known = self
                    .traits(relation)
                    .into_iter()
                    .flat_map(|traits| &traits.directions);
                let found = known.find(|(direction, _)| Some(*direction) == guard.direction());
                found.map_or(Reach::direct(1.0), |&(_, reach)| reach)
            }
        }
    }

    /// The sorts of the variables that a guard binds.
    pub(crate) fn bound_sorts(&self, guard: &Guard) -> Vec<SortId> {
        match guard.over {
            Over::Sort(sort) => vec![sort],
            Over::Relation(relation, arguments) => {
                let typed = arguments.into_iter().zip(&self.vocabulary[relation].sorts);
                let new = typed.filter(|&(variable, _)| variable >= guard.first);
                new.map(|(_, &sort)| sort).collect()
            }
        }
    }
}

/// Data is followed from any of its arguments, and a shared constraint from a whole element.
fn directions(id: RelationId, relation: &Relation) -> impl Iterator<Item = Direction> {
    let everything = u8::MAX >> (8 - relation.sorts.len());
    let sought = match relation.source {
        Source::Data { .. } if everything == 1 => vec![everything],
        Source::Data { .. } => (1..everything).collect_vec(),
        Source::SharesConstraint { split, .. } => {
            let left = (1 << split) - 1;
            vec![left, everything - left]
        }
    };
    sought.into_iter().map(move |sought| Direction {
        relation: id,
        sought,
    })
}

/// Whether the relations hold the same tuples, once those of the first are rotated by `turn`.
fn agree(instances: &[Tables], first: RelationId, second: RelationId, turn: usize) -> bool {
    instances.iter().all(|tables| {
        let pair = tables.relation(first).zip(tables.relation(second));
        pair.is_some_and(|(first, second)| {
            let is_held = |tuple: &[i64]| second.contains(|at| tuple[(at + turn) % tuple.len()]);
            first.tuples().len() == second.tuples().len() && first.tuples().all(is_held)
        })
    })
}

pub(crate) fn mean<T>(items: &[T], measure: impl Fn(&T) -> f64) -> f64 {
    items.iter().map(measure).sum::<f64>() / items.len().max(1) as f64
}
