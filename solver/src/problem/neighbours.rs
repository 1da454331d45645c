//! The constraint graph: which declared variables meet in a constraint.

use super::{Family, Problem, Role, Var};

/// The relation "shares a constraint of this family", which is symmetric and irreflexive.
#[derive(Clone, Debug)]
pub struct Neighbours {
    scopes: Vec<Vec<Var>>,
    /// For each variable, the rising positions in `scopes` that hold it.
    memberships: Vec<Vec<u32>>,
}

impl Neighbours {
    pub fn contains(&self, left: Var, right: Var) -> bool {
        let holds_right = |&scope: &u32| self.scopes[scope as usize].binary_search(&right).is_ok();
        left != right && self.memberships[left.index()].iter().any(holds_right)
    }

    /// The neighbours of `var`, in rising order.
    pub fn of(&self, var: Var) -> Vec<Var> {
        let mut found: Vec<Var> = self.memberships[var.index()]
            .iter()
            .flat_map(|&scope| &self.scopes[scope as usize])
            .copied()
            .filter(|&other| other != var)
            .collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

impl Problem {
    /// The declared variables that a constraint reads, also through definitions, in rising order.
    pub fn scope(&self, position: usize) -> Vec<Var> {
        let mut pending = std::collections::BinaryHeap::new();
        self.constraints[position].for_each_var(&mut |var| pending.push(var));
        let mut scope = Vec::new();
        let mut previous = None;
        // Arguments have lower indices, so all copies of a variable leave the heap together.
        while let Some(var) = pending.pop() {
            if previous.replace(var) == Some(var) {
                continue;
            }
            if let Some(function) = self.definition(var) {
                function.for_each_var(&mut |argument| pending.push(argument));
            } else if self.role(var) != Role::Constant {
                scope.push(var);
            }
        }
        scope.reverse();
        scope
    }

    pub fn neighbours(&self, family: Family) -> Neighbours {
        let scopes: Vec<Vec<Var>> = (0..self.constraints.len())
            .filter(|&position| self.families[position] == family)
            .map(|position| self.scope(position))
            .collect();
        let mut memberships = vec![Vec::new(); self.var_count()];
        for (position, scope) in (0..).zip(&scopes) {
            for var in scope {
                memberships[var.index()].push(position);
            }
        }
        Neighbours {
            scopes,
            memberships,
        }
    }
}
