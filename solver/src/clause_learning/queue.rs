//! Runs the general propagators, and remembers enough to have them explain themselves later.
//!
//! A propagator waits in the queue whenever a change that it watches has been seen since its last run.

use std::collections::VecDeque;

use super::bound::Bound;
use super::equalities::Equalities;
use super::lists::Lists;
use super::trail::{Position, Reason, Trail};
use super::view::{Now, View};
use crate::propagators::{Conflict, Event, Hint, Propagate, Propagator, Prune};
use crate::{Domains, Lit, Test, Var, Work};

const WORK_PER_RUN: Work = 15;
const WORK_PER_INFERENCE: Work = 10;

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

#[derive(Clone, Copy)]
struct Inference {
    lit: Option<Lit>,
    propagator: u32,
    hint: Hint,
    at: Position,
}

pub struct Queue {
    propagators: Vec<Propagator>,
    watchers: Lists<u32>,
    /// By priority.
    waiting: [VecDeque<u32>; 2],
    is_waiting: Vec<bool>,
    inferences: Vec<Inference>,
    cited: Vec<Lit>,
}

impl Queue {
    pub fn new(propagators: Vec<Propagator>, trail: &mut Trail) -> Self {
        let mut watches = Vec::new();
        for (index, propagator) in (0..).zip(&propagators) {
            propagator.watches(&mut |var, event| {
                if !trail.is_fixed(var) {
                    watches.extend(
                        Trigger::of(event)
                            .iter()
                            .map(|trigger| (trigger.key(var), index)),
                    );
                }
            });
        }
        watches.sort_unstable();
        watches.dedup();
        trail.work += 40 * watches.len() as Work;
        let mut queue = Self {
            watchers: Lists::new(Trigger::COUNT * trail.var_count(), watches),
            waiting: Default::default(),
            is_waiting: vec![true; propagators.len()],
            propagators,
            inferences: Vec::new(),
            cited: Vec::new(),
        };
        for (index, propagator) in (0..).zip(&queue.propagators) {
            queue.waiting[propagator.priority() as usize].push_back(index);
        }
        queue
    }

    #[inline]
    pub fn notice(&mut self, bound: Bound, equalities: &Equalities, trail: &mut Trail) {
        if self.propagators.is_empty() {
            return;
        }
        let var = bound.side.var();
        if let Some((owner, _)) = equalities.meaning(var) {
            return self.wake(Trigger::Hole.key(owner), trail);
        }
        let trigger = if bound.side.is_minus() {
            Trigger::Min
        } else {
            Trigger::Max
        };
        self.wake(trigger.key(var), trail);
        if trail.is_fixed(var) {
            self.wake(Trigger::Fixed.key(var), trail);
        }
    }

    #[inline]
    fn wake(&mut self, key: usize, trail: &mut Trail) {
        let watchers = self.watchers.of(key);
        trail.work += 2 * watchers.len() as Work;
        for &index in watchers {
            if !std::mem::replace(&mut self.is_waiting[index as usize], true) {
                let priority = self.propagators[index as usize].priority();
                self.waiting[priority as usize].push_back(index);
            }
        }
    }

    /// Runs the most urgent propagator. Returns false if none was waiting.
    pub fn run_next(
        &mut self,
        equalities: &mut Equalities,
        trail: &mut Trail,
    ) -> Result<bool, Conflict> {
        let Some(propagator) = self.waiting.iter_mut().find_map(VecDeque::pop_front) else {
            return Ok(false);
        };
        self.is_waiting[propagator as usize] = false;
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

    pub fn clear(&mut self) {
        for index in self.waiting.iter_mut().flat_map(|queue| queue.drain(..)) {
            self.is_waiting[index as usize] = false;
        }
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
        work + WORK_PER_RUN
    }
}

/// The domains as one running propagator sees them.
struct Pruner<'a> {
    trail: &'a mut Trail,
    equalities: &'a mut Equalities,
    inferences: &'a mut Vec<Inference>,
    propagator: u32,
}

impl Pruner<'_> {
    #[inline]
    fn view(&self) -> View<'_, Now> {
        View {
            trail: self.trail,
            equalities: self.equalities,
            moment: Now,
        }
    }

    fn record(&mut self, lit: Option<Lit>, hint: Hint) -> Reason {
        let reason = Reason::Inference(self.inferences.len() as u32);
        self.trail.work += WORK_PER_INFERENCE;
        self.inferences.push(Inference {
            lit,
            propagator: self.propagator,
            hint,
            at: self.trail.end(),
        });
        reason
    }

    fn narrow(&mut self, lit: Lit, hint: Hint) -> Result<(), Conflict> {
        if self.entails(!lit) {
            let reason = self.record(Some(lit), hint);
            return Err(self.trail.fail(reason));
        }
        if let Some(bound) = self.view().translate(lit) {
            let reason = self.record(Some(lit), hint);
            self.trail.set(bound, reason)?;
        } else if lit.test == Test::Equals {
            let reason = self.record(Some(lit), hint);
            self.trail.set(Bound::at_most(lit.var, lit.value), reason)?;
            self.trail
                .set(Bound::at_least(lit.var, lit.value), reason)?;
        }
        self.equalities.propagate(self.trail)
    }
}

super::view::domains_through_view!(Pruner<'_>);

impl Prune for Pruner<'_> {
    #[inline]
    fn infer(&mut self, lit: Lit, hint: Hint) -> Result<(), Conflict> {
        if self.entails(lit) {
            Ok(())
        } else {
            self.narrow(lit, hint)
        }
    }

    fn fail(&mut self, hint: Hint) -> Conflict {
        let reason = self.record(None, hint);
        self.trail.fail(reason)
    }

    #[inline]
    fn spend(&mut self, work: Work) {
        self.trail.work += work;
    }
}
