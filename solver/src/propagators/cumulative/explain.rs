//! Explains timetabling.
//!
//! An explanation names one moment and the weakest bounds that put each task there, so that the
//! clause learned from it applies as widely as it can. The moment is found again from the domains
//! as they were, which can only be tighter than those that the profile was built from.

use super::{Extent, Step, Timetable};
use crate::propagators::Hint;
use crate::{Domains, Lit};

/// The moments `first..=last`.
#[derive(Clone, Copy, Debug)]
struct Window {
    first: i64,
    last: i64,
}

impl Window {
    fn at(moment: i64) -> Self {
        Self {
            first: moment,
            last: moment,
        }
    }
}

impl Timetable {
    /// `goal` is the value in the bound to be explained.
    pub(super) fn explain_step(
        &mut self,
        goal: i64,
        hint: Hint,
        before: &impl Domains,
        because: &mut Vec<Lit>,
    ) {
        let (step, index) = Step::from_hint(hint);
        let job = self.jobs[index];
        let capacity = before.max(self.capacity);
        self.read(before);
        match step {
            Step::Peak => self.explain_peak(index, goal, because),
            Step::TooTall => because.extend([
                self.capacity.at_most(capacity),
                job.demand.at_least(capacity + 1),
            ]),
            Step::Ceiling => {
                because.extend([self.capacity.at_most(goal), job.duration.at_least(1)])
            }
            _ => self.explain_crowding(step, index, goal, capacity, because),
        }
    }

    /// Looks for jobs, other than `except`, that surely demand more than `room` throughout
    /// `window`. Leaves them in `culprits`, and returns their demand.
    fn gather(&mut self, window: Window, except: Option<usize>, room: i64) -> Option<i64> {
        self.culprits.clear();
        let mut load = 0;
        for (index, extent) in self.extents.iter().enumerate() {
            if load > room {
                break;
            }
            let covers = extent.latest <= window.first && window.last < extent.earliest_end();
            if covers && extent.demand > 0 && Some(index) != except {
                self.culprits.push(index);
                load += extent.demand;
            }
        }
        (load > room).then_some(load)
    }

    /// The moment nearest to `from`, going towards `to`, at which the jobs other than `except`
    /// surely demand more than `room`, with their demand.
    fn find_crowd(&mut self, from: i64, to: i64, except: Option<usize>, room: i64) -> (i64, i64) {
        let mut moment = from;
        loop {
            if let Some(load) = self.gather(Window::at(moment), except, room) {
                return (moment, load);
            }
            let parts = self
                .extents
                .iter()
                .filter(|extent| extent.latest < extent.earliest_end());
            let next = if from <= to {
                parts
                    .map(|extent| extent.latest)
                    .filter(|&begin| begin > moment)
                    .min()
            } else {
                parts
                    .map(|extent| extent.earliest_end() - 1)
                    .filter(|&last| last < moment)
                    .max()
            };
            moment = next.expect("the profile that led to the inference can only have grown");
        }
    }

    /// Says that a job runs throughout `window`.
    fn cite_cover(&self, index: usize, window: Window, because: &mut Vec<Lit>) {
        let (job, extent) = (self.jobs[index], self.extents[index]);
        because.push(job.start.at_most(window.first));
        because.push(job.start.at_least(window.last + 1 - extent.duration));
        self.cite_size(index, because);
    }

    fn cite_size(&self, index: usize, because: &mut Vec<Lit>) {
        if self.is_elastic {
            let (job, extent) = (self.jobs[index], self.extents[index]);
            because.push(job.duration.at_least(extent.duration));
            because.push(job.demand.at_least(extent.demand));
        }
    }

    fn cite_culprits(&self, window: Window, because: &mut Vec<Lit>) {
        for &index in &self.culprits {
            self.cite_cover(index, window, because);
        }
    }

    /// The moments that keep a job from starting anywhere from `to` to `from`, and the others'
    /// demand there. `from` is the moment that the job must clear, `to` one that it now reaches.
    fn find_obstacle(
        &mut self,
        index: usize,
        from: i64,
        to: i64,
        is_leap: bool,
        room: i64,
    ) -> (Window, i64) {
        if is_leap {
            let window = Window {
                first: from.min(to),
                last: from.max(to),
            };
            let load = self.gather(window, Some(index), room);
            return (window, load.expect("a leap stays on one plateau"));
        }
        let (moment, load) = self.find_crowd(from, to, Some(index), room);
        (Window::at(moment), load)
    }

    /// Explains the inferences that rest on the other jobs leaving too little room.
    fn explain_crowding(
        &mut self,
        step: Step,
        index: usize,
        goal: i64,
        capacity: i64,
        because: &mut Vec<Lit>,
    ) {
        let (job, extent) = (self.jobs[index], self.extents[index]);
        let demand = if matches!(step, Step::Lower) {
            goal + 1
        } else {
            extent.demand
        };
        let room = capacity - demand;
        let last_covered = extent.earliest_end() - 1;
        let (window, load) = match step {
            Step::Later => {
                self.find_obstacle(index, goal - 1, last_covered, goal - 1 > last_covered, room)
            }
            Step::Earlier => {
                let end = goal + extent.duration;
                self.find_obstacle(index, end, extent.latest, end < extent.latest, room)
            }
            _ => self.find_obstacle(index, extent.latest, i64::MAX, false, room),
        };
        self.cite_culprits(window, because);
        because.push(self.capacity.at_most(load + demand - 1));
        match step {
            Step::Later => {
                because.push(job.start.at_least(window.first + 1 - extent.duration));
                self.cite_size(index, because);
            }
            Step::Earlier => {
                because.push(job.start.at_most(window.last));
                self.cite_size(index, because);
            }
            Step::Shorter => because.extend([
                job.start.at_most(window.first),
                job.start.at_least(window.first - goal),
                job.demand.at_least(demand),
            ]),
            _ => self.cite_cover(index, window, because),
        }
    }

    /// Explains `capacity >= goal` by the middle of the stretch that the culprits share.
    fn explain_peak(&mut self, index: usize, goal: i64, because: &mut Vec<Lit>) {
        self.find_crowd(self.extents[index].latest, i64::MAX, None, goal - 1);
        let culprits = self.culprits.iter().map(|&index| self.extents[index]);
        let first = culprits.clone().map(|extent| extent.latest).max();
        let end = culprits.map(Extent::earliest_end).min();
        if let (Some(first), Some(end)) = (first, end) {
            self.cite_culprits(Window::at(first + (end - first) / 2), because);
        }
    }
}
