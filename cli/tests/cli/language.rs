//! Every operator, and awkward names and text, mean the same in a generated crate.

use std::collections::HashSet;
use std::sync::LazyLock;

use multitac_model::Model;
use multitac_model::plan::{Code, Expr, ExprKind, Op, Role};
use multitac_synth::Strategy;

use crate::crates::{Specimen, scratch, specimens};
use crate::support::{data_beside, fixture, write};

pub static SPECIMENS: LazyLock<Vec<Specimen>> = LazyLock::new(|| {
    let models = ["awkward.mzn", "empty.mzn", "fixed.mzn", "variables.mzn"];
    let paths = models.map(fixture).into_iter();
    let paths = paths.chain([write(scratch("inputs/deep.mzn"), &deep_model())]);
    paths.map(Specimen::untuned).collect()
});

/// Chains that nest far deeper than rustfmt can follow.
fn deep_model() -> String {
    let terms: Vec<_> = (1..=200).map(|i| format!("{i} * x")).collect();
    let branches = (1..=40).map(|i| format!("elseif x = {i} then [1, {i}][x - 1] "));
    format!(
        "var 0..3: x; constraint {} > 0; constraint x = if x = 0 then 0 {}else 1 endif;",
        terms.join(" + "),
        String::from_iter(branches)
    )
}

#[test]
fn both_programs_print_the_same_in_every_mode() {
    for specimen in SPECIMENS.iter() {
        for mode in ["item", "dzn", "json"] {
            let ran = specimen.agreed(
                &data_beside(&specimen.model),
                &["-a", "--output-mode", mode],
            );
            assert!(ran.is_complete() && !ran.solutions().is_empty(), "{ran:?}");
        }
    }
}

fn operators(specimen: &Specimen) -> HashSet<Op> {
    fn bodies(code: &Code) -> impl Iterator<Item = &Expr> {
        code.functions.iter().map(|function| &function.body)
    }
    let model = Model::read(&specimen.model).unwrap();
    let strategy = specimen
        .strategy
        .as_deref()
        .map(|path| Strategy::read(path).unwrap());
    let (plan, lowered) = (
        model.plan(),
        strategy.unwrap_or_default().lower(&model).unwrap(),
    );
    let mut roots: Vec<&Expr> = bodies(&plan.code)
        .chain(bodies(&plan.output.code))
        .collect();
    roots.extend(&plan.output.text);
    roots.extend(lowered.rules.iter().map(|rule| &rule.score));
    for declaration in &plan.declarations {
        if let Role::Defined(definition) = &declaration.role {
            roots.push(definition);
        }
    }
    for statement in plan
        .constraints
        .iter()
        .flat_map(|item| &item.body)
        .chain(&plan.search)
    {
        statement.for_each_expr(&mut |expr| roots.push(expr));
    }
    let mut found = HashSet::new();
    for root in roots {
        root.walk(&mut |expr| {
            if let ExprKind::Op(op, _) = expr.kind {
                found.insert(op);
            }
        });
    }
    found
}

#[test]
fn the_generated_crates_use_every_operator() {
    let used: HashSet<Op> = specimens().flat_map(operators).collect();
    let unused: Vec<_> = Op::ALL.iter().filter(|op| !used.contains(op)).collect();
    assert!(
        unused.is_empty(),
        "no model in tests/models uses {unused:?}"
    );
}
