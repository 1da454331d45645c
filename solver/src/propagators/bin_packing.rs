//! Bin packing: an item leaves the bins that lack room for it, and wasted space must be affordable.
//!
//! An item larger than the room in some bin fits only bins with more room than that. So for each
//! such threshold, the open items above it may not outweigh the rooms above it.

use std::cmp::Reverse;

use super::narrow::{WINDOW, fixed_value, inferred, ones};
use super::{Conflict, Event, Hint, Propagate, Prune};
use crate::{BinPacking, Domains, Lit, Var, Work};

/// A failure's hint is twice a bin, plus this if the bin's room is the threshold of wasted space
/// and not itself overdrawn. An inference's hint is the position of the item.
const WASTED: Hint = 1;
/// The items outweigh all the bins together.
const TOO_MUCH: Hint = Hint::MAX;

/// Other primitives keep the items within the range of the bins.
pub struct Packing {
    /// The sizes and bins of the items that take up room, the largest first.
    items: Box<[(i64, Var)]>,
    first_bin: i64,
    capacities: Box<[i64]>,
    rooms: Box<[i64]>,
    /// The bins, the roomiest first.
    by_room: Box<[usize]>,
    /// The positions of the items that are not yet placed.
    open: Vec<usize>,
}

impl Packing {
    pub fn new(packing: &BinPacking) -> Self {
        let items = packing
            .sizes
            .iter()
            .copied()
            .zip(packing.bin_of_item.iter().copied());
        let mut items: Box<[_]> = items.filter(|&(size, _)| size > 0).collect();
        items.sort_by_key(|&(size, _)| Reverse(size));
        Self {
            open: Vec::with_capacity(items.len()),
            items,
            first_bin: packing.first_bin,
            capacities: packing.capacities[..].into(),
            rooms: packing.capacities[..].into(),
            by_room: (0..packing.capacities.len()).collect(),
        }
    }

    #[inline]
    fn placement(&self, domains: &impl Domains, var: Var) -> Option<usize> {
        let bin = usize::try_from(fixed_value(domains, var)? - self.first_bin).ok()?;
        (bin < self.rooms.len()).then_some(bin)
    }

    fn read(&mut self, domains: &impl Domains) {
        self.rooms.copy_from_slice(&self.capacities);
        self.open.clear();
        for (position, &(size, var)) in self.items.iter().enumerate() {
            match self.placement(domains, var) {
                Some(bin) => self.rooms[bin] -= size,
                None => self.open.push(position),
            }
        }
    }

    /// The hint of the failure, if the open items cannot fit the rooms.
    fn shortage(&self) -> Option<Hint> {
        let mut sizes = self.open.iter().map(|&item| self.items[item].0).peekable();
        let mut spare = 0;
        for &bin in &self.by_room {
            while let Some(size) = sizes.next_if(|&size| size > self.rooms[bin]) {
                spare -= i128::from(size);
            }
            if spare < 0 {
                return Some(2 * bin as Hint + WASTED);
            }
            spare += i128::from(self.rooms[bin]);
        }
        (spare < sizes.map(i128::from).sum()).then_some(TOO_MUCH)
    }

    /// Takes the open items out of the bins that are too full, among one window of bins.
    fn prune_window(&self, domains: &mut impl Prune, first: usize) -> Result<(), Conflict> {
        let window = first..first + WINDOW as usize;
        let mut bins = self
            .by_room
            .iter()
            .rev()
            .filter(|bin| window.contains(bin))
            .peekable();
        let first_value = self.first_bin + first as i64;
        let mut too_full = 0;
        for &item in self.open.iter().rev() {
            let (size, var) = self.items[item];
            while let Some(bin) = bins.next_if(|&&bin| self.rooms[bin] < size) {
                too_full |= 1 << (bin - first);
            }
            for offset in ones(domains.window(var, first_value) & too_full) {
                domains.infer(var.differs(first_value + offset as i64), item as Hint)?;
            }
        }
        Ok(())
    }

    /// Names the largest items in `bin`, but for `except`, until they take more than `room`.
    fn overfill(
        &self,
        bin: usize,
        mut room: i64,
        except: Option<usize>,
        before: &impl Domains,
        because: &mut Vec<Lit>,
    ) {
        for (position, &(size, var)) in self.items.iter().enumerate() {
            if room < 0 {
                return;
            }
            if except != Some(position) && self.placement(before, var) == Some(bin) {
                because.push(var.equals(before.min(var)));
                room -= size;
            }
        }
    }

    /// A large item in a roomy bin weighs the same on both sides, so its place does not matter.
    fn explain_waste(&mut self, bin: usize, before: &impl Domains, because: &mut Vec<Lit>) {
        self.read(before);
        let threshold = self.rooms[bin];
        for &(size, var) in &self.items {
            let matters = |bin: usize| size <= threshold || self.rooms[bin] <= threshold;
            if self.placement(before, var).is_some_and(matters) {
                because.push(var.equals(before.min(var)));
            }
        }
    }
}

impl Propagate for Packing {
    fn watches(&self, watch: &mut dyn FnMut(Var, Event)) {
        for &(_, var) in &self.items {
            watch(var, Event::Fixed);
        }
    }

    fn propagate(&mut self, domains: &mut impl Prune) -> Result<(), Conflict> {
        self.read(domains);
        let windows = self.rooms.len().div_ceil(WINDOW as usize);
        let pruning = windows * (4 * self.open.len() + 2 * self.rooms.len());
        domains.spend((3 * self.items.len() + 10 * self.rooms.len() + pruning) as Work);
        if let Some(bin) = self.rooms.iter().position(|&room| room < 0) {
            return Err(domains.fail(2 * bin as Hint));
        }
        self.by_room
            .sort_unstable_by_key(|&bin| (Reverse(self.rooms[bin]), bin));
        if let Some(hint) = self.shortage() {
            return Err(domains.fail(hint));
        }
        for first in (0..self.rooms.len()).step_by(WINDOW as usize) {
            self.prune_window(domains, first)?;
        }
        Ok(())
    }

    fn explain(
        &mut self,
        goal: Option<Lit>,
        hint: Hint,
        before: &impl Domains,
        because: &mut Vec<Lit>,
    ) -> Work {
        let bin = (hint / 2) as usize;
        if goal.is_some() {
            let (item, bin) = (
                hint as usize,
                (inferred(goal).value - self.first_bin) as usize,
            );
            self.overfill(
                bin,
                self.capacities[bin] - self.items[item].0,
                Some(item),
                before,
                because,
            );
        } else if hint & WASTED == 0 {
            self.overfill(bin, self.capacities[bin], None, before, because);
        } else if hint != TOO_MUCH {
            self.explain_waste(bin, before, because);
        }
        4 * self.items.len() as Work
    }
}
