//! `multitac synth`.

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::ensure;
use clap::builder::PossibleValuesParser;
use multitac_solver::Schema;
use multitac_synth::{CrateName, Runtime, Strategy, Synthesis, Tuning};

use crate::progress::Bar;
use crate::threads::Threads;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum RuleSource {
    /// Heuristics for any model, such as the smallest domain first
    Generic,
    /// Rules induced from examples
    Inductive,
    #[value(hide = true)]
    Analytic,
    /// No rules at all
    None,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// The MiniZinc model
    model: PathBuf,
    /// Past instances: data files, or folders of them. With none, the crate is untuned
    #[arg(value_name = "INSTANCE")]
    instances: Vec<PathBuf>,
    /// The folder to write the crate to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The name of the crate and its program [default: that of the model]
    #[arg(long, value_parser = CrateName::new)]
    name: Option<CrateName>,
    /// Replace the crate that an earlier run wrote to the folder
    #[arg(long)]
    force: bool,
    /// Stop after writing the crate
    #[arg(long)]
    no_build: bool,
    /// How long to learn and tune for, on two cores
    #[arg(long, value_name = "TIME", default_value = "2m", value_parser = humantime::parse_duration)]
    budget: Duration,
    /// How many milliseconds the solver will get in production
    #[arg(long, value_name = "MS", default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..))]
    time_limit: u64,
    /// The seed of all random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    /// Use this strategy file instead of searching for one
    #[arg(long, value_name = "FILE", conflicts_with_all = ["schemas", "rules"])]
    strategy: Option<PathBuf>,
    /// The ways to search that may be used [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',',
          value_parser = PossibleValuesParser::new(Schema::all().iter().map(Schema::name)))]
    schemas: Vec<String>,
    /// Where candidate rules come from
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        default_value = "generic,inductive"
    )]
    rules: Vec<RuleSource>,
    /// Link the runtime in this checkout of multitac instead of copying it. A relative path
    /// starts at the crate
    #[arg(long, value_name = "DIR")]
    runtime_path: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        self.threads.start()?;
        let synthesis = Synthesis {
            tuning: self.tuning()?,
            model: self.model,
            instances: self.instances,
            out: self.out,
            name: self.name,
            force: self.force,
            builds: !self.no_build,
            runtime: self.runtime_path.map_or(Runtime::Copied, Runtime::Linked),
        };
        let summary = synthesis.run(&Bar::new())?;
        write!(stdout(), "{summary}")?;
        Ok(ExitCode::SUCCESS)
    }

    fn tuning(&self) -> anyhow::Result<Tuning> {
        let uses = |source| self.rules.contains(&source);
        ensure!(
            !uses(RuleSource::Analytic),
            "analytic rules are not supported yet"
        );
        ensure!(
            !uses(RuleSource::None) || self.rules.len() == 1,
            "`--rules none` cannot be combined with other sources"
        );
        let is_wanted = |schema: &Schema| {
            self.schemas.is_empty() || self.schemas.iter().any(|name| name == schema.name())
        };
        Ok(Tuning {
            budget: self.budget,
            time_limit: Duration::from_millis(self.time_limit),
            seed: self.seed,
            schemas: Schema::all().into_iter().filter(is_wanted).collect(),
            uses_generic_rules: uses(RuleSource::Generic),
            uses_inductive_rules: uses(RuleSource::Inductive),
            strategy: self.strategy.as_deref().map(Strategy::read).transpose()?,
        })
    }
}
