//! Turns a Plan's declarations into symbols, once use has shown which sorts they range over.

use std::collections::{BTreeSet, HashMap};

use multitac_syntax::quote_identifier;

use super::unify::{Class, Usage};
use super::{
    Attribute, Constant, Decision, DecisionId, Extent, Form, MAX_DIMENSIONS, Relation, Sort,
    SortId, SortKind, Source, Vocabulary,
};
use crate::plan::{Declaration, ExprKind, GlobalId, Plan, Role, Scalar};

impl Vocabulary {
    pub fn of(plan: &Plan) -> Self {
        let mut derivation = Derivation {
            plan,
            usage: Usage::of(plan),
            sorts: HashMap::new(),
            vocabulary: Self::default(),
        };
        for (global, declaration) in declarations(plan) {
            derivation.add(global, declaration);
        }
        let mut vocabulary = derivation.vocabulary;
        vocabulary.invent_relations(plan.constraints.len());
        let declared = plan.declarations.iter().map(|declared| &declared.name);
        let members = plan.enums.iter().flat_map(|ty| ty.members.iter().flatten());
        vocabulary.names = declared.chain(members).cloned().collect();
        vocabulary
    }

    fn invent_relations(&mut self, items: usize) {
        for item in 0..items {
            for (left, first) in self.decisions.iter().enumerate() {
                for (right, second) in self.decisions.iter().enumerate().skip(left) {
                    let (left, right) = (DecisionId(left), DecisionId(right));
                    self.relations.push(Relation {
                        sorts: [first.sorts.as_slice(), &second.sorts].concat(),
                        source: Source::SharesConstraint {
                            item,
                            left,
                            right,
                            split: first.sorts.len(),
                        },
                    });
                }
            }
        }
    }
}

fn declarations(plan: &Plan) -> impl Iterator<Item = (GlobalId, &Declaration)> {
    (0..).map(GlobalId).zip(&plan.declarations)
}

struct Derivation<'a> {
    plan: &'a Plan,
    usage: Usage<'a>,
    /// The key `None` stands for the Booleans.
    sorts: HashMap<Option<Class>, SortId>,
    vocabulary: Vocabulary,
}

impl Derivation<'_> {
    fn add(&mut self, global: GlobalId, declaration: &Declaration) {
        let shape = self.usage.shape(global);
        let is_array = declaration.ty.is_array();
        if shape.dimensions.len() > MAX_DIMENSIONS {
            return;
        }
        let name = declaration.name.clone();
        let dimensions = shape.dimensions.iter();
        let mut sorts: Vec<SortId> = dimensions.map(|&class| self.sort(Some(class))).collect();
        let members = shape.values.and_then(|class| self.listing(class));
        let members = members.map(|(_, extent)| extent);
        let form = match declaration.ty.scalar {
            Scalar::VarInt | Scalar::VarBool if is_array => {
                if matches!(declaration.role, Role::Decision) {
                    let values = self.sort(shape.values);
                    self.vocabulary.decisions.push(Decision {
                        name,
                        global,
                        sorts,
                        values,
                    });
                }
                return;
            }
            Scalar::Set if members.is_some_and(|all| all != Extent::Set(global)) => Form::Sets,
            Scalar::Int if members.is_some() => Form::References,
            Scalar::Bool if is_array => Form::Booleans,
            Scalar::Int if is_array => {
                self.vocabulary.attributes.push(Attribute {
                    name: name.clone(),
                    global,
                    sorts: sorts.clone(),
                });
                Form::ZeroOne
            }
            _ => return,
        };
        if members.is_some() {
            sorts.push(self.sort(shape.values));
        }
        let domain = declaration.domain.as_ref().map(|domain| &domain.kind);
        let is_confined =
            matches!(domain, Some(&ExprKind::Global(set)) if members == Some(Extent::Set(set)));
        let source = Source::Data {
            name,
            global,
            form,
            is_confined,
        };
        self.vocabulary.relations.push(Relation { sorts, source });
    }

    fn sort(&mut self, class: Option<Class>) -> SortId {
        if let Some(&known) = self.sorts.get(&class) {
            return known;
        }
        let sort = match class {
            Some(class) => self.integer_sort(class),
            None => Sort {
                kind: SortKind::Boolean,
                is_ordered: false,
                constants: [false, true]
                    .map(|value| Constant {
                        value: value.into(),
                        text: value.to_string(),
                    })
                    .into(),
            },
        };
        let id = SortId(self.vocabulary.sorts.len());
        self.vocabulary.sorts.push(sort);
        self.sorts.insert(class, id);
        id
    }

    fn integer_sort(&self, class: Class) -> Sort {
        let names = self.plan.enums.iter().find_map(|ty| {
            let is_this = self.usage.shape(ty.declaration).values == Some(class);
            ty.members.as_ref().filter(|_| is_this)
        });
        let constant = |value: i64| {
            let named = names.and_then(|names| (1..).zip(names).find(|&(at, _)| at == value));
            let text = named.map_or_else(
                || value.to_string(),
                |(_, name)| quote_identifier(name).into(),
            );
            Constant { value, text }
        };
        let mentioned: BTreeSet<i64> = self.usage.constants(class).collect();
        let (kind, is_ordered) = match self.listing(class) {
            Some((text, extent)) => {
                let kind = SortKind::Listed { text, extent };
                (kind, self.usage.is_calculated(class))
            }
            None => (SortKind::Values, self.is_numeric(class)),
        };
        Sort {
            kind,
            is_ordered,
            constants: mentioned.into_iter().map(constant).collect(),
        }
    }

    fn is_numeric(&self, class: Class) -> bool {
        self.usage.is_calculated(class) || self.usage.is_compared(class)
    }

    /// The set that lists the class, if its members are things rather than amounts.
    fn listing(&self, class: Class) -> Option<(String, Extent)> {
        let indexed = || {
            declarations(self.plan).flat_map(|(array, declaration)| {
                let dimensions = self.usage.shape(array).dimensions.into_iter().enumerate();
                let ours = dimensions.filter(move |&(_, other)| other == class);
                ours.map(move |(dimension, _)| (array, declaration, dimension))
            })
        };
        let decided = indexed().find(|(_, array, _)| matches!(array.role, Role::Decision));
        if let Some((array, declaration, dimension)) = decided.or_else(|| indexed().next()) {
            return Some(self.index_set(array, declaration, dimension));
        }
        let (set, declaration) = declarations(self.plan).find(|&(global, declaration)| {
            declaration.ty.is(Scalar::Set) && self.usage.shape(global).values == Some(class)
        })?;
        let is_amount = self.usage.is_calculated(class) && declaration.ty.members.is_none();
        (!is_amount).then(|| self.named_set(set))
    }

    fn named_set(&self, set: GlobalId) -> (String, Extent) {
        (
            quote_identifier(&self.plan.declaration(set).name).into(),
            Extent::Set(set),
        )
    }

    fn index_set(
        &self,
        array: GlobalId,
        declared: &Declaration,
        dimension: usize,
    ) -> (String, Extent) {
        let extent = Extent::IndexSet { array, dimension };
        let name = quote_identifier(&declared.name);
        match (
            declared.index_sets.get(dimension),
            declared.ty.dimensions.len(),
        ) {
            (Some(Some(set)), _) => match set.kind {
                ExprKind::Global(set) => self.named_set(set),
                _ => (self.plan.text(set.span).to_owned(), extent),
            },
            (_, 1) => (format!("index_set({name})"), extent),
            (_, count) => (
                format!("index_set_{}of{count}({name})", dimension + 1),
                extent,
            ),
        }
    }
}
