//! Bindings of a scope in search states, and what the atoms say of each.
//!
//! Where an array is shorter than its sort, a missing number reads as 0 and a missing variable as open.

use std::ops::Range;

use multitac_solver::Var;

use crate::formula::{Arguments, Atom, Element, Guard, Over, Quantity, Term};
use crate::tables::Tables;

/// Where a search of one instance stood.
pub(crate) struct State<'a> {
    pub tables: &'a Tables,
    /// The least and greatest value of each variable, up to the last that the model declares.
    pub bounds: Vec<(i32, i32)>,
}

impl State<'_> {
    #[inline]
    pub fn bounds_of(&self, var: Var) -> (i64, i64) {
        let (min, max) = self.bounds[var.index()];
        (min.into(), max.into())
    }
}

#[derive(Clone, Default)]
pub(crate) struct Rows<'a> {
    /// Each state with its rows, which follow one another.
    states: Vec<(&'a State<'a>, Range<usize>)>,
    /// The value of each variable in each row.
    columns: Vec<Vec<i64>>,
}

impl<'a> Rows<'a> {
    pub fn push_state<'b>(
        &mut self,
        state: &'a State<'a>,
        bindings: impl Iterator<Item = &'b [i64]>,
    ) {
        let mut rows = self.len()..self.len();
        for binding in bindings {
            self.columns.resize(binding.len(), Vec::new());
            for (column, &value) in self.columns.iter_mut().zip(binding) {
                column.push(value);
            }
            rows.end += 1;
        }
        self.states.push((state, rows));
    }

    pub fn len(&self) -> usize {
        self.states.last().map_or(0, |(_, rows)| rows.end)
    }

    pub fn cell_count(&self) -> usize {
        self.len() * self.columns.len()
    }

    /// The bindings inside a guard, and where those of each row end. `None` if they pass `limit`.
    pub fn extend(&self, guard: &Guard, limit: usize) -> Option<(Self, Vec<usize>)> {
        let mut new = vec![Vec::new(); guard.binds().len()];
        let mut ends = Vec::with_capacity(self.len());
        let mut states = Vec::with_capacity(self.states.len());
        for &(state, ref rows) in &self.states {
            let start = new[0].len();
            for row in rows.clone() {
                self.bind(guard, state.tables, row, limit, &mut new)?;
                ends.push(Some(new[0].len()).filter(|&end| end <= limit)?);
            }
            states.push((state, start..new[0].len()));
        }
        let repeat = |column: &Vec<i64>| {
            let mut repeated = Vec::with_capacity(new[0].len());
            for (&value, &end) in column.iter().zip(&ends) {
                repeated.resize(end, value);
            }
            repeated
        };
        let mut columns: Vec<Vec<i64>> = self.columns.iter().map(repeat).collect();
        columns.extend(new);
        Some((Self { states, columns }, ends))
    }

    fn bind(
        &self,
        guard: &Guard,
        tables: &Tables,
        row: usize,
        limit: usize,
        new: &mut [Vec<i64>],
    ) -> Option<()> {
        match guard.over {
            Over::Sort(sort) => new[0].extend(tables.members(sort).iter().take(limit + 1)),
            Over::Relation(relation, arguments) => {
                let direction = guard.direction()?;
                let table = tables.relation(relation)?;
                let given = |at: usize| self.columns[usize::from(arguments[at])][row];
                let sought = (0..arguments.len()).filter(|&at| direction.seeks(at));
                for (column, at) in new.iter_mut().zip(sought) {
                    column.extend(table.matching(direction, given).map(|tuple| tuple[at]));
                }
            }
        }
        Some(())
    }

    pub fn truth(&self, atom: &Atom) -> Vec<bool> {
        match *atom {
            Atom::Related(relation, arguments) => {
                let columns = &self.select(arguments);
                self.map(|state| {
                    let table = state.tables.relation(relation);
                    move |row| table.is_some_and(|table| table.contains(|at| columns[at][row]))
                })
            }
            Atom::Equal(variable, term) => {
                self.map(|_| |row| self.term(Term::Variable(variable), row) == self.term(term, row))
            }
            Atom::Less(left, right) => {
                let pairs = self.quantity(&left).into_iter().zip(self.quantity(&right));
                pairs.map(|(left, right)| left < right).collect()
            }
            Atom::Assigned(element) => self.map_bounds(element, |_, bounds| {
                bounds.is_some_and(|(min, max)| min == max)
            }),
            Atom::Takes(element, term) => self.map_bounds(element, |row, bounds| {
                let value = self.term(term, row);
                bounds == Some((value, value))
            }),
        }
    }

    pub fn quantity(&self, quantity: &Quantity) -> Vec<i64> {
        match *quantity {
            Quantity::Attribute(attribute, indices) => {
                let columns = &self.select(indices);
                self.map(|state| {
                    let values = state.tables.attribute(attribute);
                    move |row| values.get(|at| columns[at][row]).unwrap_or(0)
                })
            }
            Quantity::Variable(variable) => {
                self.map(|_| |row| self.term(Term::Variable(variable), row))
            }
            Quantity::LowerBound(element) => {
                self.map_bounds(element, |_, bounds| bounds.map_or(0, |(min, _)| min))
            }
            Quantity::UpperBound(element) => {
                self.map_bounds(element, |_, bounds| bounds.map_or(0, |(_, max)| max))
            }
        }
    }

    #[inline]
    fn term(&self, term: Term, row: usize) -> i64 {
        match term {
            Term::Variable(variable) => self.columns[usize::from(variable)][row],
            Term::Constant(value) => value,
        }
    }

    fn select(&self, variables: Arguments) -> Vec<&[i64]> {
        let column = |variable| self.columns[usize::from(variable)].as_slice();
        variables.into_iter().map(column).collect()
    }

    /// Applies to each row the function that `in_state` makes for its state.
    fn map<T, F: Fn(usize) -> T>(&self, in_state: impl Fn(&'a State<'a>) -> F) -> Vec<T> {
        let mut values = Vec::with_capacity(self.len());
        for (state, rows) in &self.states {
            values.extend(rows.clone().map(in_state(state)));
        }
        values
    }

    fn map_bounds<T>(
        &self,
        element: Element,
        read: impl Fn(usize, Option<(i64, i64)>) -> T,
    ) -> Vec<T> {
        let (columns, read) = (&self.select(element.indices), &read);
        self.map(|state| {
            let cells = state.tables.decision(element.decision);
            move |row| {
                read(
                    row,
                    cells
                        .get(|at| columns[at][row])
                        .map(|var| state.bounds_of(var)),
                )
            }
        })
    }
}
