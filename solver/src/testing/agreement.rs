//! Compares what the builder and a search make of random models with brute force.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};

use super::dice::assignments;
use super::{Built, Model};
use crate::{Cause, Found, Options, Scores, Stage, Status, Work, solve};

/// Far more than any of these models needs, so that a search that never ends fails the test.
const WORK_LIMIT: Work = 2_000_000_000;

/// The outcome of a comparison: if it failed, what went wrong.
type Verdict = Result<(), String>;

/// Solves the [random model](Model::random) of each seed with `stages`: for one solution and for
/// all, or for the optimum.
///
/// # Panics
/// With the seed and the model, where an answer is not that of brute force.
pub fn assert_agrees_with_brute_force(stages: &[Stage], seeds: Range<u64>) {
    for case in seeds.filter_map(Case::new) {
        case.assert(
            case.check_search(stages)
                .map_err(|flaw| format!("{flaw}\n{stages:?}")),
        );
    }
}

struct Case {
    seed: u64,
    model: Model,
    built: Built,
    solutions: Vec<Vec<i64>>,
}

fn expect_equal<T: PartialEq + std::fmt::Debug>(what: &str, found: T, expected: T) -> Verdict {
    if found == expected {
        return Ok(());
    }
    Err(format!(
        "{what}: found {found:?}, but brute force gives {expected:?}"
    ))
}

impl Case {
    /// `None` for the few models whose numbers are too large to build.
    fn new(seed: u64) -> Option<Self> {
        let model = Model::random(seed);
        let built = match model.build() {
            Ok(built) => built,
            Err(error) => match error.cause {
                Cause::TooWide(..) | Cause::Overflow | Cause::TooLarge => return None,
                _ => panic!("seed {seed}: {error}\n{model:?}"),
            },
        };
        Some(Self {
            seed,
            solutions: model.solutions(),
            model,
            built,
        })
    }

    fn assert(&self, verdict: Verdict) {
        if let Err(flaw) = verdict {
            panic!(
                "seed {}: {flaw}\n{:?}\n{:?}",
                self.seed, self.model, self.built.problem
            );
        }
    }

    fn is_solution(&self, values: &Vec<i64>) -> bool {
        self.solutions.binary_search(values).is_ok()
    }

    /// The checker must accept exactly the model's solutions, with the model's objective.
    fn check_builder(&self) -> Verdict {
        let Built { problem, vars } = &self.built;
        let mut values = vec![0; problem.var_count()];
        for assignment in assignments(&self.model.domains) {
            for (var, &value) in vars.iter().zip(&assignment) {
                values[var.index()] = value;
            }
            problem.complete(&mut values);
            let accepted = !problem.is_refuted() && problem.is_solution(&values);
            let objective = problem
                .objective()
                .map(|objective| values[objective.var.index()]);
            let expected = self
                .is_solution(&assignment)
                .then(|| self.model.objective_at(&assignment));
            if accepted.then_some(objective) != expected {
                return Err(format!("the built problem misjudges {assignment:?}"));
            }
        }
        Ok(())
    }

    /// The status, and the solutions in the order found, each of them checked.
    fn search(
        &self,
        stages: &[Stage],
        all_solutions: bool,
    ) -> Result<(Status, Vec<Vec<i64>>), String> {
        let options = Options {
            seed: self.seed,
            all_solutions,
            work_limit: Some(WORK_LIMIT),
            ..Options::default()
        };
        let mut found: Vec<Vec<i64>> = Vec::new();
        let mut record = |solution: Found| {
            found.push(
                self.built
                    .vars
                    .iter()
                    .map(|var| solution.values[var.index()])
                    .collect(),
            );
            ControlFlow::Continue(())
        };
        let outcome = solve(
            &self.built.problem,
            stages,
            &mut Vec::<Scores>::new(),
            &options,
            &mut record,
        );
        let status = outcome.map_err(|fault| fault.to_string())?.status();
        match found.iter().find(|values| !self.is_solution(values)) {
            Some(wrong) => Err(format!("{wrong:?} is not a solution")),
            None => Ok((status, found)),
        }
    }

    fn shown(&self, solutions: &[Vec<i64>]) -> BTreeSet<Vec<i64>> {
        let project = |values: &Vec<i64>| {
            self.model
                .shown
                .iter()
                .map(|&position| values[position])
                .collect()
        };
        solutions.iter().map(project).collect()
    }

    fn check_search(&self, stages: &[Stage]) -> Verdict {
        self.check_builder()?;
        let (status, found) = self.search(stages, false)?;
        if self.solutions.is_empty() {
            return expect_equal("the status", status, Status::Unsatisfiable);
        }
        if self.model.objective.is_some() {
            expect_equal("the status", status, Status::Complete)?;
            let last = found
                .last()
                .and_then(|values| self.model.objective_at(values));
            return expect_equal("the optimum", last, self.model.optimum(&self.solutions));
        }
        expect_equal("solutions when one is wanted", found.len(), 1)?;
        let (status, found) = self.search(stages, true)?;
        expect_equal("the status", status, Status::Complete)?;
        let (listed, expected) = (self.shown(&found), self.shown(&self.solutions));
        expect_equal(
            "a solution that is not listed",
            expected.difference(&listed).next(),
            None,
        )?;
        expect_equal("the number of solutions", found.len(), expected.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_problems_mean_what_their_models_do() {
        let cases: Vec<Case> = (0..1500).filter_map(Case::new).collect();
        for case in &cases {
            case.assert(case.check_builder());
        }
        let solvable = cases
            .iter()
            .filter(|case| !case.solutions.is_empty())
            .count();
        assert!(solvable > 1000, "only {solvable} models have solutions");
        assert!(cases.len() - solvable > 100, "too few models have none");
    }

    #[cfg(any(feature = "backtracking", feature = "clause-learning"))]
    mod schemas {
        use super::*;
        use crate::testing::generate::{VALUE_RULES, VARIABLE_RULES};
        use crate::{Order, Schema, ValueRule, VariableRule};

        fn stage(schema: Schema, share: u32) -> Stage {
            Stage {
                schema,
                share,
                order: schema.default_order(),
            }
        }

        /// Gives each strategy `count` models of its own.
        fn assert_each_agrees(
            strategies: impl Iterator<Item = Vec<Stage>>,
            first_seed: u64,
            count: u64,
        ) {
            for (position, stages) in (0..).zip(strategies) {
                let first = first_seed + position * count;
                assert_agrees_with_brute_force(&stages, first..first + count);
            }
        }

        #[test]
        fn every_schema_agrees() {
            let strategies = Schema::all()
                .into_iter()
                .map(|schema| vec![stage(schema, 1)]);
            assert_each_agrees(strategies, 10_000, 250);
        }

        #[test]
        fn every_variation_agrees() {
            let variations = Schema::all()
                .into_iter()
                .flat_map(|schema| schema.variations());
            assert_each_agrees(variations.map(|schema| vec![stage(schema, 1)]), 20_000, 20);
        }

        #[test]
        fn every_generic_rule_agrees() {
            let mut orders = vec![Order::default()];
            for rule in VARIABLE_RULES.into_iter().chain([VariableRule::Annotation]) {
                orders.push(Order {
                    variables: vec![rule],
                    values: Vec::new(),
                });
            }
            for rule in VALUE_RULES
                .into_iter()
                .chain([ValueRule::Annotation, ValueRule::Incumbent])
            {
                orders.push(Order {
                    variables: Vec::new(),
                    values: vec![rule],
                });
            }
            let strategies = Schema::all().into_iter().flat_map(|schema| {
                orders.iter().cloned().map(move |order| {
                    vec![Stage {
                        schema,
                        share: 1,
                        order,
                    }]
                })
            });
            assert_each_agrees(strategies, 30_000, 15);
        }

        /// A share of zero is the shortest turn, so the stages swap at almost every node.
        #[test]
        fn every_pair_of_stages_agrees() {
            let strategies = Schema::all().into_iter().flat_map(|first| {
                Schema::all()
                    .into_iter()
                    .map(move |second| vec![stage(first, 0), stage(second, 0)])
            });
            assert_each_agrees(strategies, 40_000, 50);
        }
    }
}
