//! Draws a random [`Model`] with few enough assignments to try them all.
//!
//! Most requirements are drawn again until a planted assignment meets them, since a model without
//! solutions tests little.

use std::ops::RangeInclusive;

use multitac_syntax::IntSet;

use super::dice::Dice;
use super::model::{
    Access, Binary, Comparison, Condition, Connective, Fold, Items, Model, Number, Requirement,
};
use crate::{MAX_VALUE, ValueRule, VariableRule};

const MOST_ASSIGNMENTS: u64 = 2500;
const MOST_VARS: usize = 11;
const MOST_DRAWS: usize = 30;

/// The rules that a search annotation can name.
pub const VARIABLE_RULES: [VariableRule; 7] = [
    VariableRule::InputOrder,
    VariableRule::SmallestDomain,
    VariableRule::LargestDomain,
    VariableRule::SmallestMin,
    VariableRule::LargestMax,
    VariableRule::MostConflicts,
    VariableRule::ConflictsPerValue,
];
pub const VALUE_RULES: [ValueRule; 6] = [
    ValueRule::Min,
    ValueRule::Max,
    ValueRule::Median,
    ValueRule::LowerHalf,
    ValueRule::UpperHalf,
    ValueRule::Random,
];

impl Model {
    /// The same seed always gives the same model.
    pub fn random(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let domains = domains(&mut dice);
        let any_value = |domain: &IntSet| dice.pick(&domain.iter().collect::<Vec<_>>());
        let planted = domains.iter().map(any_value).collect();
        let mut generator = Generator { dice, planted };
        let requirements = generator.several(1..=7, Generator::planted_requirement);
        let objective = generator.dice.one_in(3).then(|| generator.objective());
        let annotation = generator.several(0..=2, Generator::branching);
        let hides = generator.dice.one_in(3);
        let shown = (0..domains.len())
            .filter(|_| !hides || generator.dice.one_in(2))
            .collect();
        Self {
            domains,
            requirements,
            objective,
            shown,
            annotation,
        }
    }
}

fn domains(dice: &mut Dice) -> Vec<IntSet> {
    let shared = dice
        .one_in(3)
        .then(|| IntSet::range(dice.number(0..=1), dice.number(1..=4)));
    let mut domains = Vec::new();
    let mut assignments = 1;
    while domains.len() < MOST_VARS {
        let domain = shared.clone().unwrap_or_else(|| domain(dice));
        assignments *= domain.len();
        if assignments > MOST_ASSIGNMENTS {
            break;
        }
        domains.push(domain);
    }
    domains
}

fn domain(dice: &mut Dice) -> IntSet {
    let first = dice.number(-3..=2);
    let last = first + dice.number(1..=5);
    match dice.below(40) {
        0 => IntSet::range(first, first),
        1 => dice.subset(MAX_VALUE - 3..=MAX_VALUE),
        2 => dice.subset(-MAX_VALUE..=3 - MAX_VALUE),
        3..=4 => IntSet::range(first, last + dice.pick(&[60, 140, 300])),
        5..=7 => {
            let far = [-dice.number(30..=2000), dice.number(30..=2000)];
            dice.subset(first..=last).iter().chain(far).collect()
        }
        8..=19 => IntSet::range(0, 1),
        _ => dice.subset(first..=last),
    }
}

struct Generator {
    dice: Dice,
    planted: Vec<i64>,
}

impl Generator {
    fn several<T>(
        &mut self,
        count: RangeInclusive<i64>,
        mut draw: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        (0..self.dice.number(count)).map(|_| draw(self)).collect()
    }

    fn position(&mut self) -> usize {
        self.dice.below(self.planted.len())
    }

    fn var(&mut self) -> Number {
        Number::Var(self.position())
    }

    fn constant(&mut self, range: RangeInclusive<i64>) -> Number {
        Number::Const(self.dice.number(range))
    }

    fn branching(&mut self) -> (Vec<usize>, VariableRule, ValueRule) {
        let positions = self.several(0..=4, Self::position);
        (
            positions,
            self.dice.pick(&VARIABLE_RULES),
            self.dice.pick(&VALUE_RULES),
        )
    }

    fn objective(&mut self) -> (Number, bool) {
        let objective = if self.dice.one_in(2) {
            self.linear()
        } else {
            self.number(2)
        };
        (objective, self.dice.one_in(2))
    }

    fn linear(&mut self) -> Number {
        let counts_only = self.dice.one_in(2);
        let is_weighted = self.dice.one_in(2);
        let terms = self.several(2..=6, |this| {
            let term = match counts_only || this.dice.one_in(4) {
                true => Number::Indicator(Box::new(this.literal())),
                false => this.var(),
            };
            let weight = this.constant(if is_weighted { -4..=5 } else { 1..=1 });
            Number::Binary(Binary::Mul, Box::new([weight, term]))
        });
        Number::Fold(Fold::Sum, terms)
    }

    fn access<T>(&mut self, depth: u32, item: impl FnMut(&mut Self) -> T) -> Access<T> {
        let dimensions = self.dice.pick(&[1, 1, 1, 2]);
        let indices = self.several(dimensions..=dimensions, |this| {
            let first = this.dice.number(-1..=1);
            (
                this.number(depth),
                first,
                first + this.dice.number(0..=4 / dimensions),
            )
        });
        let length = indices
            .iter()
            .map(|(_, first, last)| last - first + 1)
            .product();
        Access {
            items: self.several(length..=length, item),
            indices,
        }
    }

    fn number(&mut self, depth: u32) -> Number {
        let Some(depth) = depth.checked_sub(1).filter(|_| !self.dice.one_in(3)) else {
            return if self.dice.one_in(5) {
                self.constant(-3..=5)
            } else {
                self.var()
            };
        };
        match self.dice.below(14) {
            0 => Number::Neg(Box::new(self.number(depth))),
            1 => Number::Abs(Box::new(self.number(depth))),
            2 => Number::Element(self.access(depth, |this| this.constant(-4..=9))),
            3 => Number::Element(self.access(depth, |this| this.number(depth))),
            4 => Number::Indicator(Box::new(self.condition(depth))),
            5 => {
                let branches = [self.number(depth), self.number(depth)];
                Number::Choose(Box::new(self.condition(depth)), Box::new(branches))
            }
            6..=7 => {
                let fold = self.dice.pick(&[Fold::Sum, Fold::Min, Fold::Max]);
                Number::Fold(fold, self.several(0..=4, |this| this.number(depth)))
            }
            _ => {
                let operator = self.dice.pick(&[
                    Binary::Add,
                    Binary::Sub,
                    Binary::Mul,
                    Binary::Div,
                    Binary::Mod,
                ]);
                Number::Binary(operator, Box::new([self.number(depth), self.number(depth)]))
            }
        }
    }

    fn compare(&mut self, sides: [Number; 2]) -> Condition {
        use Comparison::{Eq, Ge, Gt, Le, Lt, Ne};
        Condition::Compare(self.dice.pick(&[Eq, Eq, Ne, Le, Lt, Ge, Gt]), sides)
    }

    fn literal(&mut self) -> Condition {
        let position = self.position();
        let near = self.planted[position];
        let value = self.constant(near - 1..=near + 1);
        self.compare([Number::Var(position), value])
    }

    /// `a + d <= b \/ b + e <= a`, which the builder recognises.
    fn no_overlap(&mut self) -> Condition {
        let (one, other) = (self.var(), self.var());
        let mut precedes = |earlier: &Number, later: &Number| {
            let end = Number::Binary(Binary::Add, Box::new([earlier.clone(), self.amount()]));
            Condition::Compare(Comparison::Le, [end, later.clone()])
        };
        Condition::Any(vec![precedes(&one, &other), precedes(&other, &one)])
    }

    fn condition(&mut self, depth: u32) -> Condition {
        let Some(inner) = depth.checked_sub(1) else {
            let sides = [self.var(), self.var()];
            return if self.dice.one_in(3) {
                self.compare(sides)
            } else {
                self.literal()
            };
        };
        match self.dice.below(14) {
            0 => Condition::Member(self.number(inner), self.dice.subset(-2..=4)),
            1 => Condition::Element(self.access(inner, |this| this.condition(0))),
            2 => Condition::Not(Box::new(self.condition(depth))),
            3 => Condition::All(self.several(0..=3, |this| this.condition(inner))),
            4..=5 => Condition::Any(self.several(1..=4, |this| this.condition(inner))),
            6..=7 => {
                let connective =
                    self.dice
                        .pick(&[Connective::Implies, Connective::Iff, Connective::Xor]);
                Condition::Connect(
                    connective,
                    Box::new([self.condition(inner), self.condition(inner)]),
                )
            }
            8 => self.no_overlap(),
            9..=10 => {
                let sides = [self.linear(), self.number(0)];
                self.compare(sides)
            }
            _ => {
                let sides = [self.number(depth), self.number(inner)];
                self.compare(sides)
            }
        }
    }

    /// An argument of a global constraint.
    fn term(&mut self) -> Number {
        if self.dice.one_in(6) {
            self.number(1)
        } else {
            self.var()
        }
    }

    /// A number that is never negative.
    fn amount(&mut self) -> Number {
        if self.dice.one_in(3) {
            Number::Abs(Box::new(self.var()))
        } else {
            self.constant(0..=3)
        }
    }

    fn items(&mut self) -> Items {
        let items = self.several(1..=6, |this| (this.var(), this.dice.number(0..=5)));
        items.into_iter().unzip()
    }

    fn requirement(&mut self, kind: usize) -> Requirement {
        let count = self.dice.number(2..=4);
        let mut each = |draw: fn(&mut Self) -> Number| self.several(count..=count, draw);
        match kind {
            0..=1 => Requirement::AllDifferent(each(Self::term)),
            2 => Requirement::Disjunctive {
                starts: each(Self::term),
                durations: each(|this| {
                    if this.dice.one_in(6) {
                        this.var()
                    } else {
                        this.amount()
                    }
                }),
                is_strict: self.dice.one_in(2),
            },
            3..=4 => Requirement::Cumulative {
                starts: each(Self::term),
                durations: each(Self::amount),
                demands: each(Self::amount),
                capacity: if self.dice.one_in(3) {
                    self.var()
                } else {
                    self.constant(1..=4)
                },
            },
            5 => Requirement::BinPacking(self.items(), self.dice.number(3..=9)),
            6 => Requirement::BinCapacities(
                self.items(),
                self.several(2..=4, |this| this.dice.number(0..=9)),
            ),
            7 => Requirement::BinLoads(self.items(), self.several(1..=3, Self::amount)),
            8..=9 => Requirement::Cardinality {
                counts: each(Self::amount),
                values: self.several(count..=count, |this| this.dice.number(-1..=4)),
                terms: self.several(0..=6, Self::term),
            },
            10..=13 => Requirement::Holds(Condition::Any(self.several(2..=4, Self::literal))),
            _ => {
                let depth = self.dice.pick(&[0, 1, 1, 2, 2, 3]);
                Requirement::Holds(self.condition(depth))
            }
        }
    }

    fn planted_requirement(&mut self) -> Requirement {
        let kind = self.dice.below(32);
        if self.dice.one_in(12) {
            return self.requirement(kind);
        }
        for _ in 0..MOST_DRAWS {
            let requirement = self.requirement(kind);
            if requirement.holds(&self.planted) {
                return requirement;
            }
        }
        self.planted_requirement()
    }
}
