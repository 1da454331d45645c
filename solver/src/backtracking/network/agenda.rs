//! The shared propagators: who watches what, and who is waiting to run.
//!
//! A propagator that is not waiting has seen every change that it watches for.

use std::collections::VecDeque;

use super::Report;
use crate::backtracking::store::{Change, Store, domains_of_store, is_single};
use crate::propagators::{Conflict, Event, Hint, Propagate, Propagator, Prune};
use crate::{Domains, Lit, Var, Work};

const WORK_PER_WATCH: Work = 2;
const WORK_PER_RUN: Work = 12;

/// A set of [`Event`]s.
type Events = u8;

#[inline]
fn events(min_rose: bool, max_fell: bool, is_fixed: bool) -> Events {
    let bit = |event: Event, happened: bool| Events::from(happened) << event as u8;
    bit(Event::Shrinks, true)
        | bit(Event::MinRises, min_rose)
        | bit(Event::MaxFalls, max_fell)
        | bit(Event::Fixed, is_fixed)
}

#[derive(Clone, Copy)]
struct Watch {
    propagator: u32,
    events: Events,
    priority: u8,
}

pub struct Agenda {
    propagators: Vec<Propagator>,
    watches: Vec<Vec<Watch>>,
    is_waiting: Vec<bool>,
    /// By priority.
    waiting: [VecDeque<u32>; 2],
}

impl Agenda {
    pub fn new(var_count: usize) -> Self {
        Self {
            propagators: Vec::new(),
            watches: vec![Vec::new(); var_count],
            is_waiting: Vec::new(),
            waiting: Default::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.propagators.is_empty()
    }

    /// Adds a propagator that is waiting to run. `wake_on` may put off any watch until the variable
    /// is fixed, and is called for each.
    pub fn add(&mut self, propagator: Propagator, mut wake_on: impl FnMut(Var, Event) -> Event) {
        let (position, priority) = (self.propagators.len() as u32, propagator.priority() as u8);
        propagator.watches(&mut |var, event| {
            let events = 1 << wake_on(var, event) as u8;
            let watches = &mut self.watches[var.index()];
            match watches.last_mut() {
                Some(watch) if watch.propagator == position => watch.events |= events,
                _ => watches.push(Watch {
                    propagator: position,
                    events,
                    priority,
                }),
            }
        });
        self.propagators.push(propagator);
        self.is_waiting.push(true);
        self.waiting[usize::from(priority)].push_back(position);
    }

    #[inline]
    pub fn wake_narrow(&mut self, change: Change) -> Work {
        let Change { before, after, .. } = change;
        let min_rose = after.trailing_zeros() != before.trailing_zeros();
        let max_fell = after.leading_zeros() != before.leading_zeros();
        self.wake(change.var(), events(min_rose, max_fell, is_single(after)))
    }

    #[inline]
    pub fn wake_wide(&mut self, store: &mut Store) -> Work {
        let mut work = 0;
        while let Some((var, before)) = store.moved.pop() {
            let (min, max) = (store.min(var), store.max(var));
            work +=
                WORK_PER_RUN + self.wake(var, events(min != before.0, max != before.1, min == max));
        }
        work
    }

    #[inline]
    fn wake(&mut self, var: Var, events: Events) -> Work {
        let watches = &self.watches[var.index()];
        for watch in watches {
            let is_waiting = &mut self.is_waiting[watch.propagator as usize];
            if (watch.events & events != 0) & !*is_waiting {
                *is_waiting = true;
                self.waiting[usize::from(watch.priority)].push_back(watch.propagator);
            }
        }
        WORK_PER_WATCH * watches.len() as Work
    }

    /// Runs the most urgent propagator, and tells whether there was one.
    pub fn run_next(&mut self, store: &mut Store, report: &mut Report) -> Result<bool, Conflict> {
        let Some(next) = self.waiting.iter_mut().find_map(VecDeque::pop_front) else {
            return Ok(false);
        };
        self.is_waiting[next as usize] = false;
        report.work += WORK_PER_RUN;
        self.propagators[next as usize].propagate(&mut Pruner { store, report })?;
        Ok(true)
    }

    #[inline]
    pub fn clear(&mut self) {
        for waiting in &mut self.waiting {
            while let Some(position) = waiting.pop_back() {
                self.is_waiting[position as usize] = false;
            }
        }
    }
}

/// The store as a propagator sees it.
struct Pruner<'a, 'b> {
    store: &'a mut Store<'b>,
    report: &'a mut Report,
}

domains_of_store!(Pruner<'_, '_>);

impl Prune for Pruner<'_, '_> {
    #[inline]
    fn infer(&mut self, lit: Lit, _: Hint) -> Result<(), Conflict> {
        self.store
            .infer(lit)
            .map_err(|_| self.report.blame([lit.var]))
    }

    fn fail(&mut self, _: Hint) -> Conflict {
        Conflict
    }

    #[inline]
    fn spend(&mut self, work: Work) {
        self.report.work += work;
    }

    #[inline]
    fn window(&self, var: Var, first: i64) -> u64 {
        self.store.window(var, first)
    }
}
