//! The Rust tools that finish a generated crate.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::emit::{CrateName, Files};

fn run(tool: &str, command: &mut Command) -> Result<()> {
    let output = command
        .output()
        .with_context(|| format!("cannot start {tool}; is Rust installed, with {tool}?"))?;
    ensure!(
        output.status.success(),
        "{tool} failed:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}

/// Fails early if [`format`] would.
pub fn require_rustfmt() -> Result<()> {
    run("rustfmt", Command::new("rustfmt").arg("--version"))
}

/// Formats the crate's own code at rustfmt's defaults, whatever the user's settings are.
pub fn format(files: &mut Files) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let is_own_code = |path: &str| path.ends_with(".rs") && !path.starts_with("runtime/");
    let copy_of = |path: &str| folder.path().join(path.rsplit('/').next().unwrap_or(path));
    let mut command = Command::new("rustfmt");
    let settings = folder.path().join("rustfmt.toml");
    std::fs::write(&settings, "edition = \"2024\"\nnewline_style = \"Unix\"\n")?;
    command.arg("--config-path").arg(settings);
    for (path, text) in files.iter().filter(|(path, _)| is_own_code(path)) {
        std::fs::write(copy_of(path), text)?;
        command.arg(copy_of(path));
    }
    run("rustfmt", &mut command)?;
    for (path, text) in files.iter_mut().filter(|(path, _)| is_own_code(path)) {
        *text = std::fs::read_to_string(copy_of(path))?;
    }
    Ok(())
}

/// Builds the crate in `folder`, and returns the path of its program.
pub fn build(folder: &Path, name: &CrateName) -> Result<PathBuf> {
    let target = folder.join("target");
    let mut command = Command::new("cargo");
    command
        .args(["build", "--release", "--quiet", "--target-dir"])
        .arg(&target)
        .current_dir(folder);
    run("cargo", &mut command)?;
    Ok(target
        .join("release")
        .join(format!("{}{EXE_SUFFIX}", name.as_str())))
}
