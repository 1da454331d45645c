//! The room in bins that can no longer be filled.
//!
//! A bin's *reach* is the total size of the items that it holds or may still get. Whatever its
//! capacity exceeds that by is wasted, and all bins together can only waste what the items leave
//! spare. The shared propagator reads only placed items, so it misses a bin that the rest have left.

use super::Report;
use super::triggers::{Trigger, Triggers, list_for, list_of};
use crate::backtracking::store::{Cell, Store};
use crate::propagators::Conflict;
use crate::{BinPacking, Work};

const WORK_PER_LOSS: Work = 6;

/// What follows when an item can no longer go into a bin.
struct Loss {
    size: u64,
    capacity: u64,
    reach: Cell,
    spare: Cell,
}

#[derive(Default)]
pub struct Waste {
    /// By trigger.
    losses: Vec<Vec<Loss>>,
}

impl Waste {
    /// Does nothing if some item's variable is wide. Fails if too much is wasted at the root.
    pub fn add(
        &mut self,
        packing: &BinPacking,
        triggers: &mut Triggers,
        root: &mut Store,
    ) -> Result<(), Conflict> {
        let total = |amounts: &[i64]| {
            amounts
                .iter()
                .try_fold(0, |sum: i64, &amount| sum.checked_add(amount))
        };
        let (Some(room), Some(load)) = (total(&packing.capacities), total(&packing.sizes)) else {
            return Ok(());
        };
        let are_narrow = packing
            .bin_of_item
            .iter()
            .all(|&var| root.atom(var.equals(0)).is_some());
        if !are_narrow || packing.capacities.len() > u64::BITS as usize {
            return Ok(());
        }
        let spare = root.new_cell(u64::try_from(room - load).map_err(|_| Conflict)?);
        for (bin, capacity) in (packing.first_bin..).zip(&packing.capacities) {
            let (capacity, reach) = (capacity.unsigned_abs(), root.new_cell(0));
            let mut reached = 0;
            for (var, size) in packing.bin_of_item.iter().zip(&packing.sizes) {
                let Some(atom) = root
                    .atom(var.equals(bin))
                    .filter(|&atom| !root.is_false(atom))
                else {
                    continue;
                };
                let size = size.unsigned_abs();
                reached += size;
                if !root.is_true(atom) {
                    let loss = Loss {
                        size,
                        capacity,
                        reach,
                        spare,
                    };
                    list_for(&mut self.losses, triggers.on_false(atom, root)).push(loss);
                }
            }
            root.set(reach, reached);
            give_up(capacity.saturating_sub(reached), spare, root)?;
        }
        Ok(())
    }

    #[inline]
    pub fn fire(
        &self,
        trigger: Trigger,
        store: &mut Store,
        report: &mut Report,
    ) -> Result<(), Conflict> {
        for loss in list_of(&self.losses, trigger) {
            report.work += WORK_PER_LOSS;
            let before = store.get(loss.reach);
            let after = before - loss.size;
            store.set(loss.reach, after);
            if after < loss.capacity {
                give_up(before.min(loss.capacity) - after, loss.spare, store)?;
            }
        }
        Ok(())
    }
}

fn give_up(room: u64, spare: Cell, store: &mut Store) -> Result<(), Conflict> {
    store.set(spare, store.get(spare).checked_sub(room).ok_or(Conflict)?);
    Ok(())
}
