//! What the stages pass to one another.

use linklab_evaluate::split::Given;
use linklab_formats::data::{Features, Ignored, Names};
use linklab_generate::truth::{Knowledge, Truth};
use linklab_graph::{Cleaning, Graph, Groups, Size};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::stage::encode::encode;

pub type Failure = Box<dyn std::error::Error>;
/// A task's parts and its summary.
pub type Made = Result<(Vec<Vec<u8>>, Vec<u8>), Failure>;

/// The parts of a `generate` task. All but the first and the third are an `Option`.
pub const GRAPH: usize = 0;
pub const TRUTH: usize = 1;
pub const GIVEN: usize = 2;
pub const IDEAL_AUC: usize = 3;
pub const GROUPS: usize = 4;
pub const PLANTED_BLOCKS: usize = 5;
pub const FEATURES: usize = 6;
pub const NAMES: usize = 7;
/// Always `None`. It stands in for a part that a task must not depend on.
pub const NOTHING: usize = 8;

/// The parts of a `split` task. They are apart so that training depends on a graph alone.
pub const TRAIN_GRAPH: usize = 0;
pub const TEST_PAIRS: usize = 1;
/// The training graph without the validation edges, whether or not the other has them back.
pub const TUNING_GRAPH: usize = 2;
pub const VALIDATION_PAIRS: usize = 3;

/// The part of a `train` task; and those of a `select` task, for the best candidate so far.
pub const MODEL: usize = 0;
pub const CHOICE: usize = 1;
pub const BEST_VALUE: usize = 2;

/// A part that is an `Option`, or [`NOTHING`], with the empty value for `None`.
pub fn or_empty<T: DeserializeOwned + Default>(part: &[u8]) -> Result<T, Failure> {
    Ok(postcard::from_bytes::<Option<T>>(part)?.unwrap_or_default())
}

/// The summary of a `generate` task.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GraphFacts {
    pub size: Size,
    pub components: usize,
    pub cleaning: Cleaning,
    pub ignored: Ignored,
    pub doubts: Vec<String>,
    /// Each group's nodes, and the sum of their degrees.
    pub groups: Vec<(usize, usize)>,
    /// Of a published split's test and validation part, the positives and the negatives.
    pub published: [Option<(usize, usize)>; 2],
    /// Why a file's edges have no times, and a way out.
    pub without_times: Option<(String, String)>,
    pub ideal_auc: Option<f64>,
    pub planted_sbm_auc: Option<f64>,
    pub rewiring: Option<RewiringFacts>,
}

/// The moved measure's value, whether that is the target, and the largest change in a held one.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RewiringFacts {
    pub value: f64,
    pub reached: bool,
    pub drift: f64,
}

/// A graph, generated or read, with whatever else is known about it.
pub struct FullGraph {
    pub graph: Graph,
    pub truth: Option<Truth>,
    pub groups: Option<Groups>,
    pub files: FromFiles,
    pub rewiring: Option<RewiringFacts>,
}

/// What only files give.
#[derive(Default)]
pub struct FromFiles {
    pub given: Given,
    pub cleaning: Cleaning,
    pub ignored: Ignored,
    pub doubts: Vec<String>,
    pub features: Option<Features>,
    pub names: Option<Names>,
    pub without_times: Option<(String, String)>,
}

impl FullGraph {
    pub fn made(self) -> Made {
        let Self { graph, truth, groups, files, rewiring } = self;
        let ceiling = |knowledge| truth.as_ref().map(|truth| truth.ceiling(knowledge)).filter(|auc| auc.is_finite());
        let mut members = vec![(0, 0); groups.as_ref().map_or(0, Groups::count)];
        for (node, group) in graph.nodes().filter_map(|node| Some((node, groups.as_ref()?.of(node)?))) {
            members[group] = (members[group].0 + 1, members[group].1 + graph.degree(node));
        }
        let published = [&files.given.test, &files.given.validation];
        let facts = GraphFacts {
            size: graph.size(),
            components: graph.components().count(),
            cleaning: files.cleaning,
            ignored: files.ignored,
            doubts: files.doubts,
            groups: members,
            published: published
                .map(|pairs| pairs.as_ref().map(|pairs| (pairs.positives.len(), pairs.negatives.len()))),
            without_times: files.without_times,
            ideal_auc: ceiling(Knowledge::Ideal),
            planted_sbm_auc: ceiling(Knowledge::PlantedBlocks),
            rewiring,
        };
        let parts = vec![
            encode(&graph)?,
            encode(&truth)?,
            encode(&files.given)?,
            encode(&facts.ideal_auc)?,
            encode(&groups)?,
            encode(&truth.as_ref().map(Truth::blocks))?,
            encode(&files.features)?,
            encode(&files.names)?,
            encode(&None::<()>)?,
        ];
        Ok((parts, encode(&facts)?))
    }
}
