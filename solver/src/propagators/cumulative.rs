//! Timetabling for `cumulative`, explained as by Schutt, Feydy, Stuckey and Wallace (2011).
//!
//! A task surely runs from its latest start to its earliest end: its *compulsory part*. Those parts
//! add up to a profile, and no task may run where the profile leaves it no room. An explanation
//! names one moment and the weakest bounds that put each task there, so that the clause learned
//! from it applies as widely as it can.

use std::cmp::Reverse;

use super::{Conflict, Event, Hint, Propagate, Prune};
use crate::{Cumulative, Domains, Lit, Problem, Var, Work};

/// A task crosses a plateau one duration at a time, since each step is then explained by a single
/// moment. A plateau of more steps than this is crossed in one leap.
const MOST_STEPS: i64 = 16;

const WORK_PER_TASK: Work = 8;
const WORK_PER_CHANGE: Work = 12;
const WORK_PER_PLATEAU: Work = 2;

#[derive(Clone, Copy, Debug)]
struct Job {
    start: Var,
    duration: Var,
    demand: Var,
}

/// A job's bounds, with its least duration and demand.
#[derive(Clone, Copy, Debug, Default)]
struct Extent {
    earliest: i64,
    latest: i64,
    duration: i64,
    demand: i64,
}

impl Extent {
    #[inline]
    fn of(job: Job, domains: &impl Domains) -> Self {
        Self {
            earliest: domains.min(job.start),
            latest: domains.max(job.start),
            duration: domains.min(job.duration),
            demand: domains.min(job.demand),
        }
    }

    #[inline]
    fn earliest_end(self) -> i64 {
        self.earliest + self.duration
    }

    /// The height of `plateau` without this job's own part in it.
    #[inline]
    fn load_of_others(self, plateau: Plateau) -> i64 {
        let is_own = self.latest <= plateau.begin && plateau.end <= self.earliest_end();
        plateau.height - if is_own { self.demand } else { 0 }
    }
}

/// The profile is `height` high over `begin..end`.
#[derive(Clone, Copy, Debug)]
struct Plateau {
    begin: i64,
    end: i64,
    height: i64,
}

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

/// What was inferred about a job.
#[derive(Clone, Copy, Debug)]
enum Step {
    /// The capacity is at least the profile at the job's latest start.
    Peak,
    /// The job alone would exceed the capacity if it took any time.
    TooTall,
    /// The job takes time, so it demands no more than the capacity.
    Ceiling,
    Later,
    Earlier,
    Shorter,
    Lower,
}

impl Step {
    const ALL: [Self; 7] = [
        Self::Peak,
        Self::TooTall,
        Self::Ceiling,
        Self::Later,
        Self::Earlier,
        Self::Shorter,
        Self::Lower,
    ];

    fn hint(self, job: usize) -> Hint {
        (job * Self::ALL.len() + self as usize) as Hint
    }

    fn from_hint(hint: Hint) -> (Self, usize) {
        let hint = hint as usize;
        (Self::ALL[hint % Self::ALL.len()], hint / Self::ALL.len())
    }
}

/// The buffers are refilled by every call.
#[derive(Clone, Debug)]
pub struct Timetable {
    /// In falling order of demand, so that an explanation takes few of them.
    jobs: Vec<Job>,
    capacity: Var,
    /// Whether any duration or demand is a true variable.
    is_elastic: bool,
    extents: Vec<Extent>,
    changes: Vec<(i64, i64)>,
    profile: Vec<Plateau>,
    culprits: Vec<usize>,
}

impl Timetable {
    pub fn new(problem: &Problem, cumulative: &Cumulative) -> Self {
        let bounds = |var| problem.bounds(var);
        let tasks = cumulative.tasks.iter().zip(&cumulative.demands);
        let mut jobs: Vec<Job> = tasks
            .map(|(task, &demand)| Job {
                start: task.start,
                duration: task.duration,
                demand,
            })
            .collect();
        jobs.sort_by_key(|job| Reverse(bounds(job.demand).1));
        // One job stays even if idle, since any job at all forbids a negative capacity.
        let mut is_first = true;
        jobs.retain(|job| {
            std::mem::take(&mut is_first) || bounds(job.demand).1.min(bounds(job.duration).1) > 0
        });
        let varies = |var| bounds(var).0 < bounds(var).1;
        Self {
            is_elastic: jobs
                .iter()
                .any(|job| varies(job.duration) || varies(job.demand)),
            extents: vec![Extent::default(); jobs.len()],
            jobs,
            capacity: cumulative.capacity,
            changes: Vec::new(),
            profile: Vec::new(),
            culprits: Vec::new(),
        }
    }

    fn read(&mut self, domains: &impl Domains) {
        for (extent, &job) in self.extents.iter_mut().zip(&self.jobs) {
            *extent = Extent::of(job, domains);
        }
    }

    /// Returns the highest plateau.
    fn build_profile(&mut self) -> Option<Plateau> {
        self.changes.clear();
        for extent in &self.extents {
            if extent.latest < extent.earliest_end() && extent.demand > 0 {
                self.changes.push((extent.latest, extent.demand));
                self.changes.push((extent.earliest_end(), -extent.demand));
            }
        }
        self.changes.sort_unstable_by_key(|&(moment, _)| moment);
        self.profile.clear();
        let mut height = 0;
        for pair in self.changes.windows(2) {
            let ((begin, change), (end, _)) = (pair[0], pair[1]);
            height += change;
            if begin < end && height > 0 {
                self.profile.push(Plateau { begin, end, height });
            }
        }
        self.profile
            .iter()
            .copied()
            .min_by_key(|plateau| Reverse(plateau.height))
    }

    /// Moves both bounds of a job's start off the plateaus that are higher than `room`.
    #[inline]
    fn push(&self, index: usize, room: i64, domains: &mut impl Prune) -> Result<(), Conflict> {
        let (start, extent) = (self.jobs[index].start, self.extents[index]);
        let Extent {
            mut earliest,
            mut latest,
            duration,
            ..
        } = extent;
        let is_long = |distance: i64| distance > MOST_STEPS * duration;
        for &plateau in &self.profile {
            if plateau.begin >= earliest + duration {
                break;
            }
            while earliest < plateau.end && extent.load_of_others(plateau) > room {
                let stride = if is_long(plateau.end - earliest) && earliest >= plateau.begin {
                    plateau.end
                } else {
                    earliest + duration
                };
                earliest = stride.min(plateau.end);
                domains.infer(start.at_least(earliest), Step::Later.hint(index))?;
            }
        }
        for &plateau in self.profile.iter().rev() {
            if plateau.end <= latest {
                break;
            }
            while latest + duration > plateau.begin && extent.load_of_others(plateau) > room {
                let is_inside = latest + duration <= plateau.end;
                let stride = if is_long(latest - plateau.begin) && is_inside {
                    plateau.begin
                } else {
                    latest
                };
                latest = stride.max(plateau.begin) - duration;
                domains.infer(start.at_most(latest), Step::Earlier.hint(index))?;
            }
        }
        Ok(())
    }

    /// Lowers the greatest duration and demand of a job to what the profile leaves.
    fn squeeze(
        &self,
        index: usize,
        capacity: i64,
        domains: &mut impl Prune,
    ) -> Result<(), Conflict> {
        let (job, extent) = (self.jobs[index], self.extents[index]);
        if extent.duration > 0 {
            domains.infer(job.demand.at_most(capacity), Step::Ceiling.hint(index))?;
        }
        for &plateau in self
            .profile
            .iter()
            .filter(|plateau| plateau.end > extent.latest)
        {
            let room = capacity - extent.load_of_others(plateau);
            let moment = plateau.begin.max(extent.latest);
            if extent.demand > room {
                let shorter = job.duration.at_most(moment - extent.earliest);
                return domains.infer(shorter, Step::Shorter.hint(index));
            }
            if moment < extent.earliest_end() {
                domains.infer(job.demand.at_most(room), Step::Lower.hint(index))?;
            }
        }
        Ok(())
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

impl Propagate for Timetable {
    fn watches(&self, watch: &mut dyn FnMut(Var, Event)) {
        watch(self.capacity, Event::MaxFalls);
        for job in &self.jobs {
            watch(job.start, Event::MinRises);
            watch(job.start, Event::MaxFalls);
            watch(job.duration, Event::MinRises);
            watch(job.demand, Event::MinRises);
        }
    }

    fn propagate(&mut self, domains: &mut impl Prune) -> Result<(), Conflict> {
        if self.jobs.is_empty() {
            return Ok(());
        }
        self.read(domains);
        let peak = self.build_profile();
        let height = peak.map_or(0, |peak| peak.height);
        domains.spend(
            WORK_PER_TASK * self.jobs.len() as Work + WORK_PER_CHANGE * self.changes.len() as Work,
        );
        if height > domains.min(self.capacity) {
            let opens = |extent: &Extent| peak.is_some_and(|peak| peak.begin == extent.latest);
            let index = self.extents.iter().position(opens).unwrap_or(0);
            domains.infer(self.capacity.at_least(height), Step::Peak.hint(index))?;
        }
        let capacity = domains.max(self.capacity);
        for (index, extent) in self.extents.iter().enumerate() {
            let room = capacity - extent.demand;
            if room < 0 {
                domains.infer(
                    self.jobs[index].duration.at_most(0),
                    Step::TooTall.hint(index),
                )?;
                continue;
            }
            if height > room && extent.earliest < extent.latest && extent.duration > 0 {
                domains.spend(WORK_PER_PLATEAU * self.profile.len() as Work);
                self.push(index, room, domains)?;
            }
            if self.is_elastic {
                domains.spend(WORK_PER_PLATEAU * self.profile.len() as Work);
                self.squeeze(index, capacity, domains)?;
            }
        }
        Ok(())
    }

    fn explain(
        &mut self,
        goal: Option<Lit>,
        hint: Hint,
        before: &impl Domains,
        because: &mut Vec<Lit>,
    ) -> Work {
        let goal = goal
            .expect("timetabling fails only through an inference")
            .value;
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
        2 * WORK_PER_TASK * self.jobs.len() as Work
    }
}
