//! Random problems of one constraint or definition each, and a test for each kind.

use std::ops::RangeInclusive;

use multitac_syntax::IntSet;

use super::{Harness, Verdict, propagators_of};
use crate::problem::Variable;
use crate::propagators::{Propagate, Propagator};
use crate::testing::dice::Dice;
use crate::{
    BinPacking, Cardinality, Constraint, Cumulative, Definition, Function, Linear, Lit, MAX_VALUE,
    Problem, Relation, Role, Sum, Task, Test, Var,
};

const CASES: u64 = 120;
const MOST_ASSIGNMENTS: u64 = 700;

/// A problem being drawn.
pub struct Case {
    pub dice: Dice,
    pub problem: Problem,
}

pub type Kind = fn(&mut Case);

impl Case {
    pub fn new(seed: u64) -> Self {
        Self {
            dice: Dice::new(seed),
            problem: Problem::default(),
        }
    }

    pub fn new_var(&mut self, domain: IntSet) -> Var {
        let (declared, role) = (domain.clone(), Role::Decision);
        self.problem.variables.push(Variable {
            declared,
            domain,
            role,
        });
        Var::from_index(self.problem.var_count() - 1)
    }

    pub fn post(&mut self, constraint: Constraint) {
        self.problem.constraints.push(constraint);
    }

    pub fn define(&mut self, domain: IntSet, function: Function) {
        let var = self.new_var(domain);
        self.problem.definitions.push(Definition { var, function });
    }

    fn within(&mut self, range: RangeInclusive<i64>) -> IntSet {
        let (min, max) = range.into_inner();
        let trim = (max - min + 1) / 3;
        let (from_min, from_max) = (self.dice.number(0..=trim), self.dice.number(0..=trim));
        self.dice.subset(min + from_min..=max - from_max)
    }

    /// A variable within `range`. Now and then it is one that is already in use.
    fn var(&mut self, range: RangeInclusive<i64>) -> Var {
        let allowed = IntSet::range(*range.start(), *range.end());
        let used: Vec<Var> = self
            .problem
            .vars()
            .filter(|&var| self.problem.domain(var).is_subset(&allowed))
            .collect();
        if !used.is_empty() && self.dice.one_in(10) {
            return self.dice.pick(&used);
        }
        let domain = self.within(range);
        self.new_var(domain)
    }

    /// A variable within `range` that is mostly a constant.
    fn amount(&mut self, range: RangeInclusive<i64>) -> Var {
        let value = self.dice.number(range.clone());
        if self.dice.one_in(4) {
            self.var(range)
        } else {
            self.new_var(IntSet::range(value, value))
        }
    }

    fn several<T>(
        &mut self,
        count: RangeInclusive<i64>,
        mut draw: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        (0..self.dice.number(count)).map(|_| draw(self)).collect()
    }

    fn vars(&mut self, count: RangeInclusive<i64>, range: RangeInclusive<i64>) -> Vec<Var> {
        self.several(count, |case| case.var(range.clone()))
    }

    fn lit(&mut self) -> Lit {
        let test = self
            .dice
            .pick(&[Test::Equals, Test::Differs, Test::AtMost, Test::AtLeast]);
        Lit::new(self.var(-1..=2), test, self.dice.number(0..=1))
    }

    fn task(&mut self, last_start: i64) -> Task {
        Task {
            start: self.var(-1..=last_start),
            duration: self.amount(0..=3),
        }
    }

    fn sum(&mut self) -> Sum {
        let weights = [-3, -2, -1, -1, -1, 1, 1, 1, 2, 5];
        let mut vars = self.several(0..=3, |case| (case.dice.pick(&weights), case.var(-2..=3)));
        vars.sort_by_key(|&(_, var)| var);
        vars.dedup_by_key(|&mut (_, var)| var);
        let most_lits = self.dice.pick(&[0, 4]);
        let lits = self.several(0..=most_lits, |case| (case.dice.number(1..=4), case.lit()));
        Sum { vars, lits }
    }

    fn compare(&mut self, sum: Sum, bound: i64) -> Linear {
        let relation = self
            .dice
            .pick(&[Relation::AtMost, Relation::Equals, Relation::Differs]);
        Linear {
            sum,
            relation,
            bound,
        }
    }

    fn linear(&mut self) -> Linear {
        let (sum, bound) = (self.sum(), self.dice.number(-3..=7));
        self.compare(sum, bound)
    }

    fn define_within(&mut self, range: RangeInclusive<i64>, function: Function) {
        let domain = self.within(range);
        self.define(domain, function);
    }

    fn assignment_count(&self) -> u64 {
        self.problem
            .vars()
            .map(|var| self.problem.domain(var).len())
            .fold(1, u64::saturating_mul)
    }
}

/// Checks cases of `kind` on domains that record holes, on wide ones and on a mix. Returns how many
/// explanations were checked.
pub fn check<P: Propagate>(kind: Kind, wrap: impl Fn(Propagator) -> P) -> Verdict<usize> {
    let drawn = (0..).map(|seed| {
        let mut case = Case::new(seed);
        kind(&mut case);
        (seed, case)
    });
    let small = drawn.filter(|(_, case)| case.assignment_count() <= MOST_ASSIGNMENTS);
    let mut explained = 0;
    for (seed, Case { mut dice, problem }) in small.take(CASES as usize) {
        let mixed = problem.vars().map(|_| dice.one_in(2)).collect();
        for records_holes in [
            vec![true; problem.var_count()],
            vec![false; problem.var_count()],
            mixed,
        ] {
            let propagators = propagators_of(&problem, &records_holes)
                .into_iter()
                .map(&wrap);
            let mut harness = Harness::new(&problem, &records_holes, propagators.collect());
            let locate = |(flaw, context)| {
                (
                    flaw,
                    format!("{context}\nseed {seed}, {records_holes:?}\n{problem:?}"),
                )
            };
            harness.check(&mut dice).map_err(locate)?;
            explained += harness.explained;
        }
    }
    Ok(explained)
}

/// Declares each kind of case as a function, and a test of the same name.
macro_rules! kinds {
    ($($(#[$doc:meta])* fn $name:ident($case:ident) $body:block)*) => {
        $($(#[$doc])* pub fn $name($case: &mut Case) $body)*

        mod propagation_is_right_for {
            $(#[test]
            fn $name() {
                match super::check(super::$name, |propagator| propagator) {
                    Ok(explained) => assert!(explained > 100, "only {explained} explanations"),
                    Err((flaw, context)) => panic!("{flaw:?}: {context}"),
                }
            })*
        }
    };
}

kinds! {
    fn holes(case) {
        let domain = (-9..=9).filter(|&value| value == 0 || case.dice.one_in(2)).collect();
        case.new_var(domain);
    }

    fn clause(case) {
        let lits = case.several(1..=4, Case::lit);
        case.post(Constraint::Clause(lits));
    }

    fn not_equal(case) {
        let (left, right) = (case.var(-1..=3), case.var(-1..=3));
        case.post(Constraint::NotEqual(left, right));
    }

    fn difference(case) {
        let (before, after) = (case.var(-4..=6), case.var(-4..=6));
        let gap = case.dice.number(-4..=4);
        case.post(Constraint::Difference { before, gap, after });
    }

    fn linear(case) {
        let linear = case.linear();
        case.post(Constraint::Linear(linear));
    }

    fn reified_linear(case) {
        let linear = case.linear();
        case.define(IntSet::range(0, 1), Function::Compare(linear));
    }

    /// Two variables with unit weights, which get primitives of their own.
    fn reified_pair(case) {
        let vars = case.several(2..=2, |case| {
            let domain = case.within(-3..=4);
            (case.dice.pick(&[-1, 1]), case.new_var(domain))
        });
        let bound = case.dice.number(-2..=2);
        let linear = case.compare(Sum { vars, lits: Vec::new() }, bound);
        let domain = case.dice.subset(0..=1);
        case.define(domain, Function::Compare(linear));
    }

    fn sum(case) {
        let function = Function::Sum(case.sum(), case.dice.number(-2..=2));
        case.define_within(-5..=9, function);
    }

    fn all(case) {
        let lits = case.several(0..=3, Case::lit);
        case.define(IntSet::range(0, 1), Function::All(lits));
    }

    fn same(case) {
        let function = Function::Same(case.lit(), case.lit());
        case.define(IntSet::range(0, 1), function);
    }

    fn lookup(case) {
        let (index, first) = (case.var(-2..=11), case.dice.number(-1..=2));
        let spread = case.dice.pick(&[1, 1, 30]);
        let table = case.several(1..=11, |case| spread * case.dice.number(-3..=5));
        let results = case.within(-3..=5).iter().map(|value| spread * value).collect();
        case.define(results, Function::Lookup { index, first, table });
    }

    fn element(case) {
        let (index, first) = (case.var(-1..=3), case.dice.number(-1..=1));
        let items = case.vars(1..=3, -1..=3);
        case.define_within(-1..=3, Function::Element { index, first, items });
    }

    fn product(case) {
        let function = Function::Product(case.var(-4..=4), case.var(-4..=4));
        case.define_within(-9..=12, function);
    }

    fn square(case) {
        let root = case.var(-6..=6);
        case.define_within(-3..=30, Function::Product(root, root));
    }

    fn quotient(case) {
        let function = Function::Quotient(case.var(-9..=9), case.var(-4..=4));
        case.define_within(-5..=5, function);
    }

    fn remainder(case) {
        let function = Function::Remainder(case.var(-9..=9), case.var(-5..=5));
        case.define_within(-4..=4, function);
    }

    fn arithmetic_at_the_limits(case) {
        let near = |case: &mut Case| {
            let middle = case.dice.pick(&[2 - MAX_VALUE, 0, MAX_VALUE - 2]);
            middle - 2..=middle + 2
        };
        let [left, right, result] = [near(case), near(case), near(case)];
        let function = case.dice.pick(&[Function::Product, Function::Quotient, Function::Remainder]);
        let function = function(case.var(left), case.var(right));
        case.define_within(result, function);
    }

    fn min(case) {
        let items = case.vars(1..=3, -2..=3);
        case.define_within(-3..=3, Function::Min(items));
    }

    fn max(case) {
        let items = case.vars(1..=3, -2..=3);
        case.define_within(-2..=4, Function::Max(items));
    }

    /// A far value takes it beyond one window.
    fn all_different(case) {
        let mut vars = case.vars(2..=5, -1..=3);
        if case.dice.one_in(2) {
            let domain = case.within(0..=2).union(&IntSet::range(70, 70));
            vars.push(case.new_var(domain));
        }
        case.post(Constraint::AllDifferent(vars));
    }

    fn disjunctive(case) {
        let tasks = case.several(3..=4, |case| case.task(6));
        case.post(Constraint::Disjunctive(tasks));
    }

    fn cumulative(case) {
        let tasks = case.several(2..=4, |case| case.task(3));
        let demands = tasks.iter().map(|_| case.amount(0..=3)).collect();
        let capacity = case.amount(1..=4);
        case.post(Constraint::Cumulative(Box::new(Cumulative { tasks, demands, capacity })));
    }

    /// Empty bins in front put the others on both sides of a window's edge.
    fn bin_packing(case) {
        let bin_of_item = case.vars(2..=6, 0..=3);
        let sizes = bin_of_item.iter().map(|_| case.dice.number(0..=6)).collect();
        let mut capacities = vec![0; case.dice.pick(&[0, 0, 62])];
        let first_bin = case.dice.number(0..=1) - capacities.len() as i64;
        capacities.extend(case.several(2..=4, |case| case.dice.number(3..=9)));
        let packing = BinPacking { bin_of_item, sizes, first_bin, capacities };
        case.post(Constraint::BinPacking(Box::new(packing)));
    }

    fn cardinality(case) {
        let vars = case.vars(0..=5, 0..=2);
        let mut counts = Vec::new();
        for value in [2, -63, 0, 1] {
            if !case.dice.one_in(3) {
                counts.push((value, if value < 0 { case.var(-1..=1) } else { case.amount(0..=3) }));
            }
        }
        case.post(Constraint::Cardinality(Box::new(Cardinality { vars, counts })));
    }
}
