//! Puts a crate in its folder, whole or not at all, and never loses a file that is not its own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use crate::emit::Files;

/// Lists the files that synthesis wrote, and so may replace.
const INVENTORY: &str = ".multitac";

/// A folder that a crate may be written to.
pub struct Destination {
    path: PathBuf,
}

impl Destination {
    /// Fails unless `path` is new, empty or, with `force`, a crate that synthesis wrote.
    pub fn claim(path: &Path, force: bool) -> Result<Self> {
        let shown = path.display();
        if path.symlink_metadata().is_err() {
            let path = std::path::absolute(path).context("the output folder needs a name")?;
            // Better to learn now than after the whole budget that nothing can be written there.
            let existing = path
                .ancestors()
                .find(|ancestor| ancestor.exists())
                .unwrap_or(&path);
            tempfile::tempfile_in(existing).with_context(|| format!("cannot create {shown}"))?;
            return Ok(Self { path });
        }
        let mut entries = path
            .read_dir()
            .with_context(|| format!("cannot use {shown} as a folder"))?;
        if entries.next().is_some() {
            ensure!(
                path.join(INVENTORY).is_file(),
                "{shown} is not empty, and multitac did not write it; choose another folder"
            );
            ensure!(
                force,
                "{shown} already holds a generated crate; add --force to replace it"
            );
        }
        Ok(Self {
            path: path.canonicalize()?,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, files: &Files) -> Result<()> {
        self.replace(files)
            .with_context(|| format!("cannot write the crate to {}", self.path.display()))
    }

    fn replace(&self, files: &Files) -> Result<()> {
        let parent = self
            .path
            .parent()
            .context("the root folder cannot be replaced")?;
        fs::create_dir_all(parent)?;
        let staging = tempfile::Builder::new()
            .prefix(".multitac-")
            .tempdir_in(parent)?;
        let (new, old) = (staging.path().join("new"), staging.path().join("old"));
        let inventory = files
            .keys()
            .map(String::as_str)
            .chain([INVENTORY])
            .join("\n")
            + "\n";
        for (name, text) in files.iter().chain([(&INVENTORY.to_owned(), &inventory)]) {
            let path = new.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&new))?;
            fs::write(path, text)?;
        }
        if !self.path.exists() {
            return Ok(fs::rename(&new, &self.path)?);
        }
        let foreign = self.foreign_entries()?;
        if let Some(clash) = foreign.iter().find(|entry| new.join(entry).exists()) {
            bail!(
                "{} is in the way, and multitac did not write it",
                clash.display()
            );
        }
        // From here the staging folder holds the user's files, so a failure must not delete it.
        let staging = staging.keep();
        self.swap(&new, &old, &foreign)
            .with_context(|| format!("what was there is now in {}", old.display()))?;
        Ok(fs::remove_dir_all(staging)?)
    }

    fn swap(&self, new: &Path, old: &Path, foreign: &[PathBuf]) -> io::Result<()> {
        fs::rename(&self.path, old)?;
        fs::rename(new, &self.path)?;
        for entry in foreign {
            let moved = self.path.join(entry);
            fs::create_dir_all(moved.parent().unwrap_or(&self.path))?;
            fs::rename(old.join(entry), moved)?;
        }
        Ok(())
    }

    /// The outermost files and folders that hold nothing from the inventory.
    fn foreign_entries(&self) -> io::Result<Vec<PathBuf>> {
        let inventory = fs::read_to_string(self.path.join(INVENTORY)).unwrap_or_default();
        let own: BTreeSet<&Path> = inventory
            .lines()
            .flat_map(|line| Path::new(line).ancestors())
            .collect();
        let (mut foreign, mut folders) = (Vec::new(), vec![PathBuf::new()]);
        while let Some(folder) = folders.pop() {
            for entry in self.path.join(&folder).read_dir()? {
                let entry = entry?;
                let relative = folder.join(entry.file_name());
                if !own.contains(relative.as_path()) {
                    foreign.push(relative);
                } else if entry.file_type()?.is_dir() {
                    folders.push(relative);
                }
            }
        }
        Ok(foreign)
    }
}
