"""Times Linklab beside its peers, on one thread and on the same inputs."""

import argparse
import tempfile
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean

import interfaces
import peers
import splits
import stages
from peers import Result, Settings
from splits import Split
from timing import heading, run_spec, show, table

FIRST_PAPER: Settings = {
    "dim": 128,
    "walks": 40,  # a tenth of the paper's, to spare gensim
    "walk_length": 20,
    "window": 10,
    "pq_mix": [[0.5, 1], [1, 0.5], [0.25, 2], [2, 0.25]],
    "score": "logistic",
}
FAIR = ["fairwalk", "crosswalk", "debayes", "fairadj", "flip"]
# These take about as long as starting the command, so only their own task is timed.
STAGE_ALONE = {"svd": "train", "bias": "bias"}


@dataclass
class Case:
    """Settings that both sides get, and variants of them that only Linklab has."""

    part: str
    peer: Callable[[Split, Settings, int], Result]
    graphs: list[str]
    name: str = ""
    settings: Settings = field(default_factory=dict)
    variants: dict[str, Settings] = field(default_factory=lambda: {"": {}})


SMALL = ["cliques", "lattices", "hubs"]
AS_NODE2VEC: dict[str, Settings] = {"": {"method": "node2vec"}}
CASES = [
    Case("graphsage", peers.graphsage, [*SMALL, "geometric"]),
    Case("sbm", peers.sbm, SMALL),
    Case("sbm", peers.nested, SMALL, "nested", {"nested": True}),
    Case("node2vec", peers.node2vec, ["cliques", "lattices", "geometric"]),
    # gensim's node2vec is only a yardstick for the fair methods.
    Case("node2vec", peers.node2vec, ["hubs"], variants={"": {}} | {method: {"method": method} for method in FAIR}),
    Case("node2vec", peers.node2vec, ["lattices"], "first paper", FIRST_PAPER),
    Case("grape", peers.grape, ["hubs"], variants=AS_NODE2VEC),
    Case("large", peers.node2vec_in_part, ["large"], variants=AS_NODE2VEC),
    Case("bias", peers.bias, ["cliques", "hubs"]),
    Case("svd", peers.svd, ["cliques", "hubs"]),
    Case("svd", peers.svd, ["cliques", "hubs"], "Laplacian", {"matrix": "laplacian"}),
    Case("nmf", peers.nmf, ["cliques", "hubs"]),
    Case("nmf", peers.nmf, ["hubs"], "Laplacian", {"matrix": "laplacian"}),
    Case("gcn", peers.gcn, ["cliques"]),
]
# These peers take seconds at most, and run for every seed.
QUICK = {peers.graphsage, peers.svd, peers.bias}
OTHERS = [
    *[stages.heuristics, stages.generators, stages.rerun, stages.figure4, stages.topofair, stages.kernel],
    *[interfaces.readers, interfaces.programs, stages.instructions, stages.threads, stages.sampling, stages.scale],
]


def linklab(runner: Path, split: Split, predictor: Settings, seeds: int) -> list[Result]:
    """Runs the command from an empty cache. All of its CPU time counts, files and scoring too."""
    files = {"path": "train", "node_table": "nodes", "test_edges": "test", "test_non_edges": "negatives"}
    graph = {"family": "file"} | {key: str(split.file(name).resolve()) for key, name in files.items()}
    graph |= {} if split.groups is None else {"group": "group"}
    spec: Settings = {"seeds": seeds, "graphs": [graph]}
    if predictor["method"] == "bias":
        spec["bias"] = {}
    else:
        spec["predictors"] = [predictor]
    with tempfile.TemporaryDirectory() as folder:
        seconds = run_spec(runner, spec, Path(folder)).cpu / seeds
        runs = table(Path(folder), "runs").to_dict("records")
        if stage := STAGE_ALONE.get(predictor["method"]):
            seconds = table(Path(folder), "tasks").groupby("stage")["seconds"].mean()[stage]
    objectives = [run.get("fit_description_length", run.get("fit_reconstruction_error")) for run in runs]
    results = [Result(seconds, run["auc"], objective) for run, objective in zip(runs, objectives, strict=True)]
    return results or [Result(seconds, None)]


def compare(runner: Path, case: Case, split: Split, seeds: int, peer_seeds: int) -> None:
    theirs = [case.peer(split, case.settings, seed) for seed in range(seeds if case.peer in QUICK else peer_seeds)]
    for variant, changes in case.variants.items():
        predictor = {"method": case.part} | case.settings | changes
        if case.part == "bias":
            # It takes no seed, so one run would measure it once for all of them.
            ours = [result for _ in range(seeds) for result in linklab(runner, split, predictor, 1)]
        else:
            ours = linklab(runner, split, predictor, 1 if split.nodes > 50_000 else seeds)
        seconds = [mean(result.seconds for result in side) for side in (ours, theirs)]
        aucs = [f"{mean(result.auc or 0 for result in side):.3f}" if side[0].auc else "" for side in (ours, theirs)]
        best, worst = theirs[0].objective, max(result.objective or 0 for result in ours)
        name, graph = ", ".join(filter(None, [case.part, case.name, variant])), f"{split.folder.name} ({split.nodes})"
        show(name, graph, *seconds, seconds[1] / seconds[0], *aucs, f"{worst / best - 1:+.2%}" if best else "")


def main() -> None:
    parts = [*dict.fromkeys(case.part for case in CASES), *(other.__name__ for other in OTHERS)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runner", type=Path, default=Path("target/release/runner"))
    parser.add_argument("--only", nargs="+", choices=parts, default=parts, help="the parts to time")
    parser.add_argument("--seeds", type=int, default=5, help="training runs to average over")
    parser.add_argument("--peer-seeds", type=int, default=1, help="the same for the slow peers")
    parser.add_argument("--graph-seed", type=int, default=0, help="draws other graphs")
    parser.add_argument("--splits", nargs="+", type=Path, help=f"use these instead. Each is: {Split.__doc__}")
    options = parser.parse_args()
    warnings.simplefilter("ignore")

    runner, cases = options.runner.resolve(), [case for case in CASES if case.part in options.only]
    if cases:
        heading("method", "graph (nodes)", "CPU s", "peer's", "times faster", "AUC", "peer's", "worst objective")
    with tempfile.TemporaryDirectory() as folder:
        names = {name for case in cases for name in case.graphs}
        drawn = {name: splits.draw(name, Path(folder, name), options.graph_seed) for name in names}
        for case in cases:
            for split in [Split(path) for path in options.splits or []] or [drawn[name] for name in case.graphs]:
                compare(runner, case, split, options.seeds, options.peer_seeds)
    for other in (other for other in OTHERS if other.__name__ in options.only):
        with tempfile.TemporaryDirectory() as folder:
            other(runner, Path(folder))


if __name__ == "__main__":
    main()
