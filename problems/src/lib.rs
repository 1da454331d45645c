//! Example models for multitac, with seeded instance generators.
