//! Grounds a search rule on an instance.

use multitac_solver::runtime::{self, Graph, Handle};
use multitac_solver::{Builder, Int, Scores};
use multitac_syntax::Array;

use super::Instance;
use crate::interpret::{Interpreter, Receivers, Slots, Value, mistyped};
use crate::plan::{RulePlan, Scalar};

impl Instance {
    /// The scores of a rule that was lowered for this instance's model.
    pub fn ground(&self, rule: &RulePlan) -> Scores {
        runtime::ground(&self.problem, |builder| match self.value(rule.target) {
            Value::VarInt(target) => self.score(builder, rule, &vec![*target].into()),
            Value::VarBool(target) => self.score(builder, rule, &vec![*target].into()),
            Value::VarInts(targets) => self.score(builder, rule, targets),
            Value::VarBools(targets) => self.score(builder, rule, targets),
            other => mistyped(other),
        })
    }

    fn score<T: Handle>(
        &self,
        builder: &Builder,
        rule: &RulePlan,
        targets: &Array<T>,
    ) -> runtime::Result<()> {
        let on = Receivers {
            builder,
            graph: &Graph::new(&self.problem),
        };
        let mut slots = Slots::new(&rule.code);
        let mut interpreter =
            Interpreter::new(&rule.code, &self.globals, &self.enums, on, &mut slots);
        let mut score = |index: &[i64], value: i64| {
            for (&local, &index) in rule.indices.iter().zip(index) {
                interpreter.bind(local, index.into());
            }
            if let Some(local) = rule.value {
                let is_boolean = rule.code.locals[local.0].ty.is(Scalar::Bool);
                interpreter.bind(
                    local,
                    if is_boolean {
                        (value != 0).into()
                    } else {
                        value.into()
                    },
                );
            }
            match rule.is_static() {
                true => interpreter.eval_as::<i64>(&rule.score).map(Int::from),
                false => interpreter.eval_as::<Int>(&rule.score),
            }
        };
        if rule.orders_values() {
            runtime::score_values(builder, targets, score)
        } else {
            runtime::score_variables(builder, targets, |index| score(index, 0))
        }
    }
}
