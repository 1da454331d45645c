//! The solver flags, named as MiniZinc names them.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Args, FromArgMatches};
use multitac_syntax::{Data, Diagnostic};

use crate::{Options, Problem};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum OutputMode {
    /// What the model's output items say
    Item,
    /// MiniZinc data
    Dzn,
    /// MiniZinc's JSON data
    Json,
}

#[derive(Clone, Debug, clap::Args)]
pub struct DataFlags {
    /// Data files (.dzn or .json)
    #[arg(value_name = "DATA")]
    pub files: Vec<PathBuf>,
    /// More data, such as "n = 4;"
    #[arg(short = 'D', long, value_name = "TEXT")]
    pub cmdline_data: Vec<String>,
}

impl DataFlags {
    pub fn read(&self) -> Result<Data, Diagnostic> {
        let mut data = Data::from_files(&self.files)?;
        for text in &self.cmdline_data {
            data.add_dzn("-D", text)?;
        }
        Ok(data)
    }
}

#[derive(Clone, Debug, clap::Args)]
pub struct Flags {
    #[command(flatten)]
    pub data: DataFlags,
    /// Print every solution or, with an objective, every improvement
    #[arg(short, long)]
    pub all_solutions: bool,
    /// Without an objective, stop after this many solutions (0: all)
    #[arg(short, long, value_name = "N")]
    pub num_solutions: Option<u64>,
    /// With an objective, print every improvement
    #[arg(short, long, alias = "intermediate-solutions")]
    pub intermediate: bool,
    /// Stop after this many milliseconds (0: never)
    #[arg(short, long, value_name = "MS")]
    pub time_limit: Option<u64>,
    /// Threads to search with
    #[arg(short, long, value_name = "N", default_value_t = 1, value_parser = one_thread)]
    pub parallel: u32,
    /// The seed of all random choices
    #[arg(
        short,
        long,
        value_name = "N",
        default_value_t = 0,
        allow_negative_numbers = true
    )]
    pub random_seed: i64,
    /// Print statistics after the search
    #[arg(short, long, alias = "solver-statistics")]
    pub statistics: bool,
    /// How to print a solution
    #[arg(long, value_name = "MODE", default_value = "item")]
    pub output_mode: OutputMode,
    /// Add `_objective` to solutions that are printed as data
    #[arg(long)]
    pub output_objective: bool,
    /// Print the time elapsed with each solution
    #[arg(long)]
    pub output_time: bool,
}

fn one_thread(text: &str) -> Result<u32, String> {
    match text.parse::<u32>() {
        Ok(1) => Ok(1),
        Ok(0) | Err(_) => Err("expected a number of threads".into()),
        Ok(_) => Err("more than one thread is not supported yet".into()),
    }
}

impl Flags {
    /// The command line of a generated program. Exits on `--help` and on a usage error.
    pub fn of_program(name: &'static str) -> Self {
        let about = "Solves one instance, and prints a MiniZinc solution stream";
        let command = Self::augment_args(clap::Command::new(name)).about(about);
        Self::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit())
    }

    pub(super) fn options(&self, problem: &Problem, started: Instant) -> Options {
        let wanted = self.num_solutions.filter(|_| problem.objective().is_none());
        let time_limit = self.time_limit.filter(|&milliseconds| milliseconds > 0);
        Options {
            seed: self.random_seed.cast_unsigned(),
            all_solutions: self.all_solutions || wanted.is_some_and(|count| count != 1),
            solution_limit: wanted.filter(|&count| count > 0),
            work_limit: None,
            deadline: time_limit
                .and_then(|limit| started.checked_add(Duration::from_millis(limit))),
        }
    }
}
