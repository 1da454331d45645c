//! The `-j` flag.

use std::num::NonZeroUsize;

#[derive(clap::Args)]
pub struct Threads {
    /// Threads to work with, which never changes the result [default: all cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Threads {
    pub fn start(&self) -> anyhow::Result<()> {
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.jobs.map_or(0, NonZeroUsize::get));
        Ok(pool.build_global()?)
    }
}
