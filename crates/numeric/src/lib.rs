//! Vector kernels, tiled products and optimisers.
//!
//! Each kernel is written once, on 16 lanes, and compiled for every instruction set; the best one
//! is chosen at run time. Nothing here starts a thread: callers hand out fixed tiles, so results
//! do not depend on the number of threads.

pub mod adam;
pub mod lbfgs;
pub mod matrix;
pub mod product;
pub mod rows;
pub mod simd;
