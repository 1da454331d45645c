//! The models in `tests/cases`, each of which states its answer on a `% expect:` line.

use std::fs;
use std::path::Path;

use multitac_model::Model;
use multitac_syntax::{Data, Diagnostic};

use crate::support::search;

/// The cases that need a missing feature, and the words that must name it.
const REFUSED: &[(&str, &str)] = &[
    ("circuit-offset", "`circuit("),
    ("default-output", "set variables"),
    ("json-null-and-extra-key", "option types"),
    ("opt-comparisons", "option types"),
    ("regular-dead-state", "`regular("),
];

fn sorted_words(text: &str) -> Vec<&str> {
    let mut words: Vec<&str> = text.split_whitespace().collect();
    words.sort_unstable();
    words
}

fn answer(path: &Path) -> Result<String, Diagnostic> {
    let mut files = ["dzn", "json"]
        .map(|suffix| path.with_extension(suffix))
        .to_vec();
    files.retain(|file| file.exists());
    let instance = Model::read(path)?.instantiate(&Data::from_files(&files)?)?;
    let (texts, outcome) = search(&instance);
    if let Ok(exact) = fs::read_to_string(path.with_extension("out")) {
        let stream = texts.join("\n----------\n") + "\n----------\n==========";
        assert_eq!(sorted_words(&stream), sorted_words(&exact), "{path:?}");
    }
    Ok(match (texts.len(), outcome.objective) {
        (0, _) => "unsatisfiable".to_owned(),
        (_, Some(objective)) => format!("objective={objective}"),
        (count, None) => format!("solutions={count}"),
    })
}

fn complaint(path: &Path) -> Option<String> {
    let stem = path.file_stem().unwrap().to_str().unwrap();
    let text = fs::read_to_string(path).unwrap();
    let expected = text
        .lines()
        .find_map(|line| line.strip_prefix("% expect: "));
    let expected = expected.unwrap();
    let refusal = REFUSED.iter().find(|(name, _)| *name == stem);
    let answer = answer(path);
    let is_right = match (&answer, refusal) {
        (Ok(answer), None) => answer == expected,
        (Ok(_), Some(_)) => false,
        (Err(error), _) => {
            let is_refusal = error.message().ends_with("not supported yet");
            let is_named =
                |(_, feature): &(_, &str)| is_refusal && error.message().contains(feature);
            let is_expected = refusal.map_or(expected == "error" && !is_refusal, is_named);
            is_expected && error.to_string().contains(stem)
        }
    };
    (!is_right).then(|| format!("{stem}: expected {expected}, got {answer:?}"))
}

#[test]
fn every_case_gives_its_answer_or_is_refused_by_name() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let files = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let models: Vec<_> = files
        .filter(|path| path.extension().unwrap() == "mzn")
        .collect();
    assert!(models.len() > REFUSED.len());
    let complaints: Vec<String> = models.iter().filter_map(|path| complaint(path)).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}
