//! Runs the general propagators, and remembers enough to have them explain themselves later.
//!
//! A propagator waits in the queue whenever a change that it watches has been seen since its last run.

use super::agenda::Agenda;
use super::bound::Bound;
use super::equalities::Equalities;
use super::lists::Lists;
use super::pruner::{Inference, Pruner};
use super::slacks::{Slacks, SlacksBuilder};
use super::trail::{Change, Level, Position, Trail};
use super::view::{Now, View};
use crate::propagators::{Conflict, Event, Propagate, Propagator};
use crate::{Domains, Lit, Test, Var, Work};

const WORK_PER_RUN: Work = 20;
const WORK_PER_WAKE: Work = 3;
const WORK_PER_CITATION: Work = 5;

/// A sum with no more terms than this is added up afresh, rather than have its slack kept.
const SHORT_SUM: usize = 4;

/// What a variable's watchers are listed by.
#[derive(Clone, Copy)]
enum Trigger {
    Max,
    Min,
    Fixed,
    Hole,
}

impl Trigger {
    const COUNT: usize = 4;

    fn of(event: Event) -> &'static [Self] {
        match event {
            Event::MaxFalls => &[Self::Max],
            Event::MinRises => &[Self::Min],
            Event::Fixed => &[Self::Fixed],
            Event::Shrinks => &[Self::Max, Self::Min, Self::Hole],
        }
    }

    #[inline]
    fn key(self, var: Var) -> usize {
        Self::COUNT * var.index() + self as usize
    }
}

pub struct Queue {
    propagators: Vec<Propagator>,
    agenda: Agenda,
    watchers: Lists<u32>,
    slacks: Slacks,
    inferences: Vec<Inference>,
    cited: Vec<Lit>,
}

impl Queue {
    pub fn new(
        needed: Vec<Propagator>,
        redundant: Vec<Propagator>,
        objective: Option<Var>,
        root: View<Now>,
    ) -> Self {
        let agenda = Agenda::new(redundant.len(), needed.iter().map(Propagator::priority));
        let mut propagators = redundant;
        propagators.extend(needed);
        let mut watches = Vec::new();
        let mut slacks = SlacksBuilder::default();
        for (index, propagator) in (0..).zip(&propagators) {
            let mut watch = |var, event| {
                if !root.is_fixed(var) {
                    watches.extend(
                        Trigger::of(event)
                            .iter()
                            .map(|trigger| (trigger.key(var), index)),
                    );
                }
            };
            match propagator {
                Propagator::SumAtMost(sum) if sum.term_count() > SHORT_SUM => {
                    slacks.add(index, sum, objective, root);
                    if let Some(condition) = sum.condition() {
                        watch(condition.var, Event::entailing(condition));
                    }
                }
                _ => propagator.watches(&mut watch),
            }
        }
        watches.sort_unstable();
        watches.dedup();
        Self {
            propagators,
            agenda,
            watchers: Lists::new(Trigger::COUNT * root.trail.var_count(), watches),
            slacks: slacks.finish(root.trail.side_count()),
            inferences: Vec::new(),
            cited: Vec::new(),
        }
    }

    #[inline]
    pub fn notice(&mut self, change: Change, equalities: &Equalities, trail: &mut Trail) {
        if self.propagators.is_empty() {
            return;
        }
        let mut count = self.slacks.notice(change, |index| self.agenda.wake(index));
        let mut wake = |trigger: Trigger, var| {
            let watchers = self.watchers.of(trigger.key(var));
            count += watchers.len();
            watchers.iter().for_each(|&index| self.agenda.wake(index));
        };
        let side = change.bound.side;
        if let Some((owner, _)) = equalities.meaning(side.var()) {
            wake(Trigger::Hole, owner);
        } else {
            wake(
                if side.is_minus() {
                    Trigger::Min
                } else {
                    Trigger::Max
                },
                side.var(),
            );
            if trail.is_fixed(side.var()) {
                wake(Trigger::Fixed, side.var());
            }
        }
        trail.work += WORK_PER_WAKE * count as Work;
    }

    /// Lets the sums that were put off narrow the objective. Returns whether there were any.
    pub fn wake_lagging_sums(&mut self) -> bool {
        let mut is_any = false;
        self.slacks.catch_up(|index| {
            is_any = true;
            self.agenda.wake(index);
        });
        is_any
    }

    /// Runs the most urgent propagator. Returns false if none was waiting.
    pub fn run_next(
        &mut self,
        equalities: &mut Equalities,
        trail: &mut Trail,
    ) -> Result<bool, Conflict> {
        let Some(propagator) = self.agenda.next() else {
            return Ok(false);
        };

        trail.work += WORK_PER_RUN;
        let inferences = &mut self.inferences;
        let mut pruner = Pruner {
            trail,
            equalities,
            inferences,
            propagator,
        };
        self.propagators[propagator as usize].propagate(&mut pruner)?;
        Ok(true)
    }

    /// Forgets the inferences made at `end` or later.
    pub fn rewind(&mut self, end: Position) {
        let kept = self
            .inferences
            .partition_point(|inference| inference.at < end);
        self.inferences.truncate(kept);
    }

    pub fn backtrack(&mut self, level: Level) {
        self.agenda.clear();
        self.slacks.backtrack(level);
    }

    /// `goal` is a bound that the inference set, or a weaker one; or falsity, if it failed.
    pub fn explain(
        &mut self,
        inference: u32,
        goal: Bound,
        equalities: &Equalities,
        trail: &Trail,
        because: &mut Vec<Bound>,
    ) -> Work {
        let Inference {
            mut lit,
            propagator,
            hint,
            at,
        } = self.inferences[inference as usize];
        let before = View {
            trail,
            equalities,
            moment: at,
        };
        self.agenda.note_use(propagator);
        self.cited.clear();
        if let Some(lit) = &mut lit {
            match lit.test {
                _ if goal == !trail.truth => self.cited.push(!*lit),
                Test::AtMost | Test::AtLeast => lit.value = goal.side.orient(goal.limit.into()),
                // With no Boolean for the value, it was ruled out by moving a bound past it.
                Test::Differs if goal.side.var() == lit.var => {
                    because.push(Bound {
                        limit: goal.limit + 1,
                        ..goal
                    });
                }
                Test::Equals | Test::Differs => {}
            }
        }
        let work =
            self.propagators[propagator as usize].explain(lit, hint, &before, &mut self.cited);
        for &cited in &self.cited {
            debug_assert!(before.entails(cited));
            before.support(cited, because);
        }
        work + WORK_PER_RUN + WORK_PER_CITATION * self.cited.len() as Work
    }
}
