//! Breaks the symmetry of interchangeable values during search.
//!
//! Values are interchangeable in a group of variables if permuting them throughout the group maps
//! solutions to solutions of equal worth. A value is *fresh* until a decision tells it from the
//! others. Permuting fresh values therefore leaves the decisions so far as they are, so once
//! `x = v` has failed for one fresh value it has failed for all. With two values, this is the
//! symmetry of a Boolean formula under complement.

mod swap;

use rustc_hash::FxHashMap;

use super::store::{Atom, Cell, Store};
use crate::{Domains, Problem, Role, Var, Work};
use swap::Prover;

/// Each group costs up to a pass over the problem for each value, so only the largest are tried.
const MOST_GROUPS: usize = 4;

/// Values that are interchangeable in one group. `fresh` holds their bits.
struct Class {
    group: u8,
    fresh: Cell,
}

#[derive(Default)]
pub struct Symmetry {
    classes: Vec<Class>,
    /// Empty if there is no class.
    group_of: Vec<Option<u8>>,
}

impl Symmetry {
    /// Proves what it can on this instance, and returns the work that took.
    pub fn find(problem: &Problem, store: &mut Store) -> (Self, Work) {
        let mut symmetry = Self {
            classes: Vec::new(),
            group_of: vec![None; problem.var_count()],
        };
        let mut prover = Prover::new(problem);
        for (group, vars) in (0..).zip(largest_groups(problem, store)) {
            vars.iter()
                .for_each(|var| symmetry.group_of[var.index()] = Some(group));
            let is_member = |var: Var| symmetry.group_of[var.index()] == Some(group);
            let values: Vec<i64> = problem.variables[vars[0].index()].declared.iter().collect();
            // Swaps of neighbouring values generate every permutation of a run of them.
            for run in values.chunk_by(|&low, &high| prover.can_swap(&is_member, low, high)) {
                let atoms = run
                    .iter()
                    .filter_map(|&value| store.atom(vars[0].equals(value)));
                let fresh = atoms.fold(0, |mask, atom| mask | atom.mask);
                if run.len() > 1 {
                    symmetry.classes.push(Class {
                        group,
                        fresh: store.new_cell(fresh),
                    });
                }
            }
        }
        (symmetry, prover.work())
    }

    /// The values of its variable that have no solution, if none of those of `atom` has one.
    #[inline]
    pub fn widen(&self, atom: Atom, store: &Store) -> Atom {
        let tried = store.bits(atom.var) & atom.mask;
        let own = self
            .classes
            .iter()
            .filter(|class| self.group_of[atom.var.index()] == Some(class.group));
        let touched = own
            .map(|class| store.get(class.fresh))
            .filter(|fresh| fresh & tried != 0);
        Atom {
            var: atom.var,
            mask: touched.fold(tried, |mask, fresh| mask | fresh),
        }
    }

    /// Notes a decision on `var`, which is `atom` if the variable is narrow.
    #[inline]
    pub fn note_decision(
        &self,
        var: Var,
        atom: Option<Atom>,
        problem: &Problem,
        store: &mut Store,
    ) {
        for class in &self.classes {
            let fresh = store.get(class.fresh);
            let still_fresh = match atom {
                Some(atom) if self.group_of[var.index()] == Some(class.group) => {
                    let sides = [fresh & atom.mask, fresh & !atom.mask];
                    sides
                        .into_iter()
                        .max_by_key(|side| side.count_ones())
                        .unwrap_or(0)
                }
                // A permutation may turn one defined variable into another.
                _ if problem.definition(var).is_some() => 0,
                _ => fresh,
            };
            if still_fresh != fresh {
                store.set(class.fresh, still_fresh);
            }
        }
    }
}

/// Groups narrow decisions by their declared domain, within which they all have the same bits.
fn largest_groups(problem: &Problem, store: &Store) -> Vec<Vec<Var>> {
    let mut groups: FxHashMap<_, Vec<Var>> = FxHashMap::default();
    for var in problem
        .vars()
        .filter(|&var| problem.role(var) == Role::Decision)
    {
        let declared = &problem.variables[var.index()].declared;
        if declared.len() <= 64 && store.records_holes(var) {
            groups.entry(declared).or_default().push(var);
        }
    }
    let has_one_shape = |vars: &Vec<Var>| {
        vars.iter()
            .all(|&var| store.shape(var) == store.shape(vars[0]))
    };
    let mut groups: Vec<Vec<Var>> = groups.into_values().filter(has_one_shape).collect();
    groups.sort_by_key(|vars| (std::cmp::Reverse(vars.len()), vars[0]));
    groups.truncate(MOST_GROUPS);
    groups
}
