//! Judges a solution file, and says in the model's terms what is wrong with it.

use std::ops::ControlFlow;
use std::path::Path;

use itertools::Itertools;
use multitac_solver::{Bool, Family, Lit, Options, Role, Schema, Stage, Var, Violation, solve};
use multitac_syntax::{Data, Diagnostic, FromValue, IntSet, Scalar, Shape, SourceMap};

use super::Instance;
use crate::Value;

const OBJECTIVE: &str = "_objective";
const SOLUTION_END: &str = "----------";
/// A fault lists at most this many broken cases, and each case this many variables.
const MOST_LISTED: usize = 8;

/// [`parse_solution`] on a file.
pub fn read_solution(path: &Path) -> Result<Data, Diagnostic> {
    let mut sources = SourceMap::new();
    let file = sources.load(path)?;
    parse_solution(sources.name(file), sources.text(file))
}

/// A solution as data. Of a solver's whole output, it reads the last solution.
pub fn parse_solution(name: &str, text: &str) -> Result<Data, Diagnostic> {
    let lines: Vec<&str> = text.lines().collect();
    let mut ends = lines
        .iter()
        .positions(|line| line.trim() == SOLUTION_END)
        .rev();
    let end = ends.next().unwrap_or(lines.len());
    let start = ends.next().map_or(0, |previous| previous + 1);
    if let Some(status) = lines[start..end]
        .iter()
        .find(|line| line.starts_with("====="))
    {
        return Err(Diagnostic::new(format!(
            "{name} holds no solution, only `{status}`"
        )));
    }
    // The other lines stay as blanks, so that errors give the file's own line numbers.
    let is_kept = |position, line: &str| position >= start && !line.trim_start().starts_with('%');
    let kept = lines[..end].iter().enumerate();
    let text = kept
        .map(|(position, &line)| if is_kept(position, line) { line } else { "" })
        .join("\n");
    let mut data = Data::new();
    if text.trim_start().starts_with('{') {
        data.add_json(name, text)?;
    } else {
        data.add_dzn(name, text)?;
    }
    Ok(data)
}

impl Instance {
    /// Everything that is wrong with `solution`: nothing, if it is valid. Variables that a solver
    /// would not print may be left out, and are then searched for.
    pub fn faults(&self, solution: &Data) -> Result<Vec<Diagnostic>, Diagnostic> {
        let assignment = self.assignment(solution)?;
        let mut given = vec![None; self.problem.var_count()];
        for &(var, value) in &assignment.values {
            given[var.index()] = Some(value);
        }
        let is_open = |var: &Var| given[var.index()].is_none();
        let mut printed = self
            .plan
            .output
            .shown
            .iter()
            .filter_map(|&id| self.decision_variables(id));
        if printed.any(|variables| variables.iter().any(is_open)) {
            let names = listed(assignment.unassigned);
            return Ok(vec![Diagnostic::new(format!(
                "the solution gives no value for {names}"
            ))]);
        }

        let or_least = |var: Var| {
            given[var.index()].unwrap_or(self.problem.declared_domain(var).first().unwrap_or(0))
        };
        let mut values: Vec<i64> = self.problem.vars().map(or_least).collect();
        self.problem.complete(&mut values);
        let mut violations = self.problem.violations(&values);
        let is_declared =
            |var: &Var| matches!(self.problem.role(*var), Role::Decision | Role::Dependent);
        let has_open = self
            .problem
            .vars()
            .filter(is_declared)
            .any(|var| is_open(&var));
        if has_open {
            violations.retain(|violation| match *violation {
                Violation::Constraint(position) => {
                    !self.problem.scope(position).iter().any(is_open)
                }
                Violation::Domain(var) | Violation::Definition(var) => !is_open(&var),
            });
        }
        if !violations.is_empty() {
            return Ok(self.describe(&violations, &values));
        }
        if has_open {
            let Some(completed) = self.complete_by_search(&assignment.values, solution)? else {
                let message =
                    "no values of the variables that the solution leaves out satisfy the model";
                return Ok(vec![Diagnostic::new(message)]);
            };
            values = completed;
        }
        self.misstatements(solution, &values)
    }

    /// What `solution` says of the objective and the defined variables.
    fn stated_consequences(&self, solution: &Data) -> Result<Vec<Lit>, Diagnostic> {
        let objective = self.problem.objective().zip(stated_objective(solution)?);
        let mut lits = Vec::from_iter(objective.map(|(goal, value)| goal.var.equals(value)));
        for id in self
            .ids()
            .filter(|&id| self.decision_variables(id).is_none())
        {
            let Some(stated) = self.stated(solution, id)? else {
                continue;
            };
            let stated = stated.to_array().unwrap_or_else(|_| vec![stated].into());
            for (offset, value) in stated.iter().enumerate() {
                let value = i64::from_value(value).ok();
                lits.extend(value.and_then(|value| saying(self.value(id), offset, value)));
            }
        }
        Ok(lits)
    }

    fn complete_by_search(
        &self,
        given: &[(Var, i64)],
        solution: &Data,
    ) -> Result<Option<Vec<i64>>, Diagnostic> {
        let mut problem = self.problem.clone();
        let decided = given.iter().map(|&(var, value)| var.equals(value));
        for lit in decided.chain(self.stated_consequences(solution)?) {
            problem.restrict(lit.var, &IntSet::from_ranges(lit.accepted_ranges()));
        }
        let stages: Vec<Stage> = Schema::all().into_iter().map(Stage::untuned).collect();
        let mut stop = |_: multitac_solver::Found| ControlFlow::Break(());
        Ok(solve(
            &problem,
            &stages,
            &mut Vec::new(),
            &Options::default(),
            &mut stop,
        )?
        .best)
    }

    /// Values that follow from the decisions, where the solution states them wrongly.
    fn misstatements(
        &self,
        solution: &Data,
        values: &[i64],
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        let wrong = |name: &str| {
            solution.error(
                name,
                format!("`{name}` is not what the other values make it"),
            )
        };
        let mut faults: Vec<_> = self
            .misstated(solution, values)?
            .iter()
            .map(|name| wrong(name))
            .collect();
        if let Some((objective, stated)) = self.problem.objective().zip(stated_objective(solution)?)
            && stated != values[objective.var.index()]
        {
            faults.push(wrong(OBJECTIVE));
        }
        Ok(faults)
    }

    fn describe(&self, violations: &[Violation], values: &[i64]) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        let mut broken: Vec<(Family, usize)> = Vec::new();
        for violation in violations {
            match *violation {
                Violation::Constraint(position) => {
                    broken.push((self.problem.family(position), position))
                }
                Violation::Domain(var) | Violation::Definition(var) => {
                    let culprit = self.binding(var, values).unwrap_or("a value".into());
                    let domain = self.problem.declared_domain(var);
                    faults.push(Diagnostic::new(format!(
                        "{culprit} is outside its domain {domain}"
                    )));
                }
            }
        }
        for cases in broken.chunk_by(|left, right| left.0 == right.0) {
            let message = "this does not hold";
            let mut fault = match self.plan.family_span(cases[0].0) {
                Some(span) => self.plan.sources.error(span, message),
                None => Diagnostic::new("a constraint does not hold"),
            };
            for &(_, position) in cases.iter().take(MOST_LISTED) {
                let scope = self.problem.scope(position).into_iter();
                let bindings: Vec<_> = scope.filter_map(|var| self.binding(var, values)).collect();
                if !bindings.is_empty() {
                    fault = fault.with_note(format!("broken by {}", listed(bindings)));
                }
            }
            if cases.len() > MOST_LISTED {
                fault = fault.with_note(format!("and in {} more cases", cases.len() - MOST_LISTED));
            }
            faults.push(fault);
        }
        faults
    }

    /// `name[index] = value` for a decision variable.
    fn binding(&self, var: Var, values: &[i64]) -> Option<String> {
        let name = self.variable_name(var)?;
        let id = self.plan.find(name.split('[').next()?)?;
        let value = values[var.index()];
        Some(match &self.shapes[id.0].scalar {
            Scalar::Bool => format!("{name} = {}", value != 0),
            Scalar::Enum(members) => format!("{name} = {}", members.show(value)),
            _ => format!("{name} = {value}"),
        })
    }
}

fn stated_objective(solution: &Data) -> Result<Option<i64>, Diagnostic> {
    let read = || solution.get(OBJECTIVE, &Shape::scalar(Scalar::Int), &mut |_| Ok(None));
    solution.contains(OBJECTIVE).then(read).transpose()
}

/// The literal that gives `value` to the handle at `offset`, unless that is a constant.
fn saying(handles: &Value, offset: usize, value: i64) -> Option<Lit> {
    let truth = |condition: Bool| if value == 0 { !condition } else { condition }.lit();
    match handles {
        Value::VarInt(term) => term.equals(value),
        Value::VarInts(terms) => terms.as_slice().get(offset)?.equals(value),
        Value::VarBool(condition) => truth(*condition),
        Value::VarBools(conditions) => truth(*conditions.as_slice().get(offset)?),
        _ => None,
    }
}

fn listed(mut items: Vec<String>) -> String {
    if items.len() > MOST_LISTED {
        let more = items.len() - MOST_LISTED;
        items.truncate(MOST_LISTED);
        items.push(format!("and {more} more"));
    }
    items.join(", ")
}
