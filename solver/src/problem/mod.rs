//! One instance of a model, ready for search.
//!
//! A solution gives every variable a value in its domain, agrees with every [`Definition`] and
//! satisfies every [`Constraint`]. Nothing here changes once the builder has finished.

mod check;
mod constraint;
mod function;
mod linear;
mod literal;
mod neighbours;

use multitac_syntax::IntSet;

pub use check::Violation;
pub use constraint::{BinPacking, Cardinality, Constraint, Cumulative, Task};
pub use function::{Definition, Function};
pub use linear::{Linear, MAX_SUM, Relation, Sum};
pub use literal::{Lit, Test, Var};
pub use neighbours::Neighbours;

use crate::rules::{ValueRule, VariableRule};

/// No variable leaves `-MAX_VALUE..=MAX_VALUE`, so a bound and its neighbours fit an `i32`.
pub const MAX_VALUE: i64 = i32::MAX as i64 - 2;

/// The part of the model that a constraint came from, in the model's own numbering.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Family(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Declared by the model, and worth branching on.
    Decision,
    /// Declared by the model, but settled by the decisions: the objective, or one side of an
    /// equation. This is advice on what to branch on last; a schema must still fix it.
    Dependent,
    /// Has the [`Definition`] at this position.
    Defined(u32),
    /// Stands for a number where a constraint wants a variable.
    Constant,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub declared: IntSet,
    /// `declared`, less what one-variable constraints rule out.
    pub domain: IntSet,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Objective {
    pub var: Var,
    pub maximize: bool,
}

impl Objective {
    /// What a solution must satisfy to beat `value`.
    pub fn better_than(self, value: i64) -> Lit {
        if self.maximize {
            self.var.at_least(value + 1)
        } else {
            self.var.at_most(value - 1)
        }
    }
}

/// One step of the model's search annotation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branching {
    pub vars: Vec<Var>,
    pub variable: VariableRule,
    pub value: ValueRule,
}

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub(crate) variables: Vec<Variable>,
    pub(crate) definitions: Vec<Definition>,
    pub(crate) constraints: Vec<Constraint>,
    pub(crate) families: Vec<Family>,
    pub(crate) objective: Option<Objective>,
    pub(crate) annotation: Vec<Branching>,
    pub(crate) shown: Vec<Var>,
    pub(crate) refuted: bool,
}

impl Problem {
    pub fn var_count(&self) -> usize {
        self.variables.len()
    }

    pub fn vars(&self) -> impl DoubleEndedIterator<Item = Var> + ExactSizeIterator + use<> {
        (0..self.var_count()).map(Var::from_index)
    }

    pub fn decisions(&self) -> impl Iterator<Item = Var> {
        self.vars().filter(|&var| self.role(var) == Role::Decision)
    }

    /// Not empty, unless the problem [is refuted](Self::is_refuted).
    pub fn domain(&self, var: Var) -> &IntSet {
        &self.variables[var.index()].domain
    }

    /// The domain before one-variable constraints narrowed it.
    pub fn declared_domain(&self, var: Var) -> &IntSet {
        &self.variables[var.index()].declared
    }

    /// The least and greatest value of the domain.
    pub fn bounds(&self, var: Var) -> (i64, i64) {
        let domain = self.domain(var);
        (domain.first().unwrap_or(0), domain.last().unwrap_or(0))
    }

    pub fn fixed_value(&self, var: Var) -> Option<i64> {
        let (min, max) = self.bounds(var);
        (min == max).then_some(min)
    }

    pub fn role(&self, var: Var) -> Role {
        self.variables[var.index()].role
    }

    /// Each comes after the definitions of its arguments.
    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    pub fn definition(&self, var: Var) -> Option<&Function> {
        match self.role(var) {
            Role::Defined(position) => Some(&self.definitions[position as usize].function),
            _ => None,
        }
    }

    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }

    /// The source of the constraint at `position`.
    pub fn family(&self, position: usize) -> Family {
        self.families[position]
    }

    pub fn objective(&self) -> Option<Objective> {
        self.objective
    }

    pub fn annotation(&self) -> &[Branching] {
        &self.annotation
    }

    /// Two solutions that agree on these variables count as one.
    pub fn shown(&self) -> &[Var] {
        &self.shown
    }

    /// Whether building already showed that there is no solution. No schema sees such a problem.
    pub fn is_refuted(&self) -> bool {
        self.refuted
    }

    /// Narrows the domain of `var` to `allowed`.
    pub fn restrict(&mut self, var: Var, allowed: &IntSet) {
        let domain = &mut self.variables[var.index()].domain;
        *domain = domain.intersect(allowed);
        self.refuted |= domain.is_empty();
    }
}
