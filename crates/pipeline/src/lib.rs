//! A graph of tasks, cached by content. It knows nothing of networks.
//!
//! A task's key hashes its stage, settings and code, and the digests of its inputs. Its record
//! holds the digests of its outputs, so the keys of a whole finished graph follow from records
//! alone, and a task whose output comes out the same reruns nothing downstream.

mod blobs;
mod digest;
mod pace;
mod schedule;
mod store;
mod survey;
mod task;
#[cfg(test)]
mod tests;

pub use blobs::publish;
pub use digest::Digest;
pub use schedule::{Observer, Outcome, Progress, Status, execute};
pub use store::{Record, Store};
pub use survey::{Reason, Verdict, survey};
pub use task::{Forecast, Input, Output, Task, TaskGraph, TaskId, Work};
