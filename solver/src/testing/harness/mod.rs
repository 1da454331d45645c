//! Tests propagators against the plain definition of their constraint.
//!
//! A case is a problem with one constraint or definition, whose solutions are found by trying
//! every assignment. Its propagators then run on every assignment and through a whole random search
//! tree, woken by their watches alone, and each inference and explanation is judged by those
//! solutions. To cover a new propagator, add a kind of case to [`cases`].

mod cases;
mod sabotage;
mod store;
mod strength;

use std::collections::VecDeque;

use store::{Snapshot, Step, Store};

use super::dice::{Dice, assignments};
use crate::propagators::{Event, Propagate, Propagator, Sink, lower};
use crate::{Domains, Lit, MAX_VALUE, Problem, Test, Var};

/// How many of the weaker bounds are asked for, at each end of their range.
const WEAKENINGS: i64 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flaw {
    RemovesSolution,
    AcceptsNonSolution,
    MissesWakeUp,
    /// Returned a conflict that it did not report, or the other way round.
    MisreportsConflict,
    SpendsNothing,
    LiteralOutOfRange,
    ReasonDoesNotHold,
    ReasonTooWeak,
}

/// A flaw, and where it showed.
type Verdict<T = ()> = Result<T, (Flaw, String)>;

fn ensure(holds: bool, flaw: Flaw, context: impl FnOnce() -> String) -> Verdict {
    if holds {
        Ok(())
    } else {
        Err((flaw, context()))
    }
}

struct Collector<'a> {
    records_holes: &'a [bool],
    propagators: Vec<Propagator>,
}

impl Sink for Collector<'_> {
    fn records_holes(&self, var: Var) -> bool {
        self.records_holes[var.index()]
    }

    fn propagator(&mut self, propagator: Propagator) {
        self.propagators.push(propagator);
    }
}

fn propagators_of(problem: &Problem, records_holes: &[bool]) -> Vec<Propagator> {
    let mut collector = Collector {
        records_holes,
        propagators: Vec::new(),
    };
    lower(problem, &mut collector);
    collector.propagators
}

struct Harness<'a, P> {
    problem: &'a Problem,
    root: Snapshot,
    assignments: Vec<Vec<i64>>,
    solutions: Vec<Vec<i64>>,
    propagators: Vec<P>,
    watches: Vec<Vec<(Var, Event)>>,
    /// How many explanations have been checked.
    explained: usize,
}

impl<'a, P: Propagate> Harness<'a, P> {
    fn new(problem: &'a Problem, records_holes: &[bool], propagators: Vec<P>) -> Self {
        let domains: Vec<_> = problem
            .vars()
            .map(|var| problem.domain(var).clone())
            .collect();
        let assignments = assignments(&domains);
        let solutions = assignments
            .iter()
            .filter(|values| problem.is_solution(values));
        let watches_of = |propagator: &P| {
            let mut watches = Vec::new();
            propagator.watches(&mut |var, event| watches.push((var, event)));
            watches
        };
        Self {
            problem,
            root: Snapshot::root(problem, records_holes),
            solutions: solutions.cloned().collect(),
            assignments,
            watches: propagators.iter().map(watches_of).collect(),
            propagators,
            explained: 0,
        }
    }

    fn check(&mut self, dice: &mut Dice) -> Verdict {
        self.explore(
            self.root.clone(),
            (0..self.propagators.len()).collect(),
            dice,
        )?;
        self.check_assignments()
    }

    fn check_assignments(&mut self) -> Verdict {
        for values in &self.assignments {
            let mut now = self.root.clone();
            for (var, &value) in self.problem.vars().zip(values) {
                now.narrow(var.equals(value), &mut Vec::new())
                    .expect("the value is in the domain");
            }
            let mut store = Store::new(&mut now);
            let accepts = self
                .propagators
                .iter_mut()
                .all(|each| each.propagate(&mut store).is_ok());
            let flaw = if accepts {
                Flaw::AcceptsNonSolution
            } else {
                Flaw::RemovesSolution
            };
            ensure(accepts == self.problem.is_solution(values), flaw, || {
                format!("{values:?}")
            })?;
        }
        Ok(())
    }

    /// Propagates and then branches, until every variable is fixed. Some nodes put propagation off,
    /// so that it also meets several changes at once.
    fn explore(
        &mut self,
        mut now: Snapshot,
        mut queue: VecDeque<usize>,
        dice: &mut Dice,
    ) -> Verdict {
        let is_due = self.open_vars(&now).is_empty() || !dice.one_in(3);
        if is_due && !self.reach_fixpoint(&mut now, &mut queue)? {
            return Ok(());
        }
        let open = self.open_vars(&now);
        if open.is_empty() {
            let values: Vec<i64> = self.problem.vars().map(|var| now.min(var)).collect();
            return ensure(
                self.problem.is_solution(&values),
                Flaw::AcceptsNonSolution,
                || format!("{values:?}"),
            );
        }
        let var = dice.pick(&open);
        let value = dice.number(now.min(var)..=now.max(var) - 1);
        let is_recorded = now.records_holes(var) && now.contains(var, value);
        let decision = if is_recorded && dice.one_in(2) {
            var.equals(value)
        } else {
            var.at_most(value)
        };
        for lit in [decision, !decision] {
            let (mut next, mut queue, mut events) = (now.clone(), queue.clone(), Vec::new());
            next.narrow(lit, &mut events)
                .expect("both branches have values");
            self.wake(&events, &mut queue);
            self.explore(next, queue, dice)?;
        }
        Ok(())
    }

    fn open_vars(&self, now: &Snapshot) -> Vec<Var> {
        self.problem
            .vars()
            .filter(|&var| !now.is_fixed(var))
            .collect()
    }

    fn wake(&self, events: &[(Var, Event)], queue: &mut VecDeque<usize>) {
        for (position, watches) in self.watches.iter().enumerate() {
            if events.iter().any(|event| watches.contains(event)) && !queue.contains(&position) {
                queue.push_back(position);
            }
        }
    }

    /// Returns false on a conflict. Explanations are asked for afterwards, as a schema does.
    fn reach_fixpoint(&mut self, now: &mut Snapshot, queue: &mut VecDeque<usize>) -> Verdict<bool> {
        let mut steps = Vec::new();
        let mut is_consistent = true;
        while is_consistent && let Some(position) = queue.pop_front() {
            let mut store = Store::new(now);
            is_consistent = self.propagators[position].propagate(&mut store).is_ok();
            let context = || format!("propagator {position}");
            ensure(
                is_consistent != store.has_failed,
                Flaw::MisreportsConflict,
                context,
            )?;
            ensure(
                store.work > 0 || !is_consistent,
                Flaw::SpendsNothing,
                context,
            )?;
            self.wake(&store.events, queue);
            steps.extend(store.steps.into_iter().map(|step| (position, step)));
        }
        for (position, step) in steps {
            self.check_step(position, &step)?;
        }
        if is_consistent {
            self.check_nothing_is_missed(now)?;
        }
        Ok(is_consistent)
    }

    /// A hole that a wide domain forgot may be found again, but nothing else may.
    fn check_nothing_is_missed(&mut self, now: &Snapshot) -> Verdict {
        let is_forgotten_hole = |lit: Lit| {
            lit.test == Test::Differs && !now.records_holes(lit.var) && !now.is_fixed(lit.var)
        };
        for propagator in &mut self.propagators {
            let mut copy = now.clone();
            let mut store = Store::new(&mut copy);
            let _ = propagator.propagate(&mut store);
            let first = store.steps.first();
            ensure(
                first.is_none_or(|step| step.goal.is_some_and(is_forgotten_hole)),
                Flaw::MissesWakeUp,
                || format!("{first:?}"),
            )?;
        }
        Ok(())
    }

    /// A solution where all of `premises` hold and `goal` does not.
    fn counterexample(
        &self,
        premises: impl Fn(&[i64]) -> bool,
        goal: Option<Lit>,
    ) -> Option<&Vec<i64>> {
        let denies_goal = |values: &[i64]| goal.is_none_or(|goal| !goal.holds(values));
        self.solutions
            .iter()
            .find(|values| denies_goal(values) && premises(values))
    }

    fn check_step(&mut self, position: usize, step: &Step) -> Verdict {
        let Step { before, hint, .. } = step;
        let is_left = |values: &[i64]| {
            self.problem
                .vars()
                .all(|var| before.contains(var, values[var.index()]))
        };
        let lost = self.counterexample(is_left, step.goal);
        ensure(lost.is_none(), Flaw::RemovesSolution, || {
            format!("{lost:?} by {step:?}")
        })?;
        for goal in goals(step) {
            let mut because = Vec::new();
            self.propagators[position].explain(goal, *hint, before, &mut because);
            self.explained += 1;
            let context = || format!("{because:?} for {goal:?} of {step:?}");
            let fits = because
                .iter()
                .chain(&goal)
                .all(|lit| lit.value.abs() <= MAX_VALUE + 1);
            ensure(fits, Flaw::LiteralOutOfRange, context)?;
            ensure(
                because.iter().all(|&lit| before.entails(lit)),
                Flaw::ReasonDoesNotHold,
                context,
            )?;
            let unexplained =
                self.counterexample(|values| because.iter().all(|lit| lit.holds(values)), goal);
            ensure(unexplained.is_none(), Flaw::ReasonTooWeak, context)?;
        }
        Ok(())
    }
}

/// The goal of a step, and the weaker bounds that a schema may ask about instead.
fn goals(step: &Step) -> Vec<Option<Lit>> {
    let Some(lit) = step.goal else {
        return vec![None];
    };
    let (first, last) = match lit.test {
        Test::AtLeast => (step.before.min(lit.var) + 1, lit.value),
        Test::AtMost => (lit.value, step.before.max(lit.var) - 1),
        Test::Equals | Test::Differs => (lit.value, lit.value),
    };
    let near_an_end = (first..=last).filter(|value| (value - first).min(last - value) < WEAKENINGS);
    near_an_end
        .map(|value| Some(Lit { value, ..lit }))
        .collect()
}
