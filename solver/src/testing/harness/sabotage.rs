//! Shows that the harness can fail, by breaking sound propagators in one way at a time.

use multitac_syntax::IntSet;

use super::{Flaw, cases};
use crate::propagators::{Conflict, Event, Hint, Propagate, Propagator, Prune};
use crate::{Constraint, Domains, Lit, Var, Work};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sabotage {
    InfersTooMuch,
    InfersNothing,
    ForgetsFallingBounds,
    HidesConflicts,
    DropsAReason,
    CitesItsGoal,
    CitesAHugeBound,
    /// Right for every goal but a weakened one.
    DropsReasonsOfWeakenedGoals,
}

struct Broken {
    sound: Propagator,
    sabotage: Sabotage,
    /// The goal that was last explained.
    last_goal: Option<Lit>,
}

impl Propagate for Broken {
    fn watches(&self, watch: &mut dyn FnMut(Var, Event)) {
        self.sound.watches(&mut |var, event| {
            if self.sabotage != Sabotage::ForgetsFallingBounds || event != Event::MaxFalls {
                watch(var, event);
            }
        });
    }

    fn propagate(&mut self, domains: &mut impl Prune) -> Result<(), Conflict> {
        domains.spend(1);
        match self.sabotage {
            Sabotage::InfersTooMuch => domains.infer(Var::from_index(0).differs(0), 0),
            Sabotage::InfersNothing => Ok(()),
            Sabotage::HidesConflicts => self.sound.propagate(domains).or(Ok(())),
            _ => self.sound.propagate(domains),
        }
    }

    fn explain(
        &mut self,
        goal: Option<Lit>,
        hint: Hint,
        before: &impl Domains,
        because: &mut Vec<Lit>,
    ) -> Work {
        let work = self.sound.explain(goal, hint, before, because);
        let last_goal = std::mem::replace(&mut self.last_goal, goal);
        let is_next_bound = goal.is_some_and(|goal| {
            last_goal
                == Some(Lit {
                    value: goal.value - 1,
                    ..goal
                })
        });
        match self.sabotage {
            Sabotage::DropsAReason => drop(because.pop()),
            Sabotage::CitesItsGoal => because.extend(goal),
            Sabotage::CitesAHugeBound => because.push(Var::from_index(0).at_most(1 << 40)),
            Sabotage::DropsReasonsOfWeakenedGoals if is_next_bound => because.clear(),
            _ => {}
        }
        work
    }
}

#[test]
fn each_sabotage_is_caught() {
    let expectations = [
        (Sabotage::InfersTooMuch, Flaw::RemovesSolution),
        (Sabotage::InfersNothing, Flaw::AcceptsNonSolution),
        (Sabotage::ForgetsFallingBounds, Flaw::MissesWakeUp),
        (Sabotage::HidesConflicts, Flaw::MisreportsConflict),
        (Sabotage::DropsAReason, Flaw::ReasonTooWeak),
        (Sabotage::CitesItsGoal, Flaw::ReasonDoesNotHold),
        (Sabotage::CitesAHugeBound, Flaw::LiteralOutOfRange),
        (Sabotage::DropsReasonsOfWeakenedGoals, Flaw::ReasonTooWeak),
    ];
    for (sabotage, expected) in expectations {
        let verdict = cases::check(two_differences, |sound| Broken {
            sound,
            sabotage,
            last_goal: None,
        });
        assert_eq!(verdict.err().map(|(flaw, _)| flaw), Some(expected));
    }
}

/// Ranges with no holes, so that only the propagators of the differences are at work.
fn two_differences(case: &mut cases::Case) {
    let vars = [(); 3].map(|()| case.new_var(IntSet::range(0, 6)));
    for pair in vars.windows(2) {
        let gap = case.dice.number(0..=2);
        case.post(Constraint::Difference {
            before: pair[0],
            gap,
            after: pair[1],
        });
    }
}
