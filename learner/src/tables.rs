//! One instance's facts, laid out for look-up by the values of a formula's variables.

use std::sync::OnceLock;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use multitac_model::vocabulary::{
    AttributeId, DecisionId, Facts, RelationId, SortId, Tuples, Vocabulary,
};
use multitac_solver::Var;
use multitac_syntax::{Array, IntSet};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::formula::Direction;

/// A relation with more possible tuples than this is hashed rather than kept as a matrix.
const MAX_MATRIX: usize = 1 << 26;

/// Numbers the points of a box, the last coordinate running fastest.
struct Grid {
    /// The first value and the length of each side.
    sides: Vec<(i64, usize)>,
    points: usize,
}

impl Grid {
    /// The least box around the sets, unless its points are too many to number.
    fn around<'a>(sets: impl IntoIterator<Item = &'a IntSet>) -> Option<Self> {
        let mut grid = Self {
            sides: Vec::new(),
            points: 1,
        };
        for set in sets {
            let (first, last) = set.first().zip(set.last()).unwrap_or((1, 0));
            let length = usize::try_from(last.checked_sub(first)?.checked_add(1)?).ok()?;
            grid.points = grid.points.checked_mul(length)?;
            grid.sides.push((first, length));
        }
        Some(grid)
    }

    #[inline]
    fn number(&self, coordinate: impl Fn(usize) -> i64) -> Option<usize> {
        let mut number = 0;
        for (axis, &(first, length)) in self.sides.iter().enumerate() {
            let step = usize::try_from(coordinate(axis).checked_sub(first)?).ok()?;
            if step >= length {
                return None;
            }
            number = number * length + step;
        }
        Some(number)
    }
}

pub(crate) struct Lookup<T> {
    grid: Option<Grid>,
    pub array: Array<T>,
}

impl<T: Copy> Lookup<T> {
    fn new(array: Array<T>) -> Self {
        let grid = Grid::around(&array.index_sets());
        Self { grid, array }
    }

    #[inline]
    pub fn get(&self, index: impl Fn(usize) -> i64) -> Option<T> {
        Some(self.array.as_slice()[self.grid.as_ref()?.number(index)?])
    }
}

enum Membership {
    Matrix(FixedBitSet),
    Hashed(FxHashSet<usize>),
}

/// For each way to fill a direction's given arguments, the positions of the tuples that match.
type Matches = FxHashMap<usize, Vec<usize>>;

pub(crate) struct RelationTable {
    tuples: Tuples,
    grid: Grid,
    /// The number of members of each argument's sort.
    sizes: Vec<f64>,
    membership: Membership,
    /// By [`Direction::sought`].
    matches: Vec<OnceLock<Matches>>,
}

impl RelationTable {
    fn new(tuples: Tuples, sorts: &[&IntSet]) -> Option<Self> {
        let grid = Grid::around(sorts.iter().copied())?;
        let numbers = tuples
            .iter()
            .filter_map(|tuple| grid.number(|at| tuple[at]));
        let membership = if grid.points <= MAX_MATRIX {
            let mut matrix = FixedBitSet::with_capacity(grid.points);
            matrix.extend(numbers);
            Membership::Matrix(matrix)
        } else {
            Membership::Hashed(numbers.collect())
        };
        Some(Self {
            sizes: sorts.iter().map(|sort| sort.len() as f64).collect(),
            matches: vec![OnceLock::new(); 1 << sorts.len()],
            tuples,
            grid,
            membership,
        })
    }

    pub fn tuples(&self) -> impl ExactSizeIterator<Item = &[i64]> {
        self.tuples.iter()
    }

    /// Whether it holds of some tuples and not of others.
    pub fn tells_apart(&self) -> bool {
        let count = self.tuples().len() as f64;
        0.0 < count && count < self.sizes.iter().product()
    }

    #[inline]
    pub fn contains(&self, argument: impl Fn(usize) -> i64) -> bool {
        self.grid
            .number(argument)
            .is_some_and(|number| match &self.membership {
                Membership::Matrix(matrix) => matrix.contains(number),
                Membership::Hashed(numbers) => numbers.contains(&number),
            })
    }

    /// The tuples that agree with `given` wherever the direction does not seek.
    pub fn matching(
        &self,
        direction: Direction,
        given: impl Fn(usize) -> i64,
    ) -> impl ExactSizeIterator<Item = &[i64]> {
        let found = self
            .key(direction, given)
            .and_then(|key| self.matches(direction).get(&key));
        let positions = found.map_or(&[][..], Vec::as_slice);
        positions.iter().map(|&position| self.tuples.get(position))
    }

    pub fn mean_matches(&self, direction: Direction) -> f64 {
        self.tuples().len() as f64 / self.key_count(direction).max(1.0)
    }

    pub fn is_function(&self, direction: Direction) -> bool {
        let count = self.tuples().len();
        count as f64 == self.key_count(direction) && count == self.matches(direction).len()
    }

    fn key_count(&self, direction: Direction) -> f64 {
        let given = self
            .sizes
            .iter()
            .enumerate()
            .filter(|&(at, _)| !direction.seeks(at));
        given.map(|(_, size)| size).product()
    }

    fn key(&self, direction: Direction, given: impl Fn(usize) -> i64) -> Option<usize> {
        let corner = |at: usize| self.grid.sides[at].0;
        self.grid.number(|at| {
            if direction.seeks(at) {
                corner(at)
            } else {
                given(at)
            }
        })
    }

    fn matches(&self, direction: Direction) -> &Matches {
        self.matches[usize::from(direction.sought)].get_or_init(|| {
            let mut matches = Matches::default();
            for (position, tuple) in self.tuples().enumerate() {
                if let Some(key) = self.key(direction, |at| tuple[at]) {
                    matches.entry(key).or_default().push(position);
                }
            }
            matches
        })
    }
}

pub(crate) struct Tables {
    members: Vec<IntSet>,
    relations: Vec<Option<RelationTable>>,
    attributes: Vec<Lookup<i64>>,
    decisions: Vec<Lookup<Var>>,
}

impl Tables {
    pub fn new(vocabulary: &Vocabulary, facts: Facts) -> Self {
        let relations = vocabulary.relations.iter().zip(facts.relations);
        let relations = relations.map(|(relation, tuples)| {
            let sorts = relation.sorts.iter().map(|sort| &facts.members[sort.0]);
            RelationTable::new(tuples?, &sorts.collect_vec())
        });
        Self {
            relations: relations.collect(),
            attributes: facts.attributes.into_iter().map(Lookup::new).collect(),
            decisions: facts.decisions.into_iter().map(Lookup::new).collect(),
            members: facts.members,
        }
    }

    pub fn members(&self, sort: SortId) -> &IntSet {
        &self.members[sort.0]
    }

    pub fn relation(&self, relation: RelationId) -> Option<&RelationTable> {
        self.relations[relation.0].as_ref()
    }

    pub fn attribute(&self, attribute: AttributeId) -> &Lookup<i64> {
        &self.attributes[attribute.0]
    }

    /// The elements of all the decision arrays.
    pub fn variables(&self) -> impl Iterator<Item = Var> {
        self.decisions
            .iter()
            .flat_map(|decision| decision.array.iter().copied())
    }

    pub fn decision(&self, decision: DecisionId) -> &Lookup<Var> {
        &self.decisions[decision.0]
    }
}
