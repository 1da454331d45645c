use std::ops::ControlFlow;

use multitac_model::{Instance, Model};
use multitac_solver::{Options, Outcome, Schema, Scores, Stage, Stop, solve};
use multitac_syntax::{Data, Diagnostic};

pub fn dzn(text: &str) -> Data {
    let mut data = Data::new();
    data.add_dzn("data.dzn", text).unwrap();
    data
}

pub fn instantiate(model: &str, data: &str) -> Result<Instance, Diagnostic> {
    Model::from_text("model.mzn", model)?.instantiate(&dzn(data))
}

/// Searches to the end, and returns the output of every solution, or of every improvement.
pub fn search(instance: &Instance) -> (Vec<String>, Outcome) {
    let schema = Schema::all()[0];
    let stage = Stage {
        schema,
        share: 1,
        order: schema.default_order(),
    };
    let options = Options {
        all_solutions: true,
        ..Options::default()
    };
    let mut texts = Vec::new();
    let outcome = solve(
        instance.problem(),
        &[stage],
        &mut Vec::<Scores>::new(),
        &options,
        &mut |found| {
            texts.push(instance.output_text(found.values).unwrap());
            ControlFlow::Continue(())
        },
    );
    let outcome = outcome.unwrap();
    assert_eq!(outcome.stop, Stop::Exhausted);
    (texts, outcome)
}

/// The output of every solution of a model without data, sorted.
pub fn solutions(model: &str) -> Vec<String> {
    let instance = instantiate(model, "").unwrap_or_else(|error| panic!("{model}\n{error}"));
    let (mut texts, _) = search(&instance);
    texts.sort();
    texts
}
