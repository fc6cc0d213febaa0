//! The registry of families.

use crate::family::Family;

pub mod bridged;

/// Every generated family.
pub static FAMILIES: &[Family] = &[Family::of::<bridged::Bridged>()];
