//! Grounds a search rule. What the rule reads of the search becomes input variables of a scratch
//! problem, and that problem's definitions become the rule's counters.

use multitac_syntax::IntSet;
use rustc_hash::FxHashMap;

use super::draft::Draft;
use super::globals::Term;
use super::term::{Bool, Int, IntForm};
use super::{BuildError, Builder};
use crate::problem::Variable;
use crate::rules::{Counters, Signal, Target};
use crate::{Problem, Role, Scores, Var, Work};

const WORK_PER_READING: Work = 60;
const WORK_PER_DEFINITION: Work = 400;

#[derive(Default)]
pub(super) struct Observations {
    /// How many variables the observed problem has. The scratch problem's own come after them.
    var_count: usize,
    signals: Vec<(Signal, Var)>,
    inputs: FxHashMap<Signal, Var>,
    targets: Vec<Target>,
    readings: Work,
}

impl Draft {
    fn input(&mut self, signal: Signal) -> Var {
        self.observations.readings += 1;
        if let Some(&input) = self.observations.inputs.get(&signal) {
            return input;
        }
        let (min, max) = match signal {
            Signal::IsFixed(_) => (0, 1),
            Signal::Min(var) | Signal::Max(var) => self.var_bounds(var),
        };
        let input = self.new_var(IntSet::range(min, max), Role::Decision);
        self.observations.inputs.insert(signal, input);
        self.observations.signals.push((signal, input));
        input
    }

    fn observe_bound(&mut self, term: Int, signal: fn(Var) -> Signal) -> Int {
        match term.0 {
            IntForm::Shifted(var, offset) => Int(IntForm::Shifted(self.input(signal(var)), offset)),
            _ => term,
        }
    }

    fn observe_fixed(&mut self, term: Int) -> Bool {
        let IntForm::Shifted(var, _) = term.0 else {
            return true.into();
        };
        let input = self.input(Signal::IsFixed(var));
        self.literal(input.is_true())
    }

    fn observe_value(&mut self, term: Int) -> Int {
        let is_fixed = self.observe_fixed(term);
        self.assume(is_fixed);
        self.observe_bound(term, Signal::Min)
    }

    fn score(&mut self, target: Int, value: i64, score: Int) {
        let IntForm::Shifted(var, offset) = target.0 else {
            return;
        };
        let (counter, constant) = match self.fixed_value(score) {
            Some(constant) => (None, constant),
            None => {
                let (counter, constant) = self.shifted_var_of(score);
                (Some(counter), constant)
            }
        };
        let value = value.saturating_sub(offset);
        self.observations.targets.push(Target {
            var,
            value,
            counter,
            constant,
        });
    }
}

impl Builder {
    /// A scratch builder for a rule. The declared variables' handles of `problem` are valid in
    /// it, but only as targets and as arguments of the `observe` methods.
    pub fn for_rule(problem: &Problem) -> Self {
        let as_input = |variable: &Variable| Variable {
            role: Role::Decision,
            ..variable.clone()
        };
        let builder = Self::new();
        let mut draft = builder.draft();
        draft.problem.variables = problem.variables.iter().map(as_input).collect();
        draft.observations.var_count = problem.var_count();
        drop(draft);
        builder
    }

    /// Whether the search has fixed `term`.
    pub fn observe_fixed(&self, term: impl Term) -> Bool {
        self.draft().observe_fixed(term.into())
    }

    /// The value that the search has given `term`, undefined while it is open.
    pub fn observe_value(&self, term: impl Term) -> Int {
        self.draft().observe_value(term.into())
    }

    pub fn observe_min(&self, term: impl Term) -> Int {
        self.draft().observe_bound(term.into(), Signal::Min)
    }

    pub fn observe_max(&self, term: impl Term) -> Int {
        self.draft().observe_bound(term.into(), Signal::Max)
    }

    /// Whether the search has fixed the variable of `condition`.
    pub fn observe_bool_fixed(&self, condition: Bool) -> Bool {
        condition
            .lit()
            .map_or(true.into(), |lit| self.observe_fixed(lit.var))
    }

    /// Whether the search has made `condition` true, undefined while it is open.
    pub fn observe_bool_value(&self, condition: Bool) -> Bool {
        let Some(mut lit) = condition.lit() else {
            return condition;
        };
        let mut draft = self.draft();
        lit.var = draft.observe_value(lit.var.into()).var().unwrap_or(lit.var);
        draft.literal(lit)
    }

    /// Gives a variable its score. The highest is preferred.
    pub fn score_variable(&self, target: impl Term, score: impl Term) {
        self.score_value(target, 0, score);
    }

    /// Gives one value of a variable its score. The highest is preferred.
    pub fn score_value(&self, target: impl Term, value: i64, score: impl Term) {
        self.draft().score(target.into(), value, score.into());
    }

    pub fn into_scores(self) -> Result<Scores, BuildError> {
        let draft = self.0.into_inner();
        if let Some(error) = draft.error {
            return Err(error);
        }
        let Observations {
            var_count,
            signals,
            targets,
            readings,
            ..
        } = draft.observations;
        let work = WORK_PER_READING * (readings + (targets.len() + var_count) as Work)
            + WORK_PER_DEFINITION * draft.problem.definitions.len() as Work;
        let counters = Counters::new(draft.problem, signals);
        Ok(Scores::new(var_count, targets, counters, work))
    }
}
