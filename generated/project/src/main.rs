// Written by multitac 0.1.0 from a model and strategy with the hash f47aaeda734a7371.

//! The solver as a program.

use std::process::ExitCode;
use std::time::Instant;

use multitac_solver::program::{Flags, exit_code};

fn main() -> ExitCode {
    let started = Instant::now();
    let flags = Flags::of_program("project");
    exit_code(project::run(&flags, started).map(|()| ExitCode::SUCCESS))
}
