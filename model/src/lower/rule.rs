//! Search rules: `prefer TARGET [= VALUE] (with most E | with least E | if E)`.
//!
//! What a rule reads of the search is typed as variable, so the rest of its expression lowers as
//! any reified one does.

use std::borrow::Cow;
use std::ops::Range;

use multitac_syntax::ast::{self, BinaryOp, ExprKind as Ast};
use multitac_syntax::{SourceMap, Span, parse_expression};

use super::{Lowerer, Mode, Named, Names, Result};
use crate::plan::{
    Clause, Expr, ExprKind, GlobalId, LocalId, Op, Plan, Role, RulePlan, Scalar, Type,
};
use crate::program::Program;

const SOURCE_NAME: &str = "(rule)";
const GRAMMAR: &str =
    "a rule reads `prefer TARGET [= VALUE]`, then `with most E`, `with least E` or `if E`";

#[derive(Clone, Copy)]
enum Preference {
    Most,
    Least,
    If,
}

pub fn lower_rule(program: &Program, plan: &Plan, names: &Names, text: &str) -> Result<RulePlan> {
    let mut sources = plan.sources.clone();
    let file = sources.add(SOURCE_NAME, text);
    let text = sources.text(file);
    let Some((head, preference, body)) = split(text) else {
        return Err(sources.error(Span::new(file, 0..text.len()), GRAMMAR));
    };
    let head = parse_part(plan, &sources, text, head)?;
    let body = parse_part(plan, &sources, text, body)?;

    let mut lowerer = Lowerer::new(program, &sources, Mode::Rule);
    lowerer.names = Cow::Borrowed(names);
    lowerer.enums = Cow::Borrowed(&plan.enums);
    lowerer.declarations = Cow::Borrowed(&plan.declarations);
    let (target, indices, value) = lowerer.rule_head(&head)?;
    let score = lowerer.score(preference, &body)?;
    let code = lowerer.take_code();
    Ok(RulePlan {
        text: text.to_owned(),
        sources: sources.clone(),
        target,
        indices,
        value,
        score,
        code,
    })
}

/// The places of a rule's head and body, and the keywords between them.
fn split(text: &str) -> Option<(Range<usize>, Preference, Range<usize>)> {
    let (mut words, mut start, mut is_quoted) = (Vec::new(), 0, false);
    for (at, letter) in text.char_indices().chain([(text.len(), ' ')]) {
        is_quoted ^= letter == '\'';
        if !(is_quoted || letter == '_' || letter.is_alphanumeric()) {
            words.extend(Some((&text[start..at], start..at)).filter(|_| start < at));
            start = at + letter.len_utf8();
        }
    }
    let [("prefer", prefer), rest @ ..] = &words[..] else {
        return None;
    };
    text[..prefer.start].trim().is_empty().then_some(())?;
    (0..rest.len()).find_map(|at| {
        let (preference, first, last) = match &rest[at..] {
            [("if", only), ..] => (Preference::If, only, only),
            [("with", first), ("most", last), ..] => (Preference::Most, first, last),
            [("with", first), ("least", last), ..] => (Preference::Least, first, last),
            _ => return None,
        };
        Some((prefer.end..first.start, preference, last.end..text.len()))
    })
}

/// Parses a part of the rule, in a copy that is blank before it so that its spans hold for both.
fn parse_part(
    plan: &Plan,
    sources: &SourceMap,
    text: &str,
    part: Range<usize>,
) -> Result<ast::Expr> {
    let mut scratch = plan.sources.clone();
    let file = scratch.add(SOURCE_NAME, " ".repeat(part.start) + &text[part]);
    parse_expression(&scratch, file).map_err(|error| match error.span() {
        Some(span) => sources.error(span, error.message()),
        None => error,
    })
}

impl Lowerer<'_> {
    fn rule_head(&mut self, head: &ast::Expr) -> Result<(GlobalId, Vec<LocalId>, Option<LocalId>)> {
        let (target, value) = match &head.kind {
            Ast::Binary {
                op: BinaryOp::Eq,
                left,
                right,
            } => (&**left, Some(&**right)),
            _ => (head, None),
        };
        let found = self.variable_access_parts(target);
        let Some((id, indices)) = found.filter(|(id, _)| self.is_decision(*id)) else {
            return self.error(target.span, "the target of a rule is a decision variable");
        };
        let declaration = self.declarations[id.0].clone();
        let rank = declaration.ty.dimensions.len();
        if indices.len() != rank {
            let message = format!("`{}` has {rank} dimension(s)", declaration.name);
            return self.error(target.span, message);
        }
        let mut locals = Vec::new();
        for (index, index_set) in indices.iter().zip(declaration.index_sets) {
            let members = declaration.ty.dimensions[locals.len()];
            let ty = Type::of(Scalar::Int).in_enum(members);
            locals.push(self.fresh_name(index, ty, index_set)?);
        }
        let ty = declaration.ty.element().par();
        let value = value.map(|name| self.fresh_name(name, ty, declaration.domain));
        Ok((id, locals, value.transpose()?))
    }

    fn fresh_name(&mut self, name: &ast::Expr, ty: Type, within: Option<Expr>) -> Result<LocalId> {
        match &name.kind {
            Ast::Ident(name) if self.find_local(name).is_none() && !self.is_member(name) => {
                let local = self.declare(name, ty);
                self.supersets.extend(within.map(|set| (local, set)));
                Ok(local)
            }
            _ => self.error(name.span, "expected a fresh name"),
        }
    }

    fn is_member(&self, name: &str) -> bool {
        matches!(self.names.get(name), Some(Named::Member(..)))
    }

    fn is_decision(&self, id: GlobalId) -> bool {
        matches!(self.declarations[id.0].role, Role::Decision)
    }

    fn score(&mut self, preference: Preference, body: &ast::Expr) -> Result<Expr> {
        let value = match preference {
            Preference::If => self.boolean(body)?,
            Preference::Most | Preference::Least => self.expr(body)?,
        };
        let mut score = self.as_integer(value)?;
        if let Preference::Least = preference {
            score = self.apply("-", vec![score], body.span)?;
        }
        Ok(score.caught())
    }

    /// In a rule, the `min` or `max` of nothing is 0.
    pub(super) fn zero_if_empty(&self, name: &str, value: Expr) -> Expr {
        let is_extremum = matches!(name, "min" | "max") && value.ty.par().is(Scalar::Int);
        if self.mode == Mode::Rule && is_extremum && value.span.file != self.program.prelude {
            return value.caught();
        }
        value
    }

    /// The top-level variable that `x` or `x[indices]` names, and the indices.
    fn variable_access_parts<'e>(
        &self,
        access: &'e ast::Expr,
    ) -> Option<(GlobalId, &'e [ast::Expr])> {
        let (array, indices) = match &access.kind {
            Ast::Index { array, indices } => (&**array, &indices[..]),
            _ => (access, &[][..]),
        };
        let Ast::Ident(name) = &array.kind else {
            return None;
        };
        match (self.find_local(name), self.names.get(name)?) {
            (None, &Named::Global(id)) if self.declarations[id.0].ty.is_var() => {
                Some((id, indices))
            }
            _ => None,
        }
    }

    /// The handle of the one variable that `access` names.
    fn observed(&mut self, access: &ast::Expr) -> Result<Expr> {
        let Some((id, indices)) = self.variable_access_parts(access) else {
            return self.error(access.span, "expected a variable of the model");
        };
        let mut handle = self.global(id, access.span);
        if !indices.is_empty() {
            handle = self.access_lowered(handle, indices, access.span)?;
        }
        if handle.ty.is_array() {
            return self.mismatch(&handle, "one variable");
        }
        if !matches!(handle.kind, ExprKind::Global(_) | ExprKind::Index { .. }) {
            return self.unsupported(access.span, "indices of a variable that read the search");
        }
        Ok(handle)
    }

    /// The same as an integer. A defined Boolean has no variable that could stand for it.
    fn observed_integer(&mut self, access: &ast::Expr) -> Result<Expr> {
        let handle = self.observed(access)?;
        let parts = self.variable_access_parts(access);
        if handle.is_boolean() && !parts.is_some_and(|(id, _)| self.is_decision(id)) {
            return self.unsupported(access.span, "bounds and neighbours of a defined Boolean");
        }
        self.as_integer(handle)
    }

    /// Lowers a call that reads the search or the constraint graph, if this is one.
    pub(super) fn observation(
        &mut self,
        name: &str,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Result<Option<Expr>> {
        if !self.instances.is_outside_functions() {
            return Ok(None);
        }
        let access = match (name, arguments) {
            ("shares_constraint", [left, right, item]) => {
                let pair = [self.observed_integer(left)?, self.observed_integer(right)?];
                let arguments = [&pair[..], &[self.constraint_number(item)?]].concat();
                return Ok(Some(Expr::op(Op::SharesConstraint, arguments, span)));
            }
            (_, [access]) => access,
            _ => return Ok(None),
        };
        let Some((id, _)) = self.variable_access_parts(access) else {
            return Ok(None);
        };
        let ty = self.declarations[id.0].ty.element();
        let is_boolean = ty.scalar == Scalar::VarBool;
        let (op, handle) = match name {
            "is_fixed" if is_boolean => (Op::ObserveBoolFixed, self.observed(access)?),
            "is_fixed" => (Op::ObserveFixed, self.observed(access)?),
            "fix" if is_boolean => (Op::ObserveBoolValue, self.observed(access)?),
            "fix" => (Op::ObserveValue, self.observed(access)?),
            "lb" => (Op::ObserveMin, self.observed_integer(access)?),
            "ub" => (Op::ObserveMax, self.observed_integer(access)?),
            _ => return Ok(None),
        };
        let reading = Expr::op(op, [handle], span);
        Ok(Some(match (reading.is_boolean(), is_boolean) {
            (true, _) => reading,
            (false, true) => self.apply("<=", vec![Expr::integer(1, span), reading], span)?,
            (false, false) => reading.in_enum(ty.members),
        }))
    }

    fn constraint_number(&self, item: &ast::Expr) -> Result<Expr> {
        let is_constraint =
            |item: &&ast::Item| matches!(item.kind, ast::ItemKind::Constraint { .. });
        let count = self.program.items.iter().filter(is_constraint).count() as i64;
        match item.kind {
            Ast::Int(number) if (1..=count).contains(&number) => {
                Ok(Expr::integer(number, item.span))
            }
            _ => {
                let message =
                    format!("expected the number of a constraint item, from 1 to {count}");
                self.error(item.span, message)
            }
        }
    }

    /// Lets each loop that `shares_constraint` filters run over the neighbours alone. The filter
    /// stays, since one dimension's indices say nothing of another's.
    pub(super) fn narrow_to_neighbours(&self, clauses: &mut [Clause]) {
        if self.mode != Mode::Rule {
            return;
        }
        for position in 0..clauses.len() {
            let (Clause::For(local, source), later) = (&clauses[position], &clauses[position..])
            else {
                continue;
            };
            let mut filters = later
                .iter()
                .filter(|clause| matches!(clause, Clause::Where(_)));
            let sharing =
                filters.find_map(|filter| self.sharing_indices(*local, filter.expr(), later));
            if let Some(sharing) = sharing.filter(|_| source.ty.is(Scalar::Set)) {
                let narrowed = Expr::op(Op::Intersect, [source.clone(), sharing], source.span);
                clauses[position] = Clause::For(*local, narrowed);
            }
        }
    }

    /// The values of `local` that can pass `filter`, if they are known before the `later` clauses.
    fn sharing_indices(&self, local: LocalId, filter: &Expr, later: &[Clause]) -> Option<Expr> {
        let filter = filter.clone().uncaught();
        let ExprKind::Op(Op::SharesConstraint, arguments) = &filter.kind else {
            return None;
        };
        [(0, 1), (1, 0)].into_iter().find_map(|(known, sought)| {
            let known = &arguments[known];
            let sought = match &arguments[sought].kind {
                ExprKind::Op(Op::VarBoolToInt, inner) => &inner[0],
                _ => &arguments[sought],
            };
            let ExprKind::Index { array, indices } = &sought.kind else {
                return None;
            };
            let is_local =
                |index: &Expr| matches!(index.kind, ExprKind::Local(own) if own == local);
            let dimension = indices.iter().position(is_local)?;
            let is_declared = matches!(array.kind, ExprKind::Global(id) if self.is_decision(id));
            if !is_declared || known.effects.undefined || !is_known_before(known, later) {
                return None;
            }
            let op = match array.ty.scalar {
                Scalar::VarBool => Op::SharingBoolIndices,
                _ => Op::SharingIndices,
            };
            let dimension = Expr::integer(dimension as i64, filter.span);
            let arguments = [
                known.clone(),
                (**array).clone(),
                dimension,
                arguments[2].clone(),
            ];
            Some(Expr::op(op, arguments, filter.span))
        })
    }
}

/// Whether `value` is a plain access that uses no local of `clauses`, so that it can be copied.
fn is_known_before(value: &Expr, clauses: &[Clause]) -> bool {
    let binds = |local: LocalId| {
        let is_binding = |clause: &Clause| matches!(clause, Clause::For(own, _) | Clause::Let(own, _) if *own == local);
        clauses.iter().any(is_binding)
    };
    let mut is_known = true;
    value.walk(&mut |part| {
        is_known &= match part.kind {
            ExprKind::Local(local) => !binds(local),
            ExprKind::Global(_) | ExprKind::Int(_) | ExprKind::Index { .. } | ExprKind::Op(..) => {
                true
            }
            _ => false,
        };
    });
    is_known
}
