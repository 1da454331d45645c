//! What random models of a few variables never reach: long searches, large sets of tasks, long
//! sums and wide domains.

use std::ops::ControlFlow;

use multitac_syntax::{Array, IntSet};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Settings, default_order};
use crate::{
    Builder, Int, Options, Outcome, Problem, Schema, Scores, Stage, Status, Stop, Work, solve,
};

fn stage(settings: Settings, share: u32) -> Stage {
    Stage {
        schema: Schema::ClauseLearning(settings),
        share,
        order: default_order(),
    }
}

fn search(problem: &Problem, stage: Stage, work_limit: Work) -> Outcome {
    let options = Options {
        all_solutions: true,
        work_limit: Some(work_limit),
        ..Options::default()
    };
    let mut rules = Vec::<Scores>::new();
    solve(problem, &[stage], &mut rules, &options, &mut |_| {
        ControlFlow::Continue(())
    })
    .unwrap()
}

fn search_by_default(problem: &Problem, work_limit: Work) -> Outcome {
    search(problem, stage(Settings::default(), 1), work_limit)
}

fn every_setting() -> impl Iterator<Item = Settings> {
    Settings::default()
        .variations()
        .into_iter()
        .chain([Settings::default()])
}

fn variables(builder: &Builder, count: usize, max: i64) -> Vec<Int> {
    let domain = IntSet::from_ranges([(0, max)]);
    (0..count).map(|_| builder.int_var(&domain)).collect()
}

const AMPLE: Work = 20_000_000_000;
const CAPACITY: i64 = 6;

#[derive(Clone, Copy)]
struct Job {
    duration: i64,
    demands: [i64; 2],
    predecessor: Option<usize>,
    machine: usize,
}

fn random_jobs(seed: u64, count: usize) -> Vec<Job> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let job = |position: usize| Job {
        duration: rng.random_range(1..=7),
        demands: [rng.random_range(0..=5), rng.random_range(0..=4)],
        predecessor: Some(rng.random_range(0..count)).filter(|&other| other < position),
        machine: rng.random_range(0..4),
    };
    (0..count).map(job).collect()
}

/// Every time is multiplied by `scale`, and so is the optimum.
fn schedule_problem(jobs: &[Job], scale: i64) -> Problem {
    let builder = Builder::new();
    let durations: Vec<i64> = jobs.iter().map(|job| scale * job.duration).collect();
    let starts = variables(&builder, jobs.len(), durations.iter().sum());
    let end = |job: usize| builder.add(starts[job], durations[job]);
    for (job, &start) in jobs.iter().zip(&starts) {
        if let Some(predecessor) = job.predecessor {
            builder.require(builder.le(end(predecessor), start));
        }
    }
    for resource in 0..2 {
        let demands = jobs.iter().map(|job| job.demands[resource]).collect();
        builder.cumulative(
            &Array::from(starts.clone()),
            &Array::from(durations.clone()),
            &demands,
            CAPACITY,
        );
    }
    for machine in 0..4 {
        let own = (0..jobs.len()).filter(|&job| jobs[job].machine == machine);
        builder.disjunctive(
            &own.clone().map(|job| starts[job]).collect(),
            &own.map(|job| durations[job]).collect(),
        );
    }
    builder.minimize(builder.max((0..jobs.len()).map(end)));
    builder.finish().unwrap()
}

/// Tries every order of placing the jobs as early as each will fit, which reaches an optimum.
fn least_makespan(jobs: &[Job], ends: &mut [Option<i64>], mut best: i64) -> i64 {
    let makespan = ends.iter().flatten().copied().max().unwrap_or(0);
    if makespan >= best || !ends.contains(&None) {
        return best.min(makespan);
    }
    for (position, job) in jobs.iter().enumerate() {
        let release = job.predecessor.map_or(Some(0), |other| ends[other]);
        let (None, Some(release)) = (ends[position], release) else {
            continue;
        };
        let has_room = |moment: i64| {
            let is_running = |(other, end): &(&Job, &Option<i64>)| {
                end.is_some_and(|end| (end - other.duration..end).contains(&moment))
            };
            let running = jobs
                .iter()
                .zip(&*ends)
                .filter(is_running)
                .map(|(other, _)| other);
            let load = |resource: usize| {
                running
                    .clone()
                    .chain([job])
                    .map(|job| job.demands[resource])
                    .sum::<i64>()
            };
            running.clone().all(|other| other.machine != job.machine)
                && load(0).max(load(1)) <= CAPACITY
        };
        let start = (release..).find(|&start| (start..start + job.duration).all(has_room));
        ends[position] = start.map(|start| start + job.duration);
        best = least_makespan(jobs, ends, best);
        ends[position] = None;
    }
    best
}

fn pigeonhole(holes: usize) -> Problem {
    let builder = Builder::new();
    let is_in: Vec<_> = (0..=holes).map(|_| variables(&builder, holes, 1)).collect();
    for pigeon in &is_in {
        builder.require(builder.ge(builder.sum(pigeon.iter().copied()), 1));
    }
    for hole in 0..holes {
        builder.require(builder.le(builder.sum(is_in.iter().map(|pigeon| pigeon[hole])), 1));
    }
    builder.finish().unwrap()
}

#[test]
fn schedules_are_optimal_at_any_scale() {
    for (seed, settings) in (0..64).zip(every_setting().collect::<Vec<_>>().into_iter().cycle()) {
        let jobs = random_jobs(seed, 8);
        let optimum = least_makespan(&jobs, &mut [None; 8], i64::MAX);
        for scale in [1, 1_000_003] {
            let outcome = search(&schedule_problem(&jobs, scale), stage(settings, 1), AMPLE);
            let answer = (outcome.status(), outcome.objective);
            assert_eq!(
                answer,
                (Status::Complete, Some(scale * optimum)),
                "seed {seed}, scale {scale}"
            );
        }
    }
}

#[test]
fn long_sums_reach_the_knapsack_optimum() {
    const ROOM: usize = 120;
    for seed in 0..20 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let builder = Builder::new();
        let (mut weights, mut profits) = (Vec::new(), Vec::new());
        let mut best_within = [0; ROOM + 1];
        for _ in 0..12 {
            let (weight, profit, stock) = (
                rng.random_range(5..30),
                rng.random_range(1..40),
                rng.random_range(1..=2),
            );
            let taken = variables(&builder, 1, stock)[0];
            weights.push(builder.mul(taken, weight as i64));
            profits.push(builder.mul(taken, profit));
            for room in (0..stock).flat_map(|_| (weight..=ROOM).rev()) {
                best_within[room] =
                    i64::max(best_within[room], best_within[room - weight] + profit);
            }
        }
        builder.require(builder.le(builder.sum(weights), ROOM as i64));
        builder.maximize(builder.sum(profits));
        let outcome = search_by_default(&builder.finish().unwrap(), AMPLE);
        assert_eq!(
            (outcome.status(), outcome.objective),
            (Status::Complete, Some(best_within[ROOM])),
            "seed {seed}"
        );
    }
}

#[test]
fn shedding_clauses_loses_no_solution() {
    let builder = Builder::new();
    let queens = variables(&builder, 10, 9);
    for slope in -1..=1 {
        let lines = (0..)
            .zip(&queens)
            .map(|(row, &queen)| builder.add(queen, slope * row));
        builder.all_different(&lines.collect());
    }
    queens.iter().for_each(|&queen| builder.show(queen));
    let outcome = search_by_default(&builder.finish().unwrap(), AMPLE);
    assert_eq!(
        (outcome.status(), outcome.statistics.solutions),
        (Status::Complete, 724)
    );
    assert!(outcome.statistics.failures > 4000, "too short to shed any");
}

#[test]
fn pauses_change_nothing() {
    let problem = schedule_problem(&random_jobs(1, 22), 1);
    let settings = Settings {
        restart_interval: 2,
        ..Settings::default()
    };
    let [often, seldom] = [0, 1000].map(|share| search(&problem, stage(settings, share), AMPLE));
    assert!(seldom.statistics.restarts > 0);
    assert_eq!(
        (often.statistics, often.best),
        (seldom.statistics, seldom.best)
    );
}

#[test]
fn progress_grows_with_work() {
    for problem in [pigeonhole(11), schedule_problem(&random_jobs(2, 80), 1)] {
        let [early, late] = [3_000_000, 60_000_000].map(|work| search_by_default(&problem, work));
        assert_eq!(late.stop, Stop::WorkLimit);
        let (early, late) = (early.statistics.progress, late.statistics.progress);
        assert!(
            0.0 <= early && early < late && late < 1.0,
            "{early}, then {late}"
        );
    }
}

#[test]
fn a_cycle_of_differences_fails_without_going_round() {
    let builder = Builder::new();
    let times = variables(&builder, 5, 2_000_000_000);
    let is_cyclic = builder.bool_var();
    for (position, &time) in times.iter().enumerate() {
        let next = times[(position + 1) % times.len()];
        builder.require(builder.implies(is_cyclic, builder.lt(time, next)));
    }
    builder.maximize(builder.bool_to_int(is_cyclic));
    let outcome = search_by_default(&builder.finish().unwrap(), 1_000_000);
    assert_eq!(
        (outcome.status(), outcome.objective),
        (Status::Complete, Some(0))
    );
}

#[test]
fn a_long_chain_of_differences_takes_linear_work() {
    let builder = Builder::new();
    let times = variables(&builder, 5000, 100_000);
    let end = variables(&builder, 1, 100_000)[0];
    for pair in times.windows(2) {
        builder.require(builder.lt(pair[0], pair[1]));
        builder.require(builder.lt(pair[1], end));
    }
    builder.minimize(end);
    let outcome = search_by_default(&builder.finish().unwrap(), 400_000_000);
    assert_eq!(
        (outcome.status(), outcome.objective),
        (Status::Complete, Some(5000))
    );
}

#[test]
fn a_machine_too_large_for_pairs_is_scheduled() {
    let builder = Builder::new();
    let durations: Array<i64> = (0..1000).map(|task| 1 + task % 7).collect();
    let starts = variables(&builder, durations.len(), 5000);
    builder.disjunctive(&Array::from(starts), &durations);
    let outcome = search_by_default(&builder.finish().unwrap(), 300_000_000);
    assert!(outcome.best.is_some());
}

/// While the switch is on, two variables push each other through their domains in small steps.
fn creeping_problem(width: i64) -> Problem {
    let builder = Builder::new();
    let [off, extra] = [(); 2].map(|()| builder.bool_var());
    let pair = variables(&builder, 2, width);
    for (low, high) in [(pair[0], pair[1]), (pair[1], pair[0])] {
        let above = builder.add(builder.mul(low, 2), builder.bool_to_int(extra));
        builder.require(builder.or(off, builder.lt(above, builder.mul(high, 2))));
    }
    builder.minimize(builder.bool_to_int(off));
    builder.finish().unwrap()
}

#[test]
fn a_summarized_level_still_yields_a_valid_clause() {
    let outcome = search_by_default(&creeping_problem(1_500_000), AMPLE);
    assert_eq!(
        (outcome.status(), outcome.objective),
        (Status::Complete, Some(1))
    );
}

#[test]
fn a_limit_is_noticed_during_propagation() {
    let outcome = search_by_default(&creeping_problem(1_000_000_000), 5_000_000);
    assert_eq!(outcome.stop, Stop::WorkLimit);
    assert!(outcome.statistics.work < 5_500_000);
}
