//! Families of random graphs, and the best AUC that can be reached on them.

pub mod families;
pub mod family;
pub mod truth;
