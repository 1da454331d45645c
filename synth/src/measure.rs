//! Times a built program on held-out instances, and checks what it prints.

use std::fmt;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use multitac_model::parse_solution;

use crate::population::Case;

struct Timing {
    instance: String,
    time: Duration,
    answer: &'static str,
    objective: Option<String>,
}

/// Whole-process times of a generated program.
pub struct Measurements {
    timings: Vec<Timing>,
    time_limit: Duration,
}

impl Measurements {
    /// Runs each case in turn until `allowance` is used up, and at least one.
    pub fn take<'a>(
        program: &Path,
        cases: impl IntoIterator<Item = &'a Case>,
        time_limit: Duration,
        allowance: Duration,
    ) -> Result<Self> {
        let (started, mut timings) = (Instant::now(), Vec::new());
        let time_limit = time_limit.min(allowance).max(Duration::from_millis(1));
        for case in cases {
            let timing = time(program, case, time_limit);
            timings.push(timing.with_context(|| {
                format!("the generated program failed on {}", case.path.display())
            })?);
            if started.elapsed() >= allowance {
                break;
            }
        }
        Ok(Self {
            timings,
            time_limit,
        })
    }

    /// One sentence.
    pub fn summary(&self) -> String {
        let mut times: Vec<Duration> = self.timings.iter().map(|timing| timing.time).collect();
        times.sort();
        let median = times.get(times.len() / 2).copied().unwrap_or_default();
        let (count, limit) = (times.len(), self.time_limit);
        format!(
            "The built program took a median of {median:.1?} on {count} test instances, with a limit of {limit:?} each."
        )
    }
}

fn time(program: &Path, case: &Case, time_limit: Duration) -> Result<Timing> {
    let mut command = Command::new(program);
    command.args(["--output-mode", "dzn", "--output-objective", "--time-limit"]);
    command
        .arg(time_limit.as_millis().to_string())
        .arg("--")
        .arg(&case.path);
    let started = Instant::now();
    let output = command.output()?;
    let time = started.elapsed();
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let printed = String::from_utf8(output.stdout)?;
    let answer = match printed.lines().last() {
        Some("==========") => "optimal",
        Some("----------") => "solved",
        Some("=====UNSATISFIABLE=====") => "unsatisfiable",
        _ => "unknown",
    };
    if printed.contains("----------") {
        let solution = parse_solution("its output", &printed)?;
        if let Some(fault) = case.instance.faults(&solution)?.into_iter().next() {
            bail!("its solution is invalid: {fault}");
        }
    }
    let objective = printed
        .lines()
        .find_map(|line| line.strip_prefix("_objective = ")?.strip_suffix(';'));
    Ok(Timing {
        instance: case
            .path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        time,
        answer,
        objective: objective.map(str::to_owned),
    })
}

impl fmt::Display for Measurements {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            f,
            "{:>10}  {:13}  {:>10}  instance",
            "time", "answer", "objective"
        )?;
        for Timing {
            instance,
            time,
            answer,
            objective,
        } in &self.timings
        {
            let objective = objective.as_deref().unwrap_or("");
            writeln!(f, "{time:>10.1?}  {answer:13}  {objective:>10}  {instance}")?;
        }
        Ok(())
    }
}
