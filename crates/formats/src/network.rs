//! Putting a graph file, a node table and a published split together.

use std::collections::BTreeMap;

use linklab_graph::{Cleaning, Graph, MAX_EDGES, MAX_NODES, Node, Pair};

use crate::file::{Error, File};
use crate::nodes::{Attribute, Nodes, tidy};
use crate::{edge_list, gml, node_table};

/// The files of one network.
#[derive(Clone, Debug)]
pub struct Files {
    /// An edge list or GML file. With `test_edges`, it is the training graph.
    pub graph: File,
    /// A row per node.
    pub node_table: Option<File>,
    /// The edges that a published split holds out.
    pub test_edges: Option<File>,
    /// The non-edges that it tests on.
    pub test_non_edges: Option<File>,
}

/// How to read them.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Whether edge lists have a header, where that cannot be seen.
    pub header: Option<bool>,
    /// The names of the two columns that hold an edge's ends.
    pub edge_columns: Option<[String; 2]>,
    /// The node attribute that defines the groups.
    pub group: Option<String>,
    /// Its value for group 1. The default is the rarer of two.
    pub sensitive: Option<String>,
    /// Keep only the largest connected component.
    pub largest_component: bool,
    /// Accept test edges that are training edges too.
    pub allow_overlap: bool,
}

/// A split that came with the data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublishedSplit {
    /// The training graph.
    pub train: Graph,
    /// Test edges, ascending.
    pub positives: Vec<Pair>,
    /// Test non-edges, ascending, if they were published.
    pub negatives: Option<Vec<Pair>>,
}

/// A network as read: undirected and simple, with nodes numbered by a hash of their names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    /// Every edge, held out or not.
    pub graph: Graph,
    /// What was removed from the files of edges.
    pub cleaning: Cleaning,
    /// Whether each node is in group 1.
    pub groups: Option<Vec<bool>>,
    /// The published split.
    pub split: Option<PublishedSplit>,
}

fn read_edges(file: &File, options: &Options, nodes: &mut Nodes) -> Result<(Vec<Pair>, Attribute), Error> {
    let text = file.text()?;
    let opening: String = text.trim_start().chars().take(14).flat_map(char::to_lowercase).collect();
    let pajek =
        text.lines().take(100).any(|line| line.get(..9).is_some_and(|word| word.eq_ignore_ascii_case("*vertices")));
    let others = [("%%matrixmarket", "Matrix Market"), ("<?xml", "XML"), ("<graphml", "GraphML"), ("{", "JSON")];
    if let Some(format) =
        others.iter().find(|(start, _)| opening.starts_with(start)).map(|other| other.1).or(pajek.then_some("Pajek"))
    {
        return Err(file.error(
            None,
            format!("this is {format}, which cannot be read"),
            "convert it to an edge list or to GML",
        ));
    }
    let (edges, attribute) = match gml::start(&text) {
        Some(start) => gml::read(file, &text, start, options.group.as_deref(), nodes)?,
        None => (edge_list::read(file, &text, options, nodes)?, Attribute::default()),
    };
    if edges.iter().all(|edge| edge.ends().0 == edge.ends().1) {
        return Err(file.error(
            None,
            "it has no edge between two different nodes",
            "an edge list has two node names on each row",
        ));
    }
    if nodes.count() > MAX_NODES || edges.len() > MAX_EDGES {
        return Err(file.error(
            None,
            "the graph is too large",
            format!("the limits are {MAX_NODES} nodes and {MAX_EDGES} edges"),
        ));
    }
    Ok((edges, attribute))
}

/// Reads a network. O(bytes + m log m).
///
/// # Errors
/// Names the file, the line if there is one, and a way out.
pub fn read_network(files: &Files, options: &Options) -> Result<Network, Error> {
    let (mut nodes, mut cleaning) = (Nodes::default(), Cleaning::default());
    let (mut edges, mut attribute) = read_edges(&files.graph, options, &mut nodes)?;
    cleaning.simplify(&mut edges);
    let known = nodes.count() as Node;
    let mut read_pairs = |file: &Option<File>, cleaning: &mut Cleaning| {
        let Some(file) = file else { return Ok(None) };
        let mut pairs = read_edges(file, options, &mut nodes)?.0;
        cleaning.simplify(&mut pairs);
        if pairs.iter().all(|pair| pair.ends().0 >= known) {
            return Err(file.error(
                None,
                "none of its nodes is in the training graph",
                "use the same node names in every file",
            ));
        }
        Ok(Some(pairs))
    };
    let positives = read_pairs(&files.test_edges, &mut cleaning)?;
    let negatives = read_pairs(&files.test_non_edges, &mut Cleaning::default())?;
    if let Some(file) = &files.node_table {
        let from_table = node_table::read(file, options.group.as_deref(), &mut nodes)?;
        attribute.available.extend(from_table.available);
        if !from_table.values.is_empty() {
            attribute.values = from_table.values;
        }
    }

    let refuse_shared = |file: &Option<File>, pairs: &Option<Vec<Pair>>, sorted: &[Pair], what: &str, hint: &str| {
        let shared: Vec<_> = pairs.iter().flatten().filter(|pair| sorted.binary_search(pair).is_ok()).collect();
        let (Some(file), Some((u, v))) = (file, shared.first().map(|pair| pair.ends())) else { return Ok(()) };
        let message =
            format!("{} of its pairs are {what}, such as `{}`, `{}`", shared.len(), nodes.name(u), nodes.name(v));
        Err(file.error(None, message, hint))
    };
    if !options.allow_overlap {
        let hint =
            "`path` must hold the training edges only; to test on edges that were seen, set `allow_overlap = true`";
        refuse_shared(&files.test_edges, &positives, &edges, "training edges too", hint)?;
    }
    let train = positives.as_ref().map(|positives| {
        let train = edges.clone();
        edges.extend(positives);
        edges.sort_unstable();
        train
    });
    refuse_shared(&files.test_non_edges, &negatives, &edges, "edges", "remove them: a negative must not be an edge")?;

    let mut order = nodes.hashed_order();
    if options.largest_component {
        let whole = Graph::new(order.len(), renumbered(&edges, &numbers(&order, nodes.count())));
        order = whole.components().largest().into_iter().map(|node| order[node as usize]).collect();
    }
    let numbers = numbers(&order, nodes.count());
    let groups = options.group.as_ref().map(|name| groups(name, &attribute, options, &order, &nodes));
    let group_file = files.node_table.as_ref().unwrap_or(&files.graph);
    let groups = groups.transpose().map_err(|(message, hint)| group_file.error(None, message, hint))?;
    let split = train.zip(positives).map(|(train, positives)| PublishedSplit {
        train: Graph::new(order.len(), renumbered(&train, &numbers)),
        positives: renumbered(&positives, &numbers),
        negatives: negatives.map(|negatives| renumbered(&negatives, &numbers)),
    });
    if split.as_ref().is_some_and(|split| {
        split.train.edge_count() == 0
            || split.positives.is_empty()
            || split.negatives.as_ref().is_some_and(Vec::is_empty)
    }) {
        return Err(files.graph.error(
            None,
            "a part of the split lies wholly outside the largest component",
            "set `largest_component = false`",
        ));
    }
    Ok(Network { graph: Graph::new(order.len(), renumbered(&edges, &numbers)), cleaning, groups, split })
}

/// Each node's place in `order`, or `Node::MAX` if it has none.
fn numbers(order: &[Node], nodes: usize) -> Vec<Node> {
    let mut numbers = vec![Node::MAX; nodes];
    (0..).zip(order).for_each(|(number, &node)| numbers[node as usize] = number);
    numbers
}

/// The pairs of which both ends have a number, ascending.
fn renumbered(pairs: &[Pair], numbers: &[Node]) -> Vec<Pair> {
    let mut pairs: Vec<_> =
        pairs.iter().map(|pair| pair.renumbered(numbers)).filter(|pair| pair.ends().1 != Node::MAX).collect();
    pairs.sort_unstable();
    pairs
}

/// Whether each node of `order` is in group 1; or a message and a hint.
fn groups(
    name: &str,
    attribute: &Attribute,
    options: &Options,
    order: &[Node],
    nodes: &Nodes,
) -> Result<Vec<bool>, (String, String)> {
    let listed =
        |items: Vec<&String>| items.iter().take(12).map(|item| format!("`{item}`")).collect::<Vec<_>>().join(", ");
    if attribute.values.is_empty() {
        let available = listed(attribute.available.iter().collect());
        let hint = if available.is_empty() {
            "give a `node_table` with a header".to_owned()
        } else {
            format!("there are {available}")
        };
        return Err((format!("there is no node attribute `{name}`"), hint));
    }
    let canonical = |value: &str| tidy(value.trim()).to_lowercase();
    let mut value_of = vec![None; nodes.count()];
    for (node, value) in attribute.values.iter().map(|(node, value)| (*node, canonical(value))) {
        let missing = ["", "na", "n/a", "nan", "null"].contains(&value.as_str());
        if !missing && value_of[node as usize].replace(value.clone()).is_some_and(|earlier| earlier != value) {
            return Err((
                format!("node `{}` has two values of `{name}`", nodes.name(node)),
                "keep one row per node".to_owned(),
            ));
        }
    }
    let unlabelled: Vec<_> = order.iter().filter(|&&node| value_of[node as usize].is_none()).collect();
    if let Some(&&node) = unlabelled.first() {
        let message = format!("{} nodes have no `{name}`, such as `{}`", unlabelled.len(), nodes.name(node));
        return Err((message, "give every node a value".to_owned()));
    }
    let values: Vec<_> = order.iter().filter_map(|&node| value_of[node as usize].as_ref()).collect();
    let mut counts = BTreeMap::new();
    values.iter().for_each(|&value| *counts.entry(value).or_insert(0) += 1);
    let found = listed(counts.keys().copied().collect());
    let sensitive = match (options.sensitive.as_deref().map(canonical), counts.len()) {
        (_, 1) => {
            return Err((
                format!("`{name}` is {found} for every node"),
                "choose an attribute with two values".to_owned(),
            ));
        }
        (Some(value), _) if counts.contains_key(&value) => Some(value),
        (Some(value), _) => {
            return Err((format!("no node has `{name}` = `{value}`"), format!("set `sensitive` to one of {found}")));
        }
        // Of two equally rare values, the later is group 1, as in 0 and 1.
        (None, 2) => counts.iter().rev().min_by_key(|&(_, count)| count).map(|(&value, _)| value.clone()),
        (None, count) => {
            return Err((
                format!("`{name}` has {count} values"),
                format!("set `sensitive` to the one that is group 1: {found}"),
            ));
        }
    };
    Ok(values.into_iter().map(|value| Some(value) == sensitive.as_ref()).collect())
}
