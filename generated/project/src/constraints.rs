// Written by multitac 0.1.0 from a model and strategy with the hash f47aaeda734a7371.

//! The model's constraints and objective.

use multitac_solver::runtime::Result;
use multitac_solver::{Builder, Family, runtime};
use multitac_syntax::{Array, ops};

use crate::model::Model;

impl Model {
    /// Adds every constraint, the objective and the search annotation.
    pub(crate) fn constrain(&self, builder: &Builder) -> Result<()> {
        runtime::constraint(builder, Family(1), || self.line_19(builder))?;
        runtime::constraint(builder, Family(2), || self.line_20(builder))?;
        runtime::constraint(builder, Family(3), || self.line_21(builder))?;
        runtime::constraint(builder, Family(0), || {
            builder.minimize(self.objective);
            Ok(())
        })?;

        // The search annotation. If it is undefined it is cut short, which changes no answer.
        runtime::catch_in(|| {
            runtime::branch(
                builder,
                &ops::concat(&self.start, &Array::from_iter([self.objective])),
                "smallest",
                "indomain_min",
            );
            Ok(true)
        })?;
        Ok(())
    }

    // project.mzn:19
    // constraint forall(t in Task, u in suc[t])(start[t] + d[t] <= start[u])
    fn line_19(&self, builder: &Builder) -> Result<()> {
        for t in &self.task {
            for u in self.suc.at(&[t])? {
                builder.require(builder.le(
                    builder.add(*self.start.at(&[t])?, *self.d.at(&[t])?),
                    *self.start.at(&[u])?,
                ));
            }
        }
        Ok(())
    }

    // project.mzn:20
    // constraint forall(t in Task)(start[t] + d[t] <= objective)
    fn line_20(&self, builder: &Builder) -> Result<()> {
        for t in &self.task {
            builder.require(builder.le(
                builder.add(*self.start.at(&[t])?, *self.d.at(&[t])?),
                self.objective,
            ));
        }
        Ok(())
    }

    // project.mzn:21
    // constraint forall(r in Resource)(cumulative(start, d, [rr[r, t] | t in Task], rc[r]))
    fn line_21(&self, builder: &Builder) -> Result<()> {
        for r in &self.resource {
            let mut numbers = Vec::new();
            for t in &self.task {
                numbers.push(*self.rr.at(&[r, t])?);
            }
            builder.cumulative(
                &self.start,
                &self.d,
                &Array::from(numbers),
                *self.rc.at(&[r])?,
            );
        }
        Ok(())
    }

    /// Says which variables tell solutions apart: those that get printed.
    pub(crate) fn distinguish(&self, builder: &Builder, _: bool) {
        runtime::distinguish_by(builder, self.start.as_slice());
        runtime::distinguish_by(builder, &[self.objective]);
    }
}
