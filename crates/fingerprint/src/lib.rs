//! Fingerprints of the code behind each module of a workspace, for a build script.
//!
//! A module's fingerprint covers its own source and its submodules', every module that these name
//! by a path, and so on, and the locked versions of the libraries that any of them names.
//! Comments, layout and `#[cfg(test)]` modules do not enter. A path that ends in a re-export counts
//! as naming the whole module that re-exports it, which errs towards running again.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use self::source::{ModulePath, Source};

mod source;

/// The fingerprint of every module of the crates in `crates/`, by its `module_path!()`. The crate
/// in folder `x` must be called `<prefix>_x`.
///
/// # Errors
/// If a source file or the lock file cannot be read or parsed.
pub fn fingerprints(workspace: &Path, prefix: &str) -> io::Result<BTreeMap<String, [u8; 32]>> {
    let mut sources = BTreeMap::new();
    for entry in std::fs::read_dir(workspace.join("crates"))? {
        let folder = entry?;
        if folder.path().join("src").is_dir() {
            let name = format!("{prefix}_{}", folder.file_name().to_string_lossy());
            read_module(&folder.path().join("src"), "lib", vec![name], &mut sources)?;
        }
    }
    let libraries = read_lock(&std::fs::read_to_string(workspace.join("Cargo.lock"))?)?;

    let named_by = |module: &ModulePath| {
        let source: &Source = &sources[module];
        let deepest =
            |path: &ModulePath| (1..=path.len()).rev().find_map(|length| sources.get_key_value(&path[..length]));
        source.paths.iter().filter_map(deepest).map(|(path, _)| path).collect::<Vec<_>>()
    };
    let fingerprint = |module: &ModulePath| {
        let mut hasher = blake3::Hasher::new();
        let modules = closure([module], |module| named_by(module));
        for module in &modules {
            hasher.update(blake3::hash(sources[*module].code.as_bytes()).as_bytes());
        }
        let named = modules.iter().flat_map(|module| &sources[*module].paths).map(|path| &path[0]);
        let used = closure(named.filter(|name| libraries.contains_key(*name)), |name| {
            libraries.get(*name).into_iter().flat_map(|library| &library.dependencies)
        });
        for library in used.into_iter().filter_map(|name| libraries.get(name)) {
            hasher.update(library.versions.as_bytes());
        }
        hasher.finalize().into()
    };
    Ok(sources.keys().map(|module| (module.join("::"), fingerprint(module))).collect())
}

fn closure<T: Ord + Copy, I: IntoIterator<Item = T>>(
    start: impl IntoIterator<Item = T>,
    next: impl Fn(&T) -> I,
) -> BTreeSet<T> {
    let (mut reached, mut open) = (BTreeSet::new(), Vec::from_iter(start));
    while let Some(item) = open.pop() {
        if reached.insert(item) {
            open.extend(next(&item));
        }
    }
    reached
}

/// Reads the module `name` in `folder`, and the submodules that it declares.
fn read_module(
    folder: &Path,
    name: &str,
    path: ModulePath,
    sources: &mut BTreeMap<ModulePath, Source>,
) -> io::Result<()> {
    let children = if path.len() == 1 { folder.to_owned() } else { folder.join(name) };
    let file =
        Some(folder.join(format!("{name}.rs"))).filter(|file| file.exists()).unwrap_or_else(|| children.join("mod.rs"));
    let located = |error: String| io::Error::other(format!("{}: {error}", file.display()));
    let text = std::fs::read_to_string(&file).map_err(|error| located(error.to_string()))?;
    let source = Source::parse(&text, &path).map_err(|error| located(error.to_string()))?;
    for child in &source.submodules {
        read_module(&children, child, [&path[..], std::slice::from_ref(child)].concat(), sources)?;
    }
    sources.insert(path, source);
    Ok(())
}

#[derive(Default)]
struct Library {
    versions: String,
    dependencies: Vec<String>,
}

/// The packages from outside the workspace, by the name that code uses for them.
fn read_lock(text: &str) -> io::Result<BTreeMap<String, Library>> {
    let lock: toml::Table = text.parse().map_err(io::Error::other)?;
    let name_of = |value: &toml::Value| Some(value.as_str()?.split(' ').next()?.replace('-', "_"));
    let mut libraries = BTreeMap::<_, Library>::new();
    let packages = lock.get("package").and_then(toml::Value::as_array).into_iter().flatten();
    for package in packages.filter(|package| package.get("source").is_some()) {
        let (Some(name), Some(version)) = (package.get("name").and_then(name_of), package.get("version")) else {
            continue;
        };
        let library = libraries.entry(name.clone()).or_default();
        library.versions += &format!("{name} {version};");
        library.dependencies.extend(
            package.get("dependencies").and_then(toml::Value::as_array).into_iter().flatten().filter_map(name_of),
        );
    }
    Ok(libraries)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILES: [(&str, &str); 9] = [
        (
            "Cargo.lock",
            "[[package]]\nname='dice'\nversion='1.0'\nsource='s'\ndependencies=['dice-core']\n[[package]]\nname='dice-core'\nversion='2.0'\nsource='s'",
        ),
        ("crates/base/src/lib.rs", "mod hidden; pub use hidden::Thing;"),
        ("crates/base/src/hidden.rs", "pub struct Thing(u8);"),
        ("crates/top/src/lib.rs", "pub mod methods; pub mod shared;"),
        ("crates/top/src/shared.rs", "pub fn helper() -> u8 { dice::roll(6) }"),
        ("crates/top/src/methods/mod.rs", "pub mod a; pub mod b;"),
        (
            "crates/top/src/methods/a/mod.rs",
            "mod inner; /// Text.\npub(crate) fn f() { 1.5 }\n#[cfg(test)] mod tests { use super::super::b; fn t() {} }",
        ),
        ("crates/top/src/methods/a/inner.rs", "use super::f; use crate::{shared::{self, helper}}; fn g() { 7 }"),
        ("crates/top/src/methods/b.rs", "fn f() { call!(lab_base::Thing(3)) }"),
    ];

    /// Whether the fingerprints of methods a and b change when `from` becomes `to`.
    fn changes(from: &str, to: &str) -> [bool; 2] {
        let [before, after] = [from, to].map(|replacement| {
            let root = tempfile::tempdir().unwrap();
            for (path, text) in FILES {
                let path = root.path().join(path);
                std::fs::create_dir_all(path.parent().unwrap()).unwrap();
                std::fs::write(path, text.replace(from, replacement)).unwrap();
            }
            fingerprints(root.path(), "lab").unwrap()
        });
        assert!(FILES.iter().any(|(_, text)| text.contains(from)));
        ["lab_top::methods::a", "lab_top::methods::b"].map(|module| before[module] != after[module])
    }

    #[test]
    fn an_edit_reaches_exactly_the_modules_that_use_it() {
        assert_eq!(changes("1.5", "2.5"), [true, false]);
        assert_eq!(changes("{ 7 }", "{ 8 }"), [true, false]);
        assert_eq!(changes("roll(6)", "roll(8)"), [true, false]);
        assert_eq!(changes("'2.0'", "'2.1'"), [true, false]);
        assert_eq!(changes("Thing(3)", "Thing(4)"), [false, true]);
        assert_eq!(changes("Thing(u8)", "Thing(u16)"), [false, true]);
    }

    #[test]
    fn comments_layout_tests_and_registries_change_nothing() {
        assert_eq!(changes("/// Text.", "/// Other text.\n// More."), [false, false]);
        assert_eq!(changes("{ 1.5 }", "{\n    1.5\n}"), [false, false]);
        assert_eq!(changes("fn t() {}", "fn t() { 1 }"), [false, false]);
        assert_eq!(changes("pub mod b;", "pub mod b; const ALL: u8 = 2;"), [false, false]);
    }
}
