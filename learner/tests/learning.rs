//! The learner as its callers see it.

use itertools::Itertools;
use multitac_learner::{LearnOptions, Learned, learn};
use multitac_model::{Instance, Model, Value};
use multitac_solver::Domains;
use multitac_solver::backtracking::Checking;
use multitac_syntax::Data;

fn instance(model: &Model, dzn: &str) -> Instance {
    let mut data = Data::new();
    data.add_dzn("data", dzn).unwrap();
    model.instantiate(&data).unwrap()
}

/// A bundled model and two instances of it, with `rewrite` applied to every text.
fn population(name: &str, size: u32, rewrite: impl Fn(&str) -> String) -> (Model, Vec<Instance>) {
    let problem = multitac_problems::find(name).unwrap();
    let model = Model::from_text(name, &rewrite(problem.model)).unwrap();
    let data = (0..2).map(|seed| rewrite(&problem.generate(size, seed).unwrap().to_dzn()));
    let instances = data.map(|dzn| instance(&model, &dzn)).collect();
    (model, instances)
}

fn learn_from((model, instances): &(Model, Vec<Instance>), options: &LearnOptions) -> Learned {
    learn(model, &instances.iter().collect_vec(), options)
}

fn up_to(max_size: usize) -> LearnOptions {
    LearnOptions {
        max_size,
        ..LearnOptions::default()
    }
}

#[test]
fn matching_keeps_the_three_rules_of_the_paper() {
    let population = population("matching", 60, str::to_owned);
    let options = LearnOptions {
        max_rules: usize::MAX,
        ..up_to(2)
    };
    let learned = learn_from(&population, &options);
    let (model, instance) = (&population.0, &population.1[0]);

    let Value::Sets(ends) = instance.value(model.plan().find("endpoints").unwrap()) else {
        panic!("the endpoints are sets");
    };
    let ends = ends.as_slice();
    let chosen = instance
        .decision_variables(model.plan().find("chosen").unwrap())
        .unwrap();
    let chosen = chosen.as_slice();
    let mut state = Checking::new(instance.problem());
    for (edge, &var) in chosen.iter().enumerate().step_by(3) {
        let value = i64::from(edge % 2 == 0);
        if state.is_consistent(var, value) {
            state.assign(var, value);
        }
    }
    let open = (0..chosen.len())
        .filter(|&edge| !state.is_fixed(chosen[edge]))
        .collect_vec();
    let count_neighbours = |test: &dyn Fn(usize) -> bool| {
        let touch = |edge: usize, other: usize| {
            edge != other && !ends[edge].intersect(&ends[other]).is_empty()
        };
        let count = |&edge: &usize| {
            (0..ends.len())
                .filter(|&it| touch(edge, it) && test(it))
                .count() as i64
        };
        open.iter().map(count).collect_vec()
    };
    let most_neighbours = count_neighbours(&|_| true);
    let most_assigned = count_neighbours(&|edge| state.is_fixed(chosen[edge]));
    let chosen_neighbours = count_neighbours(&|edge| state.min(chosen[edge]) == 1);
    let has_a_chosen_one = chosen_neighbours
        .iter()
        .map(|&count| count.min(1))
        .collect_vec();

    let meanings = learned.variable.rules.iter().map(|rule| {
        let mut scores = instance.ground(&model.lower_rule(&rule.text).unwrap());
        scores.refresh(&state);
        open.iter()
            .map(|&edge| scores.of_variable(chosen[edge]))
            .collect_vec()
    });
    let meanings = meanings.collect_vec();
    for expected in [most_neighbours, most_assigned, has_a_chosen_one] {
        assert!(!expected.iter().all_equal());
        assert!(
            meanings.contains(&expected),
            "{expected:?} is not among\n{learned}"
        );
    }
}

/// Replaces whole words.
fn rename(text: &str, names: &[(&str, &str)]) -> String {
    let runs = text
        .chars()
        .chunk_by(|&letter| letter.is_alphanumeric() || letter == '_');
    let words = runs.into_iter().map(|(_, run)| run.collect::<String>());
    let renamed = |word: String| match names.iter().find(|(old, _)| *old == word) {
        Some((_, new)) => new.to_string(),
        None => word,
    };
    words.map(renamed).collect()
}

#[test]
fn renaming_a_model_renames_its_rules() {
    // The alphabetical order changes, and the index names follow the sorts' initials.
    let declared = [
        ("Edge", "Wire"),
        ("Vertex", "Joint"),
        ("endpoints", "tips"),
        ("incident", "attached"),
        ("chosen", "used"),
        ("k", "allowed"),
    ];
    let indices = [
        ("e", "w"),
        ("f", "x"),
        ("g", "y"),
        ("h", "z"),
        ("v", "j"),
        ("w", "k"),
        ("x", "l"),
    ];
    let mut expected = learn_from(&population("matching", 30, str::to_owned), &up_to(3));
    assert!(!expected.variable.rules.is_empty() && !expected.value.rules.is_empty());
    for rule in expected
        .variable
        .rules
        .iter_mut()
        .chain(&mut expected.value.rules)
    {
        rule.text = rename(&rename(&rule.text, &declared), &indices);
    }
    let renamed = population("matching", 30, |text| rename(text, &declared));
    assert_eq!(learn_from(&renamed, &up_to(3)), expected);
}

#[test]
fn a_budget_cuts_the_search_short_at_the_same_place_on_any_number_of_threads() {
    let population = population("project", 12, str::to_owned);
    let options = LearnOptions {
        work_budget: 100_000_000,
        ..up_to(6)
    };
    let on_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| learn_from(&population, &options))
    };
    let learned = on_threads(1);
    let (last, earlier) = learned.variable.sizes.split_last().unwrap();
    assert!(last.is_cut_short && last.size < 6, "{learned}");
    assert!(
        earlier
            .iter()
            .all(|it| it.generated == it.tested + it.too_dear)
    );
    assert!(learned.to_string().contains("the budget ran out"));
    assert_eq!(on_threads(3), learned);
}

#[test]
fn the_first_rules_include_a_static_one_and_are_not_copies() {
    let learned = learn_from(&population("coloring", 60, str::to_owned), &up_to(3));
    let first = &learned.variable.rules[..4];
    assert!(first.iter().any(|rule| rule.is_static), "{learned}");
    assert!(
        first
            .iter()
            .map(|rule| (rule.right, rule.wrong))
            .all_unique(),
        "{learned}"
    );
}

#[test]
fn nothing_is_learned_where_there_is_no_choice() {
    let models = [
        "var 1..3: x; solve satisfy;",
        "array[1..0] of var bool: x; solve satisfy;",
        "array[1..3] of var 1..3: x; solve satisfy;",
        "array[1..3] of var 1..3: x; constraint x[1] > 5; solve satisfy;",
        "array[1..3] of var 2..2: x; solve satisfy;",
    ];
    for text in models {
        let model = Model::from_text("empty", text).unwrap();
        assert_eq!(learn(&model, &[], &up_to(4)), Learned::default());
        assert_eq!(
            learn(&model, &[&instance(&model, "")], &up_to(4)),
            Learned::default(),
            "{text}"
        );
    }
}
