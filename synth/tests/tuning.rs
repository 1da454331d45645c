//! The evaluator, on populations whose best strategy is known.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use multitac_model::Model;
use multitac_solver::{Schema, Work};
use multitac_syntax::Data;
use multitac_synth::{Case, Progress, Tuned, Tuning};

/// The largest pieces have no room together, and hide among many small ones that fit anywhere.
/// Search in input order finds that out again for every placement of the small ones.
const HIDDEN_CORE: &str = "
    int: pieces;
    set of int: Piece = 1..pieces;
    array[Piece] of int: bulk;
    array[Piece] of var 1..3: shelf;
    constraint forall(s in 1..3)(sum(p in Piece)(bulk[p] * (shelf[p] = s)) <= 100 + 5 * s);
";

const ONE_STEP: &str = "
    int: least;
    var 0..99: x;
    constraint x >= least;
";

fn population(model: &Model, data: impl Iterator<Item = String>) -> Vec<Case> {
    let case = |text: String| {
        let mut data = Data::new();
        data.add_dzn("instance.dzn", text).unwrap();
        let instance = model.instantiate(&data).unwrap();
        Case {
            path: "instance.dzn".into(),
            instance,
        }
    };
    data.map(case).collect()
}

fn hidden_cores() -> (Model, Vec<Case>) {
    let model = Model::from_text("shelves.mzn", HIDDEN_CORE).unwrap();
    let data = (0..8).map(|number| {
        let small = (0..20 + number).map(|piece| 1 + (piece + number) % 2);
        let bulk: Vec<i32> = small.chain([60, 61, 62, 63]).collect();
        format!("pieces = {}; bulk = {bulk:?};", bulk.len())
    });
    let cases = population(&model, data);
    (model, cases)
}

/// Backtracking with no generic rule, so that only a learned one can help.
fn plain_backtracking() -> Tuning {
    Tuning {
        budget: Duration::from_secs(1),
        schemas: vec![Schema::Backtracking(Default::default())],
        uses_generic_rules: false,
        ..Tuning::default()
    }
}

fn tuned(tuning: &Tuning, (model, cases): &(Model, Vec<Case>)) -> Tuned {
    tuning.run(model, cases, &()).unwrap()
}

#[test]
fn a_rule_that_pays_is_chosen_and_its_gain_is_reported() {
    let tuned = tuned(&plain_backtracking(), &hidden_cores());
    let rules = tuned.strategy.learned_rules();
    assert!(rules.iter().any(|rule| rule.contains("bulk[")), "{tuned}");
    let verdict = &tuned.evidence.as_ref().unwrap().verdict;
    assert_eq!(verdict.chosen.finished, verdict.chosen.instances);
    assert_eq!(verdict.without_rules.unwrap().finished, 0);
    assert!(
        tuned.to_string().contains("The learned rules give"),
        "{tuned}"
    );
}

#[test]
fn it_says_so_when_no_rule_helped() {
    let model = Model::from_text("step.mzn", ONE_STEP).unwrap();
    let cases = population(&model, (0..8).map(|least| format!("least = {least};")));
    let tuned = tuned(&Tuning::default(), &(model, cases));
    assert!(tuned.strategy.learned_rules().is_empty());
    assert!(
        tuned.to_string().contains("No learned rule helped"),
        "{tuned}"
    );
}

#[derive(Default)]
struct Meter {
    budget: AtomicU64,
    spent: AtomicU64,
}

impl Progress for Meter {
    fn begin(&self, budget: Work) {
        self.budget.store(budget, Ordering::Relaxed);
    }

    fn advance(&self, work: Work) {
        self.spent.fetch_add(work, Ordering::Relaxed);
    }
}

#[test]
fn the_budget_holds_when_no_run_finishes() {
    let (model, cases) = hidden_cores();
    let tuning = Tuning {
        uses_inductive_rules: false,
        ..plain_backtracking()
    };
    let meter = Meter::default();
    tuning.run(&model, &cases, &meter).unwrap();
    let (budget, spent) = (meter.budget.into_inner(), meter.spent.into_inner());
    assert!(
        spent > budget / 4 && spent < budget + budget / 20,
        "{spent} of {budget}"
    );
}

#[test]
fn one_instance_is_not_called_held_out() {
    let (model, mut cases) = hidden_cores();
    cases.truncate(1);
    let summary = tuned(&plain_backtracking(), &(model, cases)).to_string();
    assert!(summary.contains("not held out"), "{summary}");
}
