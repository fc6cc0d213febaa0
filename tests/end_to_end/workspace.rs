//! A scratch folder to run in, and readers for what lands there.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use parquet::file::reader::SerializedFileReader;
use parquet::record::Field;

pub const GRAPHS: &str = r#"
[[graphs]]
family = "bridged"
structure = "clique"
k = [4, 5]
structures = 10
bridges = 12
bridge_degree = 4
"#;

pub const PREDICTORS: &str = r#"
[[predictors]]
method = "adamic_adar"

[[predictors]]
method = "node2vec"
dim = 8
"#;

/// Two grid points × two seeds × two predictors.
pub fn small_spec() -> String {
    format!("seeds = 2\nfigures = []\n{GRAPHS}{PREDICTORS}")
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A row as text by column, without its nulls.
pub type Row = BTreeMap<String, String>;

pub struct Finished {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub struct Workspace(tempfile::TempDir);

impl Workspace {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn runner(&self, arguments: &[&str]) -> Finished {
        let mut command = Command::new(env!("CARGO_BIN_EXE_runner"));
        let output = command.args(arguments).current_dir(self.0.path()).env_remove("RUNNER_CACHE").output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Finished { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Runs a command that must succeed, and gives its standard output.
    pub fn ok(&self, arguments: &[&str]) -> String {
        let finished = self.runner(arguments);
        assert_eq!(finished.status, 0, "{}", finished.stderr);
        finished.stdout
    }

    /// Runs a spec into `out`, and counts the tasks that ran, as in "2 split, 4 train node2vec".
    pub fn run(&self, spec: &str, options: &[&str]) -> String {
        self.write("spec.toml", spec);
        self.ok(&[&["run", "spec.toml", "--out", "out"], options].concat());
        let mut counts = indexmap::IndexMap::<String, usize>::new();
        for task in self.table("tasks").iter().filter(|task| task["status"] == "ran") {
            *counts
                .entry(task.get("method").map_or(task["stage"].clone(), |method| format!("{} {method}", task["stage"])))
                .or_default() += 1;
        }
        counts.iter().map(|(name, count)| format!("{count} {name}")).collect::<Vec<_>>().join(", ")
    }

    /// A table in `out`.
    pub fn table(&self, name: &str) -> Vec<Row> {
        let reader =
            SerializedFileReader::new(std::fs::File::open(self.path(&format!("out/{name}.parquet"))).unwrap()).unwrap();
        let cell = |(name, field)| match field {
            Field::Null => None,
            Field::Str(text) => Some((name, text)),
            Field::Double(number) => Some((name, number.to_string())),
            other => Some((name, other.to_string())),
        };
        reader.into_iter().map(|row| row.unwrap().into_columns().into_iter().filter_map(cell).collect()).collect()
    }

    /// The different values of a column, in order, with "-" for null.
    pub fn distinct(&self, table: &str, column: &str) -> Vec<String> {
        let cells = self.table(table).into_iter().map(|mut row| row.remove(column).unwrap_or_else(|| "-".to_owned()));
        cells.collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }
}
