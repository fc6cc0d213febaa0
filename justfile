# Python environments live outside the checkout.
tools := env("LINKLAB_TOOLS", cache_directory() / "linklab")
python := tools / "checks/bin/python"
peers := tools / "peers"

export PYTHONDONTWRITEBYTECODE := "1"

# List the recipes
default:
    @just --list

# Build target/release/runner
build:
    cargo build --release --locked

# Run the tests; they need only Rust
test:
    cargo test --locked

# Check formatting and lints, of Rust and Python
lint: _python
    cargo fmt --check
    cargo clippy --locked --all-targets -- -D warnings
    "{{ python }}" -m ruff format --check --no-cache .
    "{{ python }}" -m ruff check --no-cache .
    "{{ python }}" -m mypy --strict --ignore-missing-imports --allow-subclassing-any --allow-untyped-calls --cache-dir "{{ tools }}/mypy" tests/bench

# Check the tables with pandas and SciPy
check-tables: build _python
    "{{ python }}" -m pytest -q -p no:cacheprovider tests/python/test_tables.py

# Check counts and AUCs on the real networks and published splits in a folder
check-data folder: build _python
    LINKLAB_DATA="{{ folder }}" "{{ python }}" -m pytest -q -p no:cacheprovider tests/python/test_real_data.py

# Write docs/reference.md from the registries
reference: build
    (printf '# Reference\n\nThis is the output of `runner list`.\n\n' && target/release/runner list) > docs/reference.md

# Time the methods and the bias measures beside their Python peers; needs micromamba. Try --help
bench *options: build
    test -x "{{ peers }}/bin/python" || micromamba create --yes --quiet --prefix "{{ peers }}" --channel conda-forge python=3.12 graph-tool-base=2.98 gensim=4.4 pytorch-cpu scikit-learn pandas pyarrow pip
    "{{ peers }}/bin/python" -m pip install --quiet igraph torch_geometric
    OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1 "{{ peers }}/bin/python" tests/bench/bench.py {{ options }}

_python:
    test -x "{{ python }}" || python3 -m venv "{{ tools }}/checks"
    "{{ python }}" -m pip install --quiet --requirement tests/python/requirements.txt
