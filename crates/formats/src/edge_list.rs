//! Edge lists: a row per edge, with any separator, comments, a title and a header.

use linklab_graph::Pair;

use crate::file::{Error, File};
use crate::network::Options;
use crate::nodes::{Nodes, is_number};
use crate::rows::{Row, Rows};

/// Rows that are looked at to find the header.
const HEAD: usize = 200;

/// Names of the two ends, in lower case and without punctuation.
const END_NAMES: [[&str; 2]; 22] = [
    ["source", "target"],
    ["source", "destination"],
    ["source", "dest"],
    ["sourceid", "targetid"],
    ["sourcenode", "targetnode"],
    ["src", "dst"],
    ["src", "dest"],
    ["src", "tgt"],
    ["from", "to"],
    ["fromid", "toid"],
    ["fromnode", "tonode"],
    ["fromnodeid", "tonodeid"],
    ["node1", "node2"],
    ["nodea", "nodeb"],
    ["id1", "id2"],
    ["user1", "user2"],
    ["protein1", "protein2"],
    ["gene1", "gene2"],
    ["head", "tail"],
    ["origin", "destination"],
    ["sender", "receiver"],
    ["sender", "recipient"],
];

struct HeadRow {
    cells: Vec<String>,
    offset: usize,
    marked: bool,
}

impl HeadRow {
    fn numbered(&self, columns: [usize; 2]) -> bool {
        columns.iter().all(|&column| self.cells.get(column).is_some_and(|cell| is_number(cell)))
    }

    fn columns_named(&self, names: [&str; 2]) -> Option<[usize; 2]> {
        let plain =
            |name: &str| name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>();
        let column = |name| self.cells.iter().position(|cell| plain(cell) == plain(name));
        Some([column(names[0])?, column(names[1])?]).filter(|[a, b]| a != b)
    }
}

/// Where the edges are.
struct Layout {
    /// The first of the head's rows that may be an edge.
    first: usize,
    columns: [usize; 2],
    /// Whether the row above it is a header; `None` if that row itself could be one.
    header: Option<bool>,
}

fn layout(rows: &Rows<'_>, head: &[HeadRow], options: &Options) -> Result<Layout, Error> {
    let unmarked = || head.iter().enumerate().filter(|(_, row)| !row.marked);
    // A header has no edge above it, and a commented one is set off by more than spaces.
    let candidates = || {
        let above_edges = head.iter().enumerate().take_while(|(_, row)| !row.numbered([0, 1]));
        above_edges.filter(|(_, row)| !row.marked || rows.separator != b' ')
    };
    let headed = |place: usize, columns| Layout { first: place + 1, columns, header: Some(true) };
    if let Some([source, target]) = &options.edge_columns {
        let found = candidates().find_map(|(place, row)| Some(headed(place, row.columns_named([source, target])?)));
        let message = format!("there is no header with the columns `{source}` and `{target}`");
        return found.ok_or_else(|| rows.error(head[0].offset, message, "correct `edge_columns`"));
    }
    let named = |row: &HeadRow| END_NAMES.iter().find_map(|&names| row.columns_named(names));
    let known = candidates().find_map(|(place, row)| Some(headed(place, named(row)?)));
    if let Some(layout) = known.filter(|_| options.header != Some(false)) {
        return Ok(layout);
    }

    let Some((mut first, mut row)) = unmarked().find(|(_, row)| row.cells.len() > 1) else {
        return Ok(Layout { first: 0, columns: [0, 1], header: Some(false) });
    };
    let mut has_header = options.header;
    if row.cells[0].is_empty() && row.cells.len() == 3 {
        // A data frame's index has no name.
        return Ok(headed(first, [1, 2]));
    }
    // Words above rows of numbers are a title or a header.
    if let Some((numbers, _)) = unmarked().find(|(_, row)| row.numbered([0, 1]))
        && unmarked().filter(|&(place, _)| place > numbers).all(|(_, row)| row.numbered([0, 1]))
        && let Some((place, above)) = unmarked().rfind(|&(place, _)| place < numbers)
        && unmarked().filter(|&(place, _)| place < numbers).all(|(_, row)| {
            row.cells.len() != head[numbers].cells.len() || !row.cells.iter().any(|cell| is_number(cell))
        })
        && (numbers - first < head.len() - numbers + 2)
        && has_header != Some(false)
    {
        if above.cells.len() != head[numbers].cells.len() {
            return Ok(Layout { first: numbers, columns: [0, 1], header: Some(false) });
        }
        (first, row, has_header) = (place, above, Some(true));
    }
    if has_header != Some(true) {
        return Ok(Layout { first, columns: [0, 1], header: has_header.or(row.numbered([0, 1]).then_some(false)) });
    }
    if row.cells.len() > 2 {
        let hint = format!("name them, as in `edge_columns = [\"{}\", \"{}\"]`", row.cells[0], row.cells[1]);
        return Err(rows.error(row.offset, "the header does not say which columns are an edge's two ends", hint));
    }
    Ok(headed(first, [0, 1]))
}

/// The file's edges, one per record. Further columns, such as weights, are ignored.
pub fn read(file: &File, text: &str, options: &Options, nodes: &mut Nodes) -> Result<Vec<Pair>, Error> {
    let rows = Rows::new(file, text);
    let mut head = Vec::new();
    let mut unmarked = 0;
    rows.visit(0, |Row { cells, offset, marked }| {
        head.push(HeadRow { cells: cells.iter().map(|&cell| cell.to_owned()).collect(), offset, marked });
        unmarked += usize::from(!marked);
        Ok(unmarked < HEAD && head.len() < 100 * HEAD)
    })?;
    if head.is_empty() {
        return Ok(Vec::new());
    }
    let Layout { first, columns, header: has_header } = layout(&rows, &head, options)?;
    let Some(start) = head.get(first) else { return Ok(Vec::new()) };
    let header = (has_header == Some(true)).then(|| &head[first - 1].cells);
    // Marked rows just above the edges may be edges too.
    let marked_above = head[..first].iter().rev().take_while(|row| row.marked && header.is_none());
    let start_offset = marked_above.last().unwrap_or(start).offset;
    let body = || head[first..].iter().filter(|row| !row.marked);
    let numbered =
        body().take(HEAD / 2).filter(|row| !row.numbered(columns)).count() <= usize::from(body().count() > 5);
    let mut widths: Vec<_> = body().map(|row| row.cells.len()).collect();
    widths.sort_unstable();
    let width = widths.get(widths.len() / 2).map_or(2, |&width| width.max(2));

    let (mut edges, mut worded) = (Vec::new(), Vec::new());
    rows.visit(start_offset, |Row { cells, offset, marked }| {
        let ends = columns.map(|column| cells.get(column).copied().filter(|cell| !cell.is_empty()));
        if marked {
            // Among numbers, only a spreadsheet's error, such as #N/A, could be taken for an edge.
            let second = cells[0].chars().nth(1).unwrap_or(' ');
            let plausible = if numbered {
                second.is_alphabetic() && rows.separator != b' ' && ends[1].is_some_and(is_number)
            } else {
                second.is_alphanumeric()
            };
            if plausible && cells.len() == width {
                let hint = "put a space after the mark of a comment, or quotes around a name";
                return Err(rows.error(
                    offset,
                    format!("`{}` may start a comment or be a node's name", cells[0]),
                    hint,
                ));
            }
            return Ok(true);
        }
        let [Some(source), Some(target)] = ends else {
            let hint = "give both ends with the file's one separator; list isolated nodes in a `node_table`";
            return Err(rows.error(
                offset,
                format!("an edge needs two nodes, but this row is `{}`", cells.join(" ")),
                hint,
            ));
        };
        if rows.separator == b' ' && cells.len() > width {
            let hint = "an edge list has one edge per row; put quotes around names that contain spaces";
            return Err(rows.error(offset, format!("this row has {} cells, but most have {width}", cells.len()), hint));
        }
        if source.contains(['\n', '\r']) || target.contains(['\n', '\r']) {
            return Err(rows.error(
                offset,
                "a quoted name runs over the end of the line",
                "close the quote, or remove it",
            ));
        }
        // Files that were joined repeat their header.
        if header.is_some_and(|header| header.iter().eq(cells)) && !is_number(source) && nodes.find(source).is_none() {
            return Ok(true);
        }
        if numbered && worded.len() < 3 && !(is_number(source) && is_number(target)) {
            worded.push((offset, cells.join(" ")));
        }
        edges.push(Pair::new(nodes.add(source), nodes.add(target)));
        Ok(true)
    })?;

    if let ([(offset, row)] | [(offset, row), _], None) = (&worded[..], options.header) {
        let hint =
            "remove it if it is a total, a note or a missing value; if it is an edge, state `header = true` or `false`";
        return Err(rows.error(*offset, format!("the other rows name nodes by number, but this one is `{row}`"), hint));
    }
    if has_header.is_none()
        && let [first, rest @ ..] = &edges[..]
    {
        let (u, v) = first.ends();
        if !rest.iter().any(|edge| [u, v].iter().any(|&end| edge.ends().0 == end || edge.ends().1 == end)) {
            let message = format!("`{}` may be a header or an edge: neither name appears again", start.cells.join(" "));
            return Err(rows.error(start.offset, message, "set `header = true` or `header = false`"));
        }
    }
    Ok(edges)
}
