//! Twins, rewiring, the further families and `stack`.

use crate::workspace::Workspace;

fn mean(workspace: &Workspace, table: &str, (key, wanted): (&str, &str), column: &str) -> f64 {
    let rows = workspace.table(table).into_iter().filter(|row| row[key] == wanted);
    let values: Vec<f64> = rows.map(|row| row[column].parse().unwrap()).collect();
    values.iter().sum::<f64>() / values.len() as f64
}

/// A ring of 60 nodes, whose first 20 are one group.
#[cfg(unix)]
fn with_network() -> Workspace {
    let workspace = Workspace::new();
    workspace.write_ring("my \"data\"/edges.csv", &[1, 2, 7]);
    let sides = (0..60).map(|node| format!("n{node},{}\n", u8::from(node < 20)));
    workspace.write("my \"data\"/nodes.csv", &format!("id,side\n{}", sides.collect::<String>()));
    workspace
}

#[cfg(unix)]
#[test]
fn a_printed_twin_runs_from_another_folder_and_matches() {
    let workspace = with_network();
    let fit = ["fit", "my \"data\"/edges.csv", "--node-table", "my \"data\"/nodes.csv", "--group", "side"];
    workspace.write("elsewhere/twin.toml", &workspace.ok(&fit));
    workspace.ok(&["run", "elsewhere/twin.toml", "--out", "out"]);
    let both = |table, column| ["real", "twin"].map(|graph| mean(&workspace, table, ("graph", graph), column));
    let ([real, twin], [mixed, twin_mixed]) = (both("graphs", "mean_degree"), both("runs", "bias_assortativity"));
    assert!((twin / real - 1.0).abs() < 0.05 && (twin_mixed - mixed).abs() < 0.03, "{twin}, {twin_mixed}");
    workspace.ok(&["plan", "elsewhere/twin.toml", "--profile", "segregation"]);
    assert!(!workspace.ok(&fit[..2]).contains("beta"));
}

#[cfg(unix)]
#[test]
fn targets_are_an_axis_and_one_out_of_reach_is_reported() {
    let workspace = with_network();
    let spec = r#"figures = []
bias = { on = 'full', measures = ['assortativity', 'degree'] }
[[graphs]]
family = 'file'
path = 'my "data"/edges.csv'
node_table = 'my "data"/nodes.csv'
group = 'side'
rewire = { measure = 'assortativity', target = [0, 0.3, -1], tolerance = 0.03 }"#;
    assert_eq!(workspace.run(spec, &[]), "1 generate, 3 rewire, 3 split, 3 bias");
    let (graphs, bias) = (workspace.table("graphs"), workspace.table("bias"));
    assert!(
        graphs
            .iter()
            .zip(bias.chunks(2))
            .all(|(graph, own)| own[0]["value"] == "0" && own[1]["value"] == graph["rewire_value"])
    );
    assert_eq!(graphs.iter().map(|graph| &*graph["rewire_reached"]).collect::<Vec<_>>(), ["true", "true", "false"]);
    // Group 1 has a third of the edge ends, so at most two thirds of the edges cross.
    assert!(workspace.runner(&["run", "spec.toml"]).stderr.contains("reached -0.5000 and not -1"));
    assert_eq!(workspace.run(&spec.replace("0.3", "0.4"), &[]), "1 rewire, 1 split, 1 bias");
    for (from, to, cause) in
        [("group = 'side'", "", "need groups"), ("= 'assortativity'", "= 'degree'", "follows from the degrees")]
    {
        assert!(workspace.refusal(&spec.replace(from, to)).contains(cause), "{cause}");
    }
}

#[test]
fn on_each_family_the_mean_auc_of_ideal_is_the_ceiling() {
    let workspace = Workspace::new();
    let spec = "seeds = 60
figures = []
split.test = 0.3
predictors = [{ method = 'ideal' }]
graphs = [
    { family = 'erdos_renyi', nodes = 200 },
    { family = 'block_model', nodes = 200, degree_skew = 0.5, size_skew = 0.5 },
    { family = 'geometric', nodes = 200, rewiring = 0.4 },
    { family = 'watts_strogatz', nodes = 200, rewiring = 0.4 },
    { family = 'bridged', structure = 'lattice', k = 4, structures = 8, bridges = 70, bridge_degree = 9, size_skew = 1, bridge_skew = 0.5, clique_share = 0.5, community_levels = 2, alpha = 0.6, beta = 1 },
]";
    workspace.run(spec, &[]);
    for family in workspace.distinct("runs", "family") {
        let [auc, ceiling] = ["auc", "ideal_auc"].map(|column| mean(&workspace, "runs", ("family", &family), column));
        // 18,000 test edges give a standard error below 0.003.
        assert!((auc - ceiling).abs() < 0.008, "{family}: {auc}, {ceiling}");
    }
}

#[test]
fn a_stack_beats_its_members_on_a_mixture_and_finds_nothing_in_noise() {
    let workspace = Workspace::new();
    let predictors =
        "predictors = [{ method = 'stack' }, { method = 'sbm' }, { method = 'node2vec' }, { method = 'l3' }]";
    let mixture = "family = 'bridged', structure = 'lattice', k = 6, structures = 12, bridges = 150, bridge_degree = 8, clique_share = 0.5";
    let aucs = |graph: &str| {
        workspace.run(
            &format!("seeds = 2\nfigures = []\nsplit.negative_ratio = 5\n{predictors}\ngraphs = [{{ {graph} }}]"),
            &[],
        );
        ["stack", "sbm", "node2vec", "l3"].map(|method| mean(&workspace, "runs", ("method", method), "auc"))
    };
    let [stack, members @ ..] = aucs(mixture);
    assert!(members.iter().all(|&member| stack > member), "{stack}, {members:?}");
    assert!((aucs("family = 'erdos_renyi', nodes = 500")[0] - 0.5).abs() < 0.04);
    let with_oracle = format!("predictors = [{{ method = 'stack', members = ['ideal'] }}]\ngraphs = [{{ {mixture} }}]");
    assert!(workspace.refusal(&with_oracle).contains("`ideal` cannot be a member"));
}
