use std::io::Write;

use linklab_graph::{Cleaning, Size};
use proptest::prelude::*;

use super::*;

const NUMBERED: &str = "1,2\n2,3\n3,1\n3,10\n10,11\n11,12\n12,3\n";

fn file(bytes: impl Into<Vec<u8>>) -> File {
    File { name: "file".to_owned(), bytes: bytes.into() }
}

fn files(graph: impl Into<Vec<u8>>) -> Files {
    Files { graph: file(graph), node_table: None, test_edges: None, test_non_edges: None }
}

fn read(graph: impl Into<Vec<u8>>) -> Result<Network, Error> {
    read_network(&files(graph), &Options::default())
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn each_row(text: &str, row: impl Fn(usize, &str, &str) -> String) -> String {
    text.lines().enumerate().map(|(i, line)| line.split_once(',').map(|(u, v)| row(i, u, v) + "\n").unwrap()).collect()
}

#[test]
fn ordinary_ways_of_saving_give_the_same_graph() {
    for clean in [NUMBERED.to_owned(), each_row(NUMBERED, |_, u, v| format!("é{u},é{v}"))] {
        let headed = format!("source,target\n{clean}");
        let variants = [
            headed.clone(),
            headed.replace(',', ";").replace("source", "SOURCE"),
            headed.replace(',', "\t").replace('\n', "\r\n"),
            headed.replace(',', " , ").replace('\n', "\r"),
            headed.replace('\n', ",,\n,,,\n\n"),
            headed.replace(',', "   "),
            headed.replacen('é', "e\u{301}", 3),
            format!("\u{feff}{headed}"),
            format!("sep=;\n{}", headed.replace(',', ";")),
            format!("My network, 2024\nExported today\n\n{headed}"),
            format!("# Nodes: 6, \"edges: 7\n% more\n{}# the end", clean.replace(',', " ")),
            format!("#source,target\n{clean}"),
            format!("{headed}source,target\n"),
            format!(",0,1\n{}", each_row(&clean, |i, u, v| format!("{i},{u},{v}"))),
            format!("Weight;Target;Source\n{}", each_row(&clean, |_, u, v| format!("0,5;{v};{u}"))),
            format!("from,to,note\n{}", each_row(&clean, |_, u, v| format!("\"{u}\", \"{v}\",\"a,\r\nb\""))),
            each_row(&clean, |_, u, v| format!("{u} {v} {{'weight': 1, 'kind': 2}}")),
            each_row(&clean, |_, u, v| format!("\"{v}\"\t\"{u}\"")),
            clean.lines().rev().collect::<Vec<_>>().join("\n"),
        ];
        let utf16: Vec<_> = format!("\u{feff}{headed}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let expected = read(clean.clone()).unwrap();
        assert_eq!(expected.graph.size(), Size { nodes: 6, edges: 7 });
        for variant in variants.map(String::into_bytes).into_iter().chain([gzip(headed.as_bytes()), utf16]) {
            assert_eq!(read(variant.clone()).as_ref(), Ok(&expected), "{}", String::from_utf8_lossy(&variant));
        }
    }
    for variant in [
        format!("A title in words\nperson friend\n{}", NUMBERED.replace(',', " ")),
        each_row(NUMBERED, |_, u, v| format!("{u},{v}.0")),
        NUMBERED.replacen("10", "1e+01", 1),
        each_row(NUMBERED, |_, u, v| format!("{u} {v}\t1")),
    ] {
        assert_eq!(read(variant), read(NUMBERED));
    }
}

#[test]
fn doubtful_and_broken_files_name_the_line_and_the_cause() {
    let cases: [(Vec<u8>, Option<usize>, &str); 16] = [
        ("person,friend\nann,bo\nbo,cy\n".into(), Some(1), "may be a header"),
        ("ann,bo\n#tag,bo\nbo,cy\n".into(), Some(2), "may start a comment"),
        (
            format!("year,a,b\n{}", each_row(NUMBERED, |_, u, v| format!("1999,{u},{v}"))).into(),
            Some(1),
            "which columns",
        ),
        ("#tag,bo\nann,bo\nbo,cy\n".into(), Some(1), "may start a comment"),
        (format!("{NUMBERED}#N/A,7\n").into(), Some(8), "may start a comment"),
        ("1,2\r\n2,3\r\n3\r\n".into(), Some(3), "needs two nodes"),
        ("a b\nb c\nJohn Smith c\n".into(), Some(3), "has 3 cells"),
        (format!("{NUMBERED}Total,7\n").into(), Some(8), "by number"),
        ("a,b\nb,\"c\nc,d\n".into(), Some(2), "never closed"),
        (b"a,b\nb,Jos\xe9\n".into(), Some(2), "not UTF-8"),
        ("".into(), None, "no edge"),
        (gzip(NUMBERED.as_bytes())[..20].into(), None, "cannot be unpacked"),
        (gzip(&vec![b'\n'; 40 << 20]), None, "unpacks to more than"),
        ("%%MatrixMarket matrix\n3 3 1\n1 2\n".into(), None, "Matrix Market"),
        ("graph [\n edge [ source 1 ]\n]".into(), Some(2), "no `target`"),
        ("graph [\n edge [ source 1 target 2 ]\n node [ id 1".into(), Some(3), "never closed"),
    ];
    for (bytes, line, cause) in cases {
        let error = read(bytes).unwrap_err();
        assert!(error.line == line && error.message.contains(cause), "{error}, expected {cause}");
    }
    let edges = |header| {
        read_network(&files("person,friend\nann,bo\nbo,cy\n"), &Options { header: Some(header), ..Options::default() })
    };
    assert_eq!([true, false].map(|header| edges(header).unwrap().graph.edge_count()), [2, 3]);
    let unnamed_columns = Options { header: Some(true), ..Options::default() };
    assert_eq!(read_network(&files("0,1\n1,2\n0,1\n"), &unnamed_columns).unwrap().graph.edge_count(), 2);
}

#[test]
fn gml_is_cleaned_and_gives_groups() {
    let text = r#"Creator "a [b]" graph [ directed 1
        node [ id 1 label "R&D ]" side "left" graphics [ id 9 ] ]  # a comment
        node [ id 2 side "Left" source "x" ] node [ id 3 side "right" ] node [ id 4 side "left" ]
        edge [ source 1 target 2 ] edge [ target 1 source 2 value 1.5 ] edge [ source 2 target 3 ] edge [ source 4 target 4 ] ]"#;
    let options = Options { group: Some("Side".to_owned()), ..Options::default() };
    let network = read_network(&files(text), &options).unwrap();
    assert_eq!(
        (network.graph.size(), network.cleaning),
        (Size { nodes: 4, edges: 2 }, Cleaning { self_loops: 1, duplicates: 1 })
    );
    assert_eq!(network.groups.unwrap().iter().filter(|&&sensitive| sensitive).count(), 1);
    let largest = read_network(&files(text), &Options { largest_component: true, ..Options::default() }).unwrap();
    assert_eq!(largest.graph, read("1 2\n2 3").unwrap().graph);
}

#[test]
fn node_tables_add_isolated_nodes_and_groups() {
    let with_table = |table: &str, group: &str| {
        let files = Files { node_table: Some(file(table)), ..files("a,b\nb,c\n") };
        read_network(&files, &Options { group: Some(group.to_owned()), ..Options::default() })
    };
    let network = with_table("id,kind\nz,x\na,x\nb,y\nc,x\n", "kind").unwrap();
    let hub = network.graph.nodes().find(|&node| network.graph.degree(node) == 2);
    assert!(network.graph.nodes().map(|node| Some(node) == hub).eq(network.groups.clone().unwrap()));
    assert_eq!(network.graph.node_count(), 4);
    for table in ["People\n\nWho;KIND\nz;x\na;X\n;\nb;y\nc;x\n", ",Id,kind\n0,z,x\n1,a,x\n2,b,y\n3,c,x\n"] {
        assert_eq!(with_table(table, "kind").as_ref(), Ok(&network));
    }
    for (table, group, cause) in [
        ("id,kind\na,x\nb,y\nc,x\n", "sort", "no node attribute"),
        ("id,kind\na,x\nb,y\nc,\n", "kind", "1 nodes have no"),
        ("id,kind\na,x\nb,x\nc,x\n", "kind", "for every node"),
        ("id,kind\na,x\nb,y\nc,z\n", "kind", "3 values"),
        ("id,kind\na,x\na,y\n", "kind", "two values"),
        ("id,kind\n1,x\n2,y\n", "kind", "none of its ids"),
    ] {
        assert!(with_table(table, group).unwrap_err().message.contains(cause), "{cause}");
    }
}

#[test]
fn published_splits_that_leak_are_refused() {
    let split = |test: &str, negatives: &str, allow_overlap| {
        let files = Files { test_edges: Some(file(test)), test_non_edges: Some(file(negatives)), ..files(NUMBERED) };
        read_network(&files, &Options { allow_overlap, ..Options::default() })
    };
    let network = split("1,10\n2,13\n", "1,11\n", false).unwrap();
    let PublishedSplit { train, positives, negatives } = network.split.unwrap();
    assert_eq!((network.graph.size(), train.size()), (Size { nodes: 7, edges: 9 }, Size { nodes: 7, edges: 7 }));
    assert!(positives.iter().all(|&pair| network.graph.contains(pair) && !train.contains(pair)));
    assert!(!network.graph.contains(negatives.unwrap()[0]));

    assert!(
        split("2,1\n1,10\n", "1,11\n", false).unwrap_err().message.starts_with("1 of its pairs are training edges")
    );
    assert!(split("2,1\n1,10\n", "1,11\n", true).is_ok());
    assert!(split("1,10\n", "10,1\n", true).unwrap_err().message.starts_with("1 of its pairs are edges"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]
    #[test]
    fn any_text_gives_a_graph_or_a_message(pieces in prop::collection::vec(prop::sample::select(vec![
        "1", "2", "é", "id", "source", "target", ",", ";", " ", "\t", "\n", "\n", "\r", "\"", "#", "{", "graph [", "node [", "edge [", "]",
    ]), 0..30), as_table: bool) {
        let text = pieces.concat();
        let files = if as_table { Files { node_table: Some(file(text)), ..files(NUMBERED) } } else { files(text) };
        match read_network(&files, &Options::default()) {
            Ok(network) => prop_assert!(network.graph.edge_count() > 0),
            Err(error) => prop_assert!(!error.message.is_empty() && !error.hint.is_empty()),
        }
    }
}
