//! Fits a value to its declared shape, with MiniZinc's coercions and no others.

use crate::{FromValue, IntSet, OpError, OpResult, Scalar, Shape, Value, ops};

/// A JSON list has no index sets of its own, so it takes the declared ones if its lengths allow.
pub(super) fn conform(value: Value, shape: &Shape, is_json: bool) -> OpResult<Value> {
    if shape.dimensions.is_empty() {
        return element(&value, shape);
    }
    let array = match value {
        Value::Hole => return Ok(value),
        Value::Set(set) if !is_json => Value::Ints(ops::set_to_array(&set)?),
        other => other,
    };
    let array = match array {
        Value::Ints(_) if !shape.is_set && shape.scalar == Scalar::Int => array,
        _ => {
            let elements = array.to_array()?;
            let mut offsets = 0..;
            Value::array(elements.try_map(|each| {
                let offset = offsets.next().unwrap_or_default();
                element(each, shape).map_err(|cause| {
                    OpError::fatal(format!("{cause}, at index {:?}", elements.index_at(offset)))
                })
            })?)
        }
    };
    array.reshape(&index_sets(&array.index_sets(), shape, is_json)?)
}

fn element(value: &Value, shape: &Shape) -> OpResult<Value> {
    if matches!(value, Value::Hole | Value::Absent) {
        return Ok(value.clone());
    }
    if shape.is_set {
        let set = IntSet::from_value(value)?;
        check_members(&set, &shape.scalar)?;
        return Ok(Value::Set(set));
    }
    Ok(match &shape.scalar {
        Scalar::Bool => Value::Bool(bool::from_value(value)?),
        Scalar::Float => Value::Float(f64::from_value(value)?),
        Scalar::String => String::from_value(value)?.into(),
        Scalar::Int | Scalar::Enum(_) => {
            let int = i64::from_value(value)?;
            check_members(&IntSet::range(int, int), &shape.scalar)?;
            Value::Int(int)
        }
    })
}

fn check_members(set: &IntSet, scalar: &Scalar) -> OpResult<()> {
    let (allowed, name) = match scalar {
        Scalar::Int => return Ok(()),
        Scalar::Bool => (IntSet::range(0, 1), "bool"),
        Scalar::Enum(of) => (of.as_set(), of.name()),
        Scalar::Float | Scalar::String => {
            return Err(OpError::fatal(
                "sets of floats or strings are not supported",
            ));
        }
    };
    if set.is_subset(&allowed) {
        return Ok(());
    }
    let stray = ops::set_min(&set.diff(&allowed))?;
    Err(OpError::fatal(format!(
        "`{name}` has no member number {stray}"
    )))
}

/// The index sets that an array with the `found` ones has under `shape`.
fn index_sets(found: &[IntSet], shape: &Shape, is_json: bool) -> OpResult<Vec<IntSet>> {
    let declared: Vec<IntSet> = (shape.dimensions.iter().enumerate())
        .map(|(at, dimension)| {
            dimension
                .index_set
                .as_ref()
                .or(found.get(at))
                .cloned()
                .unwrap_or_default()
        })
        .collect();
    let lengths = |sets: &[IntSet]| sets.iter().map(IntSet::len).collect::<Vec<_>>();
    let size = |sets: &[IntSet]| lengths(sets).into_iter().fold(1, u64::saturating_mul);
    let same_lengths = lengths(found) == lengths(&declared);
    let is_flat_list = found.len() == 1 && size(found) == size(&declared);
    if found == declared
        || (size(found), size(&declared)) == (0, 0)
        || (is_json && (same_lengths || is_flat_list))
    {
        return Ok(declared);
    }

    let list = |sets: &[IntSet]| {
        sets.iter()
            .map(IntSet::to_string)
            .collect::<Vec<_>>()
            .join(", ")
    };
    let (count, wanted) = (declared.len(), list(&declared));
    let mut cause = if found.len() == count {
        format!(
            "the declared index sets are [{wanted}], but the value has [{}]",
            list(found)
        )
    } else {
        format!(
            "the array is declared with {count} dimension(s), but the value has {}",
            found.len()
        )
    };
    if same_lengths || is_flat_list {
        cause += &format!("; write `array{count}d({wanted}, ...)` around it");
    }
    Err(OpError::fatal(cause))
}
