"""Times heuristics, generators, reruns, threads and whole experiments."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import peers
import tomllib
from interfaces import random_edges, write
from splits import Split, held_out
from timing import cost_of, cpu_seconds, heading, run_spec, show, table

EXPERIMENTS = Path(__file__).parents[2] / "experiments"
SNAKEFILE = """
rule all:
    input: expand("b/{i}", i=range(5500))
rule first:
    output: touch("a/{i}")
rule second:
    input: "a/{i}"
    output: touch("b/{i}")
"""


def fresh(runner: Path, spec: dict[str, Any], folder: Path, jobs: int = 1) -> Any:
    shutil.rmtree(folder / "cache", ignore_errors=True)
    return run_spec(runner, spec, folder, jobs)


def task_seconds(folder: Path, stage: str, by: str = "method") -> Any:
    tasks = table(folder, "tasks")
    return tasks[tasks["stage"] == stage].groupby(by)["seconds"].median()


def beside(name: str, seconds: float, theirs: dict[str, float]) -> None:
    peer = min(theirs, key=theirs.__getitem__)
    show(name, seconds, peer, theirs[peer], theirs[peer] / seconds)


def heuristics(runner: Path, folder: Path) -> None:
    """10⁶ edges and 10⁶ pairs. Linklab's task also loads the graph and computes the AUC."""
    from igraph import Graph
    from networkit import GraphFromCoo, linkprediction, setNumberOfThreads

    setNumberOfThreads(1)
    heading("heuristic", "CPU s", "faster peer", "its CPU s", "times faster")
    edges = random_edges(10**6)
    write("edge list", edges, folder / "graph")
    indices = {"adamic_adar": "AdamicAdarIndex", "common_neighbors": "CommonNeighborsIndex", "jaccard": "JaccardIndex"}
    spec = {"seeds": 3, "graphs": [{"family": "file", "path": "graph"}], "split": {"negative_ratio": 9}}
    fresh(runner, spec | {"predictors": [{"method": method} for method in indices]}, folder)
    train, drawn = edges[10**5 :], np.random.default_rng(0).integers(1, 10**5, size=(9 * 10**5, 2))
    pairs = sorted(map(tuple, np.concatenate([edges[: 10**5], drawn]).tolist()))
    theirs, other = GraphFromCoo(tuple(train.T.copy()), n=10**5 + 1), Graph(train.tolist())
    for method, index in indices.items():
        seconds = {"NetworKit": cpu_seconds(getattr(linkprediction, index)(theirs).runOn, pairs)}
        if method == "jaccard":
            seconds["igraph"] = cpu_seconds(lambda: other.similarity_jaccard(pairs=pairs, loops=False))
        beside(method, task_seconds(folder, "evaluate")[method], seconds)


def generators(runner: Path, folder: Path) -> None:
    """About 10⁶ edges. Linklab's task also relabels, hashes and stores the graph."""
    from igraph import Graph
    from networkit import generators, setNumberOfThreads

    setNumberOfThreads(1)
    heading("family", "CPU s", "faster peer", "its CPU s", "times faster")
    graphs: list[dict[str, Any]] = [{"family": "growth", "nodes": 10**5, "m": 10}]
    graphs += [{"family": "bridged", "structure": "clique", "k": 20, "structures": 2500, "bridges": 50_000}]
    graphs[1]["bridge_degree"] = 10
    fresh(runner, {"seeds": 3, "graphs": graphs, "predictors": [{"method": "random"}]}, folder)
    ours = task_seconds(folder, "generate", "graph")
    attachment = {
        "igraph": cpu_seconds(Graph.Barabasi, 10**5, 10),
        "NetworKit": cpu_seconds(generators.BarabasiAlbertGenerator(10, 10**5).generate),
    }
    beside("growth", ours["growth"], attachment)
    chances = np.pad(np.eye(2500), (0, 1), constant_values=10 / 50_000)
    chances[-1, -1] = 0
    beside("bridged", ours["bridged"], {"igraph": cpu_seconds(Graph.SBM, chances.tolist(), [20] * 2500 + [50_000])})


def rerun(runner: Path, folder: Path) -> None:
    """11,000 tasks that are all done. Linklab writes its tables again."""
    heading("work", "CPU s", "peer", "its CPU s", "times faster")
    spec = {"seeds": 1100, "graphs": [{"family": "growth", "nodes": 30}]}
    spec["predictors"] = [{"method": method} for method in ["jaccard", "l3", "adamic_adar", "random"]]
    fresh(runner, spec, folder)
    (folder / "Snakefile").write_text(SNAKEFILE)
    for name in "ab":
        (folder / name).mkdir()
        for number in range(5500):
            (folder / name / str(number)).touch()
    theirs = cost_of([sys.executable, "-m", "snakemake", "--cores=1"], folder)
    assert "Nothing to be done" in (folder / "log").read_text()
    beside("a rerun", run_spec(runner, spec, folder).cpu, {"Snakemake": theirs.cpu})


def figure4(runner: Path, folder: Path) -> None:
    """Four of its graphs. The peers do a part of their work, which is scaled up; their walks and scoring are free."""
    heading("Figure 4's graph", "CPU s", "gensim", "graph-tool", "PyTorch", "times faster")
    spec = tomllib.loads((EXPERIMENTS / "fig4.toml").read_text())
    settings = next(entry for entry in spec["predictors"] if entry["method"] == "node2vec")
    totals = np.zeros(2)
    for structure, share in [("clique", 0.3), ("clique", 0.7), ("lattice", 0.4), ("lattice", 0.8)]:
        graph = spec["graphs"][0] | {"structure": structure, "structure_share": share}
        ours = fresh(
            runner, {key: spec[key] for key in ["split", "predictors", "evaluate"]} | {"graphs": [graph]}, folder
        )
        cost_of([runner, "export", "spec.json", "--cache=cache", "--to", f"{structure}{share}"], folder)
        edges = np.loadtxt(next(folder.glob(f"{structure}{share}/*/edges.csv")), np.int64, delimiter=",", skiprows=1)
        split: Split = held_out(edges, 10, folder / f"split{structure}{share}", np.random.default_rng(0))
        theirs = [
            peers.node2vec(split, settings | {"walks": 4}, 0).seconds * settings["walks"] / 4,
            peers.sbm(split, {"edge_multiplicity": 2}, 0, fits=1).seconds,
            peers.graphsage(split, {}, 0).seconds,
        ]
        totals += [ours.cpu, sum(theirs)]
        show(f"{structure}, {share}", ours.cpu, *theirs, sum(theirs) / ours.cpu)
    show("all four", totals[0], "", "", "", totals[1] / totals[0])


def topofair(runner: Path, folder: Path) -> None:
    """One split of each preset, with the bias measures, all eight methods and their metrics."""
    heading("TopoFair", "CPU s per split")
    spec = tomllib.loads((EXPERIMENTS / "topofair/real.toml").read_text())
    graphs = [{"family": "growth", "preset": ["opinion", "friendship", "collab"], "alpha": 0.63, "beta": 2.2}]
    own = {key: spec[key] for key in ["predictors", "evaluate"]} | {"split": {"test": 0.2}, "bias": {}}
    show("all eight methods", fresh(runner, own | {"graphs": graphs}, folder).cpu / 3)


def kernel(runner: Path, folder: Path) -> None:
    """The dense skip-gram tile, from the time that more epochs add; and OpenBLAS's best product."""
    heading("kernel", "GFLOP/s", "matrix product", "share")
    nodes, dim, epochs = 1280, 64, [24, 224]
    graphs, predictors = [{"family": "growth", "nodes": nodes}], [{"method": "node2vec", "epochs": epochs}]
    fresh(runner, {"graphs": graphs, "predictors": predictors}, folder)
    ours = 6e-9 * nodes**2 * dim * np.ptp(epochs) / np.ptp(task_seconds(folder, "train", "predictor"))
    matrix = np.ones((2048, 2048), np.float32)
    peak = 2e-9 * 2048**3 / min(cpu_seconds(np.matmul, matrix, matrix) for _ in range(5))
    show("skip-gram", ours, peak, f"{ours / peak:.0%}")


def instructions(runner: Path, folder: Path) -> None:
    """Training on one opinion graph with each instruction set of this machine."""
    methods = ["node2vec", "sbm", "graphsage", "gcn", "debayes", "fairadj", "flip"]
    heading("instructions", *methods)
    spec = {"graphs": [{"family": "growth", "preset": "opinion"}], "predictors": [{"method": own} for own in methods]}
    for name in ["sse2", "avx2", "avx512", "neon"]:
        os.environ["RUNNER_INSTRUCTIONS"] = name
        if subprocess.run([runner, "list"], capture_output=True).returncode == 0:
            fresh(runner, spec, folder)
            show(name, *task_seconds(folder, "train")[methods])
    del os.environ["RUNNER_INSTRUCTIONS"]


def threads(runner: Path, folder: Path) -> None:
    """Elapsed time, so the machine must be idle."""
    heading("work", "s on one core", "on two", "times faster")
    for name, seeds, nodes in [("40 small tasks", 40, 1000), ("one large task", 1, 30_000)]:
        spec = {
            "seeds": seeds,
            "graphs": [{"family": "growth", "nodes": nodes}],
            "predictors": [{"method": "node2vec"}],
        }
        one, two = (fresh(runner, spec, folder, jobs).wall for jobs in [1, 2])
        show(name, one, two, one / two)


def scale(runner: Path, folder: Path) -> None:
    """Each task's seconds on a generated graph with ten edges to a node, and the peak of the whole run."""
    methods = ["adamic_adar", "svd", "node2vec"]
    heading("edges", "generate", "split", "bias", *methods, "their AUC and Hit@10", "all, CPU s", "MB")
    for nodes in [10**3, 10**4, 10**5, 10**6]:
        spec = {
            "graphs": [{"family": "growth", "nodes": nodes, "m": 10, "alpha": 0.7, "beta": 2}],
            "bias": {},
            "predictors": [{"method": method} for method in methods],
            "evaluate": {"metrics": ["auc", "hit_at_10"]},
        }
        cost = fresh(runner, spec, folder)
        stages, train = table(folder, "tasks").groupby("stage")["seconds"].sum(), task_seconds(folder, "train")
        first = [stages[name] for name in ["generate", "split", "bias"]]
        show(f"{10 * nodes:,}", *first, *train[methods], stages["evaluate"], cost.cpu, cost.megabytes)


def sampling(runner: Path, folder: Path) -> None:
    """Estimates beside exact values at 10⁴ nodes. Top-K metrics sample a fifth of the nodes."""
    heading("value", "exact", "estimate", "on another graph", "estimate")
    graphs = [{"family": "growth", "preset": ["opinion", "collab"], "nodes": 10**4, "alpha": 0.75, "beta": 4}]
    metrics = ["hit_at_10", "recall_at_10", "sp_at_10", "eo_at_10", "exposure_gap_at_10"]
    spec: dict[str, Any] = {"graphs": graphs, "predictors": [{"method": "resource_allocation"}]}
    values = []
    for limit in [10**4, 0]:
        evaluate = {"metrics": metrics, "exact_up_to": limit, "sample": 2000}
        run_spec(runner, spec | {"bias": {"exact_up_to": limit}, "evaluate": evaluate}, folder)
        values.append(table(folder, "runs").rename(columns=lambda name: name.removeprefix("bias_")))
    for name in [*table(folder, "bias").query("not exact")["measure"].unique(), *metrics]:
        show(name, *(side[name][graph] for graph in range(2) for side in values))
