//! The checker: judges an assignment by definitions alone, with no propagator.

use super::{Problem, Role, Var};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Violation {
    /// The value lies outside the variable's domain.
    Domain(Var),
    /// The value is not what the variable's function gives.
    Definition(Var),
    /// The constraint at this position does not hold.
    Constraint(usize),
}

impl Problem {
    /// Gives the constants and defined variables the values that follow from the others.
    ///
    /// A function that has no value gets the least of its domain, and the constraint that guards
    /// it then fails. Nothing is computed from a value outside its declared domain.
    pub fn complete(&self, values: &mut [i64]) {
        for (var, variable) in self.vars().zip(&self.variables) {
            let computed = match variable.role {
                Role::Constant => None,
                Role::Defined(position) => {
                    let function = &self.definitions[position as usize].function;
                    function.evaluate(values)
                }
                _ if variable.declared.contains(values[var.index()]) => continue,
                _ => return,
            };
            values[var.index()] = computed.or(variable.declared.first()).unwrap_or(0);
        }
    }

    /// Everything that is wrong with an assignment: nothing, for a solution.
    pub fn violations(&self, values: &[i64]) -> Vec<Violation> {
        let is_undeclared = |var: &Var| {
            let declared = &self.variables[var.index()].declared;
            !declared.contains(values[var.index()])
        };
        // Sums are only known not to overflow within the declared domains.
        if let Some(var) = self.vars().find(is_undeclared) {
            return vec![Violation::Domain(var)];
        }
        let broken: Vec<Violation> = (0..self.constraints.len())
            .filter(|&position| !self.constraints[position].holds(values))
            .map(Violation::Constraint)
            .collect();
        if !broken.is_empty() {
            return broken;
        }
        // What follows would only repeat a broken constraint in less helpful words.
        let outside = self
            .vars()
            .filter(|var| !self.domain(*var).contains(values[var.index()]))
            .map(Violation::Domain);
        let miscomputed = self
            .definitions
            .iter()
            .filter(|def| def.function.evaluate(values) != Some(values[def.var.index()]))
            .map(|def| Violation::Definition(def.var));
        outside.chain(miscomputed).collect()
    }

    pub fn is_solution(&self, values: &[i64]) -> bool {
        self.violations(values).is_empty()
    }
}
