//! Runs a search and prints it as a MiniZinc solution stream.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use multitac_syntax::print::{self, Named};
use multitac_syntax::{Diagnostic, Scalar, Shape, Value};

use super::{Flags, OutputMode};
use crate::{Found, Outcome, Problem, Rules, Stage, Status, solve};

/// How a model shows a solution, given a value for every variable of its problem.
pub trait Output {
    /// The variables that the data modes print.
    fn named_values(&self, solution: &[i64]) -> Vec<Named<'_>>;

    /// What the output items say, or `None` if the model has none.
    fn text(&self, solution: &[i64]) -> Result<Option<String>, Diagnostic>;
}

/// One run of a solver program.
pub struct Session<'a> {
    pub flags: &'a Flags,
    /// When the program started. The time limit counts from here.
    pub started: Instant,
    pub problem: &'a Problem,
    pub output: &'a dyn Output,
}

/// Why printing stopped.
enum Interruption {
    /// Nobody reads the output any more, which is no error.
    ClosedPipe,
    Error(Diagnostic),
}

impl From<io::Error> for Interruption {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Error(Diagnostic::new(format!("cannot write the output: {error}"))),
        }
    }
}

impl Session<'_> {
    pub fn run(&self, stages: &[Stage], rules: &mut impl Rules) -> Result<(), Diagnostic> {
        match self.stream(stages, rules) {
            Ok(()) | Err(Interruption::ClosedPipe) => Ok(()),
            Err(Interruption::Error(error)) => Err(error),
        }
    }

    fn stream(&self, stages: &[Stage], rules: &mut impl Rules) -> Result<(), Interruption> {
        let flags = self.flags;
        let prints_each =
            self.problem.objective().is_none() || flags.all_solutions || flags.intermediate;
        let setup_time = self.started.elapsed();
        let mut printed = Ok(());
        let mut on_solution = |found: Found| {
            if prints_each {
                printed = self.print_solution(found.values, found.objective);
            }
            match printed {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        };
        let options = flags.options(self.problem, self.started);
        let outcome = solve(self.problem, stages, rules, &options, &mut on_solution);
        let outcome = outcome.map_err(|fault| Interruption::Error(fault.into()))?;
        printed?;
        if let Some(best) = outcome.best.as_ref().filter(|_| !prints_each) {
            self.print_solution(best, outcome.objective)?;
        }
        let mut closing = match outcome.status() {
            Status::Complete => "==========\n".to_owned(),
            Status::Feasible => String::new(),
            Status::Unsatisfiable => "=====UNSATISFIABLE=====\n".to_owned(),
            Status::Unknown => "=====UNKNOWN=====\n".to_owned(),
        };
        if !closing.is_empty() {
            closing += &self.time_line();
        }
        if flags.statistics {
            closing += &self.statistics(&outcome, setup_time);
        }
        Ok(io::stdout().write_all(closing.as_bytes())?)
    }

    fn print_solution(&self, solution: &[i64], objective: Option<i64>) -> Result<(), Interruption> {
        let mode = self.flags.output_mode;
        let item = match mode {
            OutputMode::Item => self.output.text(solution).map_err(Interruption::Error)?,
            _ => None,
        };
        let mut text = item.unwrap_or_else(|| {
            let mut values = self.output.named_values(solution);
            if let Some(objective) = objective.filter(|_| self.flags.output_objective) {
                values.push(Named {
                    name: "_objective",
                    value: Value::Int(objective),
                    shape: Shape::scalar(Scalar::Int),
                });
            }
            match mode {
                OutputMode::Json => print::json(&values),
                _ => print::dzn(&values),
            }
        });
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        text += &self.time_line();
        text += "----------\n";
        // One write for each solution, so that a reader never sees half of one.
        Ok(io::stdout().write_all(text.as_bytes())?)
    }

    fn time_line(&self) -> String {
        if !self.flags.output_time {
            return String::new();
        }
        format!(
            "% time elapsed: {:.2} s\n",
            self.started.elapsed().as_secs_f64()
        )
    }

    fn statistics(&self, outcome: &Outcome, setup_time: Duration) -> String {
        let mut text = String::new();
        let mut add =
            |name: &str, value: &dyn Display| text += &format!("%%%mzn-stat: {name}={value}\n");
        let seconds = |time: Duration| format!("{:.6}", time.as_secs_f64());
        let statistics = outcome.statistics;
        add("variables", &self.problem.var_count());
        add("constraints", &self.problem.constraints().len());
        add("nodes", &statistics.nodes);
        add("failures", &statistics.failures);
        add("restarts", &statistics.restarts);
        add("nSolutions", &statistics.solutions);
        if let Some(objective) = outcome.objective {
            add("objective", &objective);
        }
        add("work", &statistics.work);
        add("initTime", &seconds(setup_time));
        add("solveTime", &seconds(self.started.elapsed() - setup_time));
        text + "%%%mzn-stat-end\n"
    }
}
