//! A model together with one set of data: its values, its Problem, and its solutions' output.
//!
//! A solution is a value for every variable of the Problem, by index.

mod build;
mod check;
mod ground;
mod judge;

use std::sync::Arc;

use multitac_solver::program::Output;
use multitac_solver::runtime::{Graph, Known};
use multitac_solver::{Builder, Problem, Var};
use multitac_syntax::print::{self, Named};
use multitac_syntax::{Array, Diagnostic, EnumType, Shape};

pub(crate) use build::build;
pub use check::Assignment;
pub use judge::{parse_solution, read_solution};

use crate::interpret::{Interpreter, Receivers, Slots, Value};
use crate::plan::{EnumId, GlobalId, Plan, Role};

#[derive(Clone, Debug)]
pub struct Instance {
    plan: Arc<Plan>,
    problem: Problem,
    /// One for each declaration.
    globals: Vec<Value>,
    /// One for each declaration.
    shapes: Vec<Shape>,
    enums: Vec<EnumType>,
    known: Known,
}

impl Instance {
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// A parameter's value, a variable's handles, or the set of an enum's members.
    pub fn value(&self, id: GlobalId) -> &Value {
        &self.globals[id.0]
    }

    pub fn members(&self, id: EnumId) -> &EnumType {
        &self.enums[id.0]
    }

    /// The Problem's variables for a decision declaration. A single one is a list of one.
    pub fn decision_variables(&self, id: GlobalId) -> Option<Array<Var>> {
        use multitac_solver::runtime::Handle;
        fn variables(handles: &Array<impl Handle>) -> Option<Array<Var>> {
            handles.try_map(|handle| handle.variable().ok_or(())).ok()
        }
        match (&self.plan.declaration(id).role, self.value(id)) {
            (Role::Decision, Value::VarInt(handle)) => variables(&vec![*handle].into()),
            (Role::Decision, Value::VarBool(handle)) => variables(&vec![*handle].into()),
            (Role::Decision, Value::VarInts(handles)) => variables(handles),
            (Role::Decision, Value::VarBools(handles)) => variables(handles),
            _ => None,
        }
    }

    /// What the `dzn` and `json` output modes print of a solution.
    pub fn output_values(&self, solution: &[i64]) -> Vec<Named<'_>> {
        let named = |&id: &GlobalId| Named {
            name: &self.plan.declaration(id).name,
            value: self.value(id).in_solution(solution).into_data(),
            shape: self.shapes[id.0].clone(),
        };
        self.plan.output.shown.iter().map(named).collect()
    }

    /// What the output items print of a solution, or its values as data if there are none.
    pub fn output_text(&self, solution: &[i64]) -> Result<String, Diagnostic> {
        let output = &self.plan.output;
        let Some(text) = &output.text else {
            return Ok(print::dzn(&self.output_values(solution)));
        };
        let globals = self.globals.iter().map(|value| value.in_solution(solution));
        let globals: Vec<Value> = globals.collect();
        let on = Receivers {
            builder: &Builder::new(),
            graph: &Graph::new(&self.problem),
        };
        let mut slots = Slots::new(&output.code);
        let text =
            Interpreter::new(&output.code, &globals, &self.enums, on, &mut slots).eval_as(text);
        text.map_err(|error| error.into_diagnostic(&self.plan.sources))
    }
}

impl Output for Instance {
    fn named_values(&self, solution: &[i64]) -> Vec<Named<'_>> {
        self.output_values(solution)
    }

    fn text(&self, solution: &[i64]) -> Result<Option<String>, Diagnostic> {
        let has_items = self.plan.output.text.is_some();
        has_items.then(|| self.output_text(solution)).transpose()
    }
}
