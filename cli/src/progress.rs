//! The progress bar of `multitac synth`.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use multitac_solver::Work;
use multitac_synth::Progress;

const TEMPLATE: &str = "{elapsed:>4} [{bar:30}] {percent:>3}% {msg}";

pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
        let bar = ProgressBar::new(1).with_style(style.progress_chars("=> "));
        bar.enable_steady_tick(Duration::from_millis(500));
        Self(bar.with_finish(ProgressFinish::AndClear))
    }
}

impl Progress for Bar {
    fn begin(&self, budget: Work) {
        self.0.set_length(budget);
    }

    fn phase(&self, description: &str) {
        // A log file gets a line for each phase instead of a bar.
        if self.0.is_hidden() {
            eprintln!("{:>4} s  {description}", self.0.elapsed().as_secs());
        }
        self.0.set_message(description.to_owned());
    }

    fn advance(&self, work: Work) {
        self.0.inc(work);
    }
}
