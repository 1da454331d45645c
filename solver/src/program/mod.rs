//! What `multitac solve` and every generated program share: MiniZinc's flags and solution stream.

mod flags;
mod stream;

use std::fmt::Display;
use std::process::ExitCode;

pub use flags::{DataFlags, Flags, OutputMode};
pub use stream::{Output, Session};

/// Prints an error the way both programs do, and gives the exit status for it.
pub fn exit_code(result: Result<ExitCode, impl Display>) -> ExitCode {
    result.unwrap_or_else(|error| {
        eprintln!("error: {}", format!("{error:#}").trim_end());
        ExitCode::FAILURE
    })
}
