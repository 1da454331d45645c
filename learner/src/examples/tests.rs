//! Examples against their definitions, and the printed rules against the learner's own evaluation.

use itertools::Itertools;
use multitac_model::vocabulary::{DecisionId, Vocabulary};
use multitac_model::{Instance, Model, Value};
use multitac_problems::{PROBLEMS, Problem};
use multitac_solver::{Domains, Var};
use multitac_syntax::Data;

use super::{Examples, Stop};
use crate::evaluate::{Context, State};
use crate::induce::{Corpus, Stage};
use crate::rule::{Choice, Target};
use crate::{Enumerator, Language, LearnOptions, learn};

/// Has each kind of symbol that the bundled problems lack.
const ASSORTED_MODEL: &str = "
    set of int: Site = 1..6;
    set of int: Van = 0..2;
    array[int] of int: next;
    array[Site, Site] of bool: near;
    array[Van, Site] of int: 'may serve';
    set of Site: urgent;
    array[Site] of var Van: van;
    array[1..3] of var 1..4: hour;
    constraint forall(s in Site where next[s] > 0)(van[s] != van[next[s]]);
    constraint forall(s, t in Site where near[s, t])(van[s] != van[t] \\/ van[s] = 0);
    constraint forall(s in Site, v in Van where 'may serve'[v, s] = 0)(van[s] != v);
    constraint forall(s in urgent, i in 1..3)(van[s] = 1 -> hour[i] != 2);
    constraint forall(i in 1..2)(hour[i] <= hour[i + 1]);
    solve satisfy;";
const ASSORTED_DATA: &str = "
    next = [2, 3, 0, 6, 1, 0];
    near = array2d(Site, Site, [(s + 2 * t) mod 5 = 0 | s, t in Site]);
    'may serve' = array2d(Van, Site, [1,1,1,0,1,1, 1,1,1,1,0,1, 0,1,1,1,1,1]);
    urgent = {2, 5};";

fn instance(model: &Model, dzn: &str) -> Instance {
    let mut data = Data::new();
    data.add_dzn("data", dzn).unwrap();
    model.instantiate(&data).unwrap()
}

fn bundled(problem: &Problem) -> (Model, Instance) {
    let model = Model::from_text(problem.name, problem.model).unwrap();
    // Value rules are grounded for every start time, so schedules are kept short.
    let size = match problem.name {
        "project" => 8,
        "job_shop" => 3,
        _ => problem.sample_size,
    };
    let instance = instance(&model, &problem.generate(size, 0).unwrap().to_dzn());
    (model, instance)
}

fn assorted() -> (Model, Instance) {
    let model = Model::from_text("assorted", ASSORTED_MODEL).unwrap();
    let instance = instance(&model, ASSORTED_DATA);
    (model, instance)
}

impl Domains for State<'_> {
    fn min(&self, var: Var) -> i64 {
        self.bounds_of(var).0
    }

    fn max(&self, var: Var) -> i64 {
        self.bounds_of(var).1
    }

    fn records_holes(&self, _: Var) -> bool {
        false
    }

    fn contains(&self, var: Var, value: i64) -> bool {
        (self.min(var)..=self.max(var)).contains(&value)
    }

    fn size(&self, var: Var) -> u64 {
        (self.max(var) - self.min(var) + 1) as u64
    }
}

/// What the solver makes of the rule's text, for each candidate of the stops.
fn grounded_scores(
    model: &Model,
    instance: &Instance,
    text: &str,
    stops: &[Stop],
    choice: Choice,
) -> Vec<i64> {
    let rule = model
        .lower_rule(text)
        .unwrap_or_else(|error| panic!("{text}\n{error}"));
    let mut scores = instance.ground(&rule);
    let variables = instance.decision_variables(rule.target).unwrap();
    let mut found = Vec::new();
    for stop in stops {
        scores.refresh(&stop.state);
        for binding in stop
            .contests(choice)
            .iter()
            .flat_map(|contest| contest.bindings())
        {
            let (indices, value) = binding.split_at(variables.dimensions());
            let var = *variables.get(indices).unwrap();
            found.push(match choice {
                Choice::Variable => scores.of_variable(var),
                Choice::Value => scores.of_value(var, value[0]),
            });
        }
    }
    found
}

/// Spreads its checks over the rules of each size, whether they are any good or not.
fn check_generated_rules(model: &Model, instance: &Instance) {
    const CHECKS_PER_SIZE: usize = 12;
    let vocabulary = Vocabulary::of(model.plan());
    let corpus = Corpus::new(&vocabulary, &[instance], 0);
    let language = Language::observed(&vocabulary, &corpus.tables);
    let mut checked = 0;
    for decision in (0..vocabulary.decisions.len()).map(DecisionId) {
        let stops = corpus.stops(decision, Stage::Screening);
        for (choice, size) in [Choice::Variable, Choice::Value]
            .into_iter()
            .cartesian_product(1..=4)
        {
            let target = Target { decision, choice };
            let mut enumerator = Enumerator::new(&language);
            enumerator.limit_steps(60_000);
            let rules = enumerator.rules(target, size);
            let examples = Examples::new(&stops, choice);
            if examples.pairs.is_empty() {
                continue;
            }
            let spread = rules.iter().step_by(rules.len() / CHECKS_PER_SIZE + 1);
            for rule in spread.flat_map(|rule| [rule.clone(), rule.reversed()]) {
                let mut context = Context::new(examples.candidates.clone(), 4_000);
                if let Some(own) = context.preference(&rule) {
                    let text = language.print_rule(target, &rule);
                    assert_eq!(
                        *own,
                        grounded_scores(model, instance, &text, &stops, choice),
                        "{text}"
                    );
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 30, "only {checked} rules were checked");
}

fn check_kept_rules(model: &Model, instance: &Instance) {
    let options = LearnOptions {
        work_budget: 200_000_000,
        ..LearnOptions::default()
    };
    let learned = learn(model, &[instance], &options);
    assert!(!learned.variable.rules.is_empty(), "{learned}");
    let vocabulary = Vocabulary::of(model.plan());
    let corpus = Corpus::new(&vocabulary, &[instance], options.seed);
    for (position, array) in vocabulary.decisions.iter().enumerate() {
        let stops = corpus.stops(DecisionId(position), Stage::Confirming);
        for (choice, findings) in [
            (Choice::Variable, &learned.variable),
            (Choice::Value, &learned.value),
        ] {
            let pairs = Examples::new(&stops, choice).pairs;
            for rule in &findings.rules {
                let lowered = model.lower_rule(&rule.text).unwrap();
                if lowered.target != array.global {
                    continue;
                }
                let scores = grounded_scores(model, instance, &rule.text, &stops, choice);
                let right = pairs
                    .iter()
                    .filter(|&&(better, worse)| scores[better] > scores[worse])
                    .count();
                let wrong = pairs
                    .iter()
                    .filter(|&&(better, worse)| scores[better] < scores[worse])
                    .count();
                let tied = pairs.len() - right - wrong;
                assert_eq!(
                    (right, wrong, tied),
                    (rule.right, rule.wrong, rule.tied),
                    "{}",
                    rule.text
                );
                assert!(right > wrong, "{}", rule.text);
                assert_eq!(lowered.is_static(), rule.is_static, "{}", rule.text);
            }
        }
    }
}

#[test]
fn generated_rules_ground_to_the_scores_that_the_learner_computes() {
    for (model, instance) in PROBLEMS.iter().map(bundled).chain([assorted()]) {
        check_generated_rules(&model, &instance);
    }
}

#[test]
fn kept_rules_lower_and_earn_their_counts_when_grounded() {
    for (model, instance) in PROBLEMS.iter().map(bundled).chain([assorted()]) {
        check_kept_rules(&model, &instance);
    }
}

#[test]
fn colouring_examples_follow_the_definitions() {
    let (model, instance) = bundled(multitac_problems::find("coloring").unwrap());
    let ends = |name| match instance.value(model.plan().find(name).unwrap()) {
        Value::Ints(ends) => ends.as_slice().to_vec(),
        other => panic!("{other:?}"),
    };
    let edges = ends("tail").into_iter().zip(ends("head")).collect_vec();
    let vocabulary = Vocabulary::of(model.plan());
    let variables = instance
        .decision_variables(vocabulary.decisions[0].global)
        .unwrap();
    let free_colours = |colours: &[Option<i64>], vertex: i64| {
        let neighbours = edges
            .iter()
            .flat_map(|&(u, v)| [(u, v), (v, u)])
            .filter(|&(u, _)| u == vertex);
        3 - neighbours
            .filter_map(|(_, v)| colours[v as usize - 1])
            .unique()
            .count()
    };
    let freedoms = |colours: &[Option<i64>]| {
        let open = (1..).zip(colours).filter(|(_, colour)| colour.is_none());
        open.map(|(vertex, _)| free_colours(colours, vertex))
            .collect_vec()
    };

    let corpus = Corpus::new(&vocabulary, &[&instance], 0);
    let stops = corpus.stops(DecisionId(0), Stage::Screening);
    assert!(
        stops
            .iter()
            .any(|stop| stop.variables.is_some() && !stop.values.is_empty())
    );
    for stop in &stops {
        let colour = |&var: &Var| {
            stop.state
                .is_fixed(var)
                .then(|| Domains::min(&stop.state, var))
        };
        let colours = variables.iter().map(colour).collect_vec();
        let fewest = freedoms(&colours).into_iter().min();
        if let Some(contest) = &stop.variables {
            assert!(
                contest
                    .best
                    .iter()
                    .all(|it| Some(free_colours(&colours, it[0])) == fewest)
            );
            assert!(
                contest
                    .others
                    .iter()
                    .all(|it| Some(free_colours(&colours, it[0])) > fewest)
            );
        }
        let left_after = |choice: &Vec<i64>| {
            let mut after = colours.clone();
            after[choice[0] as usize - 1] = Some(choice[1]);
            freedoms(&after).into_iter().sum::<usize>()
        };
        for contest in &stop.values {
            assert!(
                contest.best.iter().map(left_after).min()
                    > contest.others.iter().map(left_after).max()
            );
        }
    }
}
