//! Timetabling for `cumulative`, explained as by Schutt, Feydy, Stuckey and Wallace (2011).
//!
//! A task surely runs from its latest start to its earliest end: its *compulsory part*. Those parts
//! add up to a profile, and no task may run where the profile leaves it no room.

mod explain;

use std::cmp::Reverse;

use super::{Conflict, Event, Hint, Propagate, Prune};
use crate::{Cumulative, Domains, Lit, Var, Work};

/// A task crosses a plateau one duration at a time, since each step is then explained by a single
/// moment. A plateau of more steps than this is crossed in one leap.
const MOST_STEPS: i64 = 16;

const WORK_PER_TASK: Work = 6;
const WORK_PER_CHANGE: Work = 12;
const WORK_PER_PUSH: Work = 20;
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

/// Where a job's compulsory part begins or ends, in one word, which sorts twice as fast as two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Change(i64);

impl Change {
    /// An end is the sum of two 32-bit values, which leaves this many bits for the job.
    const JOB_BITS: u32 = 30;

    fn new(moment: i64, job: usize) -> Self {
        Self(moment << Self::JOB_BITS | job as i64)
    }

    fn moment(self) -> i64 {
        self.0 >> Self::JOB_BITS
    }

    fn job(self) -> usize {
        (self.0 & ((1 << Self::JOB_BITS) - 1)) as usize
    }
}

/// The profile is `height` high over `begin..end`.
#[derive(Clone, Copy, Debug)]
struct Plateau {
    begin: i64,
    end: i64,
    height: i64,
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

/// Whatever can vary is read afresh by every call.
#[derive(Clone, Debug)]
pub struct Timetable {
    /// In falling order of demand, so that an explanation takes few of them.
    jobs: Vec<Job>,
    capacity: Var,
    /// Whether any duration or demand is a true variable.
    is_elastic: bool,
    extents: Vec<Extent>,
    changes: Vec<Change>,
    profile: Vec<Plateau>,
    culprits: Vec<usize>,
}

impl Timetable {
    /// `bounds` gives the least and greatest value that a variable can ever take.
    pub fn new(cumulative: &Cumulative, bounds: &dyn Fn(Var) -> (i64, i64)) -> Self {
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
        let extent = |job: &Job| Extent {
            duration: bounds(job.duration).0,
            demand: bounds(job.demand).0,
            ..Extent::default()
        };
        let varies = |var| bounds(var).0 < bounds(var).1;
        Self {
            is_elastic: jobs
                .iter()
                .any(|job| varies(job.duration) || varies(job.demand)),
            extents: jobs.iter().map(extent).collect(),
            jobs,
            capacity: cumulative.capacity,
            changes: Vec::new(),
            profile: Vec::new(),
            culprits: Vec::new(),
        }
    }

    fn read(&mut self, domains: &impl Domains) {
        for (extent, &job) in self.extents.iter_mut().zip(&self.jobs) {
            extent.earliest = domains.min(job.start);
            extent.latest = domains.max(job.start);
            if self.is_elastic {
                extent.duration = domains.min(job.duration);
                extent.demand = domains.min(job.demand);
            }
        }
    }

    /// Returns the highest plateau.
    fn build_profile(&mut self) -> Option<Plateau> {
        self.changes.clear();
        for (job, extent) in self.extents.iter().enumerate() {
            if extent.latest < extent.earliest_end() && extent.demand > 0 {
                self.changes.push(Change::new(extent.latest, job));
                self.changes.push(Change::new(extent.earliest_end(), job));
            }
        }
        self.changes.sort_unstable();
        self.profile.clear();
        let mut height = 0;
        for pair in self.changes.windows(2) {
            let (begin, end) = (pair[0].moment(), pair[1].moment());
            let Extent { latest, demand, .. } = self.extents[pair[0].job()];
            height += if begin == latest { demand } else { -demand };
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
        let reached = self
            .profile
            .partition_point(|plateau| plateau.end <= earliest);
        for &plateau in &self.profile[reached..] {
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
        let reached = self
            .profile
            .partition_point(|plateau| plateau.begin < latest + duration);
        for &plateau in self.profile[..reached].iter().rev() {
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
        let mut floor = 0;
        for index in 0..self.jobs.len() {
            let extent = self.extents[index];
            let room = capacity - extent.demand;
            if room < 0 {
                let instant = self.jobs[index].duration.at_most(0);
                domains.infer(instant, Step::TooTall.hint(index))?;
                continue;
            }
            if self.is_elastic {
                domains.spend(WORK_PER_PLATEAU * self.profile.len() as Work);
                self.squeeze(index, capacity, domains)?;
            } else if room >= height {
                break;
            } else if room > floor {
                // The jobs to come are no taller, so lower plateaus hinder none of them.
                floor = room;
                self.profile.retain(|plateau| plateau.height > floor);
            }
            if extent.earliest < extent.latest && extent.duration > 0 {
                domains.spend(WORK_PER_PUSH);
                self.push(index, room, domains)?;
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
        let goal = goal.expect("timetabling fails only through an inference");
        self.explain_step(goal.value, hint, before, because);
        2 * WORK_PER_TASK * self.jobs.len() as Work
    }
}
