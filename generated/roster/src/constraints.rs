// Written by multitac 0.1.0 from a model and strategy with the hash de606ace44e7a9eb.

//! The model's constraints and objective.

use multitac_solver::runtime::Result;
use multitac_solver::{Builder, Family, Int, runtime};
use multitac_syntax::{Array, IntSet, ops};

use crate::model::{Model, Shift};

impl Model {
    /// Adds every constraint, the objective and the search annotation.
    pub(crate) fn constrain(&self, builder: &Builder) -> Result<()> {
        runtime::constraint(builder, Family(1), || self.line_17(builder))?;
        runtime::constraint(builder, Family(2), || self.line_18(builder))?;
        runtime::constraint(builder, Family(3), || self.line_22(builder))?;
        runtime::constraint(builder, Family(4), || self.line_27(builder))?;
        runtime::constraint(builder, Family(5), || self.line_28(builder))?;
        runtime::constraint(builder, Family(6), || self.line_31(builder))?;
        runtime::constraint(builder, Family(0), || {
            builder.minimize(self.objective);
            Ok(())
        })?;

        // The search annotation. If it is undefined it is cut short, which changes no answer.
        runtime::catch_in(|| {
            let mut terms = Vec::new();
            for d in &self.day {
                for n in &self.nurse {
                    terms.push(*self.shift.at(&[n, d])?);
                }
            }
            runtime::branch(builder, &Array::from(terms), "dom_w_deg", "indomain_min");
            Ok(true)
        })?;
        Ok(())
    }

    // roster.mzn:17
    // constraint forall(d in Day, s in Shift)(sum(n in Nurse)(shift[n, d] = s) >= needed[d, s])
    fn line_17(&self, builder: &Builder) -> Result<()> {
        for d in &self.day {
            for s in &self.shift_set {
                let number = *self.needed.at(&[d, s])?;
                let mut terms = Vec::new();
                for n in &self.nurse {
                    terms.push(builder.bool_to_int(builder.eq(*self.shift.at(&[n, d])?, s)));
                }
                builder.require(builder.le(number, runtime::var_sum(builder, &Array::from(terms))));
            }
        }
        Ok(())
    }

    // roster.mzn:18
    // constraint forall(n in Nurse)(
    //   sum(d in Day)(shift[n, d] != Off) in min_shifts[n]..max_shifts[n] /\
    //   sum(d in Day)(shift[n, d] = Night) <= max_nights[n]
    // )
    fn line_18(&self, builder: &Builder) -> Result<()> {
        for n in &self.nurse {
            let mut terms = Vec::new();
            for d in &self.day {
                terms.push(builder.bool_to_int(builder.ne(*self.shift.at(&[n, d])?, Shift::OFF)));
            }
            builder.require(builder.member(
                runtime::var_sum(builder, &Array::from(terms)),
                &IntSet::range(*self.min_shifts.at(&[n])?, *self.max_shifts.at(&[n])?),
            ));
            let mut terms = Vec::new();
            for d in &self.day {
                terms.push(builder.bool_to_int(builder.eq(*self.shift.at(&[n, d])?, Shift::NIGHT)));
            }
            builder.require(builder.le(
                runtime::var_sum(builder, &Array::from(terms)),
                *self.max_nights.at(&[n])?,
            ));
        }
        Ok(())
    }

    // roster.mzn:22
    // constraint forall(n in Nurse, d in 1..days - 1)(
    //   (shift[n, d] = Night -> shift[n, d + 1] in {Night, Off}) /\
    //   (shift[n, d] = Late -> shift[n, d + 1] != Early)
    // )
    fn line_22(&self, builder: &Builder) -> Result<()> {
        for n in &self.nurse {
            for d in 1..=ops::sub(self.days, 1)? {
                let condition =
                    runtime::catch_in(|| Ok(builder.eq(*self.shift.at(&[n, d])?, Shift::NIGHT)))?;
                let condition_2 = runtime::catch_in(|| {
                    Ok(builder.member(
                        *self.shift.at(&[n, ops::add(d, 1)?])?,
                        &runtime::set_of(&Array::from_iter([Shift::NIGHT, Shift::OFF])),
                    ))
                })?;
                builder.require(builder.implies(condition, condition_2));
                let condition =
                    runtime::catch_in(|| Ok(builder.eq(*self.shift.at(&[n, d])?, Shift::LATE)))?;
                let condition_2 = runtime::catch_in(|| {
                    Ok(builder.ne(*self.shift.at(&[n, ops::add(d, 1)?])?, Shift::EARLY))
                })?;
                builder.require(builder.implies(condition, condition_2));
            }
        }
        Ok(())
    }

    // roster.mzn:27
    // % At most five days in a row, and no lone day off or lone day on.
    // constraint forall(n in Nurse, d in 1..days - 5)(exists(e in d..d + 5)(shift[n, e] = Off))
    fn line_27(&self, builder: &Builder) -> Result<()> {
        for n in &self.nurse {
            for d in 1..=ops::sub(self.days, 5)? {
                let mut conditions = Vec::new();
                for e in d..=ops::add(d, 5)? {
                    conditions.push(runtime::catch_in(|| {
                        Ok(builder.eq(*self.shift.at(&[n, e])?, Shift::OFF))
                    })?);
                }
                builder.require(runtime::var_any(builder, &Array::from(conditions)));
            }
        }
        Ok(())
    }

    // roster.mzn:28
    // constraint forall(n in Nurse, d in 2..days - 1)(
    //   (shift[n, d] = Off) = (shift[n, d - 1] = Off) \/ (shift[n, d] = Off) = (shift[n, d + 1] = Off)
    // )
    fn line_28(&self, builder: &Builder) -> Result<()> {
        for n in &self.nurse {
            for d in 2..=ops::sub(self.days, 1)? {
                let condition =
                    runtime::catch_in(|| Ok(builder.eq(*self.shift.at(&[n, d])?, Shift::OFF)))?;
                let condition_2 = runtime::catch_in(|| {
                    Ok(builder.eq(*self.shift.at(&[n, ops::sub(d, 1)?])?, Shift::OFF))
                })?;
                let condition_5 = builder.iff(condition, condition_2);
                let condition_3 =
                    runtime::catch_in(|| Ok(builder.eq(*self.shift.at(&[n, d])?, Shift::OFF)))?;
                let condition_4 = runtime::catch_in(|| {
                    Ok(builder.eq(*self.shift.at(&[n, ops::add(d, 1)?])?, Shift::OFF))
                })?;
                builder.require(builder.or(condition_5, builder.iff(condition_3, condition_4)));
            }
        }
        Ok(())
    }

    // roster.mzn:31
    // constraint objective = sum(n in Nurse, d in Day)(dislike[n, d, shift[n, d]])
    fn line_31(&self, builder: &Builder) -> Result<()> {
        let mut terms = Vec::new();
        for n in &self.nurse {
            for d in &self.day {
                terms.push(runtime::element(
                    builder,
                    &self.dislike,
                    &Array::from_iter([Int::from(n), Int::from(d), *self.shift.at(&[n, d])?]),
                ));
            }
        }
        builder.require(builder.eq(
            self.objective,
            runtime::var_sum(builder, &Array::from(terms)),
        ));
        Ok(())
    }

    /// Says which variables tell solutions apart: those that get printed.
    pub(crate) fn distinguish(&self, builder: &Builder, _: bool) {
        runtime::distinguish_by(builder, self.shift.as_slice());
        runtime::distinguish_by(builder, &[self.objective]);
    }
}
