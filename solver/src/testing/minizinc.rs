//! Writes a [`Model`] in MiniZinc, so that it can judge everything from the parser on.

use std::fmt::{self, Display, Formatter};

use multitac_syntax::IntSet;

use super::model::{
    Access, Binary, Comparison, Condition, Connective, Fold, Model, Number, Requirement,
};

fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    format!("[{}]", items.join(", "))
}

fn variables(positions: &[usize]) -> String {
    list(positions.iter().map(|&position| Number::Var(position)))
}

fn set(set: &IntSet) -> String {
    match set.is_empty() {
        true => "{}".to_owned(),
        false => format!("({set})"),
    }
}

impl Model {
    /// What the MiniZinc model's output item prints for a solution.
    pub fn output(&self, values: &[i64]) -> String {
        list(self.shown.iter().map(|&position| values[position]))
    }
}

impl Display for Model {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "include \"globals.mzn\";")?;
        for (position, domain) in self.domains.iter().enumerate() {
            writeln!(f, "var {}: {};", set(domain), Number::Var(position))?;
        }
        for requirement in &self.requirements {
            writeln!(f, "constraint {requirement};")?;
        }
        write!(f, "solve")?;
        for (positions, ..) in &self.annotation {
            let variables = variables(positions);
            write!(f, " :: int_search({variables}, first_fail, indomain_max)")?;
        }
        match &self.objective {
            Some((objective, true)) => writeln!(f, " maximize {objective};")?,
            Some((objective, false)) => writeln!(f, " minimize {objective};")?,
            None => writeln!(f, " satisfy;")?,
        }
        writeln!(f, "output [show({})];", variables(&self.shown))
    }
}

impl<T: Display> Display for Access<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "array{}d(", self.indices.len())?;
        for (_, first, last) in &self.indices {
            write!(f, "{first}..{last}, ")?;
        }
        let indices = self.indices.iter().map(|(index, ..)| index);
        write!(f, "{}){}", list(&self.items), list(indices))
    }
}

impl Display for Number {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Const(value) => write!(f, "({value})"),
            Self::Var(position) => write!(f, "x{position}"),
            Self::Neg(inner) => write!(f, "(-{inner})"),
            Self::Abs(inner) => write!(f, "abs({inner})"),
            Self::Binary(operator, sides) => {
                let symbol = match operator {
                    Binary::Add => "+",
                    Binary::Sub => "-",
                    Binary::Mul => "*",
                    Binary::Div => "div",
                    Binary::Mod => "mod",
                };
                write!(f, "({} {symbol} {})", sides[0], sides[1])
            }
            Self::Fold(Fold::Sum, terms) => write!(f, "sum({})", list(terms)),
            Self::Fold(Fold::Min, terms) => write!(f, "min({})", list(terms)),
            Self::Fold(Fold::Max, terms) => write!(f, "max({})", list(terms)),
            Self::Element(access) => access.fmt(f),
            Self::Indicator(condition) => write!(f, "bool2int({condition})"),
            Self::Choose(condition, branches) => match &**branches {
                [
                    then @ (Self::Const(_) | Self::Var(_)),
                    otherwise @ (Self::Const(_) | Self::Var(_)),
                ] => {
                    write!(f, "if {condition} then {then} else {otherwise} endif")
                }
                // MiniZinc's `if` would forgive an undefined branch that is not chosen.
                [then, otherwise] => write!(f, "[{otherwise}, {then}][1 + bool2int({condition})]"),
            },
        }
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Compare(comparison, [left, right]) => {
                let symbol = match comparison {
                    Comparison::Eq => "=",
                    Comparison::Ne => "!=",
                    Comparison::Le => "<=",
                    Comparison::Lt => "<",
                    Comparison::Ge => ">=",
                    Comparison::Gt => ">",
                };
                write!(f, "({left} {symbol} {right})")
            }
            Self::Member(number, members) => write!(f, "({number} in {})", set(members)),
            Self::Element(access) => access.fmt(f),
            Self::Not(inner) => write!(f, "(not {inner})"),
            Self::All(parts) => write!(f, "forall({})", list(parts)),
            Self::Any(parts) => write!(f, "exists({})", list(parts)),
            Self::Connect(connective, sides) => {
                let symbol = match connective {
                    Connective::Implies => "->",
                    Connective::Iff => "<->",
                    Connective::Xor => "xor",
                };
                write!(f, "({} {symbol} {})", sides[0], sides[1])
            }
        }
    }
}

impl Display for Requirement {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (name, arguments) = match self {
            Self::Holds(condition) => return condition.fmt(f),
            Self::AllDifferent(terms) => ("all_different", vec![list(terms)]),
            Self::Disjunctive {
                starts,
                durations,
                is_strict,
            } => (
                if *is_strict {
                    "disjunctive_strict"
                } else {
                    "disjunctive"
                },
                vec![list(starts), list(durations)],
            ),
            Self::Cumulative {
                starts,
                durations,
                demands,
                capacity,
            } => (
                "cumulative",
                vec![
                    list(starts),
                    list(durations),
                    list(demands),
                    capacity.to_string(),
                ],
            ),
            Self::BinPacking((bins, sizes), capacity) => (
                "bin_packing",
                vec![capacity.to_string(), list(bins), list(sizes)],
            ),
            Self::BinCapacities((bins, sizes), capacities) => (
                "bin_packing_capa",
                vec![list(capacities), list(bins), list(sizes)],
            ),
            Self::BinLoads((bins, sizes), loads) => (
                "bin_packing_load",
                vec![list(loads), list(bins), list(sizes)],
            ),
            Self::Cardinality {
                terms,
                values,
                counts,
            } => (
                "global_cardinality",
                vec![list(terms), list(values), list(counts)],
            ),
        };
        write!(f, "{name}({})", arguments.join(", "))
    }
}
