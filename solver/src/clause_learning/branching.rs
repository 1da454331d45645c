//! Chooses the next decision: the most active bound, or else the next variable in a fixed sequence.
//!
//! Activity may propose nothing, but the sequence holds every variable of the problem, so the
//! search reports a solution only when all are fixed.

use super::Settings;
use super::activity::Activity;
use super::bound::{Bound, Side};
use super::compile::Compiled;
use super::network::Network;
use super::pairs::Pair;
use super::trail::{Level, Trail};
use crate::{Order, Problem, Role, Var, VariableRule, Work};

/// When the rules only break ties, one dive shows them at most about this many candidates.
const CANDIDATES_PER_DIVE: usize = 1 << 24;

pub enum Choice {
    Decide(Bound),
    AskRules,
    /// Only variables that follow from the others are open. This bound fixes the first.
    Settle(Bound),
    AllFixed,
}

pub struct Brancher {
    pub activity: Activity,
    pub follows_activity: bool,
    orders: Vec<(Var, Pair)>,
    /// The value that each variable leans to.
    phases: Vec<i64>,
    saves_phases: bool,
    is_solution_guided: bool,
    /// The variables that the rules choose among, then all others, the objective last.
    sequence: Vec<Var>,
    choosable: usize,
    most_candidates: usize,
    /// Every variable of `sequence` before this is fixed.
    cursor: usize,
    maximized: Option<Var>,
}

impl Brancher {
    pub fn new(
        problem: &Problem,
        settings: Settings,
        order: &Order,
        compiled: &mut Compiled,
    ) -> Self {
        let Network { trail, grid, .. } = &compiled.network;
        let objective = problem.objective().map(|objective| objective.var);
        let is_eligible = |var: Var| {
            Some(var) != objective && compiled.is_implied.get(var.index()) != Some(&true)
        };
        let growth = 1.0 + 1.0 / f64::from(settings.memory.max(1));
        let follows_activity = order.variables.first() == Some(&VariableRule::MostConflicts);

        let mut is_choosable: Vec<bool> = problem
            .vars()
            .map(|var| problem.role(var) == Role::Decision)
            .collect();
        if order.variables.contains(&VariableRule::Annotation) {
            for var in problem.annotation().iter().flat_map(|step| &step.vars) {
                is_choosable[var.index()] = true;
            }
        }
        // An annotation lists the objective to have it fixed, which is better done last.
        if let Some(objective) = objective.filter(|_| follows_activity) {
            is_choosable[objective.index()] = false;
        }
        let mut sequence: Vec<Var> = problem.vars().collect();
        sequence.sort_by_key(|&var| (!is_choosable[var.index()], Some(var) == objective));
        let choosable = sequence.partition_point(|var| is_choosable[var.index()]);
        Self {
            activity: Activity::new(grid, trail.var_count(), growth, is_eligible),
            follows_activity,
            orders: std::mem::take(&mut compiled.orders),
            phases: trail.vars().map(|var| trail.min(var)).collect(),
            saves_phases: true,
            is_solution_guided: settings.solution_guided,
            sequence,
            choosable,
            most_candidates: if follows_activity {
                CANDIDATES_PER_DIVE / choosable.max(1) + 1
            } else {
                choosable
            },
            cursor: 0,
            maximized: problem
                .objective()
                .filter(|goal| goal.maximize)
                .map(|goal| goal.var),
        }
    }

    /// Makes the phases those of `solution`.
    pub fn lean_towards(&mut self, solution: &[i64], network: &mut Network) {
        let Network {
            trail,
            grid,
            equalities,
            ..
        } = network;
        self.saves_phases = !self.is_solution_guided;
        self.phases[..solution.len()].copy_from_slice(solution);
        for &(boolean, pair) in &self.orders {
            self.phases[boolean.index()] = pair.is_in_order(solution).into();
        }
        for var in trail.vars() {
            if let Some((owner, value)) = equalities.meaning(var) {
                self.phases[var.index()] = (solution[owner.index()] == value).into();
            }
            // Wider variables are left to the rules, which can shift a whole schedule earlier.
            if trail.max(var) - trail.min(var) == 1 {
                self.activity
                    .enlist(grid.cell(Bound::at_most(var, trail.min(var))));
            }
        }
        trail.work += 10 * trail.var_count() as Work;
    }

    /// Call before the trail returns to `level`.
    pub fn backtrack(&mut self, level: Level, trail: &Trail) {
        if self.saves_phases {
            for change in trail.changes_above(level) {
                let Bound { side, limit } = change.bound;
                let phase = &mut self.phases[side.var().index()];
                *phase = side.orient(side.orient(*phase).min(limit.into()));
            }
        }
        self.activity.backtrack(trail.level(), level);
        self.cursor = 0;
    }

    pub fn choose(&mut self, trail: &mut Trail) -> Choice {
        if self.follows_activity
            && let Some(bound) = self.activity.propose(trail)
        {
            let leans_below = self.phases[bound.side.var().index()] <= bound.limit.into();
            return Choice::Decide(if leans_below { bound } else { !bound });
        }
        let rest = self.sequence[self.cursor..].iter();
        let fixed = rest.take_while(|&&var| trail.is_fixed(var)).count();
        self.cursor += fixed;
        trail.work += fixed as Work;
        let Some(&var) = self.sequence.get(self.cursor) else {
            return Choice::AllFixed;
        };
        if self.cursor < self.choosable {
            return Choice::AskRules;
        }
        let side = if self.maximized == Some(var) {
            Side::minus(var)
        } else {
            Side::plus(var)
        };
        Choice::Settle(side.at_most(-trail.limit(side.opposite())))
    }

    /// Lists the open variables for the rules, after [`Choice::AskRules`].
    pub fn list_candidates(&self, candidates: &mut Vec<Var>, trail: &mut Trail) {
        let mut rest = self.sequence[self.cursor..self.choosable].iter();
        let open = rest.by_ref().filter(|&&var| !trail.is_fixed(var));
        candidates.clear();
        candidates.extend(open.take(self.most_candidates));
        trail.work += 2 * (self.choosable - self.cursor - rest.len()) as Work;
    }
}
