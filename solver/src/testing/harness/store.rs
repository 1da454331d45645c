//! The plainest domains that a propagator can run on. They log every inference.

use std::collections::BTreeSet;

use crate::propagators::{Conflict, Event, Hint, Prune};
use crate::{Domains, Lit, Problem, Test, Var, Work};

#[derive(Clone, Debug, PartialEq, Eq)]
struct Domain {
    min: i64,
    max: i64,
    /// `None` for a wide domain.
    holes: Option<BTreeSet<i64>>,
}

impl Domain {
    fn is_hole(&self, value: i64) -> bool {
        self.holes
            .as_ref()
            .is_some_and(|holes| holes.contains(&value))
    }

    fn narrow(&mut self, Lit { test, value, .. }: Lit) {
        if matches!(test, Test::AtLeast | Test::Equals) {
            self.min = self.min.max(value);
        }
        if matches!(test, Test::AtMost | Test::Equals) {
            self.max = self.max.min(value);
        }
        if test == Test::Differs {
            if value == self.min {
                self.min += 1;
            } else if value == self.max {
                self.max -= 1;
            } else if let Some(holes) = &mut self.holes {
                holes.insert(value);
            }
        }
        while self.is_hole(self.min) {
            self.min += 1;
        }
        while self.is_hole(self.max) {
            self.max -= 1;
        }
    }
}

#[derive(Clone, Debug)]
pub struct Snapshot(Vec<Domain>);

impl Snapshot {
    pub fn root(problem: &Problem, records_holes: &[bool]) -> Self {
        let domain = |var: Var| {
            let (min, max) = problem.bounds(var);
            let holes = (min..=max).filter(|&value| !problem.domain(var).contains(value));
            Domain {
                min,
                max,
                holes: records_holes[var.index()].then(|| holes.collect()),
            }
        };
        Self(problem.vars().map(domain).collect())
    }

    /// Makes `lit` hold, as far as that can be recorded, and notes the events.
    pub fn narrow(&mut self, lit: Lit, events: &mut Vec<(Var, Event)>) -> Result<(), Conflict> {
        if self.entails(!lit) {
            return Err(Conflict);
        }
        if self.entails(lit) {
            return Ok(());
        }
        let domain = &mut self.0[lit.var.index()];
        let old = domain.clone();
        domain.narrow(lit);
        let changes = [
            (Event::MinRises, domain.min > old.min),
            (Event::MaxFalls, domain.max < old.max),
            (Event::Fixed, domain.min == domain.max),
            (Event::Shrinks, *domain != old),
        ];
        events.extend(
            changes
                .iter()
                .filter(|(_, happened)| *happened)
                .map(|&(event, _)| (lit.var, event)),
        );
        Ok(())
    }
}

impl Domains for Snapshot {
    fn min(&self, var: Var) -> i64 {
        self.0[var.index()].min
    }

    fn max(&self, var: Var) -> i64 {
        self.0[var.index()].max
    }

    fn records_holes(&self, var: Var) -> bool {
        self.0[var.index()].holes.is_some()
    }

    fn contains(&self, var: Var, value: i64) -> bool {
        let domain = &self.0[var.index()];
        (domain.min..=domain.max).contains(&value) && !domain.is_hole(value)
    }

    fn size(&self, var: Var) -> u64 {
        self.values(var).count() as u64
    }
}

/// One call of `infer`, or of `fail` if it has no goal.
#[derive(Debug)]
pub struct Step {
    pub before: Snapshot,
    pub goal: Option<Lit>,
    pub hint: Hint,
}

/// The domains during one run of a propagator.
pub struct Store<'a> {
    pub now: &'a mut Snapshot,
    pub events: Vec<(Var, Event)>,
    pub steps: Vec<Step>,
    pub has_failed: bool,
    pub work: Work,
}

impl<'a> Store<'a> {
    pub fn new(now: &'a mut Snapshot) -> Self {
        Self {
            now,
            events: Vec::new(),
            steps: Vec::new(),
            has_failed: false,
            work: 0,
        }
    }

    fn log(&mut self, goal: Option<Lit>, hint: Hint) {
        let before = self.now.clone();
        self.steps.push(Step { before, goal, hint });
    }
}

impl Domains for Store<'_> {
    fn min(&self, var: Var) -> i64 {
        Domains::min(self.now, var)
    }

    fn max(&self, var: Var) -> i64 {
        Domains::max(self.now, var)
    }

    fn records_holes(&self, var: Var) -> bool {
        self.now.records_holes(var)
    }

    fn contains(&self, var: Var, value: i64) -> bool {
        self.now.contains(var, value)
    }

    fn size(&self, var: Var) -> u64 {
        self.now.size(var)
    }
}

impl Prune for Store<'_> {
    fn infer(&mut self, lit: Lit, hint: Hint) -> Result<(), Conflict> {
        if !self.entails(lit) {
            self.log(Some(lit), hint);
        }
        let outcome = self.now.narrow(lit, &mut self.events);
        self.has_failed |= outcome.is_err();
        outcome
    }

    fn fail(&mut self, hint: Hint) -> Conflict {
        self.log(None, hint);
        self.has_failed = true;
        Conflict
    }

    fn spend(&mut self, work: Work) {
        self.work += work;
    }
}
