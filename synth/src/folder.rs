//! Puts a crate in its folder, and never touches a file that an earlier run did not write.
//!
//! Every file is written in full before the first is moved into place, so a full disk or an
//! interruption leaves the old crate as it was.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use crate::emit::Files;

/// Lists the files that synthesis wrote, and so may replace.
const INVENTORY: &str = ".multitac";
const STAGING_PREFIX: &str = ".multitac-staging-";

/// A folder that a crate may be written to.
pub struct Destination {
    path: PathBuf,
    force: bool,
}

impl Destination {
    /// Fails unless `path` is new, empty or, with `force`, a crate that synthesis wrote.
    pub fn claim(path: &Path, force: bool) -> Result<Self> {
        let path = std::path::absolute(path).context("the output folder needs a name")?;
        let destination = Self { path, force };
        destination.own_files()?;
        // Better to learn now than after the whole budget that nothing can be written there.
        let existing = destination
            .path
            .ancestors()
            .find(|ancestor| ancestor.exists());
        tempfile::tempfile_in(existing.unwrap_or(&destination.path))
            .with_context(|| format!("cannot write to {}", destination.path.display()))?;
        Ok(destination)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The files there that may be replaced, or why the folder may not be used.
    fn own_files(&self) -> Result<BTreeSet<String>> {
        let shown = self.path.display();
        if self.path.symlink_metadata().is_err() {
            return Ok(BTreeSet::new());
        }
        let entries = self.path.read_dir();
        let mut entries = entries.with_context(|| format!("cannot use {shown} as a folder"))?;
        if entries.next().is_none() {
            return Ok(BTreeSet::new());
        }
        let Ok(inventory) = fs::read_to_string(self.path.join(INVENTORY)) else {
            bail!("{shown} is not empty, and multitac did not write it; choose another folder");
        };
        ensure!(
            self.force,
            "{shown} already holds a generated crate; add --force to replace it"
        );
        let stays_inside = |name: &&str| {
            Path::new(name)
                .components()
                .all(|part| matches!(part, Component::Normal(_)))
        };
        Ok(inventory
            .lines()
            .filter(stays_inside)
            .map(str::to_owned)
            .collect())
    }

    pub fn write(&self, files: &Files) -> Result<()> {
        let written = self.replace(files);
        written.with_context(|| format!("cannot write the crate to {}", self.path.display()))
    }

    fn replace(&self, files: &Files) -> Result<()> {
        let parent = self.path.parent().unwrap_or(&self.path);
        fs::create_dir_all(parent)?;
        // Asked again, since the folder may have changed while tuning ran.
        let own = self.own_files()?;
        let mut files = files.clone();
        let inventory = files
            .keys()
            .map(String::as_str)
            .chain([INVENTORY])
            .join("\n")
            + "\n";
        files.insert(INVENTORY.into(), inventory);
        let is_foreign = |name: &&String| {
            !own.contains(*name) && self.path.join(name).symlink_metadata().is_ok()
        };
        if let Some(clash) = files.keys().find(is_foreign) {
            bail!("{clash} is in the way, and multitac did not write it");
        }

        let exists = self.path.exists();
        let near = if exists { &self.path } else { parent };
        let staging = tempfile::Builder::new()
            .prefix(STAGING_PREFIX)
            .tempdir_in(near)?;
        let staged = staging.path().join("crate");
        for (name, text) in &files {
            fs::write(with_folders(staged.join(name))?, text)?;
        }
        if !exists {
            return Ok(fs::rename(staged, &self.path)?);
        }
        // The folder itself stays, since it may be someone's working directory.
        for name in files.keys() {
            fs::rename(staged.join(name), with_folders(self.path.join(name))?)?;
        }
        for stale in own.iter().filter(|name| !files.contains_key(*name)) {
            self.remove(stale)?;
        }
        Ok(())
    }

    /// Removes a file if it is still there, and then the folders that this leaves empty.
    fn remove(&self, name: &str) -> std::io::Result<()> {
        let path = self.path.join(name);
        if path.is_file() {
            fs::remove_file(&path)?;
        }
        for folder in path.ancestors().skip(1) {
            if fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }
}

/// `path`, once the folders that lead to it exist.
fn with_folders(path: PathBuf) -> std::io::Result<PathBuf> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    Ok(path)
}
