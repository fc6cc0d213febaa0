//! The `[[predictors]]` of a spec.

use std::collections::HashSet;

use indexmap::IndexMap;
use linklab_params::Value;
use linklab_predict::methods::METHODS;

use super::document::Node;
use super::grid::{self, Point};
use super::problems::Problems;
use super::tags::{self, TagColumns};
use super::values;
use crate::experiment::Variant;
use crate::output::columns::Owner;

/// The variants of one entry, each with where it was written.
pub fn read(entry: &Node, columns: &mut TagColumns, problems: &mut Problems) -> Option<Vec<(Variant, Point)>> {
    let names: Vec<_> = METHODS.iter().map(|method| method.name).collect();
    let Some(node) = entry.get("method") else {
        return problems.refuse(
            entry.place,
            "a predictor needs a `method`",
            format!("add `method = …`, one of: {}", names.join(", ")),
        );
    };
    let method = &METHODS[values::name_among(node, "method", &names, problems)?];
    let label = tags::label(entry, problems).unwrap_or_else(|| method.name.to_owned());
    let tags = columns.read(entry, Owner::Predictor, &[], problems);
    let grid = grid::expand(
        entry,
        method.schema,
        &["method", "label", "tags"],
        &format!("the method `{}`", method.name),
        problems,
    )?;
    let variant = |point: Point| {
        (
            Variant {
                base_label: label.clone(),
                label: label.clone(),
                tags: tags.clone(),
                method,
                settings: point.settings.clone(),
            },
            point,
        )
    };
    Some(grid.points.into_iter().map(variant).collect())
}

/// Appends to each label the parameters in which the variants that share it differ.
pub fn tell_apart(variants: &mut [(Variant, Point)], problems: &mut Problems) {
    let mut by_label = IndexMap::<String, Vec<&mut (Variant, Point)>>::new();
    variants.iter_mut().for_each(|variant| by_label.entry(variant.0.base_label.clone()).or_default().push(variant));
    let mut taken = HashSet::new();
    for (label, mut group) in by_label {
        let (method, first) = (group[0].0.method.name, group[0].0.settings.clone());
        let names = first.0.iter().map(|(name, _)| *name);
        let differing: Vec<_> =
            names.filter(|name| group.iter().any(|(other, _)| other.settings.get(name) != first.get(name))).collect();
        for (variant, point) in group.iter_mut().map(|pair| &mut **pair) {
            for name in differing.iter().filter(|name| *variant.settings.get(name) != Value::Null) {
                variant.label += &format!(" {name}={}", variant.settings.get(name));
            }
            if variant.method.name != method {
                problems.add(
                    point.place,
                    format!("the label `{label}` is used for two methods"),
                    "give each a label of its own",
                );
            } else if !taken.insert(variant.label.clone()) {
                problems.add(
                    point.place,
                    format!("there is a predictor `{}` already", variant.label),
                    "remove one, or give it another `label`",
                );
            }
        }
    }
}
