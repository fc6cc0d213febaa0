//! Running one task on the cores that it was granted.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use crate::blobs::{Blobs, Part};
use crate::pace::Pace;
use crate::{Output, Record, Task};

pub struct Job {
    pub task: Task,
    pub inputs: Vec<Part>,
    pub cores: usize,
    pub supplied: Option<Arc<(Output, f64)>>,
}

pub enum Ending {
    Done(Record),
    Failed {
        error: String,
        seconds: f64,
    },
    /// The input at this place is gone from the cache, or damaged.
    InputLost(usize),
}

impl Job {
    pub fn run(self, blobs: &Blobs) -> Ending {
        let Self { task, inputs, cores, supplied } = self;
        let start = Instant::now();
        let bytes: Result<Vec<_>, _> =
            inputs.iter().enumerate().map(|(place, part)| blobs.read(part).ok_or(place)).collect();
        let bytes = match bytes {
            Ok(bytes) => bytes,
            Err(place) => return Ending::InputLost(place),
        };
        let (output, earlier_seconds) = match supplied {
            Some(done) => (Ok(done.0.clone()), done.1),
            None => (
                catch_unwind(AssertUnwindSafe(|| (task.work)(&bytes))).unwrap_or_else(|panic| Err(describe(&*panic))),
                0.0,
            ),
        };
        let stored = output.and_then(|Output { parts, summary }| {
            let parts: Result<Vec<_>, _> = parts.into_iter().map(|part| blobs.write(part)).collect();
            Ok((parts.map_err(|error| error.to_string())?, summary))
        });
        let seconds = earlier_seconds + start.elapsed().as_secs_f64();
        let digests: Vec<_> = inputs.iter().map(|part| part.digest).collect();
        match stored {
            Err(error) => Ending::Failed { error, seconds },
            Ok((parts, summary)) => Ending::Done(Record {
                key: task.key(&digests),
                identity: task.identity(&digests),
                finished: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64,
                class: (task.stage.to_owned(), task.method.to_owned()),
                forecast_seconds: Pace::forecast(&task),
                cores,
                parts,
                seconds,
                summary,
            }),
        }
    }
}

fn describe(panic: &(dyn std::any::Any + Send)) -> String {
    let message = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
    format!("internal error: {}", message.unwrap_or("a panic"))
}
