//! Prints formulas and rules as MiniZinc, in the model's own names.

use itertools::Itertools;
use multitac_model::vocabulary::{Form as Holding, RelationId, SortId, SortKind, Source};
use multitac_syntax::quote_identifier;

use crate::Language;
use crate::formula::{
    Arguments, Atom, Connective, Element, Form, Formula, Guard, Literal, Over, Quantity, Term,
    Variable,
};
use crate::rule::{Choice, Fold, Generator, Preference, Score, Target};

impl Language<'_> {
    /// The text that `Model::lower_rule` reads.
    pub fn print_rule(&self, target: Target, preference: &Preference) -> String {
        let mut printer = Printer::new(self, &target.scope(self.vocabulary));
        let mut head = printer.element(target.element(self.vocabulary));
        if let (Choice::Value, Some((value, _))) = (target.choice, printer.scope.last()) {
            head = format!("{head} = {value}");
        }
        match preference {
            Preference::If(condition) => {
                format!("prefer {head} if {}", printer.formula(condition, None))
            }
            Preference::Most(score) => format!("prefer {head} with most {}", printer.score(score)),
            Preference::Least(score) => {
                format!("prefer {head} with least {}", printer.score(score))
            }
        }
    }

    /// A formula over variables of these sorts, which get names of the printer's choosing.
    pub fn print_formula(&self, scope: &[SortId], formula: &Formula) -> String {
        Printer::new(self, scope).formula(formula, None)
    }
}

struct Printer<'a> {
    language: &'a Language<'a>,
    /// What stands for each variable, and its sort.
    scope: Vec<(String, SortId)>,
}

/// The generators of one guard, and the condition on them if it needs one.
struct Loop {
    generators: String,
    condition: Option<String>,
}

impl Loop {
    fn text(self, filter: Option<String>) -> String {
        let conditions = self.condition.into_iter().chain(filter).join(" /\\ ");
        if conditions.is_empty() {
            return self.generators;
        }
        format!("{} where {conditions}", self.generators)
    }
}

impl<'a> Printer<'a> {
    fn new(language: &'a Language<'a>, sorts: &[SortId]) -> Self {
        let scope = Vec::new();
        let mut printer = Self { language, scope };
        for &sort in sorts {
            printer.declare(sort);
        }
        printer
    }

    /// Names a variable by its sort's initial, or the next letter that is free.
    fn declare(&mut self, sort: SortId) -> String {
        let vocabulary = self.language.vocabulary;
        let initial = match &vocabulary[sort].kind {
            SortKind::Listed { text, .. } => text.chars().next().filter(char::is_ascii_alphabetic),
            SortKind::Values => Some('x'),
            SortKind::Boolean => Some('b'),
        };
        let initial = initial.map_or('i', |letter| letter.to_ascii_lowercase());
        let letters = (initial..='z').chain('a'..initial).map(String::from);
        let mut names = letters.chain((1..).map(|number: u64| format!("{initial}{number}")));
        let is_free = |name: &String| {
            !vocabulary.names.contains(name) && self.scope.iter().all(|(used, _)| used != name)
        };
        let name = names.find(is_free).unwrap_or_default();
        self.scope.push((name.clone(), sort));
        name
    }

    fn variable(&self, variable: Variable) -> &str {
        &self.scope[usize::from(variable)].0
    }

    fn access(&self, array: &str, indices: &[Variable]) -> String {
        if indices.is_empty() {
            return quote_identifier(array).to_string();
        }
        let indices = indices.iter().map(|&index| self.variable(index)).join(", ");
        format!("{}[{indices}]", quote_identifier(array))
    }

    fn element(&self, element: Element) -> String {
        self.access(
            &self.language.vocabulary[element.decision].name,
            &element.indices,
        )
    }

    fn term(&self, term: Term, sort: SortId) -> String {
        match term {
            Term::Variable(variable) => self.variable(variable).to_owned(),
            Term::Constant(value) => {
                let mut constants = self.language.vocabulary[sort].constants.iter();
                let named = constants.find(|constant| constant.value == value);
                named.map_or_else(|| value.to_string(), |constant| constant.text.clone())
            }
        }
    }

    /// Says that `value`, of the given sort, is or is not `term`.
    fn equation(&self, value: &str, sort: SortId, term: Term, holds: bool) -> String {
        match term {
            Term::Constant(truth) if self.language.vocabulary[sort].is_boolean() => {
                let prefix = if holds == (truth == 1) { "" } else { "not " };
                format!("{prefix}{value}")
            }
            _ => format!(
                "{value} {} {}",
                if holds { "=" } else { "!=" },
                self.term(term, sort)
            ),
        }
    }

    fn quantity(&self, quantity: Quantity) -> String {
        match quantity {
            Quantity::Attribute(id, indices) => {
                self.access(&self.language.vocabulary[id].name, &indices)
            }
            Quantity::Variable(variable) => self.variable(variable).to_owned(),
            Quantity::LowerBound(element) => format!("lb({})", self.element(element)),
            Quantity::UpperBound(element) => format!("ub({})", self.element(element)),
        }
    }

    fn related(&self, relation: RelationId, arguments: &[Variable], holds: bool) -> String {
        let vocabulary = self.language.vocabulary;
        let (not, equals) = if holds { ("", "=") } else { ("not ", "!=") };
        match &vocabulary[relation].source {
            Source::Data { name, form, .. } => {
                let (indices, last) = arguments.split_at(arguments.len() - 1);
                let (holder, last) = (self.access(name, indices), self.variable(last[0]));
                match form {
                    Holding::Sets if holds => format!("{last} in {holder}"),
                    Holding::Sets => format!("not ({last} in {holder})"),
                    Holding::References => format!("{holder} {equals} {last}"),
                    Holding::Booleans => format!("{not}{}", self.access(name, arguments)),
                    Holding::ZeroOne => format!("{} {equals} 1", self.access(name, arguments)),
                }
            }
            &Source::SharesConstraint {
                item,
                left,
                right,
                split,
            } => {
                let left = self.access(&vocabulary[left].name, &arguments[..split]);
                let right = self.access(&vocabulary[right].name, &arguments[split..]);
                format!("{not}shares_constraint({left}, {right}, {})", item + 1)
            }
        }
    }

    fn literal(&self, Literal { atom, holds }: Literal, within: Option<Connective>) -> String {
        match atom {
            Atom::Related(relation, arguments) => self.related(relation, &arguments, holds),
            Atom::Equal(variable, term) => {
                let (name, sort) = &self.scope[usize::from(variable)];
                self.equation(name, *sort, term, holds)
            }
            Atom::Less(left, right) => {
                let operator = if holds { "<" } else { ">=" };
                format!(
                    "{} {operator} {}",
                    self.quantity(left),
                    self.quantity(right)
                )
            }
            Atom::Assigned(element) => {
                format!(
                    "{}is_fixed({})",
                    if holds { "" } else { "not " },
                    self.element(element)
                )
            }
            Atom::Takes(element, term) => {
                let sort = self.language.vocabulary[element.decision].values;
                let element = self.element(element);
                let has_it = self.equation(&format!("fix({element})"), sort, term, true);
                let takes = format!("is_fixed({element}) /\\ {has_it}");
                if holds {
                    bracketed(takes, Connective::All, within)
                } else {
                    format!("not ({takes})")
                }
            }
        }
    }

    /// `within` is the junction that the text will be an operand of.
    fn formula(&mut self, formula: &Formula, within: Option<Connective>) -> String {
        match &formula.form {
            Form::Literal(literal) => self.literal(*literal, within),
            Form::Junction(connective, parts) => {
                let operator = match connective {
                    Connective::Any => " \\/ ",
                    Connective::All => " /\\ ",
                };
                let mut parts = parts
                    .iter()
                    .map(|part| self.formula(part, Some(*connective)));
                bracketed(parts.join(operator), *connective, within)
            }
            Form::Quantified(connective, guard, body) => {
                let text = if self.substitute(guard) {
                    self.formula(body, within)
                } else {
                    let name = match connective {
                        Connective::Any => "exists",
                        Connective::All => "forall",
                    };
                    let generators = self.enter(guard).text(None);
                    format!("{name}({generators})({})", self.formula(body, None))
                };
                self.scope.truncate(guard.first.into());
                text
            }
        }
    }

    fn score(&mut self, score: &Score) -> String {
        let outer = self.scope.len();
        let text = match score {
            Score::Quantity(quantity) => self.quantity(*quantity),
            Score::Fold(
                _,
                Generator {
                    guard,
                    filter: None,
                },
                term,
            ) if self.substitute(guard) => self.score(term),
            Score::Count(_) | Score::Fold(Fold::Sum, ..) => self.total(score, Vec::new()),
            Score::Fold(fold, generator, term) => {
                let name = if *fold == Fold::Min { "min" } else { "max" };
                format!(
                    "{name}({})({})",
                    self.generator(generator),
                    self.score(term)
                )
            }
        };
        self.scope.truncate(outer);
        text
    }

    /// A sum of sums or counts is one call with several generators.
    fn total(&mut self, score: &Score, mut generators: Vec<String>) -> String {
        let (name, body) = match score {
            Score::Count(Generator { guard, filter }) => {
                generators.push(self.enter(guard).text(None));
                let filter = filter.as_ref().map(|filter| self.formula(filter, None));
                ("count", filter.unwrap_or_else(|| "true".to_owned()))
            }
            Score::Fold(Fold::Sum, generator, term) => {
                if generator.filter.is_some() || !self.substitute(&generator.guard) {
                    generators.push(self.generator(generator));
                }
                return self.total(term, generators);
            }
            _ => ("sum", self.score(score)),
        };
        format!("{name}({})({body})", generators.join(", "))
    }

    fn generator(&mut self, generator: &Generator) -> String {
        let entered = self.enter(&generator.guard);
        let filter = generator.filter.as_ref();
        entered.text(filter.map(|filter| self.formula(filter, Some(Connective::All))))
    }

    /// Lets `a[x]` itself stand for the variable, if that is all that the guard binds it to.
    fn substitute(&mut self, guard: &Guard) -> bool {
        let Some((holder, Holding::References, true)) = self.holder(guard) else {
            return false;
        };
        self.scope
            .push((holder, self.language.bound_sorts(guard)[0]));
        true
    }

    /// The part of a parameter that holds just what the guard binds, if there is one; how it holds
    /// it; and whether it keeps within its sort.
    fn holder(&self, guard: &Guard) -> Option<(String, Holding, bool)> {
        let Over::Relation(mut relation, mut arguments) = guard.over else {
            return None;
        };
        let is_forward = |arguments: &Arguments| arguments.last() == Some(&guard.first);
        if !is_forward(&arguments) {
            relation = self.language.traits(relation)?.converse?;
            arguments.reverse();
        }
        match &self.language.vocabulary[relation].source {
            &Source::Data {
                ref name,
                form: form @ (Holding::Sets | Holding::References),
                is_confined,
                ..
            } => Some((
                self.access(name, &arguments[..arguments.len() - 1]),
                form,
                is_confined,
            )),
            _ => None,
        }
    }

    /// Brings the guard's variables into scope.
    fn enter(&mut self, guard: &Guard) -> Loop {
        let holder = self.holder(guard);
        let mut generators = Vec::new();
        for sort in self.language.bound_sorts(guard) {
            let all = self.language.vocabulary[sort].text().unwrap_or_default();
            let source = match &holder {
                None => all.to_owned(),
                Some((set, Holding::Sets, true)) => set.clone(),
                Some((set, Holding::Sets, false)) => format!("{set} intersect ({all})"),
                Some((member, _, true)) => format!("{{{member}}}"),
                Some((member, _, false)) => format!("{{{member}}} intersect ({all})"),
            };
            generators.push(format!("{} in {source}", self.declare(sort)));
        }
        let condition = match guard.over {
            Over::Relation(relation, arguments) if holder.is_none() => {
                Some(self.related(relation, &arguments, true))
            }
            _ => None,
        };
        Loop {
            generators: generators.join(", "),
            condition,
        }
    }
}

fn bracketed(junction: String, connective: Connective, within: Option<Connective>) -> String {
    if within == Some(connective.dual()) {
        format!("({junction})")
    } else {
        junction
    }
}
