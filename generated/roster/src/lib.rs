// Written by multitac 0.1.0 from a model and strategy with the hash de606ace44e7a9eb.

//! A solver for one MiniZinc model. [`solve`] takes an [`Instance`] and finds a [`Solution`].

mod constraints;
mod instance;
mod model;
mod solution;
mod strategy;

use std::ops::ControlFlow;
use std::time::Instant;

use multitac_solver::program::{Flags, Output, OutputMode, Session};
use multitac_solver::runtime::Loader;
use multitac_solver::{Problem, Rules};
use multitac_syntax::print::Named;

pub use instance::Instance;
use model::SOURCE;
pub use model::{Model, Shift};
pub use multitac_solver::runtime::Answer;
pub use multitac_solver::{Options, Statistics, Status, Stop};
pub use multitac_syntax::{Array, Data, Diagnostic, EnumType, IntSet};
pub use solution::Solution;

/// Checks `instance` against the model's declarations, and searches for its best solution.
pub fn solve(instance: &Instance, options: &Options) -> Result<Answer<Solution>, Diagnostic> {
    solve_data(&instance.to_data()?, options)
}

/// [`solve`] for the contents of data files, which may also fix variables.
pub fn solve_data(data: &Data, options: &Options) -> Result<Answer<Solution>, Diagnostic> {
    let built = Built::new(data, false)?;
    let outcome = multitac_solver::solve(
        &built.problem,
        &strategy::stages(),
        &mut built.rules(),
        options,
        &mut |_| ControlFlow::Continue(()),
    )?;
    Ok(Answer::new(outcome, |values| {
        Solution::read(&built.model, values)
    }))
}

/// Does what the program does: solves as `flags` say, and prints a MiniZinc solution stream.
pub fn run(flags: &Flags, started: Instant) -> Result<(), Diagnostic> {
    let built = Built::new(&flags.data.read()?, flags.output_mode == OutputMode::Item)?;
    let session = Session {
        flags,
        started,
        problem: &built.problem,
        output: &built,
    };
    session.run(&strategy::stages(), &mut built.rules())
}

impl Instance {
    /// The parameters in `data`, checked against the model's declarations.
    pub fn from_data(data: &Data) -> Result<Self, Diagnostic> {
        if let Some(name) = instance::DECISIONS.iter().find(|name| data.contains(name)) {
            let cause = "an `Instance` cannot hold a fixed variable: use `solve_data`";
            return Err(data.error(name, cause));
        }
        Ok(Self::from_model(Built::new(data, false)?.model))
    }
}

/// The model, run on one set of data.
struct Built {
    model: Model,
    problem: Problem,
}

impl Built {
    fn new(data: &Data, prints_text: bool) -> Result<Self, Diagnostic> {
        let mut model = Model::default();
        let problem = SOURCE.build(|builder, sources| {
            let mut loader = Loader::new(data, sources, |name| model::NAMES.contains(&name))?;
            model.load(builder, &mut loader)?;
            model.constrain(builder)?;
            model.distinguish(builder, prints_text);
            Ok(())
        })?;
        Ok(Self { model, problem })
    }

    fn rules(&self) -> impl Rules + use<> {
        strategy::rules(&self.model, &self.problem)
    }
}

impl Output for Built {
    fn named_values(&self, values: &[i64]) -> Vec<Named<'_>> {
        Solution::read(&self.model, values).named_values(&self.model)
    }

    fn text(&self, values: &[i64]) -> Result<Option<String>, Diagnostic> {
        Solution::read(&self.model, values).text(&self.model)
    }
}
