//! Each layer of `src/` imports only from the layers before it, so there is no import circle.

use std::fs;
use std::path::{Path, PathBuf};

/// The top-level modules, from the most basic on. `docs/development.md` gives each one's job.
const LAYERS: &str = "error nimber count progress prose settings io table expr rules fill automata \
                      pattern proof game claim store drivers games load identify export commands cli \
                      allocator";

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// The code of a file without its comments and its tests, which may use any layer.
fn code(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    let lines = text.lines().take_while(|line| !line.ends_with("mod tests {"));
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

#[test]
fn no_layer_imports_from_a_later_one() {
    let rank = |name: &str| LAYERS.split(' ').position(|layer| layer == name);
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut faults = Vec::new();
    for file in sources(&root) {
        let name = file.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        let is_exempt = ["lib.rs", "main.rs", "testing.rs"].contains(&name.as_str());
        if is_exempt || !name.ends_with(".rs") || name.contains("tests") {
            continue;
        }
        let layer = name.split(['/', '.']).next().unwrap();
        let own = rank(layer).unwrap_or_else(|| panic!("add `{layer}` to the list of layers"));
        for path in code(&file).split("crate::").skip(1) {
            let module =
                path.split(|sign: char| !sign.is_alphanumeric() && sign != '_').next().unwrap();
            // A path through the public names of the crate would hide which layer it reaches.
            if layer != "cli" && rank(module).is_none_or(|used| used > own) {
                faults.push(format!("{name} uses crate::{module}"));
            }
        }
        // The library's loader adds these to `Game`, so no import shows who calls them.
        let loads = ["Game::parse(", "Game::from_rules(", "Family::parse("];
        if own < rank("load").unwrap() && loads.iter().any(|call| code(&file).contains(call)) {
            faults.push(format!("{name} loads a game"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
