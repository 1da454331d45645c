//! A model's items with its includes resolved, and indexed by name. Nothing is checked here but
//! that each name is declared once and assigned once.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use multitac_syntax::ast::{self, FunctionKind, Item, ItemKind};
use multitac_syntax::{Diagnostic, FileId, SourceMap, parse_model};

const PRELUDE: &str = include_str!("prelude.mzn");
const STANDARD_NAMES: &str = include_str!("standard_names.txt");

/// Whether MiniZinc's standard library has a function of this name.
pub fn is_standard_name(name: &str) -> bool {
    STANDARD_NAMES.split_whitespace().any(|known| known == name)
}

#[derive(Debug)]
pub struct Program {
    pub sources: SourceMap,
    /// The items of the model and of the files that it includes, then those of the prelude.
    pub items: Vec<Item>,
    pub prelude: FileId,
    /// For each parameter, variable, enum and plain annotation, the position of its item.
    declared: HashMap<String, usize>,
    /// For each name that an assignment item defines, the position of that item.
    assigned: HashMap<String, usize>,
    /// For each function name, the positions of the overloads that have a body.
    overloads: HashMap<String, Vec<usize>>,
}

impl Program {
    /// Parses `file`, the only one in `sources`. Its includes are looked for beside `path`.
    pub fn new(mut sources: SourceMap, file: FileId, path: &Path) -> Result<Self, Diagnostic> {
        let mut items = read_items(&mut sources, file, path)?;
        let prelude = sources.add("(multitac prelude)", PRELUDE);
        items.extend(parse_model(&sources, prelude)?.items);
        let mut program = Self {
            sources,
            items,
            prelude,
            declared: HashMap::new(),
            assigned: HashMap::new(),
            overloads: HashMap::new(),
        };
        program.index_declarations()?;
        program.index_assignments()?;
        Ok(program)
    }

    fn index_declarations(&mut self) -> Result<(), Diagnostic> {
        for (position, item) in self.items.iter().enumerate() {
            match &item.kind {
                ItemKind::Declaration(ast::Declaration { name, .. })
                | ItemKind::Enum { name, .. } => {
                    let earlier = self.declared.insert(name.name.clone(), position);
                    if earlier.is_some() {
                        let message = format!("`{}` is declared twice", name.name);
                        return Err(self.sources.error(name.span, message));
                    }
                }
                ItemKind::Function(function)
                    if function.kind == FunctionKind::Annotation
                        && function.parameters.is_empty() =>
                {
                    self.declared
                        .entry(function.name.name.clone())
                        .or_insert(position);
                }
                ItemKind::Function(function) if function.body.is_some() => {
                    let overloads = self.overloads.entry(function.name.name.clone());
                    overloads.or_default().push(position);
                }
                ItemKind::TypeAlias { name, .. } => {
                    let message = "type aliases are not supported yet";
                    return Err(self.sources.error(name.span, message));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn index_assignments(&mut self) -> Result<(), Diagnostic> {
        for (position, item) in self.items.iter().enumerate() {
            let ItemKind::Assignment { name, .. } = &item.kind else {
                continue;
            };
            let problem = if !self.declared.contains_key(&name.name) {
                "is not declared"
            } else if self.definition(&name.name).is_some() {
                "is assigned twice"
            } else {
                self.assigned.insert(name.name.clone(), position);
                continue;
            };
            let message = format!("`{}` {problem}", name.name);
            return Err(self.sources.error(name.span, message));
        }
        Ok(())
    }

    /// The item that declares a parameter, a variable or an enum.
    pub fn declaration(&self, name: &str) -> Option<&Item> {
        self.declared.get(name).map(|&item| &self.items[item])
    }

    /// The expression that the model defines a name as, in its declaration or in an assignment.
    pub fn definition(&self, name: &str) -> Option<&ast::Expr> {
        let item = self.assigned.get(name).or(self.declared.get(name))?;
        match &self.items[*item].kind {
            ItemKind::Declaration(declaration) => declaration.value.as_ref(),
            ItemKind::Enum { definition, .. } => definition.as_ref(),
            ItemKind::Assignment { value, .. } => Some(value),
            ItemKind::Function(annotation) => annotation.body.as_ref(),
            _ => None,
        }
    }

    /// The functions of this name that have a body, the model's before the prelude's.
    pub fn overloads(&self, name: &str) -> impl Iterator<Item = &ast::Function> {
        let positions = self.overloads.get(name).into_iter().flatten();
        positions.filter_map(|&position| match &self.items[position].kind {
            ItemKind::Function(function) => Some(function),
            _ => None,
        })
    }
}

/// The items of `file`, with those of each local include in its place. A file is read once.
fn read_items(sources: &mut SourceMap, file: FileId, path: &Path) -> Result<Vec<Item>, Diagnostic> {
    let mut seen: HashSet<PathBuf> = path.canonicalize().into_iter().collect();
    let mut open = vec![(
        path.to_owned(),
        parse_model(sources, file)?.items.into_iter(),
    )];
    let mut items = Vec::new();
    while let Some((including, remaining)) = open.last_mut() {
        let Some(item) = remaining.next() else {
            open.pop();
            continue;
        };
        let ItemKind::Include(name) = &item.kind else {
            items.push(item);
            continue;
        };
        let local = including.parent().unwrap_or(Path::new("")).join(name);
        match local.canonicalize() {
            Ok(identity) => {
                if seen.insert(identity) {
                    let file = sources.load(&local)?;
                    open.push((local, parse_model(sources, file)?.items.into_iter()));
                }
            }
            Err(_) if is_standard_file(name) => {}
            Err(error) => {
                return Err(sources.error(item.span, format!("cannot include {name}: {error}")));
            }
        }
    }
    Ok(items)
}

/// Whether the prelude stands in for this file of MiniZinc's standard library.
fn is_standard_file(name: &str) -> bool {
    name.strip_suffix(".mzn").is_some_and(|stem| {
        let stem = stem.strip_suffix("_fn").unwrap_or(stem);
        stem == "globals" || is_standard_name(stem)
    })
}
