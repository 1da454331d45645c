//! Builds a [`Problem`] from a model's expressions.
//!
//! Sums and formulas stay pending until they are required or needed as a variable, so that a form
//! is recognised however the model spells it. A value that may be undefined adds a condition to
//! the nearest Boolean context. Errors are kept until [`Builder::finish`].

mod arithmetic;
mod draft;
mod element;
mod error;
mod formula;
mod globals;
mod observe;
mod operators;
mod require;
mod sums;
mod term;
#[cfg(test)]
mod tests;

use std::cell::{RefCell, RefMut};

use multitac_syntax::IntSet;

use draft::Draft;
pub use error::{BuildError, Cause};
pub use globals::Term;
pub use term::{Bool, Int};
use term::{BoolForm, IntForm};

use crate::{Branching, Family, Objective, Problem, Role, ValueRule, VariableRule};

/// Its methods take `&self`, so that calls nest as the model's expressions do.
#[derive(Default)]
pub struct Builder(RefCell<Draft>);

impl Builder {
    pub fn new() -> Self {
        Self::default()
    }

    fn draft(&self) -> RefMut<'_, Draft> {
        self.0.borrow_mut()
    }

    /// Says which part of the model the next calls come from.
    pub fn family(&self, family: Family) {
        self.draft().family = family;
    }

    pub fn current_family(&self) -> Family {
        self.draft().family
    }

    /// A new decision variable. An empty domain leaves the problem without a solution.
    pub fn int_var(&self, domain: &IntSet) -> Int {
        self.draft().new_var(domain.clone(), Role::Decision).into()
    }

    pub fn bool_var(&self) -> Bool {
        let var = self.draft().new_var(IntSet::range(0, 1), Role::Decision);
        Bool(BoolForm::Lit(var.is_true()))
    }

    /// An equal handle whose value can be read from a solution.
    pub fn define_int(&self, term: impl Term) -> Int {
        self.draft().resolve_int(term.into())
    }

    /// An equal handle whose value can be read from a solution.
    pub fn define_bool(&self, condition: impl Into<Bool>) -> Bool {
        self.draft().resolve_bool(condition.into())
    }

    /// Every solution must satisfy `condition`, whatever contexts are open.
    pub fn require(&self, condition: impl Into<Bool>) {
        self.draft().require(condition.into());
    }

    /// Adds `condition` to the innermost open Boolean context, or requires it if there is none.
    pub fn assume(&self, condition: impl Into<Bool>) {
        self.draft().assume(condition.into());
    }

    /// Assumes that `term` lies in the domain that the model declares for it.
    pub fn assume_domain(&self, term: impl Term, domain: &IntSet) {
        let (term, mut draft) = (term.into(), self.draft());
        let is_inside = draft.member(term, domain);
        draft.assume(is_inside);
        if let IntForm::Pending(position) = term.0
            && draft.contexts.is_empty()
        {
            let known = draft.known_domain(term).intersect(domain);
            draft.sum_domains.insert(position, known);
        }
    }

    /// Starts a Boolean expression that is false wherever a value inside it is undefined.
    pub fn open_context(&self) {
        let mut draft = self.draft();
        let start = draft.conditions.len();
        draft.contexts.push(start);
    }

    /// Ends the innermost context: `condition`, and everything assumed since it was opened.
    pub fn close_context(&self, condition: impl Into<Bool>) -> Bool {
        let mut draft = self.draft();
        let start = draft.contexts.pop().unwrap_or(0);
        if start == draft.conditions.len() {
            return condition.into();
        }
        let assumed = draft.conditions.split_off(start);
        draft.all(assumed.into_iter().chain([condition.into()]))
    }

    pub fn minimize(&self, objective: impl Term) {
        self.optimize(objective.into(), false);
    }

    pub fn maximize(&self, objective: impl Term) {
        self.optimize(objective.into(), true);
    }

    fn optimize(&self, objective: Int, maximize: bool) {
        let mut draft = self.draft();
        let var = draft.var_of(objective);
        draft.mark_dependent(var);
        draft.problem.objective = Some(Objective { var, maximize });
    }

    /// Adds a step to the search annotation.
    pub fn branch(
        &self,
        terms: impl IntoIterator<Item = Int>,
        variable: VariableRule,
        value: ValueRule,
    ) {
        let terms: Vec<Int> = terms.into_iter().collect();
        let mut draft = self.draft();
        let open = terms
            .into_iter()
            .filter(|term| !matches!(term.0, IntForm::Const(_)));
        let vars = open.map(|term| draft.shifted_var_of(term).0).collect();
        draft.problem.annotation.push(Branching {
            vars,
            variable,
            value,
        });
    }

    /// Solutions that differ in `term` count as different.
    pub fn show(&self, term: impl Term) {
        let term = term.into();
        if !matches!(term.0, IntForm::Const(_)) {
            let mut draft = self.draft();
            let (var, _) = draft.shifted_var_of(term);
            draft.problem.shown.push(var);
        }
    }

    /// The first error so far, for a caller that would rather stop early.
    pub fn error(&self) -> Option<BuildError> {
        self.draft().error.clone()
    }

    pub fn finish(self) -> Result<Problem, BuildError> {
        let draft = self.0.into_inner();
        draft.error.map_or(Ok(draft.problem), Err)
    }
}
