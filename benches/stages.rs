//! Times each stage on every bundled problem, at its default size.

use std::ops::ControlFlow;
use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use multitac_learner::rule::{Choice, Target};
use multitac_learner::{Enumerator, Language, LearnOptions, learn};
use multitac_model::vocabulary::{DecisionId, Vocabulary};
use multitac_model::{Instance, Model};
use multitac_problems::{PROBLEMS, Problem};
use multitac_solver::{Options, Schema, Stage, Statistics, Work, solve};
use multitac_syntax::{Data, SourceMap, parse_model};
use multitac_synth::{CrateName, Runtime, Strategy, emit};

/// A search gets this much work, so its time per element is also the real price of a unit of work.
const SEARCH_WORK: Work = 20_000_000;
const FORMULA_SIZE: usize = 4;
/// With no instance to prune it, a scheduling vocabulary has more formulas than fit in memory.
const ENUMERATION_STEPS: u64 = 1_000_000;

fn model_of(problem: &Problem) -> Model {
    Model::from_text(problem.name, problem.model).unwrap()
}

fn generated(problem: &Problem) -> multitac_problems::Instance {
    problem.generate(problem.default_size, 0).unwrap()
}

fn read_dzn(text: &str) -> Data {
    let mut data = Data::new();
    data.add_dzn("instance.dzn", text).unwrap();
    data
}

fn instance_of(problem: &Problem, model: &Model) -> Instance {
    let data = read_dzn(&generated(problem).to_dzn());
    model.instantiate(&data).unwrap()
}

fn parsing(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("parsing");
    for problem in PROBLEMS {
        let mut sources = SourceMap::new();
        let file = sources.add(problem.name, problem.model);
        group.throughput(Throughput::Bytes(problem.model.len() as u64));
        group.bench_function(format!("model/{}", problem.name), |bencher| {
            bencher.iter(|| parse_model(&sources, file).unwrap());
        });
        let text = generated(problem).to_dzn();
        group.throughput(Throughput::Bytes(text.len() as u64));
        group.bench_function(format!("data/{}", problem.name), |bencher| {
            bencher.iter(|| read_dzn(&text));
        });
    }
}

fn building(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("building");
    for problem in PROBLEMS {
        group.bench_function(format!("plan/{}", problem.name), |bencher| {
            bencher.iter(|| model_of(problem));
        });
        let (model, data) = (model_of(problem), read_dzn(&generated(problem).to_dzn()));
        group.bench_function(format!("problem/{}", problem.name), |bencher| {
            bencher.iter(|| model.instantiate(&data).unwrap());
        });
    }
}

fn search(instance: &Instance, schema: Schema) -> Statistics {
    let options = Options {
        work_limit: Some(SEARCH_WORK),
        ..Options::default()
    };
    let stages = [Stage::untuned(schema)];
    let outcome = solve(
        instance.problem(),
        &stages,
        &mut Vec::new(),
        &options,
        &mut |_| ControlFlow::Continue(()),
    );
    outcome.unwrap().statistics
}

fn propagation(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("propagation");
    for problem in PROBLEMS {
        let instance = instance_of(problem, &model_of(problem));
        for schema in Schema::all() {
            group.throughput(Throughput::Elements(search(&instance, schema).work));
            group.bench_function(format!("{}/{}", schema.name(), problem.name), |bencher| {
                bencher.iter(|| search(&instance, schema));
            });
        }
    }
}

fn enumeration(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("enumeration");
    let target = Target {
        decision: DecisionId(0),
        choice: Choice::Variable,
    };
    for problem in PROBLEMS {
        let model = model_of(problem);
        let vocabulary = Vocabulary::of(model.plan());
        let language = Language::of(&vocabulary);
        group.bench_function(format!("formulas/{}", problem.name), |bencher| {
            bencher.iter(|| {
                let mut enumerator = Enumerator::new(&language);
                enumerator.limit_steps(ENUMERATION_STEPS);
                enumerator.rules(target, FORMULA_SIZE)
            });
        });
        let instance = instance_of(problem, &model);
        group.bench_function(format!("learning/{}", problem.name), |bencher| {
            bencher.iter(|| learn(&model, &[&instance], &LearnOptions::default()));
        });
    }
}

fn emission(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("emission");
    for problem in PROBLEMS {
        let (model, name) = (model_of(problem), CrateName::new(problem.name).unwrap());
        group.bench_function(problem.name, |bencher| {
            bencher.iter(|| emit(&model, &Strategy::default(), &name, &Runtime::Copied).unwrap());
        });
    }
}

criterion_group! {
    name = stages;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    targets = parsing, building, propagation, enumeration, emission
}
criterion_main!(stages);
