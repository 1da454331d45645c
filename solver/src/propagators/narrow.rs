//! Steps that many propagators take, and the literals that explain them.

use std::iter;

use super::{Conflict, Event, Hint, Prune};
use crate::{Domains, Lit, MAX_VALUE, Var};

/// The number of values in one [`Prune::window`].
pub const WINDOW: i64 = 64;

/// Infers `var >= value`, as a literal whose value lies in or next to the domain.
#[inline]
pub fn raise_min(
    domains: &mut impl Prune,
    var: Var,
    value: i64,
    hint: Hint,
) -> Result<(), Conflict> {
    if value <= domains.min(var) {
        return Ok(());
    }
    domains.infer(var.at_least(value.min(domains.max(var) + 1)), hint)
}

/// Infers `var <= value`, as a literal whose value lies in or next to the domain.
#[inline]
pub fn lower_max(
    domains: &mut impl Prune,
    var: Var,
    value: i64,
    hint: Hint,
) -> Result<(), Conflict> {
    if value >= domains.max(var) {
        return Ok(());
    }
    domains.infer(var.at_most(value.max(domains.min(var) - 1)), hint)
}

#[inline]
pub fn remove(domains: &mut impl Prune, var: Var, value: i64, hint: Hint) -> Result<(), Conflict> {
    if domains.contains(var, value) {
        domains.infer(var.differs(value), hint)?;
    }
    Ok(())
}

/// Removes the values that `keep` turns down: all of them, or those at the ends of a wide domain.
#[inline]
pub fn retain<D: Prune>(
    domains: &mut D,
    var: Var,
    hint: Hint,
    keep: impl Fn(&D, i64) -> bool,
) -> Result<(), Conflict> {
    if domains.records_holes(var) {
        for first in (domains.min(var)..=domains.max(var)).step_by(WINDOW as usize) {
            for offset in ones(domains.window(var, first)) {
                let value = first + offset as i64;
                if !keep(domains, value) {
                    domains.infer(var.differs(value), hint)?;
                }
            }
        }
        return Ok(());
    }
    while !keep(domains, domains.min(var)) {
        domains.infer(var.differs(domains.min(var)), hint)?;
    }
    while !keep(domains, domains.max(var)) {
        domains.infer(var.differs(domains.max(var)), hint)?;
    }
    Ok(())
}

/// Concludes that a constraint does not hold, so neither can the condition that it is under.
#[inline]
pub fn refute(
    domains: &mut impl Prune,
    condition: Option<Lit>,
    hint: Hint,
) -> Result<(), Conflict> {
    match condition {
        Some(condition) => domains.infer(!condition, hint),
        None => Err(domains.fail(hint)),
    }
}

#[inline]
pub fn is_off(domains: &impl Domains, condition: Option<Lit>) -> bool {
    condition.is_some_and(|condition| domains.entails(!condition))
}

#[inline]
pub fn is_on(domains: &impl Domains, condition: Option<Lit>) -> bool {
    condition.is_none_or(|condition| domains.entails(condition))
}

#[inline]
pub fn fixed_value(domains: &impl Domains, var: Var) -> Option<i64> {
    domains.is_fixed(var).then(|| domains.min(var))
}

/// Watches for each of `lits` coming to hold.
pub fn watch_lits(lits: impl IntoIterator<Item = Lit>, watch: &mut dyn FnMut(Var, Event)) {
    for lit in lits {
        watch(lit.var, Event::entailing(lit));
    }
}

pub fn watch_bounds(var: Var, watch: &mut dyn FnMut(Var, Event)) {
    watch(var, Event::MinRises);
    watch(var, Event::MaxFalls);
}

/// The weakest recorded reason why `var` lacks `value`.
#[inline]
pub fn absence(before: &impl Domains, var: Var, value: i64) -> Lit {
    if before.records_holes(var) && value.abs() <= MAX_VALUE {
        var.differs(value)
    } else {
        absence_by_bound(before, var, value)
    }
}

/// As [`absence`], but a bound wherever one will do.
#[inline]
pub fn absence_by_bound(before: &impl Domains, var: Var, value: i64) -> Lit {
    if value < before.min(var) {
        at_least(var, value + 1)
    } else if value > before.max(var) {
        at_most(var, value - 1)
    } else {
        var.differs(value)
    }
}

/// A lower bound for an explanation, kept within the range of values however weak it is.
#[inline]
pub fn at_least(var: Var, value: i64) -> Lit {
    var.at_least(value.max(-MAX_VALUE))
}

/// An upper bound for an explanation, kept within the range of values however weak it is.
#[inline]
pub fn at_most(var: Var, value: i64) -> Lit {
    var.at_most(value.min(MAX_VALUE))
}

/// The goal of an explanation whose hint was given to `infer`.
#[inline]
pub fn inferred(goal: Option<Lit>) -> Lit {
    goal.expect("an inference is explained with its goal")
}

/// [`Prune::window`], value by value.
#[inline]
pub fn read_window(domains: &impl Domains, var: Var, first: i64) -> u64 {
    let values = domains.min(var).max(first)..=domains.max(var).min(first + WINDOW - 1);
    values.fold(0, |bits, value| {
        bits | u64::from(domains.contains(var, value)) << (value - first)
    })
}

/// The positions of the set bits, in rising order.
#[inline]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}
