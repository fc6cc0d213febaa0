//! The registry of families.

use crate::family::Family;

pub mod bridged;
pub mod growth;

/// Every generated family.
pub static FAMILIES: &[Family] = &[Family::of::<bridged::Bridged>(), Family::of::<growth::Growth>()];
