//! What a Vocabulary's symbols stand for on one instance.
//!
//! Every tuple of a relation lies within the relation's sorts.

use std::collections::HashMap;

use multitac_solver::{Family, Neighbours, Problem, Var};
use multitac_syntax::{Array, IntSet};

use super::{Extent, Form, Relation, Sort, SortKind, Source, Vocabulary};
use crate::{Instance, Value};

/// No rule could afford to follow a relation with more tuples.
const MAX_TUPLES: usize = 1 << 20;

/// Each list runs parallel to the Vocabulary's.
#[derive(Clone, Debug)]
pub struct Facts {
    /// Empty for a sort that is not listed.
    pub members: Vec<IntSet>,
    /// `None` for numbers that are not all 0 or 1, for a relation that is too large, and for a
    /// constraint item that ties together all the elements of two arrays.
    pub relations: Vec<Option<Tuples>>,
    pub attributes: Vec<Array<i64>>,
    pub decisions: Vec<Array<Var>>,
}

/// Distinct tuples of one length.
#[derive(Clone, Debug)]
pub struct Tuples {
    arity: usize,
    values: Vec<i64>,
}

impl Tuples {
    pub fn get(&self, position: usize) -> &[i64] {
        &self.values[position * self.arity..][..self.arity]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[i64]> {
        self.values.chunks_exact(self.arity)
    }
}

impl Facts {
    /// The instance is one of the model that the Vocabulary came from.
    pub fn of(vocabulary: &Vocabulary, instance: &Instance) -> Self {
        let attributes = vocabulary
            .attributes
            .iter()
            .map(|it| match instance.value(it.global) {
                Value::Ints(values) => values.clone(),
                _ => Vec::new().into(),
            });
        let decisions = vocabulary.decisions.iter().map(|it| {
            let variables = instance.decision_variables(it.global);
            variables.unwrap_or_else(|| Vec::new().into())
        });
        let mut facts = Self {
            members: vocabulary
                .sorts
                .iter()
                .map(|sort| members(sort, instance))
                .collect(),
            relations: Vec::new(),
            attributes: attributes.collect(),
            decisions: decisions.collect(),
        };
        let mut graphs = HashMap::new();
        for relation in &vocabulary.relations {
            let tuples = facts.tuples(relation, instance, &mut graphs);
            facts.relations.push(tuples);
        }
        facts
    }

    fn tuples(
        &self,
        relation: &Relation,
        instance: &Instance,
        graphs: &mut HashMap<usize, ItemGraph>,
    ) -> Option<Tuples> {
        let mut collector = Collector {
            sorts: relation
                .sorts
                .iter()
                .map(|sort| &self.members[sort.0])
                .collect(),
            values: Vec::new(),
        };
        match relation.source {
            Source::Data { global, form, .. } => {
                collector.add_data(instance.value(global), form)?
            }
            Source::SharesConstraint {
                item, left, right, ..
            } => {
                let build =
                    || ItemGraph::new(instance.problem(), instance.plan().constraint_family(item));
                let graph = graphs.entry(item).or_insert_with(build);
                collector.add_neighbours(
                    graph,
                    &self.decisions[left.0],
                    &self.decisions[right.0],
                )?;
            }
        }
        Some(Tuples {
            arity: relation.sorts.len(),
            values: collector.values,
        })
    }
}

fn members(sort: &Sort, instance: &Instance) -> IntSet {
    let SortKind::Listed { extent, .. } = sort.kind else {
        return IntSet::default();
    };
    let (global, dimension) = match extent {
        Extent::Set(set) => (set, 0),
        Extent::IndexSet { array, dimension } => (array, dimension),
    };
    match instance.value(global) {
        Value::Set(members) => members.clone(),
        Value::Bools(array) => array.index_set(dimension),
        Value::Ints(array) => array.index_set(dimension),
        Value::Floats(array) => array.index_set(dimension),
        Value::Strings(array) => array.index_set(dimension),
        Value::Sets(array) => array.index_set(dimension),
        Value::VarBools(array) => array.index_set(dimension),
        Value::VarInts(array) => array.index_set(dimension),
        _ => IntSet::default(),
    }
}

/// Which variables meet in the constraints of one item.
struct ItemGraph {
    neighbours: Neighbours,
    /// The variables of its widest constraint, in rising order.
    widest: Vec<Var>,
}

impl ItemGraph {
    fn new(problem: &Problem, family: Family) -> Self {
        let ours = (0..problem.constraints().len()).filter(|&at| problem.family(at) == family);
        let widest = ours.map(|at| problem.scope(at)).max_by_key(Vec::len);
        Self {
            neighbours: problem.neighbours(family),
            widest: widest.unwrap_or_default(),
        }
    }
}

struct Collector<'a> {
    sorts: Vec<&'a IntSet>,
    values: Vec<i64>,
}

impl Collector<'_> {
    /// Adds the tuple that the two parts make, and gives `None` once there are too many.
    fn add(&mut self, front: &[i64], back: &[i64]) -> Option<()> {
        let tuple = front.iter().chain(back);
        if tuple
            .clone()
            .zip(&self.sorts)
            .all(|(&value, sort)| sort.contains(value))
        {
            self.values.extend(tuple);
        }
        (self.values.len() <= MAX_TUPLES * self.sorts.len()).then_some(())
    }

    fn add_set(&mut self, index: &[i64], set: &IntSet) -> Option<()> {
        let members = set.intersect(self.sorts.last()?);
        members
            .iter()
            .try_for_each(|member| self.add(index, &[member]))
    }

    fn add_data(&mut self, value: &Value, form: Form) -> Option<()> {
        match (value, form) {
            (Value::Set(set), _) => self.add_set(&[], set),
            (Value::Sets(sets), _) => {
                indexed(sets).try_for_each(|(index, set)| self.add_set(&index, set))
            }
            (Value::Ints(targets), Form::References) => {
                indexed(targets).try_for_each(|(index, &target)| self.add(&index, &[target]))
            }
            (Value::Ints(numbers), _) => {
                indexed(numbers).try_for_each(|(index, number)| match number {
                    0 => Some(()),
                    1 => self.add(&index, &[]),
                    _ => None,
                })
            }
            (Value::Bools(truths), _) => {
                let mut held = indexed(truths).filter(|(_, holds)| **holds);
                held.try_for_each(|(index, _)| self.add(&index, &[]))
            }
            _ => None,
        }
    }

    fn add_neighbours(
        &mut self,
        graph: &ItemGraph,
        left: &Array<Var>,
        right: &Array<Var>,
    ) -> Option<()> {
        let mut variables = left.iter().chain(right.iter());
        if variables.all(|var| graph.widest.binary_search(var).is_ok()) {
            return None;
        }
        let indices: Vec<Vec<i64>> = indexed(right).map(|(index, _)| index).collect();
        for (index, &var) in indexed(left) {
            for neighbour in graph.neighbours.of(var) {
                // An array's variables are declared one after another.
                if let Ok(offset) = right.as_slice().binary_search(&neighbour) {
                    self.add(&index, &indices[offset])?;
                }
            }
        }
        Some(())
    }
}

fn indexed<T>(array: &Array<T>) -> impl Iterator<Item = (Vec<i64>, &T)> {
    let elements = array.iter().enumerate();
    elements.map(|(offset, element)| (array.index_at(offset), element))
}
