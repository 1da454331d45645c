//! `multitac rules`.

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use multitac_learner::{LearnOptions, MAX_SIZE, learn};
use multitac_model::Model;
use multitac_synth::{load_population, work_of};

use crate::threads::Threads;

#[derive(clap::Args)]
pub struct Arguments {
    /// The MiniZinc model
    model: PathBuf,
    /// Past instances: data files, or folders of them
    #[arg(required = true, value_name = "INSTANCE")]
    instances: Vec<PathBuf>,
    /// The most atoms in a rule
    #[arg(long, value_name = "N", default_value_t = LearnOptions::default().max_size,
          value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_SIZE as u64))]
    size: usize,
    /// The most rules of each kind to print
    #[arg(long, value_name = "N", default_value_t = LearnOptions::default().max_rules)]
    top: usize,
    /// How much work generating and screening may take, as time on one core [default: 4s]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    budget: Option<Duration>,
    /// The seed of all random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

impl Arguments {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        self.threads.start()?;
        let model = Model::read(&self.model)?;
        let cases = load_population(&model, &self.instances, self.seed)?;
        let instances: Vec<_> = cases.iter().map(|case| &case.instance).collect();
        let default_budget = LearnOptions::default().work_budget;
        let options = LearnOptions {
            max_size: self.size,
            max_rules: self.top,
            seed: self.seed,
            work_budget: self.budget.map_or(default_budget, work_of),
        };
        write!(stdout(), "{}", learn(&model, &instances, &options))?;
        Ok(ExitCode::SUCCESS)
    }
}
