//! Conflict analysis: the first unique implication point, then recursive minimisation.
//!
//! It works on a *nogood*, bounds that all hold and cannot hold together. Each is kept as weak as
//! the conflict allows and is explained at that strength, though the trail may hold a tighter one.

use super::activity::Activity;
use super::bound::Bound;
use super::network::Network;
use super::trail::{Level, Position, Reason, Trail};
use crate::Work;

const WORK_PER_BOUND: Work = 12;
const MOST_NESTED_REASONS: u32 = 24;
const UNWANTED: i32 = i32::MAX;

/// A clause to learn. Its first literal is the only one that is open after the backjump, and its
/// second was the last to become false.
pub struct Lesson<'a> {
    pub clause: &'a [Bound],
    pub backjump: Level,
    pub glue: u32,
}

#[derive(Default)]
pub struct Analysis {
    /// A stack of explanations.
    because: Vec<Bound>,
    /// For each change, the limit that the nogood needs of it.
    wanted: Vec<i32>,
    /// The wanted changes below the level of the conflict.
    earlier: Vec<Position>,
    /// For each side, the tightest limit known to follow from the nogood's bounds so far.
    implied: Vec<i32>,
    implied_bounds: Vec<Bound>,
    /// For each change, whether it was found not to follow from them.
    is_needed: Vec<bool>,
    needed: Vec<Position>,
    has_level: Vec<bool>,
    clause: Vec<Bound>,
}

impl Analysis {
    /// Studies the conflict that the trail has recorded. `None` if it rests on no decision.
    pub fn of_failure(
        &mut self,
        network: &mut Network,
        activity: &mut Activity,
    ) -> Option<Lesson<'_>> {
        if network.trail.level() == 0 {
            return None;
        }
        let (bound, reason) = network.trail.failure;
        self.because.push(!bound);
        self.expand(bound, reason, network.trail.end(), network);
        self.resolve(network, activity)
    }

    fn expand(&mut self, goal: Bound, reason: Reason, at: Position, network: &mut Network) {
        if let Reason::Clause(clause) = reason {
            network.clauses.reward(clause);
        }
        network.explain(goal, reason, at, &mut self.because);
    }

    fn resolve(&mut self, network: &mut Network, activity: &mut Activity) -> Option<Lesson<'_>> {
        let trail = &network.trail;
        let level = self
            .because
            .iter()
            .map(|&bound| trail.level_of(bound))
            .max();
        let level = level.filter(|&level| level > 0)?;
        let mut at = trail.end();
        if self.wanted.len() < at as usize {
            self.wanted.resize(at as usize, UNWANTED);
            self.is_needed.resize(at as usize, false);
        }
        let mut pending = 0;
        let implication_point = loop {
            pending += self.want_all(level, network, activity);
            let skipped = self.wanted[..at as usize]
                .iter()
                .rposition(|&limit| limit != UNWANTED);
            at = skipped.expect("a change of this level is pending") as Position;
            let bound = self.take(at, &network.trail);
            pending -= 1;
            if pending == 0 {
                break bound;
            }
            self.expand(bound, network.trail.change(at).reason, at, network);
        };
        self.minimize(network);
        Some(self.conclude(implication_point, &network.trail))
    }

    /// Adds the bounds on the stack to the nogood. Returns how many new ones belong to `level`.
    fn want_all(&mut self, level: Level, network: &mut Network, activity: &mut Activity) -> u32 {
        let trail = &mut network.trail;
        trail.work += WORK_PER_BOUND * self.because.len() as Work;
        let mut count = 0;
        for bound in self.because.drain(..) {
            if trail.holds_at_root(bound) {
                continue;
            }
            let at = trail.cause(bound);
            let wanted = &mut self.wanted[at as usize];
            if *wanted == UNWANTED {
                trail.work += activity.bump(bound, &network.grid);
                if trail.change(at).level == level {
                    count += 1;
                } else {
                    self.earlier.push(at);
                }
            }
            *wanted = bound.limit.min(*wanted);
        }
        count
    }

    fn take(&mut self, at: Position, trail: &Trail) -> Bound {
        let limit = std::mem::replace(&mut self.wanted[at as usize], UNWANTED);
        Bound {
            limit,
            ..trail.change(at).bound
        }
    }

    /// Leaves in `clause` the earlier bounds that do not follow from those before them on the
    /// trail. Going in trail order means that no two bounds can excuse each other.
    fn minimize(&mut self, network: &mut Network) {
        self.implied.resize(network.trail.side_count(), UNWANTED);
        self.has_level.clear();
        self.has_level
            .resize(network.trail.level() as usize + 1, false);
        self.earlier.sort_unstable();
        self.clause.clear();
        for index in 0..self.earlier.len() {
            let at = self.earlier[index];
            let bound = self.take(at, &network.trail);
            if !self.follows(bound, at, 0, network) {
                self.clause.push(bound);
                self.has_level[network.trail.change(at).level as usize] = true;
                self.note_implied(bound);
            }
        }
        self.earlier.clear();
        for at in self.needed.drain(..) {
            self.is_needed[at as usize] = false;
        }
        self.clear_implied();
    }

    fn note_implied(&mut self, bound: Bound) {
        let implied = &mut self.implied[bound.side.index()];
        *implied = bound.limit.min(*implied);
        self.implied_bounds.push(bound);
    }

    fn clear_implied(&mut self) {
        for bound in self.implied_bounds.drain(..) {
            self.implied[bound.side.index()] = UNWANTED;
        }
    }

    /// Whether `bound`, which the change `at` made true, follows from what is known to be implied.
    fn follows(&mut self, bound: Bound, at: Position, depth: u32, network: &mut Network) -> bool {
        let change = network.trail.change(at);
        let is_hopeless = !self.has_level[change.level as usize] || change.reason == Reason::Given;
        if is_hopeless || self.is_needed[at as usize] || depth > MOST_NESTED_REASONS {
            return false;
        }
        let start = self.because.len();
        network.explain(bound, change.reason, at, &mut self.because);
        let end = self.because.len();
        network.trail.work += WORK_PER_BOUND + WORK_PER_BOUND * (end - start) as Work / 2;
        let follows = (start..end).all(|index| {
            let premise = self.because[index];
            self.implied[premise.side.index()] <= premise.limit
                || network.trail.holds_at_root(premise)
                || self.follows(premise, network.trail.cause(premise), depth + 1, network)
        });
        self.because.truncate(start);
        if follows {
            self.note_implied(bound);
        } else {
            self.is_needed[at as usize] = true;
            self.needed.push(at);
        }
        follows
    }

    /// Turns the nogood into a clause, latest bound first, with only the tightest of each side.
    fn conclude(&mut self, implication_point: Bound, trail: &Trail) -> Lesson<'_> {
        let mut clause = std::mem::take(&mut self.clause);
        clause.push(implication_point);
        clause.reverse();
        clause.retain(|&bound| {
            let is_new = self.implied[bound.side.index()] == UNWANTED;
            self.note_implied(bound);
            is_new
        });
        self.clear_implied();
        let backjump = clause.get(1).map_or(0, |&bound| trail.level_of(bound));
        let (mut glue, mut last_level) = (0, 0);
        for bound in &mut clause {
            let level = trail.level_of(*bound);
            glue += u32::from(std::mem::replace(&mut last_level, level) != level);
            *bound = !*bound;
        }
        self.clause = clause;
        Lesson {
            clause: &self.clause,
            backjump,
            glue,
        }
    }
}
