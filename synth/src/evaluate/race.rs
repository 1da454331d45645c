//! Two ways to compare strategies within an allowance of work.

use multitac_solver::Work;
use multitac_syntax::Diagnostic;

use super::arena::{Arena, CaseId, Heat};
use super::trial::START_UP;
use crate::strategy::Strategy;

const CAP_GROWTH: Work = 5;
/// A batch has at least this many runs, so that cores seldom wait for its last one.
const LEAST_BATCH: usize = 8;
/// No strategy is dropped on the evidence of fewer heats.
pub const LEAST_HEATS: usize = 3;

/// The rules of a race in which everyone runs every instance.
pub struct Escalation {
    pub allowance: Work,
    pub longest_run: Work,
    /// A run is given up once it has taken this many times the work of a finished one.
    pub patience: Option<Work>,
}

impl Escalation {
    /// Runs all `strategies` on all `cases`, raising the caps of unfinished runs while the
    /// allowance lasts. Returns the caps reached.
    pub fn run(
        &self,
        arena: &mut Arena,
        strategies: &[Strategy],
        cases: &[CaseId],
    ) -> Result<Vec<Heat>, Diagnostic> {
        let end = arena.spent() + self.allowance;
        let even_share = self.allowance / (strategies.len() * cases.len()).max(1) as Work;
        let mut cap = (even_share.min(self.longest_run) / CAP_GROWTH.pow(2)).max(1);
        let mut heats: Vec<Heat> = cases.iter().map(|&case| Heat { case, cap }).collect();
        loop {
            arena.run(strategies, &heats)?;
            let room = end.saturating_sub(arena.spent());
            let is_affordable = |&next: &Work| {
                worst_case(
                    arena,
                    strategies,
                    &self.raise(arena, strategies, &heats, next),
                ) <= room
            };
            let steps = (2..=CAP_GROWTH)
                .rev()
                .map(|factor| (factor * cap).min(self.longest_run));
            let Some(next) = steps.filter(|&next| next > cap).find(is_affordable) else {
                return Ok(heats);
            };
            cap = next;
            heats = self.raise(arena, strategies, &heats, cap);
        }
    }

    fn raise(
        &self,
        arena: &Arena,
        strategies: &[Strategy],
        heats: &[Heat],
        cap: Work,
    ) -> Vec<Heat> {
        let raised = |heat: &Heat| {
            let trials = strategies
                .iter()
                .filter_map(|strategy| arena.trial(strategy, heat.case));
            let quickest = trials
                .filter(|trial| trial.is_finished)
                .map(|trial| trial.work)
                .min();
            let enough = self
                .patience
                .zip(quickest)
                .map(|(patience, work)| patience * (work + START_UP));
            let cap = enough.map_or(cap, |enough| enough.clamp(heat.cap, cap));
            Heat { cap, ..*heat }
        };
        heats.iter().map(raised).collect()
    }
}

fn worst_case(arena: &Arena, strategies: &[Strategy], heats: &[Heat]) -> Work {
    let unknown = |heat: Heat| {
        strategies
            .iter()
            .filter(|strategy| !arena.is_known(strategy, heat))
            .count()
    };
    heats
        .iter()
        .map(|&heat| heat.cap * unknown(heat) as Work)
        .sum()
}

/// How many rounds of halving leave `survivors` of `entrants`, the last round included.
pub fn rounds(entrants: usize, survivors: usize) -> Work {
    Work::from(entrants.div_ceil(survivors).next_power_of_two().ilog2()) + 1
}

/// Successive halving among strategies of one schema: each round adds heats and drops the worse
/// half. Returns the survivors, best first, and how many of the heats they all ran.
pub fn halve(
    arena: &mut Arena,
    mut field: Vec<Strategy>,
    heats: &[Heat],
    survivors: usize,
    allowance: Work,
) -> Result<(Vec<Strategy>, usize), Diagnostic> {
    let end = arena.spent() + allowance;
    let mut done = 0;
    loop {
        let round_end =
            arena.spent() + end.saturating_sub(arena.spent()) / rounds(field.len(), survivors);
        while done < heats.len() && (done < LEAST_HEATS || arena.spent() < round_end) {
            let next = heats.len().min(done + LEAST_BATCH.div_ceil(field.len()));
            arena.run(&field, &heats[done..next])?;
            done = next;
        }
        arena.rank(&mut field, &heats[..done], true);
        if field.len() <= survivors {
            return Ok((field, done));
        }
        field.truncate(field.len().div_ceil(2).max(survivors));
    }
}
