"""The AVX-512 kernels on an emulated processor, so that they are tested on machines without them."""

import base64
import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from conftest import RUNNER

MACHINE = """
cpu: model=tigerlake, ips=50000000
megs: 1024
ata0-master: type=cdrom, path=boot.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=serial.txt
display_library: term
sound: driver=dummy
panic: action=fatal
log: bochs.log
"""
# Bochs misreports the size of compacted register saves, for which Linux would turn vector registers off.
BOOT = "default linux initrd=initrd console=ttyS0,115200 quiet mitigations=off clearcpuid=xsaves,xsavec,pku,fsrm\n"
INIT = """#!/bin/sh
export RUNNER_INSTRUCTIONS=avx512
mount -t proc proc /proc
mount -t devtmpfs dev /dev
{runner} run spec.json --out out --cache cache >log 2>&1 || cat log
echo "<table>"; base64 out/runs.parquet; echo "</table>"
{kernel_tests}
poweroff -f
"""
SPEC = {
    "graphs": [{"family": "growth", "nodes": 130}],
    "bias": {"measures": "all"},
    "predictors": [
        {"method": "node2vec", "form": ["dense", "sampled"], "dim": [20, 64], "walks": 2, "epochs": 1},
        {"method": "graphsage", "steps": 3, "batch": 256},
        {"method": "gcn", "steps": 3},
        {"method": "debayes", "steps": 5},
        {"method": "fairadj", "rounds": 1, "steps": 3, "fairness_steps": 2},
        {"method": "flip", "dim": 64, "walks": 1, "walk_length": 10, "epochs": 1},
        {"method": "sbm"},
        {"method": "svd", "dim": 8},
        {"method": "nmf", "dim": 8},
        {"method": "ppr"},
    ],
    "evaluate": {"metrics": ["auc", "average_precision", "recall_at_10"]},
}


def shell(command, folder):
    return subprocess.run(command, shell=True, check=True, cwd=folder, capture_output=True, text=True).stdout


def install(program, root):
    """Copies a program and its libraries to the same paths under `root`."""
    for path in [program, *re.findall(r"(/\S+) \(0x", shell(f"ldd '{program}'", root))]:
        target = root / Path(path).relative_to("/")
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, target)


@pytest.fixture(scope="module")
def console(tmp_path_factory):
    """What a Tiger Lake machine prints as it runs the spec and the kernels' own tests."""
    folder = tmp_path_factory.mktemp("machine")
    root, disc = folder / "root", folder / "disc"
    for path in (root / "proc", root / "dev", root / "bin", disc):
        path.mkdir(parents=True)

    built = map(json.loads, shell("cargo test --locked --no-run --message-format json", ".").splitlines())
    [kernel_tests] = [
        m["executable"] for m in built if m.get("executable") and m["target"]["name"] == "linklab_numeric"
    ]
    for program in (RUNNER, kernel_tests):
        install(program, root)
    shell("cp /bin/busybox bin && for name in sh mount cat base64 poweroff; do ln -s busybox bin/$name; done", root)
    (root / "spec.json").write_text(json.dumps(SPEC | {"figures": [], "analyses": []}))
    (root / "init").write_text(INIT.format(runner=RUNNER, kernel_tests=kernel_tests))
    shell("chmod +x init && find . | cpio --quiet -o -H newc > ../disc/initrd", root)

    shutil.copy(os.environ["LINKLAB_LINUX"], disc / "linux")
    (disc / "isolinux.cfg").write_text(BOOT)
    shell("cp /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 .", disc)
    shell("genisoimage -o boot.iso -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table disc", folder)
    (folder / "bochsrc").write_text(MACHINE)
    # Debian's build starts in its debugger, and every build takes a power-off for a failure.
    shell("echo continue | TERM=dumb timeout --signal=KILL 1200 bochs -q || true", folder)
    return (folder / "serial.txt").read_text()


def test_the_kernels_pass_their_own_tests(console):
    assert re.search(r"test result: ok\. [1-9]", console), console


def test_every_method_agrees_with_this_machine(console, run):
    table = re.search(r"<table>([^<]+)</table>", console)[1]
    emulated, own = pd.read_parquet(io.BytesIO(base64.b64decode(table))), run(SPEC)["runs"]
    assert len(own) == 13 and own["auc"].notna().all()
    pd.testing.assert_frame_equal(emulated, own, atol=1e-3)
