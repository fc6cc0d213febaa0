"""Times each file reader beside igraph and NetworKit, the `command` path, and the Python calls."""

import gzip
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import linklab
import numpy as np
import pandas as pd
from splits import Pairs, simple
from timing import cost_of, cpu_seconds, heading, run_spec, show, table

SIZES = [10**3, 10**5, 10**7]
# Around the nodes, each node, before the edges, each edge, and the end.
LAYOUTS = {
    "edge list": ("", "", "", "{} {}\n", ""),
    "CSV with names": ("source,target\n", "", "", "{}_user,{}_user\n", ""),
    "GML": ("graph [\n", "  node [\n    id {}\n  ]\n", "", "  edge [\n    source {}\n    target {}\n  ]\n", "]\n"),
    "GraphML": (
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns"><graph edgedefault="undirected">\n',
        '<node id="n{}"/>\n',
        "",
        '<edge source="n{}" target="n{}"/>\n',
        "</graph></graphml>\n",
    ),
    "Pajek": ("*Vertices {nodes}\n", "", "*Edges\n", "{} {}\n", ""),
    "Matrix Market": (
        "%%MatrixMarket matrix coordinate pattern general\n{nodes} {nodes} {edges}\n",
        "",
        "",
        "{} {}\n",
        "",
    ),
}


def random_edges(count: int) -> Pairs:
    """Ten for each node, in no order, on nodes from 1."""
    random = np.random.default_rng(count)
    return random.permutation(simple(random.integers(1, count // 10 + 1, size=(2 * count, 2))))[:count]


def write(kind: str, edges: Pairs, path: Path) -> None:
    if kind == "Parquet":
        pd.DataFrame(edges, columns=["source", "target"]).to_parquet(path)
        return
    head, node, middle, edge, end = LAYOUTS[kind.removesuffix(", gzip")]
    with gzip.open(path, "wt", 3) if kind.endswith("gzip") else path.open("w") as file:
        file.write(head.format(nodes=edges.max(), edges=len(edges)))
        file.writelines(map(node.format, range(1, edges.max() + 1)))
        file.write(middle)
        file.writelines(map(edge.format, *edges.T.tolist()))
        file.write(end)


def peer_readers(path: str) -> dict[str, dict[str, Callable[[], object]]]:
    """They need not tell the format, or merge duplicates."""
    from igraph import Graph
    from networkit import graphio, setNumberOfThreads

    setNumberOfThreads(1)
    return {
        "edge list": {
            "igraph": lambda: Graph.Read_Edgelist(path, directed=False),
            "NetworKit": lambda: graphio.EdgeListReader(" ", 1).read(path),
        },
        "CSV with names": {"NetworKit": lambda: graphio.EdgeListReader(",", 0, continuous=False).read(path)},
        "GML": {"igraph": lambda: Graph.Read_GML(path)},
        "GraphML": {"igraph": lambda: Graph.Read_GraphML(path)},
        "Pajek": {"igraph": lambda: Graph.Read_Pajek(path)},
    }


def readers(runner: Path, folder: Path) -> None:
    """Linklab is charged all of `runner inspect`, which also counts the components."""
    heading("format", *(f"{size:,} edges: CPU s" for size in SIZES), "MB", "faster peer", "its CPU s", "times faster")
    graphs, path = [random_edges(size) for size in SIZES], folder / "graph"
    for kind in [*LAYOUTS, "edge list, gzip", "Parquet"]:
        costs = []
        for edges in graphs:
            write(kind, edges, path)
            costs.append(cost_of([runner, "inspect", path], folder))
        peers = sorted((cpu_seconds(read), name) for name, read in peer_readers(str(path)).get(kind, {}).items())
        beside = [peers[0][1], peers[0][0], peers[0][0] / costs[-1].cpu] if peers else [""] * 3
        show(kind, *(cost.cpu for cost in costs), costs[-1].megabytes, *beside)


def programs(runner: Path, folder: Path) -> None:
    """A `train` task's elapsed time. The shell's answer is all but free, so its time is the runner's own."""
    heading("edges", "`command`: s per task", "`@predictor`", "`run`, cached", "`runner run`, cached", "`load`")
    (folder / "own.py").write_text("import linklab\nown = linklab.predictor(lambda edges, pairs: pairs[:, 0])")
    commands = {
        "shell": ["sh", "-c", 'cd "$RUNNER_TASK"; cut -d, -f1 pairs.csv > scores.csv'],
        "python": [sys.executable, "-m", "linklab", "own.py"],
    }
    predictors = [{"method": "command", "label": label, "command": words} for label, words in commands.items()]
    for size in [10**4, *SIZES[1:]]:
        write("edge list", random_edges(size), folder / "graph")
        spec = {"seeds": 3, "graphs": [{"family": "file", "path": "graph"}], "predictors": predictors}
        run_spec(runner, spec, folder)
        seconds = table(folder, "tasks").query("stage == 'train'").groupby("predictor")["seconds"].median()
        again = partial(linklab.run, folder / "spec.json", out=folder / "out", cache=folder / "cache", quiet=True)
        again()
        cached = [elapsed(again), run_spec(runner, spec, folder).wall, elapsed(partial(linklab.load, folder / "out"))]
        show(f"{size:,}", seconds["shell"], seconds["python"], *cached)


def elapsed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
