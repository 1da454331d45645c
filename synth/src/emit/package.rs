//! The Cargo side of a generated crate: its name, manifest, lockfile and copy of the runtime.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use heck::ToSnakeCase;
use include_dir::Dir;
use itertools::Itertools;

use super::Files;
use super::names::is_identifier;
use crate::strategy::Lowered;

/// The locked dependencies of a generated crate called [`LOCKED_NAME`]. To refresh it, write any
/// crate with `multitac synth --no-build`, rename its package to `generated-solver`, run
/// `cargo update` there, and copy its `Cargo.lock` over this file.
const LOCKFILE: &str = include_str!("../../templates/Cargo.lock.in");
const LOCKED_NAME: &str = "name = \"generated-solver\"";

/// Cargo or the standard library has other uses for these.
const RESERVED_NAMES: [&str; 9] = [
    "alloc",
    "build",
    "core",
    "deps",
    "examples",
    "incremental",
    "proc_macro",
    "std",
    "test",
];

/// A name that Cargo accepts for a package, its library and its program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CrateName(String);

impl CrateName {
    pub fn new(name: &str) -> Result<Self> {
        let library = name.replace('-', "_");
        let is_plain = name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
        ensure!(
            is_plain && name.starts_with(|first: char| first.is_ascii_alphabetic()),
            "`{name}` cannot name a crate: start with a letter, and use only ASCII letters, digits, `_` and `-`"
        );
        let is_dependency = LOCKFILE
            .replace('-', "_")
            .contains(&format!("name = \"{library}\""));
        ensure!(
            is_identifier(&library)
                && !is_dependency
                && !RESERVED_NAMES.contains(&library.as_str()),
            "`{name}` cannot name this crate: Rust, Cargo or one of its dependencies uses that name"
        );
        Ok(Self(name.to_owned()))
    }

    /// The model's file name, adapted as far as it must be.
    pub fn of_model(path: &Path) -> Self {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let stem = deunicode::deunicode(&stem).to_snake_case();
        Self::new(&stem).unwrap_or_else(|_| Self(format!("solve {stem}").to_snake_case()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn library(&self) -> String {
        self.0.replace('-', "_").to_lowercase()
    }
}

/// Where a generated crate finds `multitac-syntax` and `multitac-solver`.
#[derive(Clone, Debug, Default)]
pub enum Runtime {
    /// In its own `runtime` folder.
    #[default]
    Copied,
    /// In a checkout of multitac. A relative path starts at the generated crate.
    Linked(PathBuf),
}

pub fn add_package(
    files: &mut Files,
    name: &CrateName,
    runtime: &Runtime,
    strategy: &Lowered,
) -> Result<()> {
    let folder = match runtime {
        Runtime::Copied => {
            copy_crate(files, "runtime/solver", &multitac_solver::SOURCES)?;
            copy_crate(files, "runtime/syntax", &multitac_syntax::SOURCES)?;
            "runtime"
        }
        Runtime::Linked(path) => path
            .to_str()
            .context("Cargo cannot name a runtime path that is not UTF-8")?,
    };
    let path_of = |member: &str| toml::Value::from(format!("{folder}/{member}"));
    let schemas = strategy
        .stages
        .iter()
        .map(|stage| stage.schema.name())
        .sorted()
        .dedup();
    let manifest = format!(
        include_str!("../../templates/Cargo.toml.in"),
        name = name.as_str(),
        library = name.library(),
        rust_version = env!("CARGO_PKG_RUST_VERSION"),
        solver = path_of("solver"),
        syntax = path_of("syntax"),
        features = toml::Value::from(schemas.chain(["program"]).collect::<Vec<_>>()),
    );
    files.insert("Cargo.toml".into(), manifest);
    files.insert("Cargo.lock".into(), lockfile(name));
    Ok(())
}

/// Cargo keeps the packages sorted by name, and would rewrite the file otherwise.
fn lockfile(name: &CrateName) -> String {
    let renamed = LOCKFILE.replace(LOCKED_NAME, &format!("name = \"{}\"", name.as_str()));
    let mut blocks: Vec<&str> = renamed.trim_end().split("\n\n").collect();
    blocks[1..].sort_by_key(|block| block.split('"').nth(1));
    blocks.join("\n\n") + "\n"
}

fn copy_crate(files: &mut Files, folder: &str, (manifest, sources): &(&str, Dir)) -> Result<()> {
    files.insert(
        format!("{folder}/Cargo.toml"),
        standalone_manifest(manifest)?,
    );
    let mut pending = vec![sources];
    while let Some(dir) = pending.pop() {
        pending.extend(dir.dirs());
        for file in dir.files() {
            let text = file
                .contents_utf8()
                .context("the runtime's sources are text")?;
            files.insert(
                format!("{folder}/src/{}", file.path().display()),
                text.to_owned(),
            );
        }
    }
    Ok(())
}

/// A runtime crate's manifest, less what only makes sense in multitac's own workspace.
fn standalone_manifest(original: &str) -> Result<String> {
    let mut original: toml::Table = original.parse()?;
    let name = original["package"]["name"].clone();
    let (version, license) = (env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_LICENSE"));
    let mut manifest = toml::toml! {
        [package]
        name = name
        version = version
        edition = "2024"
        license = license
    };
    if let Some(syntax) = original["dependencies"].get_mut("multitac-syntax") {
        *syntax = toml::toml! { path = "../syntax" }.into();
    }
    for section in ["dependencies", "features"] {
        manifest.extend(original.remove_entry(section));
    }
    Ok(toml::to_string(&manifest)?)
}
