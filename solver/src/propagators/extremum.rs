//! `result = max(items)`, on bounds. A minimum is the maximum of the negations.

use super::narrow::watch_bounds;
use super::view::View;
use super::{Conflict, Event, Hint, Propagate, Prune};
use crate::{Domains, Lit, Var, Work};

const RESULT_ROSE: Hint = Hint::MAX;
const RESULT_FELL: Hint = Hint::MAX - 1;
const ITEM_FELL: Hint = Hint::MAX - 2;

pub struct Extremum {
    items: Box<[View]>,
    result: View,
}

impl Extremum {
    pub fn new(items: &[Var], result: Var, is_minimum: bool) -> Self {
        let view = |&var: &Var| View::new(var, is_minimum);
        Self {
            items: items.iter().map(view).collect(),
            result: view(&result),
        }
    }
}

impl Propagate for Extremum {
    fn watches(&self, watch: &mut dyn FnMut(Var, Event)) {
        for view in self.items.iter().chain([&self.result]) {
            watch_bounds(view.var(), watch);
        }
    }

    fn propagate(&mut self, domains: &mut impl Prune) -> Result<(), Conflict> {
        domains.spend(10 + 4 * self.items.len() as Work);
        let (floor, ceiling) = (self.result.least(domains), self.result.greatest(domains));
        let (mut least, mut greatest) = (floor, floor - 1);
        let (mut reaching, mut last_reaching) = (0, 0);
        for (position, item) in self.items.iter().enumerate() {
            item.lower_max(domains, ceiling, ITEM_FELL)?;
            least = least.max(item.least(domains));
            greatest = greatest.max(item.greatest(domains));
            if item.greatest(domains) >= floor {
                reaching += 1;
                last_reaching = position;
            }
        }
        self.result.raise_min(domains, least, RESULT_ROSE)?;
        self.result.lower_max(domains, greatest, RESULT_FELL)?;
        if reaching == 1 {
            self.items[last_reaching].raise_min(domains, floor, last_reaching as Hint)?;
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
        let bound = self.result.bound_in(goal);
        let items = self.items.iter();
        match hint {
            ITEM_FELL => because.push(self.result.at_most(bound)),
            RESULT_FELL => because.extend(items.map(|item| item.at_most(bound))),
            RESULT_ROSE => {
                let mut reasons = items.map(|item| item.at_least(bound));
                because.extend(reasons.find(|&reason| before.entails(reason)));
            }
            only_reaching => {
                let others = (0..)
                    .zip(items)
                    .filter(|&(position, _)| only_reaching != position);
                let beyond = others.clone().map(|(_, item)| item.greatest(before) + 1);
                let threshold = beyond.fold(bound, i64::max);
                because.push(self.result.at_least(threshold));
                because.extend(others.map(|(_, item)| item.at_most(threshold - 1)));
            }
        }
        6 + 3 * self.items.len() as Work
    }
}
