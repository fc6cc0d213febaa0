//! The results folder: tables, figures and the manifest.

use std::collections::BTreeMap;
use std::path::Path;

use linklab_pipeline::{Digest, Outcome, publish};
use linklab_predict::methods::METHODS;
use linklab_report::{Results, render};

pub use self::tables::Tables;
use crate::Error;
use crate::design::Design;

pub(crate) mod columns;
mod manifest;
mod parquet;
mod tables;

/// Writes everything into `folder`, each file by rename and the manifest last. Gives the files'
/// paths within it.
///
/// # Errors
/// If a file cannot be made or written.
pub fn write(folder: &Path, design: &Design<'_>, tables: &Tables, outcomes: &[Outcome]) -> Result<Vec<String>, Error> {
    let earlier = manifest::listed_files(folder);
    let mut files = BTreeMap::new();
    let mut write = |name: String, bytes: &[u8]| {
        publish(&folder.join(&name), bytes).map(|()| files.insert(name, Digest::of(bytes)))
    };
    for (name, table) in tables.named() {
        write(name.to_owned(), &parquet::encode(table)?)?;
    }

    let settings: Vec<_> = design.setting_columns().columns().iter().map(|column| column.name.clone()).collect();
    let methods: Vec<_> = METHODS.iter().map(|method| method.name).collect();
    for (stem, figure) in &design.experiment.figures {
        let Some(svg) = figure.svg(Results { runs: &tables.runs, settings: &settings, methods: &methods }) else {
            continue;
        };
        let rendered = render(&svg)?;
        for (extension, bytes) in [("svg", svg.as_bytes()), ("png", &rendered.png), ("pdf", &rendered.pdf)] {
            write(format!("figures/{stem}.{extension}"), bytes)?;
        }
    }

    // A file of an earlier run would pass for one of this run. One that the user edited is theirs.
    for (name, digest) in earlier.iter().filter(|(name, _)| !files.contains_key(name)) {
        if std::fs::read(folder.join(name)).is_ok_and(|bytes| Digest::of(&bytes).to_string() == *digest) {
            drop(std::fs::remove_file(folder.join(name)));
        }
    }
    publish(&folder.join(manifest::NAME), &manifest::encode(design.experiment, outcomes, &files))?;
    Ok(files.into_keys().collect())
}
