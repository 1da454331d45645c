//! Strategy files.

use crate::support::{Run, Scratch, differences, fixture, multitac, read, strategy, synth};

#[test]
fn the_strategy_of_a_crate_writes_that_crate_again() {
    let folder = Scratch::new();
    let rule = "prefer slot[w] with most wage[w]";
    let orders = format!("share = 3\nvariable_order = [{rule:?}]\nvalue_order = [\"max\"]\n");
    let text = strategy("backtracking", &orders) + "[[method]]\nschema = \"clause-learning\"\n";
    let write = |out: &str, strategy| {
        let out = folder.path(out);
        synth(&fixture("shifts.mzn"), &out)
            .arg("--strategy")
            .arg(strategy)
            .succeeds();
        out
    };
    let first = write("first", folder.write("short.toml", &text));
    let written = read(first.join("strategy.toml"));
    for phrase in [
        rule,
        "share = 3",
        "\"max\"",
        "clause-learning",
        "[method.settings]",
    ] {
        assert!(written.contains(phrase), "no {phrase:?} in\n{written}");
    }
    let changed = differences(&first, &write("second", first.join("strategy.toml")));
    assert!(changed.is_empty(), "{changed:?}");
}

#[test]
fn a_bad_strategy_says_what_is_wrong() {
    let method = |more| strategy("backtracking", more);
    let cases: [(String, &[&str]); 11] = [
        (String::new(), &["bad.toml", "format"]),
        (
            "format = 2\nnovelty = 1".into(),
            &["bad.toml:1", "format 1 only"],
        ),
        (
            "format = 1\nmethod = []".into(),
            &["bad.toml", "at least one method"],
        ),
        (
            strategy("guessing", ""),
            &["bad.toml:2", "guessing", "backtracking"],
        ),
        (method("share = "), &["bad.toml:4"]),
        (method("share = 0"), &["bad.toml", "positive"]),
        (method("shore = 1"), &["bad.toml:4", "shore"]),
        (method("settings = { haste = 1 }"), &["bad.toml", "haste"]),
        (
            method("value_order = [\"best\"]"),
            &["bad.toml:4", "best", "prefer"],
        ),
        (
            method("variable_order = [\"prefer slot[w] with most age[w]\"]"),
            &["`age`"],
        ),
        (
            method("value_order = [\"prefer slot[w] if true\"]"),
            &["belongs in `variable_order`"],
        ),
    ];
    for (text, phrases) in cases {
        let (folder, model) = (Scratch::new(), fixture("shifts.mzn"));
        let path = folder.write("bad.toml", &text);
        for mut command in [
            multitac("solve", &model),
            synth(&model, &folder.path("out")),
        ] {
            command
                .arg(fixture("shifts.dzn"))
                .arg("--strategy")
                .arg(&path)
                .fails(1, phrases);
        }
        assert!(!folder.path("out").exists());
    }
}
