//! The order in which waiting propagators run: cheap ones, dear ones, then redundant ones.
//!
//! A redundant propagator may lose its turn, since the others are complete without it. It loses the
//! more turns the longer conflicts go without using what it inferred.

use std::collections::VecDeque;

use crate::propagators::Priority;

const REDUNDANT: u8 = Priority::Dear as u8 + 1;

const IDLE_RUNS_PER_SKIP: u32 = 16;
const MOST_SKIPS: u32 = 64;

#[derive(Clone, Copy, Default)]
struct Throttle {
    idle_runs: u32,
    skips_left: u32,
}

impl Throttle {
    fn admits(&mut self) -> bool {
        if self.skips_left > 0 {
            self.skips_left -= 1;
            return false;
        }
        self.idle_runs = (self.idle_runs + 1).min(IDLE_RUNS_PER_SKIP * MOST_SKIPS);
        self.skips_left = self.idle_runs / IDLE_RUNS_PER_SKIP;
        true
    }
}

#[derive(Clone, Copy)]
struct Entry {
    rank: u8,
    is_waiting: bool,
}

pub struct Agenda {
    entries: Vec<Entry>,
    throttles: Vec<Throttle>,
    waiting: [VecDeque<u32>; REDUNDANT as usize + 1],
}

impl Agenda {
    /// The redundant propagators are numbered first. At the start, all are waiting.
    pub fn new(redundant: usize, needed: impl Iterator<Item = Priority>) -> Self {
        let ranks =
            std::iter::repeat_n(REDUNDANT, redundant).chain(needed.map(|priority| priority as u8));
        let mut agenda = Self {
            entries: ranks
                .map(|rank| Entry {
                    rank,
                    is_waiting: false,
                })
                .collect(),
            throttles: vec![Throttle::default(); redundant],
            waiting: Default::default(),
        };
        (0..agenda.entries.len() as u32).for_each(|index| agenda.wake(index));
        agenda
    }

    #[inline]
    pub fn wake(&mut self, index: u32) {
        let entry = &mut self.entries[index as usize];
        if !std::mem::replace(&mut entry.is_waiting, true) {
            self.waiting[usize::from(entry.rank)].push_back(index);
        }
    }

    #[inline]
    pub fn next(&mut self) -> Option<u32> {
        loop {
            let index = self.waiting.iter_mut().find_map(VecDeque::pop_front)?;
            self.entries[index as usize].is_waiting = false;
            if self
                .throttles
                .get_mut(index as usize)
                .is_none_or(Throttle::admits)
            {
                return Some(index);
            }
        }
    }

    /// Notes that a conflict needed one of this propagator's inferences.
    pub fn note_use(&mut self, index: u32) {
        if let Some(throttle) = self.throttles.get_mut(index as usize) {
            throttle.idle_runs /= 2;
        }
    }

    pub fn clear(&mut self) {
        for index in self.waiting.iter_mut().flat_map(|queue| queue.drain(..)) {
            self.entries[index as usize].is_waiting = false;
        }
    }
}
