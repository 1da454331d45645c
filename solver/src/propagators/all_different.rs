//! All-different: a taken value leaves the other domains, and there must be enough values.

use std::rc::Rc;

use super::narrow::{WINDOW, absence, fixed_value, inferred, ones, read_window, remove};
use super::{Conflict, Event, Hint, Propagate, Prune};
use crate::{Domains, Lit, Problem, Var, Work};

/// Takes the value of one variable from all the others. With one of these for each variable, a
/// run does only what is new and no state is needed.
pub struct ValueTaken {
    vars: Rc<[Var]>,
    taker: usize,
}

impl ValueTaken {
    pub fn for_each(vars: &[Var]) -> impl Iterator<Item = Self> {
        let vars: Rc<[Var]> = vars.into();
        (0..vars.len()).map(move |taker| Self {
            vars: Rc::clone(&vars),
            taker,
        })
    }
}

impl Propagate for ValueTaken {
    fn watches(&self, watch: &mut dyn FnMut(Var, Event)) {
        watch(self.vars[self.taker], Event::Fixed);
    }

    fn propagate(&mut self, domains: &mut impl Prune) -> Result<(), Conflict> {
        domains.spend(4);
        let Some(value) = fixed_value(domains, self.vars[self.taker]) else {
            return Ok(());
        };
        domains.spend(2 * self.vars.len() as Work);
        for (position, &other) in self.vars.iter().enumerate() {
            if position != self.taker {
                remove(domains, other, value, 0)?;
            }
        }
        Ok(())
    }

    fn explain(
        &mut self,
        goal: Option<Lit>,
        _: Hint,
        _: &impl Domains,
        because: &mut Vec<Lit>,
    ) -> Work {
        because.push(self.vars[self.taker].equals(inferred(goal).value));
        3
    }
}

/// Fails when fewer values than variables are left. When there are just enough, a value that only
/// one variable can take goes to it. The variables are distinct, and their values fit one window.
pub struct Pigeonhole {
    vars: Box<[Var]>,
    first: i64,
    /// The values of each variable at the root.
    root: Box<[u64]>,
    values: Box<[u64]>,
}

impl Pigeonhole {
    pub fn new(problem: &Problem, vars: &[Var], first: i64) -> Self {
        let at_root = |&var: &Var| {
            let (min, max) = problem.bounds(var);
            (min..=max).fold(0, |bits, value| bits | 1 << (value - first))
        };
        Self {
            vars: vars.into(),
            first,
            root: vars.iter().map(at_root).collect(),
            values: vec![0; vars.len()].into(),
        }
    }

    /// Looks for an augmenting path from the variable at `position`, noting the values tried.
    fn seat(&self, position: usize, holders: &mut [Option<usize>], tried: &mut u64) -> bool {
        while let Some(value) = ones(self.values[position] & !*tried).next() {
            *tried |= 1 << value;
            if holders[value].is_none_or(|holder| self.seat(holder, holders, tried)) {
                holders[value] = Some(position);
                return true;
            }
        }
        false
    }
}

impl Propagate for Pigeonhole {
    fn watches(&self, watch: &mut dyn FnMut(Var, Event)) {
        for &var in &self.vars {
            watch(var, Event::Shrinks);
        }
    }

    fn propagate(&mut self, domains: &mut impl Prune) -> Result<(), Conflict> {
        domains.spend(8 + 3 * self.vars.len() as Work);
        let (mut offered, mut contested) = (0, 0);
        for (values, &var) in self.values.iter_mut().zip(&self.vars) {
            *values = domains.window(var, self.first);
            contested |= offered & *values;
            offered |= *values;
        }
        let supply = offered.count_ones() as usize;
        if supply < self.vars.len() {
            return Err(domains.fail(0));
        }
        if supply == self.vars.len() {
            for (&values, &var) in self.values.iter().zip(&self.vars) {
                if !values.is_power_of_two()
                    && let Some(value) = ones(values & !contested).next()
                {
                    domains.infer(var.equals(self.first + value as i64), 0)?;
                }
            }
        }
        Ok(())
    }

    /// Denies the goal and matches variables to values. The first that finds none marks out a set
    /// of variables with too few values (Hall's condition), often far smaller than the whole.
    fn explain(
        &mut self,
        goal: Option<Lit>,
        _: Hint,
        before: &impl Domains,
        because: &mut Vec<Lit>,
    ) -> Work {
        let denied = |var: Var| match goal {
            Some(goal) if goal.var == var => 1 << (goal.value - self.first),
            _ => 0,
        };
        for (values, &var) in self.values.iter_mut().zip(&self.vars) {
            *values = read_window(before, var, self.first) & !denied(var);
        }
        let mut holders = [None; WINDOW as usize];
        for unseated in 0..self.vars.len() {
            let mut scarce = 0;
            if self.seat(unseated, &mut holders, &mut scarce) {
                continue;
            }
            for position in ones(scarce)
                .filter_map(|value| holders[value])
                .chain([unseated])
            {
                let var = self.vars[position];
                let lost = ones(self.root[position] & !scarce & !denied(var));
                because.extend(lost.map(|value| absence(before, var, self.first + value as i64)));
            }
            break;
        }
        4 * (self.vars.len() as Work).pow(2)
    }
}
