//! Seeded problems with structure, of which some have solutions and some have none.

use multitac_syntax::{Array, IntSet};

use crate::testing::Dice;
use crate::{Bool, Builder, Int, Problem};

fn build(post: impl FnOnce(&Builder)) -> Problem {
    let builder = Builder::new();
    post(&builder);
    builder
        .finish()
        .expect("the problem should be small enough")
}

fn ints(builder: &Builder, count: usize, values: i64) -> Vec<Int> {
    (0..count)
        .map(|_| builder.int_var(&IntSet::range(1, values)))
        .collect()
}

fn array<T: Copy>(items: &[T]) -> Array<T> {
    items.iter().copied().collect()
}

fn distinct<T: Copy, const N: usize>(dice: &mut Dice, items: &[T]) -> [T; N] {
    let mut left = items.to_vec();
    std::array::from_fn(|_| left.swap_remove(dice.below(left.len())))
}

fn separate(builder: &Builder, dice: &mut Dice, vars: &[Int], pairs: usize) {
    for _ in 0..pairs {
        let [left, right] = distinct(dice, vars);
        builder.require(builder.ne(left, right));
    }
}

pub fn coloring(seed: u64, vertices: usize, edges: usize) -> Problem {
    build(|builder| {
        separate(
            builder,
            &mut Dice::new(seed),
            &ints(builder, vertices, 3),
            edges,
        )
    })
}

/// Clauses of three literals. The first `twins` of them come with their complements.
pub fn formula(seed: u64, atoms: usize, clauses: usize, twins: usize) -> Problem {
    let mut dice = Dice::new(seed);
    build(|builder| {
        let atoms: Vec<Bool> = (0..atoms).map(|_| builder.bool_var()).collect();
        for position in 0..clauses {
            let picked: [Bool; 3] = distinct(&mut dice, &atoms);
            let lits = picked.map(|atom| if dice.one_in(2) { atom } else { !atom });
            builder.require(builder.any(lits));
            if position < twins {
                builder.require(!builder.all(lits));
            }
        }
    })
}

/// Six items in up to four groups. Most requirements treat the groups alike, and a few do not.
pub fn grouping(seed: u64) -> Problem {
    let mut dice = Dice::new(seed);
    build(|builder| {
        let group_count = dice.number(2..=4);
        let groups: Vec<i64> = (1..=group_count).collect();
        let items = ints(builder, 6, group_count);
        let sizes: Vec<i64> = items.iter().map(|_| dice.number(0..=6)).collect();
        let load = |group: i64| {
            let is_in = |item| builder.bool_to_int(builder.eq(item, group));
            builder.sum(
                items
                    .iter()
                    .zip(&sizes)
                    .map(|(&item, &size)| builder.mul(size, is_in(item))),
            )
        };
        let fair_share = sizes.iter().sum::<i64>() / group_count;
        for _ in 0..dice.number(1..=4) {
            let [a, b, c] = distinct(&mut dice, &items);
            let (some_group, pairs) = (dice.pick(&groups), dice.below(7));
            let mut about = |amount: i64| -> Vec<i64> {
                groups
                    .iter()
                    .map(|_| amount + i64::from(dice.one_in(4)))
                    .collect()
            };
            let (capacities, counts) = (about(fair_share + 1), about(6 / group_count));
            match dice.below(10) {
                0 => builder.bin_packing_capacity(
                    &array(&capacities),
                    &array(&items),
                    &array(&sizes),
                ),
                1 => builder.global_cardinality(&array(&items), &array(&groups), &array(&counts)),
                2 => {
                    for (&group, capacity) in groups.iter().zip(capacities) {
                        builder.require(builder.le(load(group), capacity));
                    }
                }
                3 => builder.require(builder.or(builder.eq(a, b), builder.eq(a, c))),
                4 => builder
                    .require(builder.or(builder.eq(a, some_group), builder.eq(b, some_group))),
                5 => builder.require(builder.ne(a, some_group)),
                6 => builder.require(builder.lt(a, b)),
                7 => builder
                    .require(builder.or(builder.le(a, some_group), builder.gt(b, some_group))),
                _ => separate(builder, &mut dice, &items, pairs),
            }
        }
        match dice.below(5) {
            0 => builder.minimize(builder.max(groups.iter().map(|&group| load(group)))),
            1 => builder.maximize(load(dice.pick(&groups))),
            2 => builder.maximize(items[0]),
            _ => {}
        }
    })
}

/// One more pigeon than holes.
pub fn pigeons(holes: i64) -> Problem {
    build(|builder| {
        let pigeons = ints(builder, holes as usize + 1, holes);
        for (position, &pigeon) in pigeons.iter().enumerate() {
            for &other in &pigeons[..position] {
                builder.require(builder.ne(pigeon, other));
            }
        }
    })
}

/// Two variables, each below the other, whose bounds creep together one step at a time.
pub fn creeping_bounds() -> Problem {
    build(|builder| {
        let vars = ints(builder, 2, 2_000_000_000);
        builder.require(builder.lt(vars[0], vars[1]));
        builder.require(builder.lt(vars[1], vars[0]));
    })
}
