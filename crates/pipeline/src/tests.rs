use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::*;
use crate::Status::{Cached, Failed, Ran, Skipped};

struct Silent;

impl Observer for Silent {
    fn progress(&mut self, _: &Progress) {}
    fn failed(&mut self, _: TaskId, _: &str) {}
}

/// A task whose one part is its inputs and then `text`, in lower case and long enough for a file.
fn task(text: &'static str, inputs: &[TaskId]) -> Task {
    Task {
        stage: "stage",
        method: "method",
        settings: Digest::of(text.as_bytes()),
        code: Digest::of(b"code"),
        inputs: inputs.iter().map(|&task| Input { task, part: 0 }).collect(),
        forecast: Forecast::default(),
        work: Arc::new(move |inputs| {
            assert_ne!(text, "panic", "on purpose");
            let part = [inputs.concat(), text.to_lowercase().repeat(100).into_bytes()].concat();
            let summary = Digest::of(&part).0.to_vec();
            if text == "fail" { Err("on purpose".to_owned()) } else { Ok(Output { parts: vec![part], summary }) }
        }),
    }
}

fn graph_of(tasks: impl IntoIterator<Item = Task>) -> TaskGraph {
    let mut graph = TaskGraph::default();
    for task in tasks {
        graph.add(task);
    }
    graph
}

fn chain(texts: [&'static str; 3]) -> TaskGraph {
    graph_of([task(texts[0], &[]), task(texts[1], &[0]), task(texts[2], &[0, 1])])
}

fn run(tasks: TaskGraph, cache: &Path) -> Vec<Outcome> {
    execute(&tasks, &mut Store::open(cache).unwrap(), 3, &mut Silent).unwrap()
}

fn statuses(tasks: TaskGraph, cache: &Path) -> Vec<Status> {
    run(tasks, cache).iter().map(|outcome| outcome.status).collect()
}

fn reasons(tasks: &TaskGraph, cache: &Path) -> Vec<Option<Reason>> {
    survey(tasks, &Store::open(cache).unwrap()).iter().map(|verdict| verdict.reason).collect()
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] })
        .filter(|path| !path.ends_with(".gitignore"))
        .collect()
}

#[test]
fn only_what_changed_runs_again() {
    let cache = tempfile::tempdir().unwrap();
    let cache = cache.path();
    assert_eq!(statuses(chain(["a", "b", "c"]), cache), [Ran; 3]);
    assert_eq!(statuses(chain(["a", "b", "c"]), cache), [Cached; 3]);
    assert_eq!(reasons(&chain(["a", "x", "c"]), cache), [None, Some(Reason::New), Some(Reason::InputRuns)]);
    assert_eq!(statuses(chain(["a", "x", "c"]), cache), [Cached, Ran, Ran]);
    // Other settings with the same output stop there.
    assert_eq!(statuses(chain(["A", "b", "c"]), cache), [Ran, Cached, Cached]);

    let edited = graph_of([Task { code: Digest::of(b"edited"), ..task("a", &[]) }]);
    assert_eq!(reasons(&edited, cache), [Some(Reason::CodeChanged)]);
    assert_eq!(statuses(edited, cache), [Ran]);

    let mut forced = chain(["a", "b", "c"]);
    forced.force(1);
    assert_eq!(statuses(forced, cache), [Cached, Ran, Cached]);
}

#[test]
fn a_failure_stops_only_its_dependants_and_is_not_cached() {
    let cache = tempfile::tempdir().unwrap();
    let tasks = || graph_of([task("fail", &[]), task("a", &[0]), task("b", &[1]), task("panic", &[]), task("c", &[])]);
    assert_eq!(statuses(tasks(), cache.path()), [Failed, Skipped, Skipped, Failed, Ran]);
    assert_eq!(statuses(tasks(), cache.path()), [Failed, Skipped, Skipped, Failed, Cached]);
    assert!(run(tasks(), cache.path())[3].error.as_ref().unwrap().contains("on purpose"));
}

#[test]
fn tasks_that_turn_out_alike_run_once() {
    let cache = tempfile::tempdir().unwrap();
    let found = statuses(graph_of([task("a", &[]), task("A", &[]), task("b", &[0]), task("b", &[1])]), cache.path());
    assert_eq!(found.iter().filter(|&&status| status == Ran).count(), 3);
}

#[test]
fn lost_outputs_are_remade_only_when_needed() {
    let cache = tempfile::tempdir().unwrap();
    let cache = cache.path();
    run(chain(["a", "b", "c"]), cache);
    std::fs::remove_dir_all(cache.join("blobs-v1")).unwrap();
    assert_eq!(statuses(chain(["a", "b", "c"]), cache), [Cached; 3]);
    assert_eq!(
        reasons(&chain(["a", "b", "d"]), cache),
        [Reason::OutputGone, Reason::OutputGone, Reason::New].map(Some)
    );
    assert_eq!(statuses(chain(["a", "b", "d"]), cache), [Ran; 3]);

    files(&cache.join("blobs-v1")).iter().for_each(|blob| std::fs::write(blob, "damaged").unwrap());
    let fresh = tempfile::tempdir().unwrap();
    let last = |cache| run(chain(["a", "b", "e"]), cache)[2].record.as_ref().unwrap().summary.clone();
    assert_eq!(last(cache), last(fresh.path()));
}

#[test]
fn damage_to_a_pack_loses_only_the_records_that_it_touches() {
    let cache = tempfile::tempdir().unwrap();
    run(chain(["a", "b", "c"]), cache.path());
    let [pack] = &files(&cache.path().join("records-v1"))[..] else { panic!("one run makes one pack") };
    let (bytes, whole) = (std::fs::read(pack).unwrap(), Store::open(cache.path()).unwrap());
    for place in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[place] ^= 1 << (place % 8);
        for (damaged, least) in [(&damaged[..], 1), (&bytes[..place], 0)] {
            std::fs::write(pack, damaged).unwrap();
            let store = Store::open(cache.path()).unwrap();
            assert!(store.records.len() >= least);
            assert!(
                store.records.iter().all(|(key, record)| format!("{record:?}") == format!("{:?}", whole.records[key]))
            );
        }
    }
}

#[test]
fn merging_packs_keeps_every_record() {
    let cache = tempfile::tempdir().unwrap();
    let numbered = |number: u8| Task { settings: Digest::of(&[number]), ..task("a", &[]) };
    for number in 0..70 {
        run(graph_of([numbered(number)]), cache.path());
    }
    assert!(files(&cache.path().join("records-v1")).len() < 10);
    assert_eq!(statuses(graph_of((0..70).map(numbered)), cache.path()), [Cached; 70]);
}

#[test]
fn one_large_task_gets_every_core_and_many_get_one_each() {
    let cores = |count: u8| {
        let large = |number| Task {
            settings: Digest::of(&[number]),
            forecast: Forecast { seconds: 10.0, bytes: 0.0 },
            work: Arc::new(|_| Ok(Output { parts: Vec::new(), summary: vec![rayon::current_num_threads() as u8] })),
            ..task("a", &[])
        };
        run(graph_of((0..count).map(large)), tempfile::tempdir().unwrap().path())[0].record.as_ref().unwrap().summary[0]
    };
    assert_eq!((cores(1), cores(12)), (3, 1));
}
