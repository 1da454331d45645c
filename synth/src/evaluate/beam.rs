//! Beam search over the rules and settings of one schema.

use std::collections::HashSet;

use itertools::Itertools;
use multitac_solver::Work;
use multitac_syntax::Diagnostic;

use super::arena::{Arena, CaseId, Heat};
use super::race::{LEAST_HEATS, halve, rounds};
use super::space::Space;
use super::trial::START_UP;
use crate::strategy::Strategy;

const WIDTH: usize = 2;
const MOST_STEPS: usize = 8;
/// The search ends after this many full steps in a row that gain less log work than this.
const MOST_IDLE_STEPS: usize = 2;
const LEAST_GAIN: f64 = 0.01;
/// A step takes this part of what is left, so early steps, which gain most, get most.
const STEP_FRACTION: f64 = 0.4;
/// The allowance must pay for this many runs that do not finish.
const LEAST_RUNS: Work = 160;
/// A run has lost once it has taken this many times the leader's work.
const PATIENCE: Work = 3;
/// Timing the starting point may take one part in this many of the allowance.
const SURVEY_PARTS: Work = 8;
const SURVEY_BATCH: usize = 4;

pub struct Beam<'a> {
    pub space: &'a Space,
    pub training: &'a [CaseId],
    pub allowance: Work,
    pub longest_run: Work,
}

impl Beam<'_> {
    /// The best strategies that changes to `start` lead to, best first.
    pub fn search(&self, arena: &mut Arena, start: Strategy) -> Result<Vec<Strategy>, Diagnostic> {
        let end = arena.spent() + self.allowance;
        let mut surveyed = self.survey(arena, &start)?;
        let mut seen = HashSet::from([start.clone()]);
        let mut beam = vec![start];
        let mut idle_steps = 0;
        for _ in 0..MOST_STEPS {
            let leader = beam[0].clone();
            let allowance = (end.saturating_sub(arena.spent()) as f64 * STEP_FRACTION) as Work;
            let heats = heats_against(arena, &beam[0], &mut surveyed);
            let mut challengers = self.unseen_neighbours(&beam, &seen);
            let entrants = affordable_entrants(&heats, allowance, challengers.len());
            let tried_all = entrants == challengers.len();
            challengers.truncate(entrants);
            if challengers.is_empty() {
                break;
            }
            seen.extend(challengers.iter().cloned());
            let (survivors, done) = halve(arena, challengers, &heats, WIDTH, allowance)?;
            beam.extend(survivors);
            arena.run(&beam, &heats[..done])?;
            arena.rank(&mut beam, &heats[..done], true);
            beam.truncate(WIDTH);
            let cost = |strategy| arena.cost(strategy, &heats[..done], true);
            let has_gained = cost(&beam[0]) + LEAST_GAIN < cost(&leader);
            // Steps that could afford only a few challengers leave many untried.
            idle_steps = if has_gained {
                0
            } else {
                idle_steps + usize::from(tried_all)
            };
            if idle_steps == MOST_IDLE_STEPS {
                break;
            }
        }
        Ok(beam)
    }

    /// Runs the starting point on as many training instances as it is worth.
    fn survey(&self, arena: &mut Arena, start: &Strategy) -> Result<Vec<Heat>, Diagnostic> {
        let end = arena.spent() + self.allowance / SURVEY_PARTS;
        let cap = self.longest_run.min(self.allowance / LEAST_RUNS).max(1);
        let mut heats = Vec::new();
        for cases in self.training.chunks(SURVEY_BATCH) {
            heats.extend(cases.iter().map(|&case| Heat { case, cap }));
            arena.run(std::slice::from_ref(start), &heats)?;
            if arena.spent() >= end {
                break;
            }
        }
        Ok(heats)
    }

    fn unseen_neighbours(&self, beam: &[Strategy], seen: &HashSet<Strategy>) -> Vec<Strategy> {
        let lists = beam
            .iter()
            .map(|member| self.space.neighbours(&member.methods()[0]));
        // The leader's list is drawn on fastest.
        let mut ranked = Vec::new();
        for (place, list) in (1..).zip(lists) {
            let unseen = list
                .into_iter()
                .map(Strategy::from)
                .filter(|strategy| !seen.contains(strategy));
            ranked.extend(
                unseen
                    .enumerate()
                    .map(|(position, strategy)| (place * place * (position + 1), strategy)),
            );
        }
        ranked.sort_by_key(|&(turn, _)| turn);
        ranked
            .into_iter()
            .map(|(_, strategy)| strategy)
            .unique()
            .collect()
    }
}

/// The surveyed heats, each capped a little above what `leader` needs there. The cheapest come
/// first, except that trivial ones come last.
fn heats_against(arena: &Arena, leader: &Strategy, surveyed: &mut [Heat]) -> Vec<Heat> {
    let work = |heat: &Heat| {
        arena
            .trial(leader, heat.case)
            .map_or(heat.cap, |trial| trial.work.min(heat.cap))
    };
    surveyed.sort_by_key(work);
    // Where the leader was lucky, its own work would be too tight a cap for others.
    let typical = work(&surveyed[surveyed.len() / 3]);
    surveyed.sort_by_key(|heat| work(heat) < START_UP);
    let capped = |heat: &Heat| Heat {
        cap: heat
            .cap
            .min(PATIENCE * (work(heat).max(typical) + START_UP)),
        ..*heat
    };
    surveyed.iter().map(capped).collect()
}

/// The largest field, up to `wanted`, whose first round fits its part of `allowance`.
fn affordable_entrants(heats: &[Heat], allowance: Work, wanted: usize) -> usize {
    let price: Work = heats.iter().take(LEAST_HEATS).map(|heat| heat.cap).sum();
    let fits =
        |&entrants: &usize| entrants as Work * price <= allowance / rounds(entrants, WIDTH).min(2);
    (1..=wanted).rev().find(fits).unwrap_or(0)
}
