use std::collections::HashSet;

use crate::pace::Pace;
use crate::{Record, Store, TaskGraph};

/// Why a task will run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// These settings and inputs have never been run.
    New,
    /// They have been run, by other code.
    CodeChanged,
    /// An input has yet to be made. If it comes out as before, this task will be cached after all.
    InputRuns,
    /// A task that will run needs its output, which is no longer stored.
    OutputGone,
    /// The user asked for it.
    Forced,
}

/// What a run would do with a task.
#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    /// Why it would run; `None` if it is cached.
    pub reason: Option<Reason>,
    /// The seconds that it would take on one core.
    pub seconds: f64,
}

/// What a run would do with each task. Runs and writes nothing.
pub fn survey(tasks: &TaskGraph, store: &Store) -> Vec<Verdict> {
    let identities: HashSet<_> = store.records.values().map(|record| record.identity).collect();
    let mut found: Vec<Result<&Record, Reason>> = Vec::new();
    for id in tasks.ids() {
        let task = &tasks[id];
        let inputs: Option<Vec<_>> =
            task.inputs.iter().map(|input| Some(found[input.task].ok()?.parts[input.part].digest)).collect();
        found.push(match inputs {
            _ if tasks.is_forced(id) => Err(Reason::Forced),
            None => Err(Reason::InputRuns),
            Some(inputs) => store.get(task.key(&inputs)).map(AsRef::as_ref).ok_or_else(|| {
                if identities.contains(&task.identity(&inputs)) { Reason::CodeChanged } else { Reason::New }
            }),
        });
    }
    for id in tasks.ids().rev() {
        if found[id].is_err() {
            for input in &tasks[id].inputs {
                if found[input.task].is_ok_and(|record| !store.blobs.exists(&record.parts[input.part])) {
                    found[input.task] = Err(Reason::OutputGone);
                }
            }
        }
    }
    let pace = Pace::new(store);
    tasks.ids().map(|id| Verdict { reason: found[id].err(), seconds: pace.seconds(&tasks[id]) }).collect()
}
