//! Node tables: a header, then a row per node with its id first.

use crate::file::{Error, File};
use crate::nodes::{Attribute, Nodes, is_number};
use crate::rows::{Row, Rows};

/// Adds the table's nodes, and gives the column `wanted`.
pub fn read(file: &File, wanted: Option<&str>, nodes: &mut Nodes) -> Result<Attribute, Error> {
    let text = file.text()?;
    let rows = Rows::new(file, &text);
    let mut table: Vec<(Vec<String>, usize)> = Vec::new();
    rows.visit(0, |Row { cells, offset, marked }| {
        table.extend(
            (!marked || nodes.find(cells[0]).is_some())
                .then(|| (cells.iter().map(|&cell| cell.to_owned()).collect(), offset)),
        );
        Ok(true)
    })?;

    let is_id_name =
        |cell: &str| ["id", "node", "nodeid", "node_id", "name"].iter().any(|name| cell.eq_ignore_ascii_case(name));
    let is_node = |cell: &str| is_number(cell) || nodes.find(cell).is_some();
    let first_node = table.iter().position(|(cells, _)| is_node(&cells[0]));
    let above = &table[..first_node.unwrap_or(table.len())];
    // Titles may lie above the header, and isolated nodes between it and the first known node.
    let width = first_node.map_or(0, |row| table[row].0.len());
    let header = above.iter().position(|(cells, _)| {
        is_id_name(&cells[0]) || wanted.is_some_and(|wanted| cells.iter().any(|cell| cell.eq_ignore_ascii_case(wanted)))
    });
    let header = header.or_else(|| above.iter().position(|(cells, _)| cells.len() >= width));
    let names = header.map_or(&[][..], |row| &table[row].0);
    // A data frame's unnamed index may come before the ids.
    let id_column = usize::from(matches!(names, [index, id, ..] if index.is_empty() && is_id_name(id)));
    let column = wanted.and_then(|wanted| names.iter().position(|name| name.eq_ignore_ascii_case(wanted)));

    let mut attribute =
        Attribute { values: Vec::new(), available: names.iter().skip(id_column + 1).cloned().collect() };
    let (known, mut shares_a_node) = (nodes.count(), false);
    for (cells, offset) in table[header.map_or(above.len(), |row| row + 1)..].iter().filter(|(cells, _)| cells != names)
    {
        let Some(id) = cells.get(id_column).filter(|id| !id.is_empty()) else {
            return Err(rows.error(*offset, "this row has no id", "the first column of a node table holds the ids"));
        };
        if column.is_some() && cells.len() > names.len() {
            let message = format!("this row has {} cells, but the header has {}", cells.len(), names.len());
            return Err(rows.error(
                *offset,
                message,
                "name every column, and put quotes around cells that contain the separator",
            ));
        }
        let node = nodes.add(id);
        shares_a_node |= (node as usize) < known;
        attribute.values.extend(column.and_then(|column| cells.get(column)).map(|value| (node, value.clone())));
    }
    if !shares_a_node {
        let hint =
            format!("its first column must hold the names that the graph file uses, such as `{}`", nodes.name(0));
        return Err(file.error(None, "none of its ids is a node of the graph", hint));
    }
    Ok(attribute)
}
