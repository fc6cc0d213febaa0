//! What each stage computes, from bytes to bytes.
//!
//! A stage's source is part of its tasks' fingerprints, with all that it names. So these modules
//! name no registry, and nothing of specs, scheduling or tables.

pub mod bias;
pub mod command;
pub mod data;
mod encode;
pub mod evaluate;
pub mod export;
pub mod generate;
pub mod read;
pub mod rewire;
pub mod scores;
pub mod split;
pub mod train;
pub mod view;
