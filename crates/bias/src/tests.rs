use linklab_graph::{Graph, Node, Pair};

use super::*;

fn graph(nodes: usize, edges: impl IntoIterator<Item = (Node, Node)>) -> Graph {
    Graph::new(nodes, edges.into_iter().map(|(u, v)| Pair::new(u, v)).collect())
}

fn measure(name: &str, graph: &Graph, groups: &[bool]) -> Option<f64> {
    MEASURES.iter().find(|measure| measure.name == name).unwrap().of(&Profile::new(graph, groups))
}

#[test]
fn measures_match_networkx() {
    for case in ["tiny", "collab", "opinion-train"] {
        let text = |name| {
            std::fs::read_to_string(format!("{}/../../tests/reference/bias/{case}/{name}", env!("CARGO_MANIFEST_DIR")))
                .unwrap()
        };
        let rows = |name| {
            csv::Reader::from_reader(text(name).as_bytes())
                .deserialize()
                .map(Result::unwrap)
                .collect::<Vec<(Node, Node)>>()
        };
        let groups: Vec<_> = rows("nodes.csv").iter().map(|row| row.1 == 1).collect();
        let (graph, expected) = (
            graph(groups.len(), rows("edges.csv")),
            serde_json::from_str::<serde_json::Value>(&text("expected.json")).unwrap(),
        );
        assert_eq!(expected.as_object().unwrap().len(), MEASURES.len());
        for name in MEASURES.iter().map(|measure| measure.name) {
            let found = measure(name, &graph, &groups).unwrap();
            assert!((found / expected[name].as_f64().unwrap() - 1.0).abs() < 1e-6, "{case} {name}: {found}");
        }
    }
}

#[test]
fn information_flow_matches_the_worked_examples() {
    let (toy, groups) =
        (graph(6, [(0, 1), (0, 2), (0, 3), (1, 2), (2, 3), (2, 5), (3, 4)]), [false, false, false, true, true, true]);
    let complete = graph(6, (0..6).flat_map(|u| (0..u).map(move |v| (u, v))));
    for (name, graph, expected) in
        [("info_unfairness", &toy, 5.0 / 3.0), ("info_mass_gap", &toy, 5.0 / 18.0), ("info_unfairness", &complete, 0.0)]
    {
        assert!((measure(name, graph, &groups).unwrap() - expected).abs() < 1e-12, "{name}");
    }
}

#[test]
fn a_star_has_its_closed_forms() {
    // A bipartite graph, with the centre alone in group 1.
    let (star, groups) = (graph(17, (1..17).map(|leaf| (0, leaf))), (0..17).map(|node| node == 0).collect::<Vec<_>>());
    for (name, expected) in [
        ("prestige", -3.0 * 17.0 / 20.0),
        ("betweenness", -17.0),
        ("isolation", 15.0),
        ("diameter", 1.0),
        ("control", 15.0),
        ("assortativity", -1.0),
    ] {
        assert!((measure(name, &star, &groups).unwrap() - expected).abs() < 1e-9, "{name}");
    }
}

#[test]
fn path_counts_past_the_range_of_a_double_keep_their_ratios() {
    // 1,100 squares in a row, corner to corner, with one side of each in group 1.
    let squares = (0..1100)
        .flat_map(|i| [(3 * i, 3 * i + 1), (3 * i, 3 * i + 2), (3 * i + 1, 3 * i + 3), (3 * i + 2, 3 * i + 3)]);
    let (chain, groups) = (graph(3301, squares), (0..3301).map(|node| node % 3 == 1).collect::<Vec<_>>());
    // Half the paths across a square use that side, in both directions.
    let expected: f64 = (0..1100).map(|i| f64::from((3 * i + 1) * (3301 - 3 * i - 3))).sum();
    assert!((Profile::new(&chain, &groups).paths().betweenness[1] / expected - 1.0).abs() < 1e-12);
}

#[test]
fn what_is_undefined_is_null() {
    let defined = |graph: &Graph, groups: &[bool]| {
        MEASURES
            .iter()
            .map(|measure| measure.name)
            .filter(|name| measure(name, graph, groups).is_some())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(defined(&graph(4, [(0, 1), (1, 2), (2, 3)]), &[false; 4]), "");
    assert_eq!(defined(&graph(4, []), &[false, false, true, true]), "info_unfairness info_mass_gap");
    assert_eq!(
        defined(&graph(2, [(0, 1)]), &[false, true]),
        "closeness prestige degree constraint isolation diameter control assortativity avg_mixed_dist"
    );
    // Each group is a component of its own.
    assert_eq!(
        defined(&graph(5, [(0, 1), (1, 2), (3, 4)]), &[false, false, false, true, true]),
        "closeness betweenness prestige degree constraint density assortativity info_unfairness info_mass_gap"
    );
}
