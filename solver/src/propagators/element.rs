//! An array read at a variable index: a table of numbers, or of variables.
//!
//! A wide index loses values only at its ends, so the result's bounds count every index between.

use super::narrow::{
    WINDOW, absence, absence_by_bound, at_least, at_most, fixed_value, inferred, lower_max, ones,
    raise_min, retain,
};
use super::{Conflict, Event, Hint, Propagate, Prune};
use crate::{Domains, Lit, Test, Var, Work};

const IN_RANGE: Hint = 0;
const INDEX: Hint = 1;
const RESULT: Hint = 2;
const FOLLOWS_RESULT: Hint = 3;
const FOLLOWS_ITEM: Hint = 4;

struct Array<T> {
    index: Var,
    first: i64,
    entries: Box<[T]>,
}

impl<T: Copy> Array<T> {
    fn keep_in_range(&self, domains: &mut impl Prune) -> Result<(), Conflict> {
        raise_min(domains, self.index, self.first, IN_RANGE)?;
        lower_max(
            domains,
            self.index,
            self.first + self.entries.len() as i64 - 1,
            IN_RANGE,
        )
    }

    #[inline]
    fn at(&self, index: i64) -> T {
        self.entries[(index - self.first) as usize]
    }

    fn indexed(&self) -> impl Iterator<Item = (i64, T)> {
        (self.first..).zip(self.entries.iter().copied())
    }

    /// The entries that the index may still pick.
    #[inline]
    fn candidates(&self, domains: &impl Domains) -> impl Iterator<Item = T> {
        domains.values(self.index).map(|index| self.at(index))
    }

    fn span(&self, domains: &impl Domains) -> Work {
        (domains.max(self.index) - domains.min(self.index) + 1) as Work
    }
}

/// `result = table[index]`.
pub struct Lookup {
    table: Array<i64>,
    result: Var,
}

impl Lookup {
    pub fn new(index: Var, first: i64, table: &[i64], result: Var) -> Self {
        let table = Array {
            index,
            first,
            entries: table.into(),
        };
        Self { table, result }
    }
}

impl Propagate for Lookup {
    fn watches(&self, watch: &mut dyn FnMut(Var, Event)) {
        watch(self.table.index, Event::Shrinks);
        watch(self.result, Event::Shrinks);
    }

    fn propagate(&mut self, domains: &mut impl Prune) -> Result<(), Conflict> {
        let Self { table, result } = &*self;
        table.keep_in_range(domains)?;
        domains.spend(15 + 4 * table.span(domains));
        retain(domains, table.index, INDEX, |domains, index| {
            domains.contains(*result, table.at(index))
        })?;
        let first = domains.min(*result);
        let (mut least, mut greatest, mut offered) = (i64::MAX, i64::MIN, 0_u64);
        for entry in table.candidates(domains) {
            least = least.min(entry);
            greatest = greatest.max(entry);
            if (first..first + WINDOW).contains(&entry) {
                offered |= 1 << (entry - first);
            }
        }
        raise_min(domains, *result, least, RESULT)?;
        lower_max(domains, *result, greatest, RESULT)?;
        if domains.records_holes(*result) {
            for offset in ones(domains.window(*result, first) & !offered) {
                domains.infer(result.differs(first + offset as i64), RESULT)?;
            }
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
        let goal = inferred(goal);
        if hint == INDEX {
            because.push(absence_by_bound(
                before,
                self.result,
                self.table.at(goal.value),
            ));
        } else if hint == RESULT {
            let against = self
                .table
                .indexed()
                .filter(|&(_, entry)| !goal.accepts(entry));
            because.extend(against.map(|(index, _)| absence(before, self.table.index, index)));
            return 3 * self.table.entries.len() as Work;
        }
        8
    }
}

/// `result = items[index]`.
pub struct Element {
    items: Array<Var>,
    result: Var,
}

impl Element {
    pub fn new(index: Var, first: i64, items: &[Var], result: Var) -> Self {
        let items = Array {
            index,
            first,
            entries: items.into(),
        };
        Self { items, result }
    }
}

/// Why two variables cannot be equal, if their bounds or the value of one of them shows it.
#[inline]
fn apart(domains: &impl Domains, left: Var, right: Var) -> Option<[Lit; 2]> {
    [(left, right), (right, left)]
        .into_iter()
        .find_map(|(one, other)| {
            let max = domains.max(one);
            if max < domains.min(other) {
                Some([at_most(one, max), at_least(other, max + 1)])
            } else if domains.is_fixed(one)
                && domains.max(other) >= max
                && !domains.contains(other, max)
            {
                Some([one.equals(max), other.differs(max)])
            } else {
                None
            }
        })
}

/// Narrows `follower` to the values of `leader`.
fn follow(
    domains: &mut impl Prune,
    follower: Var,
    leader: Var,
    hint: Hint,
) -> Result<(), Conflict> {
    raise_min(domains, follower, domains.min(leader), hint)?;
    lower_max(domains, follower, domains.max(leader), hint)?;
    if domains.records_holes(follower) && domains.records_holes(leader) {
        domains.spend(2 * domains.size(follower));
        retain(domains, follower, hint, |domains, value| {
            domains.contains(leader, value)
        })?;
    }
    Ok(())
}

impl Propagate for Element {
    fn watches(&self, watch: &mut dyn FnMut(Var, Event)) {
        for &var in self
            .items
            .entries
            .iter()
            .chain([&self.items.index, &self.result])
        {
            watch(var, Event::Shrinks);
        }
    }

    fn propagate(&mut self, domains: &mut impl Prune) -> Result<(), Conflict> {
        let (items, result) = (&self.items, self.result);
        items.keep_in_range(domains)?;
        domains.spend(15 + 8 * items.span(domains));
        retain(domains, items.index, INDEX, |domains, index| {
            apart(domains, items.at(index), result).is_none()
        })?;
        if let Some(index) = fixed_value(domains, items.index) {
            follow(domains, items.at(index), result, FOLLOWS_RESULT)?;
            return follow(domains, result, items.at(index), FOLLOWS_ITEM);
        }
        let (mut least, mut greatest) = (i64::MAX, i64::MIN);
        for item in items.candidates(domains) {
            least = least.min(domains.min(item));
            greatest = greatest.max(domains.max(item));
        }
        raise_min(domains, result, least, RESULT)?;
        lower_max(domains, result, greatest, RESULT)
    }

    fn explain(
        &mut self,
        goal: Option<Lit>,
        hint: Hint,
        before: &impl Domains,
        because: &mut Vec<Lit>,
    ) -> Work {
        let goal = inferred(goal);
        let index = self.items.index;
        let likewise = |var| match goal.test {
            Test::Differs => absence(before, var, goal.value),
            _ => Lit { var, ..goal },
        };
        match hint {
            IN_RANGE => {}
            INDEX => because.extend(
                apart(before, self.items.at(goal.value), self.result)
                    .into_iter()
                    .flatten(),
            ),
            RESULT => {
                for (position, item) in self.items.indexed() {
                    let is_candidate = before.contains(index, position);
                    because.push(if is_candidate {
                        likewise(item)
                    } else {
                        absence(before, index, position)
                    });
                }
                return 5 * self.items.entries.len() as Work;
            }
            _ => {
                let picked = before.min(index);
                let leader = if hint == FOLLOWS_ITEM {
                    self.items.at(picked)
                } else {
                    self.result
                };
                because.extend([index.equals(picked), likewise(leader)]);
            }
        }
        12
    }
}
