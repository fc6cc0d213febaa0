//! The `[split]` of a spec.

use linklab_evaluate::split::Split;
use linklab_params::{Kind, Parameters, Schema, Value};

use super::document::{Item, Node};
use super::grid::{self, Point};
use super::problems::Problems;
use super::{MAX_RUNS, values};
use crate::experiment::{GraphPoint, Source, SplitPoint};

pub struct Splits {
    points: Vec<Point>,
    repeats: usize,
}

impl Splits {
    pub fn read(spec: &Node, problems: &mut Problems) -> Option<Self> {
        let defaults = Node { item: Item::Table(Vec::new()), place: spec.place };
        let table = spec.get("split").map_or(Some(&defaults), |node| {
            values::table(node, "`split`", "[split] and below it `test = 0.2`", problems)
        })?;
        let repeats = table
            .get("repeats")
            .map(|node| values::read(node, "repeats", Kind::Int, Some(&(1.0..=MAX_RUNS as f64)), problems));
        let grid = grid::expand(table, Schema::of::<Split>(), &["repeats"], "[split]", problems)?;
        Some(Self { points: grid.points, repeats: repeats.map_or(Some(1.0), |value| value?.as_f64())? as usize })
    }

    /// The most splits of one graph.
    pub fn count(&self) -> usize {
        self.points.len() * self.repeats
    }

    /// The splits of a graph. Those that it cannot have are reported, at `written` if the spec
    /// has no setting to point at.
    pub fn of(&self, graph: &GraphPoint, written: &Point, problems: &mut Problems) -> Vec<SplitPoint> {
        let (positives, has_negatives) = match &graph.source {
            Source::Files(input) => (input.published_positives, input.files[3].is_some()),
            Source::Generated(_) => (None, false),
        };
        let mut splits: Vec<SplitPoint> = Vec::new();
        for point in &self.points {
            let split = Split::from_settings(&point.settings);
            let counted = positives.map_or_else(|| split.positive_count(graph.size), Ok);
            if let Err(invalid) = counted
                .and_then(|count| if has_negatives { Ok(count) } else { split.negative_count(graph.size, count) })
            {
                let given = point.place_of(invalid.parameter) != point.place;
                if given { point } else { written }.report(invalid, &format!(" ({})", graph.describe()), problems);
            }
            let mut columns = point.settings.clone();
            for (_, value) in
                columns.0.iter_mut().filter(|(name, _)| has_negatives || (*name == "test" && positives.is_some()))
            {
                *value = Value::Null;
            }
            if positives.is_none() {
                splits.extend((0..self.repeats).map(|repeat| SplitPoint {
                    split: split.clone(),
                    columns: columns.clone(),
                    repeat,
                }));
            } else if splits.iter().all(|known| known.columns != columns) {
                splits.push(SplitPoint { split, columns, repeat: 0 });
            }
        }
        splits
    }
}
