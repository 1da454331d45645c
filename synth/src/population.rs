//! The user's past instances: found, checked, and split into training, validation and test sets.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use multitac_model::{Instance, Model};
use multitac_syntax::{Data, Diagnostic};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::evaluate::CaseId;

/// More instances than this would take memory and tell the evaluator little.
const MOST_KEPT: usize = 120;

pub struct Case {
    pub path: PathBuf,
    pub instance: Instance,
}

/// The data files among `paths` and directly inside the folders among them, sorted, each once.
pub fn data_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let entries = path
            .read_dir()
            .and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let entries =
            entries.with_context(|| format!("cannot read the folder {}", path.display()))?;
        // Editors and archivers leave hidden twins such as `._a.dzn`.
        let visible = entries
            .iter()
            .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let before = files.len();
        files.extend(
            visible
                .map(|entry| entry.path())
                .filter(|file| Data::is_data_file(file) && !file.is_dir()),
        );
        ensure!(
            files.len() > before,
            "the folder {} holds no .dzn or .json file",
            path.display()
        );
    }
    files.sort();
    let identity = |file: &PathBuf| file.canonicalize().unwrap_or_else(|_| file.clone());
    Ok(files.into_iter().unique_by(identity).collect())
}

fn load(model: &Model, path: &Path) -> Result<Case, Diagnostic> {
    let instance = Data::from_files(&[path]).and_then(|data| model.instantiate(&data));
    let instance =
        instance.map_err(|error| error.with_note(format!("in the instance {}", path.display())))?;
    Ok(Case {
        path: path.to_owned(),
        instance,
    })
}

/// Checks every file against the model, and keeps a seeded sample in a seeded order.
pub fn load_population(model: &Model, paths: &[PathBuf], seed: u64) -> Result<Vec<Case>> {
    let mut files = data_files(paths)?;
    files.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    let loaded: Vec<_> = files
        .par_iter()
        .enumerate()
        .map(|(position, file)| {
            load(model, file).map(|case| (position < MOST_KEPT).then_some(case))
        })
        .collect();
    Ok(loaded.into_iter().flatten_ok().collect::<Result<_, _>>()?)
}

/// No set is empty. With fewer than three instances they overlap.
#[derive(Clone, Debug)]
pub struct Split {
    pub training: Vec<CaseId>,
    pub validation: Vec<CaseId>,
    pub test: Vec<CaseId>,
}

impl Split {
    /// A half, a quarter and a quarter of `count` instances, or `None` of none.
    pub fn of(count: usize) -> Option<Self> {
        let cases: Vec<CaseId> = (0..count).map(CaseId).collect();
        let (training, validation, test) = match count {
            0 => return None,
            1 => (0..1, 0..1, 0..1),
            2 => (0..1, 0..1, 1..2),
            _ => {
                let test_start = count - (count / 4).max(1);
                (0..count / 2, count / 2..test_start, test_start..count)
            }
        };
        Some(Self {
            training: cases[training].to_vec(),
            validation: cases[validation].to_vec(),
            test: cases[test].to_vec(),
        })
    }

    pub fn test_is_held_out(&self) -> bool {
        self.test != self.training
    }
}
