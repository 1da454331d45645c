//! Brute-force smallest-first induction of search rules for multitac.
