//! Clauses on narrow variables.
//!
//! A clause of two or three atoms is listed in full under each of them. A longer one is watched by
//! its first two, which are moved off false atoms while there is another to move to.

use std::ops::Range;

use super::Report;
use super::triggers::{Trigger, Triggers, list_for, list_of};
use crate::Work;
use crate::backtracking::store::{Atom, Store};
use crate::propagators::Conflict;

const WORK_PER_SHORT: Work = 5;
const WORK_PER_WATCH: Work = 4;
const WORK_PER_VISIT: Work = 20;

struct Watch {
    /// An atom of the clause. While it is true, the clause need not be read.
    blocker: Atom,
    clause: Range<u32>,
}

#[derive(Default)]
pub struct Clauses {
    /// The clauses of two and three atoms.
    pub short: Vec<Vec<Atom>>,
    /// By trigger, the rest of each short clause.
    implied: Vec<Vec<Atom>>,
    pairs: Vec<Vec<[Atom; 2]>>,
    watches: Vec<Vec<Watch>>,
    /// The long clauses, end to end.
    long: Vec<(Atom, Trigger)>,
}

impl Clauses {
    /// `atoms` are two or more, all open at the root and on different variables.
    pub fn add(&mut self, atoms: Vec<Atom>, triggers: &mut Triggers, root: &Store) {
        let mut on_false = |atom| triggers.on_false(atom, root);
        match atoms[..] {
            [a, b] => {
                for (own, other) in [(a, b), (b, a)] {
                    list_for(&mut self.implied, on_false(own)).push(other);
                }
            }
            [a, b, c] => {
                for (own, others) in [(a, [b, c]), (b, [a, c]), (c, [a, b])] {
                    list_for(&mut self.pairs, on_false(own)).push(others);
                }
            }
            _ => {
                let clause = self.long.len() as u32..(self.long.len() + atoms.len()) as u32;
                for &atom in &atoms {
                    let trigger = on_false(atom);
                    list_for(&mut self.watches, trigger);
                    self.long.push((atom, trigger));
                }
                for (own, blocker) in [(atoms[0], atoms[1]), (atoms[1], atoms[0])] {
                    let clause = clause.clone();
                    list_for(&mut self.watches, on_false(own)).push(Watch { blocker, clause });
                }
                return;
            }
        }
        self.short.push(atoms);
    }

    #[inline]
    pub fn fire(
        &mut self,
        trigger: Trigger,
        store: &mut Store,
        report: &mut Report,
    ) -> Result<(), Conflict> {
        let (implied, pairs) = (
            list_of(&self.implied, trigger),
            list_of(&self.pairs, trigger),
        );
        report.work += WORK_PER_SHORT * (implied.len() + pairs.len()) as Work;
        for &atom in implied {
            store
                .infer_atom(atom)
                .map_err(|_| report.blame([atom.var]))?;
        }
        for &[left, right] in pairs {
            let unit = match (store.is_false(left), store.is_false(right)) {
                (false, false) => continue,
                (true, _) => right,
                (_, true) => left,
            };
            store
                .infer_atom(unit)
                .map_err(|_| report.blame([left.var, right.var]))?;
        }
        if list_of(&self.watches, trigger).is_empty() {
            return Ok(());
        }
        let mut watches = std::mem::take(&mut self.watches[trigger.index()]);
        let outcome = self.move_watches(&mut watches, trigger, store, report);
        self.watches[trigger.index()] = watches;
        outcome
    }

    fn move_watches(
        &mut self,
        watches: &mut Vec<Watch>,
        trigger: Trigger,
        store: &mut Store,
        report: &mut Report,
    ) -> Result<(), Conflict> {
        report.work += WORK_PER_WATCH * watches.len() as Work;
        for position in (0..watches.len()).rev() {
            let watch = &mut watches[position];
            if store.is_true(watch.blocker) {
                continue;
            }
            let clause = &mut self.long[watch.clause.start as usize..watch.clause.end as usize];
            if clause[0].1 == trigger {
                clause.swap(0, 1);
            }
            watch.blocker = clause[0].0;
            if store.is_true(watch.blocker) {
                continue;
            }
            let open = clause[2..]
                .iter()
                .position(|&(atom, _)| !store.is_false(atom));
            report.work += WORK_PER_VISIT + open.unwrap_or(clause.len()) as Work;
            match open {
                Some(offset) => {
                    clause.swap(1, 2 + offset);
                    self.watches[clause[1].1.index()].push(watches.swap_remove(position));
                }
                None => {
                    let others = [&clause[..1], &clause[2..]].into_iter().flatten();
                    let vars = others.map(|(atom, _)| atom.var);
                    store
                        .infer_atom(watch.blocker)
                        .map_err(|_| report.blame(vars))?;
                }
            }
        }
        Ok(())
    }
}
