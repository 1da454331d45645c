//! Tells which atoms a change has made false, without looking at the others.
//!
//! Nearly every atom becomes false either when its variable is fixed at one value or when it loses
//! one value, so those are found by the value's bit.

use crate::backtracking::store::{Atom, Change, Store, is_single, ones};

/// Stands for one atom becoming false.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Trigger(u32);

impl Trigger {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Makes `lists` long enough for `trigger`, and returns its list.
pub fn list_for<T>(lists: &mut Vec<Vec<T>>, trigger: Trigger) -> &mut Vec<T> {
    if lists.len() <= trigger.index() {
        lists.resize_with(trigger.index() + 1, Vec::new);
    }
    &mut lists[trigger.index()]
}

/// The list of `trigger`, which is empty if [`list_for`] never reached it.
#[inline]
pub fn list_of<T>(lists: &[Vec<T>], trigger: Trigger) -> &[T] {
    lists.get(trigger.index()).map_or(&[], Vec::as_slice)
}

/// The triggers of one variable that depend on a single value.
#[derive(Clone, Default)]
struct ByValue {
    /// The values that have a trigger.
    bits: u64,
    triggers: Vec<Trigger>,
}

impl ByValue {
    fn get_or_insert(&mut self, bit: u64, new: Trigger) -> Trigger {
        let position = bit.trailing_zeros() as usize;
        if self.bits & bit == 0 {
            self.bits |= bit;
            self.triggers
                .resize(self.triggers.len().max(position + 1), Trigger::default());
            self.triggers[position] = new;
        }
        self.triggers[position]
    }
}

#[derive(Clone, Default)]
struct OfVar {
    fixed: ByValue,
    lost: ByValue,
    others: Vec<(u64, Trigger)>,
}

pub struct Triggers {
    of_var: Vec<OfVar>,
    count: u32,
}

impl Triggers {
    pub fn new(var_count: usize) -> Self {
        Self {
            of_var: vec![OfVar::default(); var_count],
            count: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The trigger for `atom`, which the root must leave open.
    pub fn on_false(&mut self, atom: Atom, root: &Store) -> Trigger {
        let bits = root.bits(atom.var);
        let (accepted, rejected) = (bits & atom.mask, bits & !atom.mask);
        let (own, new) = (&mut self.of_var[atom.var.index()], Trigger(self.count));
        let trigger = if is_single(rejected) {
            own.fixed.get_or_insert(rejected, new)
        } else if is_single(accepted) {
            own.lost.get_or_insert(accepted, new)
        } else if let Some(&(_, known)) = own.others.iter().find(|other| other.0 == accepted) {
            known
        } else {
            own.others.push((accepted, new));
            new
        };
        self.count += u32::from(trigger == new);
        trigger
    }

    /// Appends the triggers that `change` sets off.
    #[inline]
    pub fn collect(&self, change: Change, fired: &mut Vec<Trigger>) {
        let own = &self.of_var[change.var().index()];
        let Change { before, after, .. } = change;
        if is_single(after) && own.fixed.bits & after != 0 {
            fired.push(own.fixed.triggers[after.trailing_zeros() as usize]);
        }
        for position in ones(before & !after & own.lost.bits) {
            fired.push(own.lost.triggers[position]);
        }
        for &(mask, trigger) in &own.others {
            if before & mask != 0 && after & mask == 0 {
                fired.push(trigger);
            }
        }
    }
}
