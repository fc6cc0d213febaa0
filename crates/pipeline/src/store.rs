//! The cache on disk.
//!
//! Files are published by rename and never edited, so no lock is needed: a duplicate is harmless,
//! and whatever is missing or damaged is computed again.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::blobs::{Blobs, Part};
use crate::{Digest, publish};

const RECORDS: &str = "records-v1";
const BLOBS: &str = "blobs-v1";
/// With more packs than this, a runner that writes merges them into one.
const MOST_PACKS: usize = 64;
const CHECKSUM_BYTES: usize = 16;

/// What a finished task leaves. It outlives the task's large outputs.
///
/// Its fields are the layout of `records-v1`: a change to them needs a new folder and a migration.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub(crate) key: Digest,
    pub(crate) identity: Digest,
    /// Nanoseconds since 1970. Of two records with one key, the later counts.
    pub(crate) finished: u64,
    /// Its stage and method.
    pub(crate) class: (String, String),
    pub(crate) forecast_seconds: f64,
    pub(crate) cores: usize,
    pub(crate) parts: Vec<Part>,
    /// The time that the task took.
    pub seconds: f64,
    /// See [`Output::summary`](crate::Output::summary).
    pub summary: Vec<u8>,
}

/// A cache folder, with all its records in memory.
#[derive(Debug)]
pub struct Store {
    root: PathBuf,
    pub(crate) blobs: Blobs,
    pub(crate) records: HashMap<Digest, Arc<Record>>,
    unpublished: Vec<Arc<Record>>,
    /// The packs whose records are all in `records`.
    packs: Vec<PathBuf>,
}

impl Store {
    /// Reads a cache. Nothing is written, and the folder need not exist.
    ///
    /// # Errors
    /// If the folder exists and cannot be listed.
    pub fn open(root: &Path) -> io::Result<Self> {
        let blobs = Blobs(root.join(BLOBS));
        let mut store =
            Self { root: root.to_owned(), blobs, records: HashMap::new(), unpublished: Vec::new(), packs: Vec::new() };
        let entries = match fs_err::read_dir(root.join(RECORDS)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(store),
            entries => entries?,
        };
        for entry in entries {
            let path = entry?.path();
            // Another runner may have merged a pack away since the listing.
            if path.extension().is_some_and(|extension| extension == "pack")
                && let Ok(mut pack) = std::fs::read(&path)
            {
                pack.split_mut(|&byte| byte == 0)
                    .filter_map(decode)
                    .for_each(|record| store.remember(Arc::new(record)));
                store.packs.push(path);
            }
        }
        Ok(store)
    }

    /// The record with this key.
    pub fn get(&self, key: Digest) -> Option<&Arc<Record>> {
        self.records.get(&key)
    }

    fn remember(&mut self, record: Arc<Record>) {
        if self.get(record.key).is_none_or(|known| known.finished < record.finished) {
            self.records.insert(record.key, record);
        }
    }

    pub(crate) fn insert(&mut self, record: Arc<Record>) {
        self.records.insert(record.key, record.clone());
        self.unpublished.push(record);
    }

    /// Creates the folder, so that a cache that cannot be written is noticed before any work.
    pub(crate) fn prepare(&self) -> io::Result<()> {
        // A folder that holds other files too is not ours to hide from git.
        let new = !std::fs::read_dir(&self.root).is_ok_and(|mut entries| entries.next().is_some());
        let mut folders = new.then_some("").into_iter().chain([RECORDS, BLOBS]);
        folders.try_for_each(|folder| publish(&self.root.join(folder).join(".gitignore"), b"*\n"))
    }

    /// Publishes the new records as one pack, so that a later run opens few files.
    pub(crate) fn flush(&mut self) -> io::Result<()> {
        if self.unpublished.is_empty() {
            return Ok(());
        }
        let merging = self.packs.len() >= MOST_PACKS;
        let records: Vec<_> = if merging { self.records.values().collect() } else { self.unpublished.iter().collect() };
        let pack: Vec<_> = records.into_iter().flat_map(|record| encode(record)).collect();
        let path = self.root.join(RECORDS).join(format!("{:.32}.pack", Digest::of(&pack)));
        publish(&path, &pack)?;
        if merging {
            // The merged pack must be on the disk before the only other copies go.
            fs_err::OpenOptions::new().write(true).open(&path)?.sync_all()?;
            for old in self.packs.drain(..).filter(|old| *old != path) {
                // A pack that stays is only a duplicate.
                drop(std::fs::remove_file(old));
            }
        }
        self.packs.push(path);
        self.unpublished.clear();
        Ok(())
    }
}

fn checksum(body: &[u8]) -> [u8; CHECKSUM_BYTES] {
    std::array::from_fn({
        let digest = Digest::of(body);
        move |i| digest.0[i]
    })
}

/// A checksummed frame that ends at its only zero byte (COBS), so damage to one spares the rest.
fn encode(record: &Record) -> Vec<u8> {
    let body = postcard::to_stdvec(record).expect("a record is plain data");
    postcard::to_stdvec_cobs(&(checksum(&body), body)).expect("bytes are plain data")
}

fn decode(frame: &mut [u8]) -> Option<Record> {
    let (expected, body): ([u8; CHECKSUM_BYTES], &[u8]) = postcard::from_bytes_cobs(frame).ok()?;
    (checksum(body) == expected).then(|| postcard::from_bytes(body).ok())?
}
