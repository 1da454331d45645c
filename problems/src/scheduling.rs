//! Generators for the scheduling problems.

use multitac_syntax::{EnumType, IntSet};
use rand::RngExt;

use crate::{Instance, Random, distinct, shuffled};

/// Random routes and durations. There are as many machines as jobs, up to twenty.
pub(crate) fn job_shop(random: &mut Random, jobs: i64) -> Instance {
    let machines = jobs.min(20);
    let routes: Vec<_> = (0..jobs).map(|_| shuffled(random, 1..=machines)).collect();
    Instance::default()
        .int("jobs", jobs)
        .int("machines", machines)
        .table("machine", &[jobs, machines], None, |at| {
            routes[at[0] as usize - 1][at[1] as usize - 1]
        })
        .table("duration", &[jobs, machines], None, |_| {
            random.random_range(1..=99)
        })
}

/// Four resources, each needed by three tasks in four, and one or two successors a task.
/// Capacities rise from 12..15 at 36 tasks to 18..30 at 120.
pub(crate) fn project(random: &mut Random, tasks: i64) -> Instance {
    const RESOURCES: i64 = 4;
    let between =
        |small: i64, large: i64| small + (large - small) * (tasks.clamp(36, 120) - 36) / (120 - 36);
    let capacities = between(12, 18)..=between(15, 30);
    Instance::default()
        .int("n_res", RESOURCES)
        .int("n_tasks", tasks)
        .list(
            "rc",
            (0..RESOURCES).map(|_| random.random_range(capacities.clone())),
        )
        .list("d", (0..tasks).map(|_| random.random_range(1..=10_i64)))
        .table("rr", &[RESOURCES, tasks], None, |_| {
            if random.random_bool(0.75) {
                random.random_range(1..=10)
            } else {
                0
            }
        })
        .list(
            "suc",
            (1..=tasks).map(|task| {
                let count = random.random_range(1..=2);
                IntSet::from_iter(distinct(
                    random,
                    task + 1..=tasks.min(task + tasks / 3),
                    count,
                ))
            }),
        )
}

struct Task {
    begin: i64,
    hours: i64,
    worker: i64,
}

/// Five days of tasks that one worker can do, in shifts of ten hours from seven o'clock.
fn working_week(random: &mut Random, worker: i64) -> Vec<Task> {
    let mut tasks = Vec::new();
    for day in 0..5 {
        let mut hour = random.random_range(0..=2);
        loop {
            let hours = random.random_range(1..=5);
            if hour + hours > 10 {
                break;
            }
            tasks.push(Task {
                begin: 24 * day + 7 + hour,
                hours,
                worker,
            });
            hour += hours + random.random_range(0..=1);
        }
    }
    tasks
}

/// A feasible week is planted. Workers who are cheap for one task tend to be cheap for all.
pub(crate) fn weekly_tasks(random: &mut Random, workers: i64) -> Instance {
    let (mut tasks, mut max_hours) = (Vec::new(), Vec::new());
    for worker in 1..=workers {
        let week = working_week(random, worker);
        max_hours
            .push(week.iter().map(|task| task.hours).sum::<i64>() + random.random_range(0..=2));
        tasks.extend(week);
    }
    let tasks = shuffled(random, tasks);
    let task_count = tasks.len() as i64;
    let rates: Vec<i64> = (0..workers).map(|_| random.random_range(10..=30)).collect();
    Instance::default()
        .int("tasks", task_count)
        .int("workers", workers)
        .list("begin", tasks.iter().map(|task| task.begin))
        .list("hours", tasks.iter().map(|task| task.hours))
        .list(
            "qualified",
            tasks.iter().map(|task| {
                IntSet::from_iter(
                    (1..=workers)
                        .filter(|&worker| worker == task.worker || random.random_bool(0.35)),
                )
            }),
        )
        .list("max_hours", max_hours)
        .table("cost", &[task_count, workers], None, |at| {
            tasks[at[0] as usize - 1].hours * rates[at[1] as usize - 1]
                + random.random_range(0..=60)
        })
}

/// Demand takes about nine tenths of the shifts that the nurses may work. A ward of fewer than ten
/// plans one week instead of four, and rounds its demand down, since it has no nurse to spare.
pub(crate) fn roster(random: &mut Random, nurses: i64) -> Instance {
    const SHARES: [f64; 4] = [0.27, 0.22, 0.14, 0.0];
    let shifts = EnumType::new("Shift", ["Early", "Late", "Night", "Off"]);
    let (days, round): (i64, fn(f64) -> f64) = if nurses < 10 {
        (7, f64::floor)
    } else {
        (28, f64::round)
    };
    Instance::default()
        .int("nurses", nurses)
        .int("days", days)
        .table("needed", &[days], Some(&shifts), |at| {
            let expected = nurses as f64 * SHARES[at[1] as usize - 1];
            round(expected * random.random_range(0.9..1.1)) as i64
        })
        .list("min_shifts", (0..nurses).map(|_| days / 2))
        .list(
            "max_shifts",
            (0..nurses).map(|_| random.random_range(days * 9 / 14..=days * 3 / 4)),
        )
        .list(
            "max_nights",
            (0..nurses).map(|_| random.random_range(days / 7..=days / 4)),
        )
        .table("dislike", &[nurses, days], Some(&shifts), |_| {
            random.random_range(0..=4)
        })
}
