//! What the learner found, and the table that shows it.

use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Learned {
    /// Approximations of "prefer a most-constrained variable".
    pub variable: Findings,
    /// Approximations of "prefer a least-constraining value".
    pub value: Findings,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Findings {
    /// Best first, except that the first two dozen are also chosen to differ from one another.
    pub rules: Vec<LearnedRule>,
    /// From size 1 to the last that the budget reached.
    pub sizes: Vec<SizeReport>,
    /// The examples that every candidate was tested on.
    pub screening_examples: usize,
    /// The fresh examples that the best were tested on again, and that their counts come from.
    pub examples: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LearnedRule {
    /// What `Model::lower_rule` reads.
    pub text: String,
    /// The number of atoms, guards included.
    pub size: usize,
    pub right: usize,
    pub wrong: usize,
    pub tied: usize,
    /// Whether it reads no search state.
    pub is_static: bool,
    /// About how many bindings it takes to ground the rule on one instance.
    pub cost: u64,
}

/// What became of the rules of one size. A rule and its reverse count as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SizeReport {
    pub size: usize,
    pub generated: usize,
    /// Not tested, because grounding them could never pay.
    pub too_dear: usize,
    pub tested: usize,
    /// Right more often than wrong, and unlike every smaller rule that is no dearer.
    pub kept: usize,
    /// Whether the budget ran out before all were generated and tested.
    pub is_cut_short: bool,
}

impl Findings {
    /// Adds what was found for another decision array. The arrays take turns in the list.
    pub(crate) fn merge(&mut self, other: Self) {
        self.rules = itertools::interleave(std::mem::take(&mut self.rules), other.rules).collect();
        self.screening_examples += other.screening_examples;
        self.examples += other.examples;
        for (position, report) in other.sizes.into_iter().enumerate() {
            let Some(total) = self.sizes.get_mut(position) else {
                self.sizes.push(report);
                continue;
            };
            total.generated += report.generated;
            total.too_dear += report.too_dear;
            total.tested += report.tested;
            total.kept += report.kept;
            total.is_cut_short |= report.is_cut_short;
        }
    }
}

impl fmt::Display for Learned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Variable order: {}\nValue order: {}",
            self.variable, self.value
        )
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.screening_examples == 0 {
            return writeln!(
                f,
                "no examples, since the search met no choice that was better than another"
            );
        }
        writeln!(
            f,
            "screened on {} examples, scored on {} more",
            self.screening_examples, self.examples
        )?;
        writeln!(f, "\n  size  generated   too dear     tested       kept")?;
        for report in &self.sizes {
            let SizeReport {
                size,
                generated,
                too_dear,
                tested,
                kept,
                is_cut_short,
            } = report;
            let note = if *is_cut_short {
                "  (the budget ran out)"
            } else {
                ""
            };
            writeln!(
                f,
                "{size:>6} {generated:>10} {too_dear:>10} {tested:>10} {kept:>10}{note}"
            )?;
        }
        if self.rules.is_empty() {
            return writeln!(f, "\n  No rule was right more often than wrong.");
        }
        writeln!(f, "\n  size  right  wrong   tied     cost  kind     rule")?;
        for LearnedRule {
            text,
            size,
            right,
            wrong,
            tied,
            is_static,
            cost,
        } in &self.rules
        {
            let kind = if *is_static { "static" } else { "dynamic" };
            writeln!(
                f,
                "{size:>6} {right:>6} {wrong:>6} {tied:>6} {cost:>8}  {kind:<7}  {text}"
            )?;
        }
        Ok(())
    }
}
