//! The `[[graphs]]` of a spec, and their input files.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use linklab_formats::{File, MAX_BYTES};
use linklab_generate::families::FAMILIES;
use linklab_graph::Size;
use linklab_params::{Parameters, Schema};
use linklab_pipeline::{Digest, Output, Store};

use super::document::Node;
use super::grid::{self, Point};
use super::problems::{Problems, suggest};
use super::tags::{self, TagColumns};
use super::values;
use crate::experiment::{GraphPoint, InputFile, InputFiles, Source};
use crate::output::columns::Owner;
use crate::plan::generate_task;
use crate::stage::data::GraphFacts;
use crate::stage::read::{self, FileGraph};

/// A file's name without its folder and extensions.
pub fn default_label(path: &str) -> String {
    let name = Path::new(path.strip_suffix(".gz").unwrap_or(path));
    name.file_stem().map_or_else(|| read::NAME.to_owned(), |stem| stem.to_string_lossy().into_owned())
}

pub struct GraphReader<'a> {
    /// The spec's folder.
    pub folder: &'a Path,
    pub store: &'a Store,
    pub notices: Vec<String>,
}

impl GraphReader<'_> {
    /// The grid points of one entry, each with where it was written. Their splits are left empty.
    pub fn read(
        &mut self,
        entry: &Node,
        columns: &mut TagColumns,
        problems: &mut Problems,
    ) -> Option<Vec<(GraphPoint, Point)>> {
        let names: Vec<_> = FAMILIES.iter().map(|family| family.name).chain([read::NAME]).collect();
        let Some(node) = entry.get("family") else {
            return problems.refuse(
                entry.place,
                "a graph needs a `family`",
                format!("add `family = …`, one of: {}", names.join(", ")),
            );
        };
        let index = values::name_among(node, "family", &names, problems)?;
        let family = FAMILIES.get(index);
        let schema = family.map_or(Schema::of::<FileGraph>(), |family| family.schema);
        let label = tags::label(entry, problems);
        let tags = columns.read(entry, Owner::Graph, &(schema.declared)(), problems);
        let grid = grid::expand(
            entry,
            schema,
            &["family", "label", "tags"],
            &format!("the family `{}`", names[index]),
            problems,
        )?;

        let graph = |point: Point| {
            let new = |default_label, source, size| GraphPoint {
                label: label.clone().unwrap_or(default_label),
                tags: tags.clone(),
                settings: point.settings.clone(),
                axes: grid.axes.clone(),
                source,
                size,
                splits: Vec::new(),
            };
            let graph = match family {
                Some(family) => new(family.name.to_owned(), Source::Generated(family), (family.size)(&point.settings)),
                None => self.read_files(&point, new, problems)?,
            };
            Some((graph, point))
        };
        Some(grid.points.into_iter().filter_map(graph).collect())
    }

    /// Reads a graph's files now, unless they are cached, so that a bad one stops the run at once.
    fn read_files(
        &mut self,
        point: &Point,
        new: impl Fn(String, Source, Size) -> GraphPoint,
        problems: &mut Problems,
    ) -> Option<GraphPoint> {
        let start = Instant::now();
        let settings = FileGraph::from_settings(&point.settings);
        let (mut inputs, mut files, mut complete) = ([const { None }; 4], [const { None }; 4], true);
        for (index, name) in settings.paths().into_iter().enumerate().filter_map(|(index, name)| Some((index, name?))) {
            let path = self.folder.join(name);
            match read_limited(&path, MAX_BYTES) {
                Ok(bytes) => {
                    inputs[index] = Some(InputFile { name: name.clone(), path, digest: Digest::of(&bytes) });
                    files[index] = Some(File { name: name.clone(), bytes });
                }
                Err(error) if error.kind() == ErrorKind::NotFound && settings.optional => {
                    let source = settings.download.as_ref().map(|source| format!(" ({source})")).unwrap_or_default();
                    self.notices.push(format!("skipping an optional graph: {} does not exist{source}", path.display()));
                    return None;
                }
                Err(error) => {
                    problems.add(
                        point.place_of(read::FILE_PARAMETERS[index]),
                        format!("cannot read {}: {error}", path.display()),
                        settings.download.clone().unwrap_or_else(|| path_hint(&path)),
                    );
                    complete = false;
                }
            }
        }
        complete.then_some(())?;

        let graph = |size, published_positives, fresh| {
            new(
                default_label(&settings.path),
                Source::Files(Box::new(InputFiles { files: inputs.clone(), published_positives, fresh })),
                size,
            )
        };
        let key = generate_task(&graph(Size { nodes: 0, edges: 0 }, None, None), 0).key(&[]);
        let (summary, fresh) = match self.store.get(key).ok_or_else(|| settings.run(files)) {
            Ok(record) => (record.summary.clone(), None),
            Err(Ok((parts, summary))) => {
                (summary.clone(), Some(Arc::new((Output { parts, summary }, start.elapsed().as_secs_f64()))))
            }
            Err(Err(error)) => {
                let fault = error.downcast_ref::<linklab_formats::Error>();
                let index =
                    settings.paths().iter().position(|&name| name == fault.map(|fault| &fault.file)).unwrap_or(0);
                let hint = fault.map_or("check the file", |fault| &fault.hint);
                return problems.refuse(point.place_of(read::FILE_PARAMETERS[index]), error.to_string(), hint);
            }
        };
        let facts: GraphFacts = postcard::from_bytes(&summary).expect("this code wrote the summary");
        Some(graph(facts.size, facts.published_positives, fresh))
    }
}

/// A file's bytes, unless there are more than `limit`.
pub fn read_limited(path: &Path, limit: u64) -> std::io::Result<Vec<u8>> {
    match std::fs::metadata(path)? {
        metadata if !metadata.is_file() => Err(std::io::Error::other("it is not a file")),
        metadata if metadata.len() > limit => {
            Err(std::io::Error::other(format!("it is larger than the limit of {} MB", limit >> 20)))
        }
        _ => std::fs::read(path),
    }
}

/// A file of a similar name beside one that cannot be read, or how paths work.
fn path_hint(path: &Path) -> String {
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().take(1000);
    let names: Vec<_> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    let similar = suggest(&path.file_name().unwrap_or_default().to_string_lossy(), names.iter().map(String::as_str));
    if similar.starts_with("did you") && !path.exists() {
        similar
    } else {
        "give the path of a file, relative to the spec's folder".to_owned()
    }
}
