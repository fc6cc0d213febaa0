"""Times Linklab's trained methods beside their peers, on one thread and on the same splits."""

import argparse
import json
import resource
import subprocess
import tempfile
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean

import pandas as pd
import peers
import splits
from peers import Result, Settings
from splits import Split

FIRST_PAPER: Settings = {
    "dim": 128,
    "walks": 40,  # a tenth of the paper's, to spare gensim
    "walk_length": 20,
    "window": 10,
    "pq_mix": [[0.5, 1], [1, 0.5], [0.25, 2], [2, 0.25]],
    "score": "logistic",
}
FAIR = ["fairwalk", "crosswalk", "debayes", "fairadj", "flip"]
PEERS = {
    "node2vec": peers.node2vec,
    "sbm": peers.sbm,
    "graphsage": peers.graphsage,
    "svd": peers.svd,
    "nmf": peers.nmf,
    "gcn": peers.gcn,
    "bias": peers.bias,
    "fair": peers.node2vec,
}
# Their peers take minutes, or have nothing random, and run once. graph-tool's run is twenty fits.
ONCE = {"sbm", "nmf", "gcn", "bias", "fair"}
# These take about as long as starting the command, so only their own task is timed.
STAGE_ALONE = {"svd": "train", "bias": "bias"}


@dataclass
class Case:
    """Settings that both sides get, and variants of them that only Linklab has."""

    method: str
    graphs: list[str]
    name: str = ""
    settings: Settings = field(default_factory=dict)
    variants: dict[str, Settings] = field(default_factory=dict)


CASES = [
    Case("graphsage", ["cliques", "lattices", "hubs", "geometric"]),
    Case("sbm", ["cliques", "lattices", "hubs", "geometric"]),
    Case("node2vec", ["cliques", "lattices", "hubs", "geometric"], variants={"sampled": {"form": "sampled"}}),
    Case("node2vec", ["cliques", "lattices"], "first paper", FIRST_PAPER, {"sampled": {"form": "sampled"}}),
    Case("bias", ["cliques", "hubs"]),
    Case("svd", ["cliques", "hubs"]),
    Case("svd", ["cliques", "hubs"], "Laplacian", {"matrix": "laplacian"}),
    Case("nmf", ["hubs"], "Laplacian", {"matrix": "laplacian"}),
    Case("gcn", ["cliques"]),
    # gensim's node2vec is only a yardstick for these.
    Case("fair", ["hubs"], variants={method: {"method": method} for method in FAIR}),
]


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def linklab(runner: Path, split: Split, predictor: Settings, seeds: int) -> list[Result]:
    """Runs the command from an empty cache. All of its CPU time counts, files and scoring too."""
    files = {"path": "train", "node_table": "nodes", "test_edges": "test", "test_non_edges": "negatives"}
    graph = {"family": "file"} | {key: str(split.file(name).resolve()) for key, name in files.items()}
    graph |= {} if split.groups is None else {"group": "group"}
    spec: Settings = {"seeds": seeds, "graphs": [graph], "figures": []}
    if predictor["method"] == "bias":
        spec["bias"] = {}
    else:
        spec["predictors"] = [predictor]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "spec.yaml").write_text(json.dumps(spec))
        command = [str(runner.resolve()), "run", "spec.yaml", "--jobs", "1", "--cache", "cache", "--out", "out"]
        start = children_cpu_seconds()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        seconds = (children_cpu_seconds() - start) / seeds
        runs = pd.read_parquet(Path(folder, "out", "runs.parquet")).to_dict("records")
        if stage := STAGE_ALONE.get(predictor["method"]):
            seconds = pd.read_parquet(Path(folder, "out", "tasks.parquet")).groupby("stage")["seconds"].mean()[stage]
    objectives = [run.get("fit_description_length", run.get("fit_reconstruction_error")) for run in runs]
    results = [Result(seconds, run["auc"], objective) for run, objective in zip(runs, objectives, strict=True)]
    return results or [Result(seconds, None)]


def row(name: str, split: Split, ours: list[Result], theirs: list[Result]) -> str:
    seconds, peer_seconds = (mean(result.seconds for result in side) for side in (ours, theirs))
    cells = [name, f"{split.folder.name} ({split.nodes})", f"{seconds:.3f}", f"{peer_seconds:.3g}"]
    cells += [f"{peer_seconds / seconds:.0f}" if peer_seconds > 20 * seconds else f"{peer_seconds / seconds:.1f}"]
    cells += [f"{mean(result.auc or 0 for result in side):.3f}" if side[0].auc else "" for side in (ours, theirs)] + [
        ""
    ]
    if best := theirs[0].objective:
        worst = max(result.objective or 0 for result in ours)
        cells[-1] = f"{worst / best - 1:+.2%}"
    return f"| {' | '.join(cells)} |"


def compare(runner: Path, case: Case, split: Split, seeds: int) -> None:
    theirs = [PEERS[case.method](split, case.settings, seed) for seed in range(1 if case.method in ONCE else seeds)]
    plain: dict[str, Settings] = {} if case.method == "fair" else {"": {}}
    for variant, changes in (plain | case.variants).items():
        ours = linklab(runner, split, {"method": case.method} | case.settings | changes, seeds)
        print(row(", ".join(filter(None, [case.method, case.name, variant])), split, ours, theirs), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runner", type=Path, default=Path("target/release/runner"))
    parser.add_argument("--only", nargs="+", choices=list(PEERS), default=list(PEERS), help="methods to time")
    parser.add_argument("--seeds", type=int, default=5, help="training runs to average over")
    parser.add_argument("--graph-seed", type=int, default=0, help="draws other graphs")
    parser.add_argument("--splits", nargs="+", type=Path, help=f"use these instead. Each is: {Split.__doc__}")
    options = parser.parse_args()
    warnings.simplefilter("ignore")

    print("| method | graph (nodes) | CPU s | peer's | times faster | AUC | peer's | worst objective |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        drawn = {name: splits.draw(name, Path(folder, name), options.graph_seed) for name in splits.FAMILIES}
        given = [Split(path) for path in options.splits or []]
        for case in (case for case in CASES if case.method in options.only):
            for split in given or [drawn[name] for name in case.graphs]:
                compare(options.runner, case, split, options.seeds)


if __name__ == "__main__":
    main()
