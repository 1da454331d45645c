//! The problem under construction: its variables, definitions and constraints so far.
//!
//! After the first error the draft stays safe to use but means nothing, and finishing reports it.

use multitac_syntax::IntSet;
use rustc_hash::FxHashMap;

use super::error::{BuildError, Cause, MAX_ITEMS};
use super::formula::Node;
use super::observe::Observations;
use super::sums::Affine;
use super::term::Bool;
use crate::problem::Variable;
use crate::{Constraint, Definition, Family, Function, MAX_VALUE, Problem, Role, Var};

#[derive(Default)]
pub(super) struct Draft {
    pub problem: Problem,
    pub family: Family,
    pub error: Option<BuildError>,
    pub sums: Vec<Affine>,
    /// The domains that the model has declared for some of `sums`.
    pub sum_domains: FxHashMap<u32, IntSet>,
    pub nodes: Vec<Node>,
    /// What must hold for the values in the open Boolean contexts to be defined.
    pub conditions: Vec<Bool>,
    /// Where each open context's part of `conditions` begins.
    pub contexts: Vec<usize>,
    pub observations: Observations,
    constants: FxHashMap<i64, Var>,
    defined: FxHashMap<Function, Var>,
}

impl Draft {
    pub fn fail(&mut self, cause: Cause) {
        let family = self.family;
        self.error.get_or_insert(BuildError { family, cause });
    }

    /// Folding reads declared domains only, so that a constraint means the same wherever it stands.
    pub fn declared(&self, var: Var) -> &IntSet {
        &self.problem.variables[var.index()].declared
    }

    pub fn var_bounds(&self, var: Var) -> (i64, i64) {
        let declared = self.declared(var);
        (declared.first().unwrap_or(0), declared.last().unwrap_or(0))
    }

    pub fn is_boolean(&self, var: Var) -> bool {
        self.var_bounds(var) == (0, 1)
    }

    pub fn new_var(&mut self, domain: IntSet, role: Role) -> Var {
        let declared = match domain.first().zip(domain.last()) {
            Some((min, max)) if -MAX_VALUE <= min && max <= MAX_VALUE => domain,
            Some((min, max)) => {
                self.fail(Cause::TooWide(min, max));
                IntSet::range(0, 0)
            }
            None => {
                self.refute();
                IntSet::range(0, 0)
            }
        };
        let variables = &mut self.problem.variables;
        if variables.len() == MAX_ITEMS {
            self.fail(Cause::TooLarge);
            return Var::from_index(0);
        }
        let domain = declared.clone();
        variables.push(Variable {
            declared,
            domain,
            role,
        });
        Var::from_index(variables.len() - 1)
    }

    pub fn constant(&mut self, value: i64) -> Var {
        if let Some(&var) = self.constants.get(&value) {
            return var;
        }
        let var = self.new_var(IntSet::range(value, value), Role::Constant);
        self.constants.insert(value, var);
        var
    }

    /// The variable that equals `function`, whose values all lie in `domain`.
    pub fn define(&mut self, function: Function, domain: IntSet) -> Var {
        if let Some(&var) = self.defined.get(&function) {
            return var;
        }
        let position = self.problem.definitions.len() as u32;
        let var = self.new_var(domain, Role::Defined(position));
        self.defined.insert(function.clone(), var);
        self.problem.definitions.push(Definition { var, function });
        var
    }

    pub fn post(&mut self, constraint: Constraint) {
        if self.problem.constraints.len() == MAX_ITEMS {
            return self.fail(Cause::TooLarge);
        }
        self.problem.constraints.push(constraint);
        self.problem.families.push(self.family);
    }

    pub fn post_member(&mut self, var: Var, set: IntSet) {
        self.problem.restrict(var, &set);
        self.post(Constraint::Member(var, set));
    }

    /// Records that the current family cannot hold.
    pub fn refute(&mut self) {
        self.problem.refuted = true;
        self.post(Constraint::Clause(Vec::new()));
    }

    /// Advises schemas to branch on `var` last.
    pub fn mark_dependent(&mut self, var: Var) {
        let role = &mut self.problem.variables[var.index()].role;
        if *role == Role::Decision {
            *role = Role::Dependent;
        }
    }
}
