//! What a search is asked for, and what it reports.

use std::time::Instant;

use multitac_syntax::Diagnostic;

use crate::Violation;

/// A deterministic price: one unit is about a nanosecond of compiled code.
pub type Work = u64;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub seed: u64,
    /// Go on after the first solution of a problem with no objective.
    pub all_solutions: bool,
    pub solution_limit: Option<u64>,
    pub work_limit: Option<Work>,
    pub deadline: Option<Instant>,
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// Nothing is left to search, so the result is a proof.
    Exhausted,
    SolutionLimit,
    WorkLimit,
    Deadline,
    /// The caller's callback asked to stop.
    Cancelled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The best solution is proved optimal, or every solution has been listed.
    Complete,
    Feasible,
    Unsatisfiable,
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Statistics {
    pub nodes: u64,
    pub failures: u64,
    pub restarts: u64,
    pub solutions: u64,
    pub work: Work,
    /// How near an unfinished search came to an answer, from 0 to 1. It only compares runs of
    /// one schema.
    pub progress: f64,
}

/// A solution that has passed the checker.
#[derive(Clone, Copy, Debug)]
pub struct Found<'a> {
    /// The value of each variable, by its index.
    pub values: &'a [i64],
    pub objective: Option<i64>,
    pub statistics: Statistics,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub stop: Stop,
    /// The last solution found, which is the best.
    pub best: Option<Vec<i64>>,
    pub objective: Option<i64>,
    pub statistics: Statistics,
}

impl Outcome {
    pub fn status(&self) -> Status {
        match (self.stop, &self.best) {
            (Stop::Exhausted, Some(_)) => Status::Complete,
            (Stop::Exhausted, None) => Status::Unsatisfiable,
            (_, Some(_)) => Status::Feasible,
            (_, None) => Status::Unknown,
        }
    }
}

/// A schema offered an assignment that the checker rejected. Nothing it says can be trusted.
#[derive(Clone, Debug, thiserror::Error)]
#[error("internal error: the search proposed an invalid solution ({0:?}); please report this")]
pub struct Fault(pub Violation);

impl From<Fault> for Diagnostic {
    fn from(fault: Fault) -> Self {
        Self::new(fault.to_string())
    }
}
