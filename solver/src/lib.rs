//! The search engine of multitac and of the crates that it writes.
