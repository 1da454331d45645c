//! Finite differencing: keeps a rule's counts and sums in step with a search.
//!
//! Between calls, every entry of `values` is what its function gives for the signals as they were
//! last seen. A changed signal pushes only its difference through the gates that read it.

use crate::{Definition, Domains, Function, Lit, Problem, Relation, Sum, Var, Work};

const WORK_PER_SIGNAL: Work = 2;
const WORK_PER_WIRE: Work = 3;

/// What a rule reads of a variable during search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signal {
    IsFixed(Var),
    Min(Var),
    Max(Var),
}

impl Signal {
    #[inline]
    fn read(self, domains: &impl Domains) -> i64 {
        match self {
            Self::IsFixed(var) => domains.is_fixed(var).into(),
            Self::Min(var) => domains.min(var),
            Self::Max(var) => domains.max(var),
        }
    }
}

/// How a gate's value follows from its running total.
#[derive(Clone, Debug)]
enum Output {
    Total,
    Compare(Relation, i64),
    /// Not a sum, so it is evaluated afresh.
    Afresh(Box<Function>),
}

#[derive(Clone, Debug)]
struct Gate {
    var: Var,
    total: i64,
    output: Output,
}

/// Adds `weight` times its source to a gate, or `weight` alone while the source passes `test`.
#[derive(Clone, Copy, Debug)]
struct Wire {
    gate: usize,
    weight: i64,
    test: Option<Lit>,
}

#[derive(Clone, Debug)]
pub struct Counters {
    signals: Vec<(Signal, Var)>,
    gates: Vec<Gate>,
    /// The wires that leave each variable.
    wires: Vec<Vec<Wire>>,
    values: Vec<i64>,
    /// Changes not yet pushed on: a variable, its old value and its new one.
    pending: Vec<(Var, i64, i64)>,
}

impl Counters {
    /// `circuit` holds the rule's definitions, over one input variable for each signal.
    pub fn new(circuit: Problem, signals: Vec<(Signal, Var)>) -> Self {
        let mut values: Vec<i64> = circuit.vars().map(|var| circuit.bounds(var).0).collect();
        circuit.complete(&mut values);
        let mut counters = Self {
            signals,
            gates: Vec::with_capacity(circuit.definitions.len()),
            wires: vec![Vec::new(); values.len()],
            values,
            pending: Vec::new(),
        };
        for definition in circuit.definitions {
            counters.add_gate(definition);
        }
        counters
    }

    fn add_gate(&mut self, Definition { var, function }: Definition) {
        let (sum, constant, output) = match function {
            Function::Sum(sum, constant) => (sum, constant, Output::Total),
            Function::Compare(linear) => (
                linear.sum,
                0,
                Output::Compare(linear.relation, linear.bound),
            ),
            Function::All(lits) => {
                let lits = lits.into_iter().map(|lit| (1, !lit)).collect();
                let failures = Sum {
                    vars: Vec::new(),
                    lits,
                };
                (failures, 0, Output::Compare(Relation::AtMost, 0))
            }
            other => {
                let mut arguments = Sum::default();
                other.for_each_var(&mut |argument| arguments.vars.push((1, argument)));
                (arguments, 0, Output::Afresh(Box::new(other)))
            }
        };
        let gate = self.gates.len();
        for &(weight, source) in &sum.vars {
            self.wires[source.index()].push(Wire {
                gate,
                weight,
                test: None,
            });
        }
        for &(weight, lit) in &sum.lits {
            self.wires[lit.var.index()].push(Wire {
                gate,
                weight,
                test: Some(lit),
            });
        }
        let total = sum.evaluate(&self.values) + constant;
        self.gates.push(Gate { var, total, output });
    }

    pub fn is_static(&self) -> bool {
        self.signals.is_empty()
    }

    #[inline]
    pub fn value(&self, var: Var) -> i64 {
        self.values[var.index()]
    }

    pub fn refresh(&mut self, domains: &impl Domains) -> Work {
        for &(signal, input) in &self.signals {
            let new = signal.read(domains);
            let seen = &mut self.values[input.index()];
            if *seen != new {
                self.pending
                    .push((input, std::mem::replace(seen, new), new));
            }
        }
        WORK_PER_SIGNAL * self.signals.len() as Work + self.settle()
    }

    /// Pushes changes in the order they were made, so each total passes through real states only.
    fn settle(&mut self) -> Work {
        let mut work = 0;
        let mut next = 0;
        while let Some(&(source, old, new)) = self.pending.get(next) {
            next += 1;
            let wires = &self.wires[source.index()];
            work += WORK_PER_WIRE * (1 + wires.len() as Work);
            for wire in wires {
                let change = match wire.test {
                    Some(test) => i64::from(test.accepts(new)) - i64::from(test.accepts(old)),
                    None => new - old,
                };
                let gate = &mut self.gates[wire.gate];
                gate.total += wire.weight * change;
                let before = self.values[gate.var.index()];
                let after = match &gate.output {
                    Output::Total => gate.total,
                    Output::Compare(relation, bound) => relation.holds(gate.total, *bound).into(),
                    Output::Afresh(function) => {
                        function.for_each_var(&mut |_| work += WORK_PER_WIRE);
                        function.evaluate(&self.values).unwrap_or(before)
                    }
                };
                self.values[gate.var.index()] = after;
                if after != before && !self.wires[gate.var.index()].is_empty() {
                    self.pending.push((gate.var, before, after));
                }
            }
        }
        self.pending.clear();
        work
    }
}
