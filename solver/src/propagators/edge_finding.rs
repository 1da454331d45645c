//! Overload checking and edge finding for tasks of fixed, positive length that may not overlap.
//!
//! Take the tasks that must end by some deadline. If they cannot, there is no solution. If they
//! cannot together with one more task, that task follows them all. One propagator raises earliest
//! starts, and its mirror image lowers latest ends. With tasks of length one this is the reasoning
//! on Hall intervals that all-different needs.

use std::cmp::Reverse;

use super::narrow::watch_bounds;
use super::view::View;
use super::{Conflict, Event, Hint, Propagate, Prune};
use crate::{Domains, Lit, Var, Work};

/// A run is quadratic, so larger sets of tasks do without. Two positions fit one hint.
pub const MAX_TASKS: usize = 256;

/// Time is mirrored by negating it, which makes the end of a task its beginning.
struct Job {
    /// The job begins at `start + shift`.
    start: View,
    shift: i64,
    length: i64,
}

/// The bounds of a job when they were last read.
#[derive(Clone, Copy)]
struct Span {
    job: usize,
    release: i64,
    deadline: i64,
    length: i64,
    /// The total length of the jobs due by the deadline in hand, from this one on in time.
    load: i64,
}

pub struct EdgeFinding {
    jobs: Box<[Job]>,
    /// The latest release first.
    spans: Box<[Span]>,
    longest: i64,
}

impl EdgeFinding {
    /// Each task is a start and a length.
    pub fn new(tasks: &[(Var, i64)], mirrored: bool) -> Self {
        let job = |&(start, length): &(Var, i64)| Job {
            start: View::new(start, mirrored),
            shift: if mirrored { -length } else { 0 },
            length,
        };
        let span = |(job, &(_, length))| Span {
            job,
            release: 0,
            deadline: 0,
            length,
            load: 0,
        };
        Self {
            jobs: tasks.iter().map(job).collect(),
            spans: tasks.iter().enumerate().map(span).collect(),
            longest: tasks.iter().map(|&(_, length)| length).fold(0, i64::max),
        }
    }

    fn deadline(&self, job: usize, domains: &impl Domains) -> i64 {
        let job = &self.jobs[job];
        job.start.greatest(domains) + job.shift + job.length
    }

    fn read(&mut self, domains: &impl Domains) {
        for position in 0..self.spans.len() {
            let job = self.spans[position].job;
            self.spans[position].release =
                self.jobs[job].start.least(domains) + self.jobs[job].shift;
            self.spans[position].deadline = self.deadline(job, domains);
        }
        self.spans
            .sort_unstable_by_key(|span| (Reverse(span.release), span.job));
    }

    /// Sets the loads for `deadline`, and returns the soonest that the jobs due by then can end.
    fn load(&mut self, deadline: i64) -> i64 {
        let (mut load, mut end) = (0, i64::MIN);
        for span in &mut self.spans {
            if span.deadline <= deadline {
                load += span.length;
                end = end.max(span.release + load);
            }
            span.load = load;
        }
        end
    }

    fn begins_from(&self, job: usize, time: i64) -> Lit {
        self.jobs[job].start.at_least(time - self.jobs[job].shift)
    }

    /// Says that the jobs in `spans[..=last]` that are due by `deadline` lie in `from..deadline`.
    fn confine(&self, last: usize, from: i64, deadline: i64, because: &mut Vec<Lit>) {
        for span in self.spans[..=last]
            .iter()
            .filter(|span| span.deadline <= deadline)
        {
            let job = &self.jobs[span.job];
            because.push(self.begins_from(span.job, from));
            because.push(job.start.at_most(deadline - job.length - job.shift));
        }
    }

    /// The fewest jobs, from `spans[from]` back in time, whose load cannot end before `end`.
    fn reaching(&self, from: usize, end: i64) -> usize {
        let reaches = |span: &Span| span.load > 0 && span.release + span.load >= end;
        let found = self.spans[from..].iter().position(reaches);
        from + found.expect("releases only rise, so the load that was found is still there")
    }
}

impl Propagate for EdgeFinding {
    fn watches(&self, watch: &mut dyn FnMut(Var, Event)) {
        for job in &self.jobs {
            watch_bounds(job.start.var(), watch);
        }
    }

    fn propagate(&mut self, domains: &mut impl Prune) -> Result<(), Conflict> {
        let count = self.jobs.len();
        domains.spend((count * count + 15 * count) as Work);
        self.read(domains);
        for due in 0..count {
            let Span {
                job: limiting,
                deadline,
                ..
            } = self.spans[due];
            let hint = |job: usize| (limiting * MAX_TASKS + job) as Hint;
            let end = self.load(deadline);
            if end > deadline {
                return Err(domains.fail(hint(0)));
            }
            if end + self.longest <= deadline {
                continue;
            }
            domains.spend(2 * count as Work);
            // The soonest end of the due jobs, among sets that begin no later than this span.
            let mut end_from_before = i64::MIN;
            for span in self
                .spans
                .iter()
                .rev()
                .take_while(|span| span.release < end)
            {
                end_from_before = end_from_before.max(span.release + span.load);
                if span.deadline > deadline && end_from_before + span.length > deadline {
                    let job = &self.jobs[span.job];
                    job.start
                        .raise_min(domains, end - job.shift, hint(span.job))?;
                }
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
        let (limiting, pushed) = (hint as usize / MAX_TASKS, hint as usize % MAX_TASKS);
        let deadline = self.deadline(limiting, before);
        self.read(before);
        self.load(deadline);
        // The due jobs cannot end before `end`.
        let end = match goal {
            Some(_) => self.jobs[pushed].start.bound_in(goal) + self.jobs[pushed].shift,
            None => deadline + 1,
        };
        let last = self.reaching(0, end);
        self.confine(last, end - self.spans[last].load, deadline, because);
        if goal.is_some() {
            // With them, the pushed job cannot end by the deadline.
            let crowded = deadline + 1 - self.jobs[pushed].length;
            let own = self
                .spans
                .iter()
                .take_while(|span| span.job != pushed)
                .count();
            let mut from = crowded;
            if self.spans[own].release < crowded {
                let last = self.reaching(own, crowded);
                from -= self.spans[last].load;
                self.confine(last, from, deadline, because);
            }
            because.push(self.begins_from(pushed, from));
        }
        30 * self.jobs.len() as Work
    }
}
