//! Implicit conversions: Boolean to integer to float, fixed to variable, and a set to an array.

use multitac_syntax::Span;

use super::nodes::shared_enum;
use super::{Lowerer, Result};
use crate::plan::{Expr, ExprKind, Op, Scalar, Type};

/// One conversion, for a single value and for an array, and how far it strays from the original.
struct Step {
    to: Scalar,
    single: Op,
    array: Op,
    cost: u32,
}

/// The cost of taking a set's members as an array.
const LISTING_COST: u32 = 8;

fn first_step(from: Scalar, target: Scalar) -> Option<Step> {
    use Scalar::{Bool, Float, Int, VarBool, VarInt};
    let (to, single, array, cost) = match (from, target) {
        (Bool, VarBool) => (VarBool, Op::BoolToVar, Op::BoolsToVars, 1),
        (Int, VarInt) => (VarInt, Op::IntToVar, Op::IntsToVars, 1),
        (Bool, Int | VarInt | Float) => (Int, Op::BoolToInt, Op::BoolsToInts, 2),
        (VarBool, VarInt) => (VarInt, Op::VarBoolToInt, Op::VarBoolsToInts, 2),
        (Int, Float) => (Float, Op::IntToFloat, Op::IntsToFloats, 4),
        _ => return None,
    };
    Some(Step {
        to,
        single,
        array,
        cost,
    })
}

fn scalar_cost(from: Scalar, target: Scalar) -> Option<u32> {
    if from == target {
        return Some(0);
    }
    let step = first_step(from, target)?;
    Some(step.cost + scalar_cost(step.to, target)?)
}

/// How far `value` is from being a `target`, or an array of them, if it can become one.
pub(super) fn cost(value: &Expr, target: Scalar, is_array: bool) -> Option<u32> {
    match (value.ty.is_array(), is_array) {
        (true, true) if value.is_empty_literal() => Some(0),
        (true, true) | (false, false) => scalar_cost(value.ty.scalar, target),
        (false, true) if value.ty.is(Scalar::Set) => {
            Some(LISTING_COST + scalar_cost(Scalar::Int, target)?)
        }
        _ => None,
    }
}

/// Converts a value whose [`cost`] is known.
pub(super) fn convert(mut value: Expr, target: Scalar, is_array: bool) -> Expr {
    let span = value.span;
    if is_array && !value.ty.is_array() {
        value = Expr::op(Op::SetToArray, [value], span);
    }
    if is_array && value.is_empty_literal() {
        set_element_type(&mut value, target);
    }
    while let Some(step) = first_step(value.ty.scalar, target) {
        let ty = value.ty.with_scalar(step.to);
        let op = if is_array { step.array } else { step.single };
        value = Expr::op(op, [value], span).retyped(ty);
    }
    value
}

fn set_element_type(empty: &mut Expr, scalar: Scalar) {
    empty.ty.scalar = scalar;
    if let ExprKind::Op(_, parts) = &mut empty.kind {
        set_element_type(&mut parts[0], scalar);
    }
}

/// A fixed or variable Boolean or integer, or an array of them, as a variable one.
pub(super) fn to_var(value: Expr) -> Expr {
    let target = value.ty.scalar.var().unwrap_or(value.ty.scalar);
    let is_array = value.ty.is_array();
    convert(value, target, is_array)
}

impl Lowerer<'_> {
    /// Converts `value` to `target`'s element type and number of dimensions. It keeps its enums.
    pub(super) fn coerce(&self, value: Expr, target: &Type) -> Result<Expr> {
        let dimensions = value.ty.dimensions.len().max(target.is_array().into());
        if dimensions != target.dimensions.len()
            || cost(&value, target.scalar, target.is_array()).is_none()
        {
            return self.mismatch(&value, &self.describe(target));
        }
        Ok(convert(value, target.scalar, target.is_array()))
    }

    pub(super) fn coerce_to(&self, value: Expr, scalar: Scalar) -> Result<Expr> {
        self.coerce(value, &Type::of(scalar))
    }

    /// Converts `value` to an array of any dimension.
    pub(super) fn coerce_to_array(&self, value: Expr, scalar: Scalar) -> Result<Expr> {
        if cost(&value, scalar, true).is_none() {
            return self.mismatch(&value, &self.describe(&Type::of(scalar).list()));
        }
        Ok(convert(value, scalar, true))
    }

    /// An array as it is, or a set's members as one.
    pub(super) fn as_array(&self, value: Expr) -> Result<Expr> {
        if value.ty.is_array() {
            Ok(value)
        } else if value.ty.is(Scalar::Set) {
            Ok(convert(value, Scalar::Int, true))
        } else {
            self.mismatch(&value, "an array")
        }
    }

    /// An integer, fixed or variable as `value` is.
    pub(super) fn as_integer(&self, value: Expr) -> Result<Expr> {
        let is_var = value.ty.is_var();
        self.coerce_to(value, if is_var { Scalar::VarInt } else { Scalar::Int })
    }

    pub(super) fn as_boolean(&self, value: Expr) -> Result<Expr> {
        if value.is_boolean() {
            Ok(value)
        } else {
            self.mismatch(&value, "bool")
        }
    }

    pub(super) fn mismatch<T>(&self, value: &Expr, expected: &str) -> Result<T> {
        let found = self.describe(&value.ty);
        self.error(value.span, format!("expected {expected}, found {found}"))
    }

    /// Converts `values` to the least type that they share, which it returns too. That of no
    /// values is `bool`, from which the most types can be reached.
    pub(super) fn unify(&self, values: Vec<Expr>, span: Span) -> Result<(Vec<Expr>, Type)> {
        use Scalar::{Bool, Float, Int, Set, String, VarBool, VarInt};
        let shape = values.iter().find(|value| value.ty.is_array());
        let dimensions = shape.map_or(Vec::new(), |array| array.ty.dimensions.clone());
        let fits_all = |&scalar: &Scalar| {
            let fits = |value| cost(value, scalar, !dimensions.is_empty()).is_some();
            values.iter().all(fits)
        };
        let candidates = [Bool, Int, Float, String, Set, VarBool, VarInt];
        let Some(scalar) = candidates.into_iter().find(fits_all) else {
            let types: Vec<&Type> = values.iter().map(|value| &value.ty).collect();
            self.refuse_variable_floats(&types, span)?;
            let odd = values.iter().find(|value| value.ty != values[0].ty);
            return self.mismatch(odd.unwrap_or(&values[0]), &self.describe(&values[0].ty));
        };
        let members = shared_enum(&values);
        let ty = Type::of(scalar).in_enum(members).indexed_by(dimensions);
        let convert = |value| Ok(self.coerce(value, &ty)?.retyped(ty.clone()));
        let values = values.into_iter().map(convert).collect::<Result<_>>()?;
        Ok((values, ty))
    }

    pub(super) fn unify_pair(&self, left: Expr, right: Expr, span: Span) -> Result<[Expr; 2]> {
        let (mut pair, _) = self.unify(vec![left, right], span)?;
        Ok([pair.remove(0), pair.remove(0)])
    }

    /// Explains a failure to combine variables with floats.
    pub(super) fn refuse_variable_floats(&self, types: &[&Type], span: Span) -> Result<()> {
        let has_float = types.iter().any(|ty| ty.scalar == Scalar::Float);
        if has_float && types.iter().any(|ty| ty.is_var()) {
            return self.unsupported(span, "float variables");
        }
        Ok(())
    }
}
