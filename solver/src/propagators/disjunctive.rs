//! Pairwise reasoning on tasks that may not overlap: when one cannot come first, the other does.

use std::rc::Rc;

use super::narrow::{at_least, at_most, inferred, lower_max, raise_min, watch_bounds};
use super::{Conflict, Event, Hint, Propagate, Prune};
use crate::{Domains, Lit, Task, Var, Work};

const LATER_ROSE: Hint = 0;
const EARLIER_FELL: Hint = 1;
const EARLIER_SHRANK: Hint = 2;
/// A hint holds one of the three above, this flag, and the position of the other task.
const OWN_IS_EARLIER: Hint = 4;
const PER_TASK: Hint = 8;

/// Keeps one task apart from all the others. With one of these for each task, a run looks only at
/// the pairs that may have changed.
pub struct TaskApart {
    tasks: Rc<[Task]>,
    own: usize,
}

impl TaskApart {
    pub fn for_each(tasks: &[Task]) -> impl Iterator<Item = Self> {
        let tasks: Rc<[Task]> = tasks.into();
        (0..tasks.len()).map(move |own| Self {
            tasks: Rc::clone(&tasks),
            own,
        })
    }
}

/// Puts `earlier` first if `later` cannot end before it starts.
#[inline]
fn order(domains: &mut impl Prune, earlier: Task, later: Task, hint: Hint) -> Result<(), Conflict> {
    if domains.min(later.start) + domains.min(later.duration) <= domains.max(earlier.start) {
        return Ok(());
    }
    let (begin, length) = (domains.min(earlier.start), domains.min(earlier.duration));
    let deadline = domains.max(later.start);
    raise_min(domains, later.start, begin + length, hint + LATER_ROSE)?;
    lower_max(
        domains,
        earlier.start,
        deadline - length,
        hint + EARLIER_FELL,
    )?;
    lower_max(
        domains,
        earlier.duration,
        deadline - begin,
        hint + EARLIER_SHRANK,
    )
}

impl Propagate for TaskApart {
    fn watches(&self, watch: &mut dyn FnMut(Var, Event)) {
        watch_bounds(self.tasks[self.own].start, watch);
        watch(self.tasks[self.own].duration, Event::MinRises);
    }

    fn propagate(&mut self, domains: &mut impl Prune) -> Result<(), Conflict> {
        domains.spend(8 * self.tasks.len() as Work);
        let own = self.tasks[self.own];
        for (position, &other) in self.tasks.iter().enumerate() {
            if position != self.own {
                let hint = position as Hint * PER_TASK;
                order(domains, own, other, hint + OWN_IS_EARLIER)?;
                order(domains, other, own, hint)?;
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
        let (own, other) = (self.tasks[self.own], self.tasks[(hint / PER_TASK) as usize]);
        let (earlier, later) = if hint & OWN_IS_EARLIER != 0 {
            (own, other)
        } else {
            (other, own)
        };
        let later_length = before.min(later.duration);
        let later_begin = before.min(later.start);
        because.extend([
            later.start.at_least(later_begin),
            later.duration.at_least(later_length),
            at_most(earlier.start, later_begin + later_length - 1),
        ]);
        let bound = inferred(goal).value;
        let (begin, length) = (before.min(earlier.start), before.min(earlier.duration));
        because.extend(match hint % OWN_IS_EARLIER {
            LATER_ROSE => [
                earlier.duration.at_least(length),
                at_least(earlier.start, bound - length),
            ],
            EARLIER_FELL => [
                earlier.duration.at_least(length),
                at_most(later.start, bound + length),
            ],
            _ => [
                earlier.start.at_least(begin),
                at_most(later.start, bound + begin),
            ],
        });
        20
    }
}
