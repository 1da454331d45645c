//! Reads a solution file, which is data that assigns the model's variables.

use multitac_solver::Var;
use multitac_solver::runtime::element_name;
use multitac_syntax::{Array, Data, Diagnostic, FromValue, Value};

use super::Instance;
use crate::plan::{GlobalId, Role};

/// What a solution file says of the decision variables.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Assignment {
    /// These may lie outside their domains. They include the variables that can take only one value.
    pub values: Vec<(Var, i64)>,
    /// The names of the other decision variables, such as `x[2]`, or `x` for a whole array.
    pub unassigned: Vec<String>,
}

impl Instance {
    pub(super) fn ids(&self) -> impl Iterator<Item = GlobalId> + use<> {
        (0..self.globals.len()).map(GlobalId)
    }

    pub(super) fn stated(
        &self,
        solution: &Data,
        id: GlobalId,
    ) -> Result<Option<Value>, Diagnostic> {
        let name = &self.plan.declaration(id).name;
        self.known.read(solution, name, &self.shapes[id.0])
    }

    fn element_name(&self, id: GlobalId, index: &[i64]) -> String {
        element_name(&self.plan.declaration(id).name, &self.shapes[id.0], index)
    }

    /// The values that `solution` gives to the decision variables. Names that start with `_`,
    /// such as `_objective`, are ignored.
    pub fn assignment(&self, solution: &Data) -> Result<Assignment, Diagnostic> {
        solution.check_names(|name| name.starts_with('_') || self.plan.declares(name))?;
        let mut assignment = Assignment::default();
        for id in self.ids() {
            if let Some(variables) = self.decision_variables(id) {
                self.assign(solution, id, &variables, &mut assignment)?;
            }
        }
        Ok(assignment)
    }

    fn assign(
        &self,
        solution: &Data,
        id: GlobalId,
        variables: &Array<Var>,
        assignment: &mut Assignment,
    ) -> Result<(), Diagnostic> {
        let declaration = self.plan.declaration(id);
        let name = &declaration.name;
        let given = match self.stated(solution, id)? {
            None => Ok(Array::default()),
            Some(value) if declaration.ty.is_array() => Array::from_value(&value),
            Some(value) => Option::<i64>::from_value(&value).map(|given| vec![given].into()),
        };
        let given = given.map_err(|cause| solution.error(name, format!("in `{name}`: {cause}")))?;
        let mut open = Vec::new();
        for (offset, &var) in variables.iter().enumerate() {
            let stated = given.as_slice().get(offset).copied().flatten();
            match stated.or(self.problem.fixed_value(var)) {
                Some(value) => assignment.values.push((var, value)),
                None => open.push(self.element_name(id, &variables.index_at(offset))),
            }
        }
        if !open.is_empty() && open.len() == variables.len() {
            open = vec![name.clone()];
        }
        assignment.unassigned.extend(open);
        Ok(())
    }

    /// The defined variables and the parameters to which `solution` gives another value than they
    /// have under `values`, which holds every variable of the Problem.
    pub fn misstated(&self, solution: &Data, values: &[i64]) -> Result<Vec<String>, Diagnostic> {
        let mut names = Vec::new();
        for id in self.ids() {
            let declaration = self.plan.declaration(id);
            if !matches!(declaration.role, Role::Defined(_) | Role::Input) {
                continue;
            }
            let Some(stated) = self.stated(solution, id)? else {
                continue;
            };
            let actual = self.value(id).in_solution(values).into_data();
            let agrees = match (stated.to_array(), actual.to_array()) {
                (Ok(stated), Ok(actual)) => stated.as_slice() == actual.as_slice(),
                _ => stated == actual,
            };
            if !agrees {
                names.push(declaration.name.clone());
            }
        }
        Ok(names)
    }

    /// A decision variable's name in the model, such as `start[2, 3]`.
    pub fn variable_name(&self, var: Var) -> Option<String> {
        self.ids().find_map(|id| {
            let variables = self.decision_variables(id)?;
            let offset = variables.as_slice().binary_search(&var).ok()?;
            Some(self.element_name(id, &variables.index_at(offset)))
        })
    }
}
