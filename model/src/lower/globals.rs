//! Top-level declarations. Each is lowered when it is first needed, which puts them in dependency
//! order and finds the cycles.

use multitac_syntax::Span;
use multitac_syntax::ast::{self, BaseType, ExprKind as Ast, Item, ItemKind};

use super::items::{comments, has_annotation};
use super::{Lowerer, Named, Result};
use crate::plan::{Declaration, EnumId, EnumType, GlobalId, Role, Scalar, Type};

pub(super) fn is_annotation(declaration: &ast::Declaration) -> bool {
    declaration.ty.base == BaseType::Annotation
}

impl<'a> Lowerer<'a> {
    /// Lowers every declaration, the enums first, since any other may name their members.
    pub(super) fn all_globals(&mut self) -> Result<()> {
        for item in &self.program.items {
            if let ItemKind::Enum { name, .. } = &item.kind {
                self.enum_declaration(&name.name, item)?;
            }
        }
        for item in &self.program.items {
            if let ItemKind::Declaration(declaration) = &item.kind
                && !is_annotation(declaration)
            {
                self.resolve_global(&declaration.name.name, declaration.name.span)?;
            }
        }
        Ok(())
    }

    pub(super) fn resolve_global(&mut self, name: &str, span: Span) -> Result<Named> {
        if let Some(&named) = self.names.get(name) {
            return Ok(named);
        }
        let program: &'a _ = self.program;
        let Some(
            item @ Item {
                kind: ItemKind::Declaration(declaration),
                ..
            },
        ) = program.declaration(name)
        else {
            return self.error(span, format!("`{name}` is not declared"));
        };
        if is_annotation(declaration) {
            return self.unsupported(span, "annotations as values");
        }
        if self.pending_globals.contains(&name) {
            return self.error(span, format!("`{name}` is defined in terms of itself"));
        }
        self.pending_globals.push(&declaration.name.name);
        let (lowered, _) = self.in_new_frame(|this| this.global_declaration(declaration, item))?;
        self.pending_globals.pop();
        Ok(self.add_global(lowered))
    }

    fn add_global(&mut self, declaration: Declaration) -> Named {
        let named = Named::Global(GlobalId(self.declarations.len()));
        self.names.to_mut().insert(declaration.name.clone(), named);
        self.declarations.to_mut().push(declaration);
        named
    }

    fn global_declaration(
        &mut self,
        declaration: &ast::Declaration,
        item: &Item,
    ) -> Result<Declaration> {
        let name = &declaration.name.name;
        if has_annotation(&declaration.annotations, "output_only") {
            return self.unsupported(item.span, "`output_only` declarations");
        }
        let definition = self.program.definition(name);
        let value = definition.map(|value| self.expr(value)).transpose()?;
        let declared = self.declared(&declaration.ty, value.as_ref().map(|value| &value.ty))?;
        let role = match value {
            Some(value) => Role::Defined(self.coerce(value, &declared.ty)?),
            None if declared.ty.is_var() => {
                self.check_bounded(&declared, item.span)?;
                Role::Decision
            }
            None => Role::Input,
        };
        Ok(Declaration {
            name: name.clone(),
            ty: declared.ty,
            index_sets: declared.index_sets,
            domain: declared.domain,
            role,
            span: item.span,
            comments: comments(item),
        })
    }

    fn enum_declaration(&mut self, name: &str, item: &Item) -> Result<()> {
        let id = EnumId(self.enums.len());
        let definition = self.program.definition(name);
        let members = definition.map(|set| self.enum_members(id, set));
        let enum_type = EnumType {
            name: name.to_owned(),
            declaration: GlobalId(self.declarations.len()),
            members: members.transpose()?,
        };
        self.enums.to_mut().push(enum_type);
        self.add_global(Declaration {
            name: name.to_owned(),
            ty: Type::of(Scalar::Set).in_enum(Some(id)),
            index_sets: Vec::new(),
            domain: None,
            role: Role::Enum(id),
            span: item.span,
            comments: comments(item),
        });
        Ok(())
    }

    fn enum_members(&mut self, id: EnumId, definition: &ast::Expr) -> Result<Vec<String>> {
        let Ast::Set(members) = &definition.kind else {
            return self.unsupported(definition.span, "enum constructors and anonymous enums");
        };
        let mut names = Vec::new();
        for (position, member) in (1..).zip(members) {
            let Ast::Ident(name) = &member.kind else {
                return self.error(member.span, "a member of an enum is a name");
            };
            if self.names.contains_key(name) || self.program.declaration(name).is_some() {
                return self.error(member.span, format!("`{name}` is declared twice"));
            }
            let named = Named::Member(id, position);
            self.names.to_mut().insert(name.clone(), named);
            names.push(name.clone());
        }
        Ok(names)
    }
}
