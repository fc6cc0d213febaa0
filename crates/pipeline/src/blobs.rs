use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::Digest;

/// A part of up to this many bytes lives in its record, and needs no file.
const INLINE_BYTES: usize = 64;

/// Writes a file beside `path` and renames it into place, so that no reader sees half of it.
///
/// # Errors
/// Names the path.
pub fn publish(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs_err::create_dir_all(folder)?;
    // Created as an ordinary file, since a private one would lock others out of a shared cache.
    let create = |path: &Path| std::fs::File::create_new(path);
    let written = tempfile::Builder::new().rand_bytes(12).make_in(folder, create).and_then(|mut file| {
        file.as_file_mut().write_all(bytes)?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    });
    written.map_err(|error| io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display())))
}

/// One part of a task's output, as its record knows it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Part {
    pub digest: Digest,
    inline: Option<Vec<u8>>,
}

/// The large parts, each in a file named after its digest, which is thus its checksum too.
#[derive(Clone, Debug)]
pub(crate) struct Blobs(pub PathBuf);

impl Blobs {
    fn path(&self, digest: Digest) -> PathBuf {
        self.0.join(format!("{digest:.2}")).join(digest.to_string())
    }

    pub fn write(&self, bytes: Vec<u8>) -> io::Result<Part> {
        let digest = Digest::of(&bytes);
        if bytes.len() <= INLINE_BYTES {
            return Ok(Part { digest, inline: Some(bytes) });
        }
        publish(&self.path(digest), &bytes)?;
        Ok(Part { digest, inline: None })
    }

    /// The part's bytes, unless they are gone or damaged.
    pub fn read(&self, part: &Part) -> Option<Vec<u8>> {
        let from_file = || std::fs::read(self.path(part.digest)).ok().filter(|bytes| Digest::of(bytes) == part.digest);
        part.inline.clone().or_else(from_file)
    }

    pub fn exists(&self, part: &Part) -> bool {
        part.inline.is_some() || self.path(part.digest).exists()
    }
}
