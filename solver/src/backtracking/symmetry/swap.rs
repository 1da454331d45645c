//! Proves that swapping two values throughout a group of variables leaves a problem unchanged.
//!
//! The image of every definition and constraint must be in the problem already. Whatever is not
//! understood counts against the swap, so a symmetry can be missed but never invented.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Constraint, Function, Linear, Lit, Problem, Relation, Sum, Test, Var, Work};

/// Set-up cannot be paused, so no further swap is tried after this much work.
const MOST_WORK: Work = 50_000_000;

const WORK_PER_VISIT: Work = 10;
const WORK_PER_LOOKUP: Work = 80;

/// The problem's statements, each in a form that does not depend on the order of its terms.
struct Index {
    defined: FxHashMap<Function, Var>,
    required: FxHashSet<Function>,
}

pub struct Prover<'a> {
    problem: &'a Problem,
    /// Built on demand: not-equals and global constraints do without it.
    index: OnceCell<Index>,
    work: Work,
}

/// One swap, with what it does to the defined variables seen so far.
struct Swap<'a> {
    problem: &'a Problem,
    is_member: &'a dyn Fn(Var) -> bool,
    values: (i64, i64),
    images: Vec<Var>,
}

impl<'a> Prover<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            index: OnceCell::new(),
            work: 0,
        }
    }

    pub fn work(&self) -> Work {
        let indexed = self
            .index
            .get()
            .map_or(0, |index| index.defined.len() + index.required.len());
        self.work + WORK_PER_LOOKUP * indexed as Work
    }

    pub fn can_swap(&mut self, is_member: &dyn Fn(Var) -> bool, low: i64, high: i64) -> bool {
        if self.work > MOST_WORK {
            return false;
        }
        let problem = self.problem;
        let treats_alike =
            |var: Var| problem.domain(var).contains(low) == problem.domain(var).contains(high);
        self.work += WORK_PER_VISIT * problem.var_count() as Work;
        if !problem
            .vars()
            .filter(|&var| is_member(var))
            .all(treats_alike)
        {
            return false;
        }
        let mut swap = Swap {
            problem,
            is_member,
            values: (low, high),
            images: problem.vars().collect(),
        };
        for definition in problem.definitions() {
            match self.image_of(definition.var, &definition.function, &swap) {
                Some(image) => swap.images[definition.var.index()] = image,
                None => return false,
            }
        }
        problem
            .objective()
            .is_none_or(|objective| swap.ignores(objective.var))
            && problem
                .constraints()
                .iter()
                .all(|constraint| self.preserves(constraint, &swap))
    }

    fn index(&mut self) -> &Index {
        self.work += WORK_PER_LOOKUP;
        let problem = self.problem;
        self.index.get_or_init(|| {
            let definitions = problem.definitions().iter();
            Index {
                defined: definitions
                    .map(|def| (sorted(def.function.clone()), def.var))
                    .collect(),
                required: problem
                    .constraints()
                    .iter()
                    .filter_map(as_function)
                    .map(sorted)
                    .collect(),
            }
        })
    }

    /// The variable that takes over the value of `var`.
    fn image_of(&mut self, var: Var, function: &Function, swap: &Swap) -> Option<Var> {
        self.work += WORK_PER_LOOKUP;
        let image = swap.function(function)?;
        if image == *function {
            return Some(var);
        }
        let (image, original) = (sorted(image), sorted(function.clone()));
        let defined = &self.index().defined;
        // Two variables with one function would share an image, and the swap must be one to one.
        let image = *defined
            .get(&image)
            .filter(|_| defined.get(&original) == Some(&var))?;
        (self.problem.domain(image) == self.problem.domain(var)).then_some(image)
    }

    fn preserves(&mut self, constraint: &Constraint, swap: &Swap) -> bool {
        let (mut only_members, mut is_ignored) = (true, true);
        constraint.for_each_var(&mut |var| {
            self.work += WORK_PER_VISIT;
            only_members &= (swap.is_member)(var);
            is_ignored &= swap.ignores(var);
        });
        let (low, high) = swap.values;
        match constraint {
            _ if is_ignored => true,
            Constraint::Member(..) => true,
            Constraint::NotEqual(..) | Constraint::AllDifferent(_) => only_members,
            Constraint::BinPacking(packing) => {
                let capacity = |bin: i64| {
                    packing
                        .capacities
                        .get(usize::try_from(bin - packing.first_bin).ok()?)
                };
                only_members && capacity(low) == capacity(high)
            }
            Constraint::Cardinality(cardinality) => {
                let count = |value: i64| cardinality.counts.iter().find(|entry| entry.0 == value);
                let count_var = |value: i64| count(value).map(|entry| entry.1);
                cardinality.vars.iter().all(|&var| (swap.is_member)(var))
                    && cardinality
                        .counts
                        .iter()
                        .all(|&(_, count)| swap.ignores(count))
                    && count_var(low) == count_var(high)
            }
            _ => as_function(constraint).is_some_and(|function| match swap.function(&function) {
                Some(image) => image == function || self.index().required.contains(&sorted(image)),
                None => false,
            }),
        }
    }
}

impl Swap<'_> {
    /// Whether `var` has the same value after the swap.
    fn ignores(&self, var: Var) -> bool {
        self.var(var) == Some(var)
    }

    /// A member has no image where it stands for a number.
    fn var(&self, var: Var) -> Option<Var> {
        (!(self.is_member)(var)).then(|| self.images[var.index()])
    }

    fn lit(&self, lit: Lit) -> Option<Lit> {
        if let Some(var) = self.var(lit.var) {
            return Some(Lit { var, ..lit });
        }
        let (low, high) = self.values;
        let domain = self.problem.domain(lit.var);
        match lit.test {
            _ if lit.accepts(low) == lit.accepts(high) || !domain.contains(low) => Some(lit),
            Test::Equals | Test::Differs => Some(Lit {
                value: low + high - lit.value,
                ..lit
            }),
            _ => (domain.len() == 2).then(|| !lit),
        }
    }

    fn sum(&self, sum: &Sum) -> Option<Sum> {
        let vars = sum
            .vars
            .iter()
            .map(|&(weight, var)| Some((weight, self.var(var)?)));
        let lits = sum
            .lits
            .iter()
            .map(|&(weight, lit)| Some((weight, self.lit(lit)?)));
        Some(Sum {
            vars: vars.collect::<Option<_>>()?,
            lits: lits.collect::<Option<_>>()?,
        })
    }

    /// Whether `linear` only says that two members are equal, or that they differ.
    fn compares_members(&self, linear: &Linear) -> bool {
        let are_members = |(left, right)| (self.is_member)(left) && (self.is_member)(right);
        linear.relation != Relation::AtMost
            && linear.bound == 0
            && linear.as_difference().is_some_and(are_members)
    }

    fn function(&self, function: &Function) -> Option<Function> {
        let vars = |vars: &[Var]| vars.iter().map(|&var| self.var(var)).collect::<Option<_>>();
        Some(match function {
            Function::Compare(linear) if self.compares_members(linear) => function.clone(),
            Function::Compare(linear) => Function::Compare(Linear {
                sum: self.sum(&linear.sum)?,
                ..*linear
            }),
            Function::Sum(sum, constant) => Function::Sum(self.sum(sum)?, *constant),
            Function::All(lits) => Function::All(
                lits.iter()
                    .map(|&lit| self.lit(lit))
                    .collect::<Option<_>>()?,
            ),
            Function::Same(left, right) => Function::Same(self.lit(*left)?, self.lit(*right)?),
            Function::Min(arguments) => Function::Min(vars(arguments)?),
            Function::Max(arguments) => Function::Max(vars(arguments)?),
            _ => {
                let mut is_ignored = true;
                function.for_each_var(&mut |var| is_ignored &= self.ignores(var));
                is_ignored.then(|| function.clone())?
            }
        })
    }
}

/// A clause is known by the conjunction of its literals, which no other constraint is.
fn as_function(constraint: &Constraint) -> Option<Function> {
    match constraint {
        Constraint::Clause(lits) => Some(Function::All(lits.clone())),
        Constraint::Linear(linear) => Some(Function::Compare(linear.clone())),
        _ => None,
    }
}

fn sorted(mut function: Function) -> Function {
    match &mut function {
        Function::All(lits) => lits.sort_unstable(),
        Function::Sum(sum, _) | Function::Compare(Linear { sum, .. }) => {
            sum.vars.sort_unstable();
            sum.lits.sort_unstable();
        }
        Function::Min(vars) | Function::Max(vars) => vars.sort_unstable(),
        Function::Same(left, right) => {
            let spellings = [
                (*left, *right),
                (*right, *left),
                (!*left, !*right),
                (!*right, !*left),
            ];
            (*left, *right) = spellings.into_iter().min().unwrap_or(spellings[0]);
        }
        _ => {}
    }
    function
}
