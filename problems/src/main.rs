//! Writes seeded instances of a bundled problem to a folder.

use std::fs;
use std::path::PathBuf;

use anyhow::Context;
use clap::Parser;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use multitac_problems::{Format, PROBLEMS, Problem, find};

/// Writes seeded instances of a bundled problem, each in a file named after its seed.
#[derive(Parser)]
struct Arguments {
    #[arg(value_name = "NAME", value_parser = problem_by_name())]
    problem: &'static Problem,
    /// The folder to write to. It is created if need be.
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The number of vertices, tasks, jobs and so on [default: the problem's own]
    #[arg(long)]
    size: Option<u32>,
    /// How many instances to write.
    #[arg(long, default_value_t = 30)]
    count: u32,
    /// The first instance's seed. The others count up from it.
    #[arg(long, default_value_t = 0)]
    seed: u32,
    #[arg(long, value_enum, default_value_t = Format::Dzn)]
    format: Format,
}

fn problem_by_name() -> impl TypedValueParser<Value = &'static Problem> {
    let names = PossibleValuesParser::new(PROBLEMS.iter().map(|problem| problem.name));
    names.try_map(|name| find(&name).ok_or("no such problem"))
}

fn main() -> anyhow::Result<()> {
    let Arguments {
        problem,
        folder,
        size,
        count,
        seed,
        format,
    } = Arguments::parse();
    let size = size.unwrap_or(problem.default_size);
    for seed in (u64::from(seed)..).take(count as usize) {
        let (name, text) = problem.generate(size, seed)?.to_file(seed, format);
        let path = folder.join(name);
        fs::create_dir_all(&folder)
            .and_then(|()| fs::write(&path, text))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    println!(
        "Wrote {count} instances with {size} {} to {}",
        problem.size_unit,
        folder.display()
    );
    Ok(())
}
