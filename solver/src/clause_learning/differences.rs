//! Difference constraints, each in force while its guard holds.
//!
//! `before + gap <= after` is two arcs: one lowers the greatest `before`, the other raises the least
//! `after`. Once every change has been seen, an arc whose guard holds cannot tighten its target, and
//! an arc that the bounds break has a false guard.

use super::bound::{Bound, Side};
use super::lists::Lists;
use super::trail::{Change, Position, Reason, Trail};
use crate::propagators::Conflict;
use crate::{Var, Work};

const WORK_PER_ARC: Work = 4;
const WORK_PER_STEP: Work = 6;

/// Looking for a cycle waits for this many tightenings, and for more after a long look.
const CYCLE_PATIENCE: u64 = 256;

/// `guard` implies `before + gap <= after`, for two different variables.
#[derive(Clone, Copy, Debug)]
pub struct Difference {
    pub guard: Bound,
    pub before: Var,
    pub gap: i64,
    pub after: Var,
}

/// `guard` implies `target <= source + weight`.
#[derive(Clone, Copy)]
struct Arc {
    source: Side,
    target: Side,
    weight: i64,
    guard: Bound,
}

pub struct Differences {
    by_source: Lists<Arc>,
    /// Indices into `by_source`, by the side of the guard.
    by_guard: Lists<u32>,
    /// Every side, sources before their targets where possible. Emptied by the first propagation.
    order: Vec<Side>,
    /// For each side, the limit that its arcs last carried on, which counts only in the same epoch.
    spread_limits: Vec<(u64, i64)>,
    epoch: u64,
    cycle: Vec<Bound>,
    tightenings: u64,
    next_look: u64,
}

impl Differences {
    pub fn new(differences: &[Difference], trail: &Trail) -> Self {
        let arcs = differences.iter().flat_map(
            |&Difference {
                 guard,
                 before,
                 gap,
                 after,
             }| {
                let ends = [
                    (Side::plus(after), Side::plus(before)),
                    (Side::minus(before), Side::minus(after)),
                ];
                ends.map(|(source, target)| {
                    (
                        source.index(),
                        Arc {
                            source,
                            target,
                            weight: -gap,
                            guard,
                        },
                    )
                })
            },
        );
        let mut arcs: Vec<(usize, Arc)> = arcs.collect();
        let order = sides_in_order(&arcs, trail);
        let mut ranks = vec![0; order.len()];
        for (rank, side) in order.iter().enumerate() {
            ranks[side.index()] = rank;
        }
        arcs.sort_by_key(|(_, arc)| ranks[arc.target.index()]);
        let by_source = Lists::new(trail.side_count(), arcs);
        let guarded = (0..)
            .zip(by_source.all())
            .filter(|(_, arc)| arc.guard != trail.truth);
        let guarded = guarded.map(|(index, arc)| (arc.guard.side.index(), index));
        Self {
            by_guard: Lists::new(trail.side_count(), guarded.collect()),
            by_source,
            order,
            spread_limits: vec![(0, 0); trail.side_count()],
            epoch: 1,
            cycle: Vec::new(),
            tightenings: 0,
            next_look: CYCLE_PATIENCE,
        }
    }

    /// Looks at every arc once, as no change has announced the first bounds.
    pub fn start(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        let order = std::mem::take(&mut self.order);
        order
            .into_iter()
            .try_for_each(|side| self.spread(side, trail))
    }

    pub fn backtrack(&mut self) {
        self.epoch += 1;
    }

    #[inline]
    pub fn propagate(&mut self, change: Change, trail: &mut Trail) -> Result<(), Conflict> {
        let Bound { side, limit } = change.bound;
        for &index in self.by_guard.of(side.index()) {
            let arc = &self.by_source.all()[index as usize];
            trail.work += WORK_PER_ARC;
            if (limit..change.old_limit).contains(&arc.guard.limit) {
                let reach = trail.limit(arc.source) + arc.weight;
                trail.set(arc.target.at_most(reach), Reason::Arc(index))?;
            }
        }
        self.spread(side, trail)
    }

    #[inline]
    fn spread(&mut self, source: Side, trail: &mut Trail) -> Result<(), Conflict> {
        let span = self.by_source.span(source.index());
        let limit = trail.limit(source);
        let stamp = (self.epoch, limit);
        if span.is_empty()
            || std::mem::replace(&mut self.spread_limits[source.index()], stamp) == stamp
        {
            return Ok(());
        }
        trail.work += WORK_PER_ARC * span.len() as Work;
        let mut tightened = None;
        for (index, arc) in (span.start as u32..).zip(&self.by_source.all()[span]) {
            let reach = limit + arc.weight;
            let is_broken = reach + trail.limit(arc.target.opposite()) < 0;
            let tightens = (reach < trail.limit(arc.target)) & trail.holds(arc.guard);
            if !(tightens | (is_broken & !trail.holds(!arc.guard))) {
                continue;
            }
            if tightens {
                tightened = Some(trail.end());
                self.tightenings += 1;
                trail.set(arc.target.at_most(reach), Reason::Arc(index))?;
            } else {
                trail.set(!arc.guard, Reason::BrokenArc(index))?;
            }
        }
        match tightened {
            Some(position) if self.tightenings >= self.next_look => {
                self.refute_cycle(position, trail)
            }
            _ => Ok(()),
        }
    }

    /// Fails if the arcs that led to a change pass through one side twice. Such a cycle would go
    /// round until a domain is empty, which takes too long when domains are wide.
    ///
    /// The walk keeps one side in mind and swaps it at doubling distances, as in Brent's method.
    #[cold]
    fn refute_cycle(&mut self, mut position: Position, trail: &mut Trail) -> Result<(), Conflict> {
        let mut anchor = trail.change(position).bound.side;
        let mut steps: u64 = 0;
        self.cycle.clear();
        while let Change {
            reason: Reason::Arc(index),
            bound,
            ..
        } = trail.change(position)
        {
            let arc = self.by_source.all()[index as usize];
            self.cycle.push(arc.guard);
            if arc.source == anchor {
                return Err(trail.fail(Reason::Cycle));
            }
            let source = arc.source.at_most(i64::from(bound.limit) - arc.weight);
            if trail.holds_at_root(source) {
                break;
            }
            position = trail.cause(source);
            steps += 1;
            if steps.is_power_of_two() {
                anchor = arc.source;
                self.cycle.clear();
            }
        }
        trail.work += WORK_PER_STEP * steps;
        self.next_look = self.tightenings + CYCLE_PATIENCE + steps;
        Ok(())
    }

    #[inline]
    pub fn explain_arc(&self, index: u32, goal: Bound, because: &mut Vec<Bound>) {
        let arc = &self.by_source.all()[index as usize];
        because.extend([
            arc.guard,
            arc.source.at_most(i64::from(goal.limit) - arc.weight),
        ]);
    }

    #[inline]
    pub fn explain_broken_arc(
        &self,
        index: u32,
        at: Position,
        trail: &Trail,
        because: &mut Vec<Bound>,
    ) {
        let arc = &self.by_source.all()[index as usize];
        let source = trail.limit_at(arc.source, at);
        // The target's bound is the older, so weakening it is the likelier to reach a lower level.
        let overshoot = !arc.target.at_most(source + arc.weight);
        because.extend([arc.source.at_most(source), overshoot]);
    }

    pub fn explain_cycle(&self, because: &mut Vec<Bound>) {
        because.extend(&self.cycle);
    }
}

/// Sorts the sides topologically by the arcs with no guard. Those on or after a cycle come last.
///
/// Taken in this order, a long chain settles in one pass, where another order takes a pass a link.
fn sides_in_order(arcs: &[(usize, Arc)], trail: &Trail) -> Vec<Side> {
    let firm = arcs.iter().filter(|(_, arc)| arc.guard == trail.truth);
    let targets = Lists::new(
        trail.side_count(),
        firm.map(|&(source, arc)| (source, arc.target)).collect(),
    );
    let mut sources_left = vec![0_u32; trail.side_count()];
    for target in targets.all() {
        sources_left[target.index()] += 1;
    }
    let sides = (0..trail.side_count() as u32).map(Side);
    let mut order: Vec<Side> = sides
        .clone()
        .filter(|side| sources_left[side.index()] == 0)
        .collect();
    let mut next = 0;
    while let Some(&side) = order.get(next) {
        next += 1;
        for &target in targets.of(side.index()) {
            sources_left[target.index()] -= 1;
            if sources_left[target.index()] == 0 {
                order.push(target);
            }
        }
    }
    order.extend(sides.filter(|side| sources_left[side.index()] > 0));
    order
}
