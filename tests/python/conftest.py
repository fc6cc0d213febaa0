import json
import os
import subprocess
from pathlib import Path

import pandas as pd
import pytest

RUNNER = Path(os.environ.get("LINKLAB_RUNNER", "target/release/runner")).resolve()


@pytest.fixture
def run(tmp_path):
    """Runs a spec, given as a dict, and returns its tables by name."""

    def run_spec(spec):
        (tmp_path / "spec.yaml").write_text(json.dumps({"figures": []} | spec))
        subprocess.run([RUNNER, "run", "spec.yaml", "--out", "out", "--cache", "cache"], cwd=tmp_path, check=True)
        return {path.stem: pd.read_parquet(path) for path in (tmp_path / "out").glob("*.parquet")}

    return run_spec
