// Written by multitac 0.1.0 from a model and strategy with the hash 558461bf38d41966.

//! The model's constraints and objective.

use multitac_solver::runtime::Result;
use multitac_solver::{Builder, Family, runtime};

use crate::model::Model;

impl Model {
    /// Adds every constraint, the objective and the search annotation.
    pub(crate) fn constrain(&self, builder: &Builder) -> Result<()> {
        runtime::constraint(builder, Family(1), || self.line_12(builder))?;

        // The search annotation. If it is undefined it is cut short, which changes no answer.
        runtime::catch_in(|| {
            runtime::branch(builder, &self.color, "dom_w_deg", "indomain_min");
            Ok(true)
        })?;
        Ok(())
    }

    // coloring.mzn:12
    // constraint forall(e in Edge)(color[tail[e]] != color[head[e]])
    fn line_12(&self, builder: &Builder) -> Result<()> {
        for e in &self.edge {
            builder.require(builder.ne(
                *self.color.at(&[*self.tail.at(&[e])?])?,
                *self.color.at(&[*self.head.at(&[e])?])?,
            ));
        }
        Ok(())
    }

    /// Says which variables tell solutions apart: those that get printed.
    pub(crate) fn distinguish(&self, builder: &Builder, _: bool) {
        runtime::distinguish_by(builder, self.color.as_slice());
    }
}
