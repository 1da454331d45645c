//! Running programs, and reading what they print.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use walkdir::WalkDir;

pub const SCHEMAS: [&str; 2] = ["backtracking", "clause-learning"];

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A file of `tests/models`.
pub fn fixture(name: &str) -> PathBuf {
    repository().join("cli/tests/models").join(name)
}

pub fn problem_model(name: &str) -> PathBuf {
    repository().join(format!("problems/{name}/{name}.mzn"))
}

pub fn problem_instances(name: &str) -> PathBuf {
    repository().join(format!("problems/{name}/instances"))
}

/// The data files that share a model's stem.
pub fn data_beside(model: &Path) -> Vec<PathBuf> {
    let files = ["dzn", "json"].map(|suffix| model.with_extension(suffix));
    files.into_iter().filter(|file| file.exists()).collect()
}

/// `multitac SUBCOMMAND MODEL`.
pub fn multitac(subcommand: &str, model: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_multitac"));
    command.arg(subcommand).arg(model);
    command
}

/// `multitac synth`, without the build.
pub fn synth(model: &Path, out: &Path) -> Command {
    let mut command = multitac("synth", model);
    command.arg("--no-build").arg("--out").arg(out);
    command
}

/// A strategy file with one method.
pub fn strategy(schema: &str, more: &str) -> String {
    format!("format = 1\n[[method]]\nschema = \"{schema}\"\n{more}")
}

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub trait Run {
    fn run(&mut self) -> Ran;

    #[track_caller]
    fn succeeds(&mut self) -> Ran {
        let ran = self.run();
        assert_eq!(ran.status, Some(0), "{}{}", ran.stdout, ran.stderr);
        ran
    }

    /// It must exit with `status`, and say each of `phrases` on standard error.
    #[track_caller]
    fn fails(&mut self, status: i32, phrases: &[&str]) -> Ran {
        let ran = self.run();
        assert_eq!(ran.status, Some(status), "{}{}", ran.stdout, ran.stderr);
        for phrase in phrases {
            assert!(
                ran.stderr.contains(phrase),
                "no {phrase:?} in\n{}",
                ran.stderr
            );
        }
        ran
    }
}

impl Run for Command {
    fn run(&mut self) -> Ran {
        let output = self.output().unwrap();
        Ran {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Ran {
    /// The text of each solution.
    pub fn solutions(&self) -> Vec<&str> {
        let mut parts: Vec<_> = self.stdout.split("----------\n").map(str::trim).collect();
        parts.pop();
        parts
    }

    pub fn is_complete(&self) -> bool {
        let is_proof = |line| matches!(line, "==========" | "=====UNSATISFIABLE=====");
        self.stdout.lines().any(is_proof)
    }

    pub fn statistic(&self, name: &str) -> Option<i64> {
        let prefix = format!("%%%mzn-stat: {name}=");
        let mut lines = self.stdout.lines();
        lines.find_map(|line| line.strip_prefix(&prefix)?.parse().ok())
    }

    /// The output, less the statistics that depend on the clock.
    pub fn timeless(&self) -> Vec<&str> {
        let is_timed = |line: &str| line.starts_with("%%%mzn-stat") && line.contains("Time=");
        self.stdout.lines().filter(|line| !is_timed(line)).collect()
    }
}

/// A temporary folder outside the repository.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        write(self.path(name), text)
    }
}

pub fn write(path: PathBuf, text: &str) -> PathBuf {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    path
}

pub fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

/// The text of every file in a crate, outside its `target` folder.
fn files(folder: &Path) -> BTreeMap<PathBuf, String> {
    let entries = WalkDir::new(folder).into_iter();
    let entries = entries.filter_entry(|entry| entry.file_name() != "target");
    let paths = entries.map(|entry| entry.unwrap().into_path());
    paths
        .filter(|path| path.is_file())
        .map(|path| (path.strip_prefix(folder).unwrap().into(), read(&path)))
        .collect()
}

/// The files that two crates do not have in common.
pub fn differences(one: &Path, other: &Path) -> Vec<PathBuf> {
    let (one, mut other) = (files(one), files(other));
    let changed = one
        .into_iter()
        .filter(|(path, text)| other.remove(path).as_ref() != Some(text));
    let mut paths: Vec<_> = changed.map(|(path, _)| path).collect();
    paths.extend(other.into_keys());
    paths
}
