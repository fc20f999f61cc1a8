//! Passes over the whole call graph.

pub mod graph;
pub mod inline;
pub mod merge;
pub mod signatures;
