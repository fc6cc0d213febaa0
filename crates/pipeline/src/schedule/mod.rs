//! Running what is not cached.
//!
//! The calling thread decides what starts and on how many cores. Each task gets a rayon pool of
//! its own for that time, so nothing blocks inside a pool, and no task's threads wander into
//! another's work and distort its time.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use self::worker::{Ending, Job};
use crate::blobs::Part;
use crate::pace::Pace;
use crate::{Digest, Record, Store, TaskGraph, TaskId};

mod worker;

const FLUSH_EVERY: Duration = Duration::from_secs(2);
const REPORT_EVERY: Duration = Duration::from_millis(100);
/// A task forecast to be shorter gains nothing from more cores.
const WORTH_THREADS_SECONDS: f64 = 0.05;
/// How often a task's inputs may vanish before it gives up.
const MOST_LOSSES: u8 = 8;

/// How a task ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It was computed now.
    Ran,
    /// Its record was in the cache.
    Cached,
    /// It gave an error.
    Failed,
    /// A task that it needs did not finish.
    Skipped,
}

/// The result of a task.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// How it ended.
    pub status: Status,
    /// Its key, which a skipped task lacks.
    pub key: Option<Digest>,
    /// Its record, if it ran or was cached.
    pub record: Option<Arc<Record>>,
    /// The time that it took when it ran.
    pub seconds: Option<f64>,
    /// Why it failed.
    pub error: Option<String>,
}

impl Outcome {
    fn with_record(status: Status, record: Arc<Record>) -> Self {
        Self { status, key: Some(record.key), seconds: Some(record.seconds), record: Some(record), error: None }
    }
}

/// How far a run is.
#[derive(Clone, Debug)]
pub struct Progress {
    /// Each stage, in order of first appearance, with its finished tasks and all its tasks.
    pub stages: Vec<(&'static str, usize, usize)>,
    /// The time left.
    pub seconds_left: f64,
    /// Whether most of that estimate rests on measured tasks.
    pub measured: bool,
}

/// Hears how a run goes.
pub trait Observer {
    /// Called a few times a second while tasks run.
    fn progress(&mut self, progress: &Progress);
    /// Called when a task fails.
    fn failed(&mut self, task: TaskId, error: &str);
}

struct Running {
    key: Digest,
    pool: ThreadPool,
    start: Instant,
    /// Tasks that turned out to have the same key.
    twins: Vec<TaskId>,
}

struct Scheduler<'a> {
    tasks: &'a TaskGraph,
    store: &'a mut Store,
    observer: &'a mut dyn Observer,
    jobs: usize,
    pace: Pace,
    outcomes: Vec<Option<Outcome>>,
    forced: Vec<bool>,
    losses: Vec<u8>,
    ready: BTreeSet<TaskId>,
    running: HashMap<TaskId, Running>,
    idle_pools: Vec<ThreadPool>,
    stages: Vec<(&'static str, usize, usize)>,
    /// The forecast seconds of unfinished tasks, by stage and method.
    backlog: BTreeMap<(&'static str, &'static str), f64>,
}

/// Runs every task that is not cached, on at most `jobs` cores. A failure stops only the tasks
/// that depend on it.
///
/// # Errors
/// If the cache cannot be written, or threads cannot be started.
pub fn execute(
    tasks: &TaskGraph,
    store: &mut Store,
    jobs: usize,
    observer: &mut dyn Observer,
) -> io::Result<Vec<Outcome>> {
    let count = tasks.ids().len();
    let mut scheduler = Scheduler {
        pace: Pace::new(store),
        outcomes: vec![None; count],
        forced: tasks.ids().map(|id| tasks.is_forced(id)).collect(),
        losses: vec![0; count],
        ready: BTreeSet::new(),
        running: HashMap::new(),
        idle_pools: Vec::new(),
        stages: Vec::new(),
        backlog: BTreeMap::new(),
        jobs: jobs.max(1),
        tasks,
        store,
        observer,
    };
    scheduler.run()?;
    Ok(scheduler.outcomes.into_iter().map(|outcome| outcome.expect("every task has ended")).collect())
}

impl Scheduler<'_> {
    fn run(&mut self) -> io::Result<()> {
        for id in self.tasks.ids() {
            let task = &self.tasks[id];
            match self.stages.iter_mut().find(|stage| stage.0 == task.stage) {
                Some(stage) => stage.2 += 1,
                None => self.stages.push((task.stage, 0, 1)),
            }
            *self.backlog.entry((task.stage, task.method)).or_default() += Pace::forecast(task);
        }
        self.advance(self.tasks.ids().filter(|&id| self.tasks[id].inputs.is_empty()).collect());
        if self.ready.is_empty() {
            return Ok(());
        }
        self.store.prepare()?;

        let (sender, receiver) = mpsc::channel();
        let (mut flushed, mut reported) = (Instant::now(), None::<Instant>);
        loop {
            self.start_ready(&sender)?;
            if self.running.is_empty() {
                return self.store.flush();
            }
            if reported.is_none_or(|reported| reported.elapsed() >= REPORT_EVERY) {
                self.observer.progress(&self.progress());
                reported = Some(Instant::now());
            }
            if let Ok((id, ending)) = receiver.recv_timeout(REPORT_EVERY) {
                self.end(id, ending);
            }
            if flushed.elapsed() >= FLUSH_EVERY {
                self.store.flush()?;
                flushed = Instant::now();
            }
        }
    }

    /// Sets or clears a task's outcome, and keeps the totals in step.
    fn set_outcome(&mut self, id: TaskId, outcome: Option<Outcome>) {
        let task = &self.tasks[id];
        let change = isize::from(outcome.is_some()) - isize::from(self.outcomes[id].is_some());
        if let Some(stage) = self.stages.iter_mut().find(|stage| stage.0 == task.stage) {
            stage.1 = stage.1.saturating_add_signed(change);
        }
        *self.backlog.entry((task.stage, task.method)).or_default() -= change as f64 * Pace::forecast(task);
        self.outcomes[id] = outcome;
    }

    /// Settles a task if that takes no work. Gives its key and inputs if it should run now.
    fn examine(&mut self, id: TaskId, unblocked: &mut Vec<TaskId>) -> Option<(Digest, Vec<Part>)> {
        if self.outcomes[id].is_some() || self.running.contains_key(&id) {
            return None;
        }
        let task = &self.tasks[id];
        let producers: Vec<_> =
            task.inputs.iter().map(|input| self.outcomes[input.task].as_ref()).collect::<Option<_>>()?;
        let parts = producers
            .iter()
            .zip(&task.inputs)
            .map(|(producer, input)| Some(producer.record.as_ref()?.parts[input.part].clone()));
        let outcome = match parts.collect::<Option<Vec<_>>>() {
            None => Outcome { status: Status::Skipped, key: None, record: None, seconds: None, error: None },
            Some(parts) => {
                let key = task.key(&parts.iter().map(|part| part.digest).collect::<Vec<_>>());
                match self.store.get(key) {
                    Some(record) if !self.forced[id] => Outcome::with_record(Status::Cached, record.clone()),
                    _ => return Some((key, parts)),
                }
            }
        };
        self.set_outcome(id, Some(outcome));
        unblocked.extend(self.tasks.consumers(id));
        None
    }

    /// Examines tasks, and then those that they unblock.
    fn advance(&mut self, mut unblocked: Vec<TaskId>) {
        while let Some(id) = unblocked.pop() {
            if self.examine(id, &mut unblocked).is_some() {
                self.ready.insert(id);
            }
        }
    }

    fn start_ready(&mut self, sender: &mpsc::Sender<(TaskId, Ending)>) -> io::Result<()> {
        while let Some(cores) = self.ready.first().and_then(|&id| self.grant(id)) {
            let id = self.ready.pop_first().expect("there is a first");
            // While it waited, an input may have been lost, or a twin may have run.
            let mut unblocked = Vec::new();
            let Some((key, inputs)) = self.examine(id, &mut unblocked) else {
                self.advance(unblocked);
                continue;
            };
            if let Some(twin) = self.running.values_mut().find(|running| running.key == key) {
                twin.twins.push(id);
                continue;
            }
            let pool = match self.idle_pools.iter().position(|pool| pool.current_num_threads() == cores) {
                Some(place) => self.idle_pools.swap_remove(place),
                None => ThreadPoolBuilder::new().num_threads(cores).build().map_err(io::Error::other)?,
            };
            let job =
                Job { task: self.tasks[id].clone(), inputs, cores, supplied: self.tasks.supplied.get(&id).cloned() };
            let (blobs, sender) = (self.store.blobs.clone(), sender.clone());
            pool.spawn(move || drop(sender.send((id, job.run(&blobs)))));
            self.running.insert(id, Running { key, pool, start: Instant::now(), twins: Vec::new() });
        }
        Ok(())
    }

    /// The cores to start a task on now: its share of the work that is left.
    fn grant(&self, id: TaskId) -> Option<usize> {
        let free = self.jobs - self.running.values().map(|running| running.pool.current_num_threads()).sum::<usize>();
        if free == 0 {
            return None;
        }
        let seconds = self.pace.seconds(&self.tasks[id]);
        let share = if seconds < WORTH_THREADS_SECONDS { 0.0 } else { seconds / self.backlog_seconds().0 };
        let wanted = ((share * self.jobs as f64).round() as usize).clamp(1, self.jobs);
        // A large task waits for the cores of tasks that are about to end.
        let others_end_soon =
            || self.running.keys().all(|&other| self.pace.seconds(&self.tasks[other]) < seconds / 20.0);
        (wanted <= free || !others_end_soon()).then_some(wanted.min(free))
    }

    fn end(&mut self, id: TaskId, ending: Ending) {
        let Running { key, pool, twins: mut unblocked, .. } = self.running.remove(&id).expect("it was running");
        self.idle_pools.push(pool);
        let outcome = match ending {
            Ending::Done(record) => {
                self.pace.learn(&record);
                let record = Arc::new(record);
                self.store.insert(record.clone());
                Outcome::with_record(Status::Ran, record)
            }
            Ending::InputLost(place) if self.losses[id] < MOST_LOSSES => {
                self.losses[id] += 1;
                let producer = self.tasks[id].inputs[place].task;
                self.forced[producer] = true;
                self.set_outcome(producer, None);
                unblocked.push(producer);
                return self.advance(unblocked);
            }
            Ending::InputLost(_) => self.failure(id, key, "its inputs keep vanishing from the cache".to_owned(), 0.0),
            Ending::Failed { error, seconds } => self.failure(id, key, error, seconds),
        };
        self.set_outcome(id, Some(outcome));
        unblocked.extend(self.tasks.consumers(id));
        self.advance(unblocked);
    }

    fn failure(&mut self, id: TaskId, key: Digest, error: String, seconds: f64) -> Outcome {
        self.observer.failed(id, &error);
        Outcome { status: Status::Failed, key: Some(key), record: None, seconds: Some(seconds), error: Some(error) }
    }

    /// The core-seconds of unfinished tasks, and the part of them that rests on measurements.
    fn backlog_seconds(&self) -> (f64, f64) {
        self.backlog.iter().fold((0.0, 0.0), |(all, measured), (&(stage, method), forecast)| {
            let ratio = self.pace.ratio(stage, method);
            (all + forecast * ratio.unwrap_or(1.0), measured + forecast * ratio.unwrap_or(0.0))
        })
    }

    fn progress(&self) -> Progress {
        let (all, measured) = self.backlog_seconds();
        let spent = self.running.iter().map(|(&id, running)| {
            let core_seconds = running.start.elapsed().as_secs_f64() * running.pool.current_num_threads() as f64;
            core_seconds.min(0.9 * self.pace.seconds(&self.tasks[id]))
        });
        let seconds_left = ((all - spent.sum::<f64>()) / self.jobs as f64).max(0.0);
        Progress { stages: self.stages.clone(), seconds_left, measured: measured >= 0.8 * all }
    }
}
