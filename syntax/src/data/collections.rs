//! Evaluates array literals and comprehensions in dzn data.

use super::elements::{Elements, from_entries, indices_from};
use super::eval::{Evaluated, Evaluator};
use super::functions;
use crate::ast::{Comprehension, Expr, ExprKind, Generator};
use crate::{IntSet, Span, Value};

/// Runs once for each binding of a comprehension's variables.
type Visit<'v, E> = dyn FnMut(&mut E) -> Evaluated<()> + 'v;

impl<'a> Evaluator<'a, '_> {
    fn element(&mut self, expr: &'a Expr) -> Evaluated {
        match self.eval(expr)? {
            Value::Ints(_) | Value::Array(_) => {
                let cause = "an array cannot hold arrays; write rows as `[| 1, 2 | 3, 4 |]`";
                Err(self.data.sources.error(expr.span, cause).into())
            }
            element => Ok(element),
        }
    }

    pub fn list(&mut self, exprs: &mut dyn Iterator<Item = &'a Expr>) -> Evaluated {
        let mut elements = Elements::default();
        for expr in exprs {
            elements.push(self.element(expr)?);
        }
        Ok(elements.finish())
    }

    /// An index that a literal gives for `dimension`.
    fn label(&mut self, expr: &'a Expr, dimension: usize) -> Evaluated<i64> {
        let declared = self.shape.and_then(|shape| shape.dimensions.get(dimension));
        if let Some(of) = declared.and_then(|dimension| dimension.labels.as_ref())
            && self.locals.is_empty()
        {
            self.check_members(expr, of)?;
        }
        self.eval_as(expr)
    }

    fn entry(&mut self, index: &'a Expr, element: &'a Expr) -> Evaluated<(Vec<i64>, Value)> {
        let labels = match &index.kind {
            ExprKind::Tuple(labels) => labels,
            _ => std::slice::from_ref(index),
        };
        let index = labels
            .iter()
            .enumerate()
            .map(|(dimension, label)| self.label(label, dimension));
        Ok((index.collect::<Evaluated<_>>()?, self.element(element)?))
    }

    pub fn indexed_list(
        &mut self,
        indices: &'a [Expr],
        elements: &'a [Expr],
        span: Span,
    ) -> Evaluated {
        if indices.len() < elements.len() {
            let first = self.label(&indices[0], 0)?;
            let list = self.list(&mut elements.iter())?;
            return self.at(
                span,
                indices_from(first, elements.len()).and_then(|set| list.reshape(&[set])),
            );
        }
        let entries = indices
            .iter()
            .zip(elements)
            .map(|(index, element)| self.entry(index, element));
        let entries = entries.collect::<Evaluated<_>>()?;
        self.at(span, from_entries(entries))
    }

    pub fn matrix(
        &mut self,
        rows: &'a [Vec<Expr>],
        labels: [&'a [Expr]; 2],
        span: Span,
    ) -> Evaluated {
        let lengths = [rows.len(), rows.first().map_or(0, Vec::len)];
        if labels.iter().all(|labels| labels.is_empty()) {
            let list = self.list(&mut rows.iter().flatten())?;
            return self.at(
                span,
                list.reshape(&lengths.map(|length| IntSet::range(1, length as i64))),
            );
        }
        let mut axis = |dimension: usize| match labels[dimension] {
            [] => Ok((1..=lengths[dimension] as i64).collect()),
            written => written
                .iter()
                .map(|label| self.label(label, dimension))
                .collect::<Evaluated<Vec<_>>>(),
        };
        let (row_indices, column_indices) = (axis(0)?, axis(1)?);
        let mut entries = Vec::new();
        for (row, row_index) in rows.iter().zip(row_indices) {
            for (element, &column_index) in row.iter().zip(&column_indices) {
                entries.push((vec![row_index, column_index], self.element(element)?));
            }
        }
        self.at(span, from_entries(entries))
    }

    pub fn comprehension(&mut self, comprehension: &'a Comprehension, span: Span) -> Evaluated {
        let Comprehension {
            is_set,
            index,
            body,
            generators,
        } = comprehension;
        let (mut elements, mut entries) = (Elements::default(), Vec::new());
        let outer = self.locals.len();
        let outcome = self.generate(generators, 0, &mut |this| {
            match index {
                Some(index) => entries.push(this.entry(index, body)?),
                None => elements.push(this.element(body)?),
            }
            Ok(())
        });
        self.locals.truncate(outer);
        outcome?;
        self.at(
            span,
            match (index, is_set) {
                (Some(_), _) => from_entries(entries),
                (None, true) => functions::members(&elements.finish()).map(Value::Set),
                (None, false) => Ok(elements.finish()),
            },
        )
    }

    /// Runs the loops of `generators`, the first of which has `bound` of its names bound already.
    fn generate(
        &mut self,
        generators: &'a [Generator],
        bound: usize,
        visit: &mut Visit<Self>,
    ) -> Evaluated<()> {
        let Some((generator, rest)) = generators.split_first() else {
            return visit(self);
        };
        let Some(name) = generator.names.get(bound) else {
            return match &generator.condition {
                Some(condition) if !self.condition(condition)? => Ok(()),
                _ => self.generate(rest, 0, visit),
            };
        };
        // The generator's own names are not in scope in its source.
        let own_names = self.locals.split_off(self.locals.len() - bound);
        let source = self.eval(&generator.source)?;
        self.locals.extend(own_names);
        let array;
        let values: &mut dyn Iterator<Item = Value> = match &source {
            _ if generator.is_assignment => &mut std::iter::once(source.clone()),
            Value::Set(set) => &mut set.iter().map(Value::Int),
            _ => {
                array = self.at(generator.source.span, source.to_array())?;
                &mut array.iter().cloned()
            }
        };
        for value in values {
            self.locals.push((&name.name, value));
            self.generate(generators, bound + 1, visit)?;
            self.locals.pop();
        }
        Ok(())
    }
}
