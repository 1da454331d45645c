use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use multitac_problems::{PROBLEMS, find};
use multitac_syntax::ast::{Inst, ItemKind};
use multitac_syntax::{Data, Dimension, EnumType, Scalar, Shape, SourceMap, Value, parse_model};

#[test]
fn checked_in_instances_are_what_the_generators_give() {
    for problem in PROBLEMS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(problem.name)
            .join("instances");
        let mut on_disk = BTreeMap::new();
        for entry in fs::read_dir(folder).unwrap() {
            let entry = entry.unwrap();
            let text = fs::read_to_string(entry.path()).unwrap();
            on_disk.insert(entry.file_name().into_string().unwrap(), text);
        }
        let (name, size, count) = (problem.name, problem.sample_size, problem.sample_count);
        assert!(
            on_disk == problem.samples().collect(),
            "run: cargo run -p multitac-problems -- {name} problems/{name}/instances \
             --size {size} --count {count} --format mixed"
        );
    }
}

#[test]
fn both_formats_give_back_every_parameter_of_the_model() {
    let shifts = EnumType::new("Shift", ["Early", "Late", "Night", "Off"]);
    for problem in PROBLEMS {
        let mut sources = SourceMap::new();
        let file = sources.add(problem.name, problem.model);
        let instance = problem.generate(problem.default_size, 1).unwrap();
        let (mut dzn, mut json) = (Data::new(), Data::new());
        dzn.add_dzn("dzn", instance.to_dzn()).unwrap();
        json.add_json("json", instance.to_json()).unwrap();

        let mut parameters = Vec::new();
        for item in parse_model(&sources, file).unwrap().items {
            let ItemKind::Declaration(declared) = item.kind else {
                continue;
            };
            if declared.ty.inst != Inst::Par || declared.value.is_some() {
                continue;
            }
            let dimensions =
                declared
                    .ty
                    .indices
                    .iter()
                    .map(|index| match sources.snippet(index.ty.span) {
                        "Shift" => shifts.clone().into(),
                        _ => Dimension::ANY,
                    });
            let shape = Shape {
                dimensions: dimensions.collect(),
                is_set: declared.ty.is_set,
                scalar: Scalar::Int,
            };
            let name = declared.name.name;
            for data in [&dzn, &json] {
                let value = data.value(&name, &shape, &mut |_| Ok(None)).unwrap();
                assert_eq!(value.as_ref(), instance.get(&name), "{name}");
            }
            parameters.push(name);
        }
        assert_eq!(dzn.names().collect::<Vec<_>>(), parameters);
    }
}

#[test]
fn small_sizes_generate_and_smaller_ones_are_refused() {
    for problem in PROBLEMS {
        let least = *problem.sizes.start();
        assert!(problem.generate(least - 1, 0).is_err());
        for size in least..least + 30 {
            let text = |seed| problem.generate(size, seed).unwrap().to_dzn();
            assert_eq!(text(size.into()), text(size.into()));
        }
        let text = |seed| {
            problem
                .generate(problem.default_size, seed)
                .unwrap()
                .to_dzn()
        };
        assert_ne!(text(0), text(1), "{}", problem.name);
    }
}

#[test]
fn default_sizes_have_the_intended_proportions() {
    for (name, parameter, expected) in [
        ("matching", "edges", 500),
        ("matching", "k", 66),
        ("dominating_set", "k", 64),
        ("coloring", "edges", 885),
        ("nae3sat", "clauses", 525),
        ("job_shop", "machines", 11),
        ("roster", "days", 28),
    ] {
        let problem = find(name).unwrap();
        let instance = problem.generate(problem.default_size, 0).unwrap();
        assert_eq!(
            instance.get(parameter),
            Some(&Value::Int(expected)),
            "{name}"
        );
    }
}
