use std::collections::HashMap;
use std::ops::Index;
use std::sync::Arc;

use petgraph::graph::{DiGraph, NodeIndex};

use crate::Digest;

/// A task's number. Its inputs have lower ones.
pub type TaskId = usize;

/// One part of another task's output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Input {
    /// The task that makes it.
    pub task: TaskId,
    /// Its place in [`Output::parts`].
    pub part: usize,
}

/// What a task makes.
#[derive(Clone, Debug, Default)]
pub struct Output {
    /// Data for later tasks, each part with a digest of its own.
    pub parts: Vec<Vec<u8>>,
    /// A small result, which is kept in the record.
    pub summary: Vec<u8>,
}

/// Turns the bytes of a task's inputs into its output, or into a message for the user.
pub type Work = Arc<dyn Fn(&[Vec<u8>]) -> Result<Output, String> + Send + Sync>;

/// A rough forecast of a task. Measured tasks of the same stage and method correct its time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Forecast {
    /// Seconds on one core.
    pub seconds: f64,
    /// Bytes of output.
    pub bytes: f64,
}

/// A pure function of its settings and inputs.
#[derive(Clone)]
pub struct Task {
    /// The step of the pipeline.
    pub stage: &'static str,
    /// Which of the stage's algorithms runs.
    pub method: &'static str,
    /// A hash of all else that decides the output, but for inputs and code.
    pub settings: Digest,
    /// A fingerprint of the code.
    pub code: Digest,
    /// What `work` is given, in order.
    pub inputs: Vec<Input>,
    /// What it will take.
    pub forecast: Forecast,
    /// The computation.
    pub work: Work,
}

impl Task {
    /// What is computed, whatever the code.
    pub(crate) fn identity(&self, inputs: &[Digest]) -> Digest {
        let own = [self.stage.as_bytes(), self.method.as_bytes(), &self.settings.0];
        Digest::of_fields(own.into_iter().chain(inputs.iter().map(|digest| &digest.0[..])))
    }

    /// The cache key, given the digests of the inputs.
    pub fn key(&self, inputs: &[Digest]) -> Digest {
        Digest::of_fields([&self.identity(inputs).0[..], &self.code.0])
    }
}

/// Tasks and their dependencies. Of the tasks that are ready, earlier ones start first.
#[derive(Default)]
pub struct TaskGraph {
    graph: DiGraph<Task, ()>,
    known: HashMap<(Digest, Vec<Input>), TaskId>,
    forced: Vec<bool>,
    pub(crate) supplied: HashMap<TaskId, Arc<(Output, f64)>>,
}

impl TaskGraph {
    /// Adds a task, unless the same one is there already.
    pub fn add(&mut self, task: Task) -> TaskId {
        *self.known.entry((task.key(&[]), task.inputs.clone())).or_insert_with(|| {
            let producers: Vec<_> = task.inputs.iter().map(|input| NodeIndex::new(input.task)).collect();
            let node = self.graph.add_node(task);
            for producer in producers {
                self.graph.add_edge(producer, node, ());
            }
            self.forced.push(false);
            node.index()
        })
    }

    /// Makes a task run even if it is cached.
    pub fn force(&mut self, task: TaskId) {
        self.forced[task] = true;
    }

    /// Hands over the output of a task that the caller has run, and the seconds that took.
    pub fn supply(&mut self, task: TaskId, done: Arc<(Output, f64)>) {
        self.supplied.insert(task, done);
    }

    /// Every task's number.
    pub fn ids(&self) -> std::ops::Range<TaskId> {
        0..self.graph.node_count()
    }

    pub(crate) fn is_forced(&self, task: TaskId) -> bool {
        self.forced[task]
    }

    pub(crate) fn consumers(&self, task: TaskId) -> impl Iterator<Item = TaskId> + '_ {
        self.graph.neighbors(NodeIndex::new(task)).map(NodeIndex::index)
    }
}

impl Index<TaskId> for TaskGraph {
    type Output = Task;

    fn index(&self, task: TaskId) -> &Task {
        &self.graph[NodeIndex::new(task)]
    }
}
