//! Tidy tables, and summaries of them.

mod summary;
mod table;

pub use summary::{Summary, summarize};
pub use table::{Column, Row, Table, Type};
