//! One scratch workspace of generated crates, which one call of Cargo builds for all the tests.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::support::{Ran, Run, multitac, read, repository, synth, write};
use crate::{conformance, flags, language, nodes, random};

/// A model, and the strategy file that it is solved by unless it is untuned.
pub struct Specimen {
    pub name: String,
    pub model: PathBuf,
    pub strategy: Option<PathBuf>,
}

impl Specimen {
    pub fn untuned(model: PathBuf) -> Self {
        let name = model.file_stem().unwrap().to_str().unwrap().to_owned();
        Self {
            name,
            model,
            strategy: None,
        }
    }

    fn with_strategy(&self, mut command: Command) -> Command {
        if let Some(strategy) = &self.strategy {
            command.arg("--strategy").arg(strategy);
        }
        command
    }

    pub fn interpreted(&self) -> Command {
        self.with_strategy(multitac("solve", &self.model))
    }

    pub fn generated(&self) -> Command {
        assert!(
            WORKSPACE.built.status == Some(0),
            "{}",
            WORKSPACE.built.stderr
        );
        Command::new(scratch("target/debug").join(&self.name))
    }

    pub fn both(&self) -> [Command; 2] {
        [self.interpreted(), self.generated()]
    }

    /// Runs both programs, which must print the same and visit as many nodes.
    pub fn agreed(&self, data: &[PathBuf], flags: &[&str]) -> Ran {
        let [interpreted, generated] = self
            .both()
            .map(|mut command| command.args(data).args(flags).arg("-s").run());
        let context = format!("{} on {data:?}: {}", self.name, generated.stderr);
        assert_eq!(interpreted.status, generated.status, "{context}");
        assert_eq!(interpreted.timeless(), generated.timeless(), "{context}");
        let cause = |ran: &Ran| ran.stderr.lines().next().map(str::to_owned);
        assert_eq!(cause(&interpreted), cause(&generated), "{context}");
        generated
    }
}

/// A path that lasts from one run of the tests to the next.
pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// Cargo with one target folder and profile for all crates, so that their dependencies build once.
pub fn cargo(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command
        .args(arguments.split(' '))
        .current_dir(folder)
        .env("CARGO_TARGET_DIR", scratch("target"))
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .env("CARGO_INCREMENTAL", "0");
    command
}

pub fn specimens() -> impl Iterator<Item = &'static Specimen> {
    let topics = [
        &conformance::SPECIMENS,
        &flags::SPECIMENS,
        &language::SPECIMENS,
        &nodes::SPECIMENS,
        &random::SPECIMENS,
    ];
    topics.into_iter().flat_map(|topic| topic.iter())
}

struct Workspace {
    folder: PathBuf,
    built: Ran,
}

static WORKSPACE: LazyLock<Workspace> = LazyLock::new(|| {
    let folder = scratch("workspace");
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    for specimen in specimens() {
        let member = folder.join("crates").join(&specimen.name);
        let mut command = specimen.with_strategy(synth(&specimen.model, &member));
        command.args(["--name", &specimen.name, "--runtime-path"]);
        command.arg(repository()).succeeds();
        // A member leaves its profiles, its own workspace and its lockfile to the root.
        let manifest = read(member.join("Cargo.toml"));
        write(
            member.join("Cargo.toml"),
            manifest.split("[profile.").next().unwrap(),
        );
        fs::rename(member.join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    }
    let manifest = "[workspace]\nresolver = \"3\"\nmembers = [\"crates/*\"]\n";
    write(folder.join("Cargo.toml"), manifest);
    let built = cargo(&folder, "build --quiet --keep-going").run();
    Workspace { folder, built }
});

#[test]
fn every_crate_builds_without_a_warning() {
    let Ran { status, stderr, .. } = &WORKSPACE.built;
    assert!(*status == Some(0) && stderr.is_empty(), "{stderr}");
}

#[test]
fn every_crate_is_formatted() {
    cargo(&WORKSPACE.folder, "fmt --check").succeeds();
}

/// Only the library is printed from the model. The standalone crate has its other targets linted.
#[test]
fn every_crate_passes_clippy() {
    cargo(
        &WORKSPACE.folder,
        "clippy --quiet --keep-going --lib -- -D warnings",
    )
    .succeeds();
}
