//! Each layer of `src/` imports only from the layers before it, and no folder imports itself by way of
//! its neighbours, at any depth.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// The top-level modules, from the most basic on. The manual's page on internals gives each one's job.
const LAYERS: &str = "error nimber count progress prose settings io table expr rules fill automata \
                      pattern game claim proof store tabulate laws solve drivers games load identify \
                      export commands cli allocator";

/// A path from the root of the crate, such as `["fill", "heap"]`.
type Module = Vec<String>;

/// The code of each module, without its comments and its tests, which may use any layer.
struct Crate(BTreeMap<Module, String>);

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// The paths that begin at the start of `text`, with each list in braces written out, and the rest.
fn paths(text: &str) -> (Vec<Module>, &str) {
    let text = text.trim_start();
    if let Some(mut rest) = text.strip_prefix('{') {
        let mut all = Vec::new();
        while !rest.trim_start().starts_with('}') {
            let (some, after) = paths(rest);
            all.extend(some);
            let after = &after[after.find([',', '}']).unwrap()..];
            rest = after.strip_prefix(',').unwrap_or(after);
        }
        return (all, &rest.trim_start()[1..]);
    }
    let end = text.find(|sign: char| !sign.is_alphanumeric() && sign != '_').unwrap_or(text.len());
    let (name, rest) = text.split_at(end);
    let (tails, rest) = rest.strip_prefix("::").map_or((vec![Vec::new()], rest), paths);
    (tails.into_iter().map(|tail| [vec![name.to_owned()], tail].concat()).collect(), rest)
}

impl Crate {
    fn read() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let module = |file: PathBuf| {
            let name = file.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
            let name = name.strip_suffix(".rs")?.trim_end_matches("/mod");
            if ["lib", "main", "testing"].contains(&name) || name.contains("tests") {
                return None;
            }
            let text = fs::read_to_string(&file).unwrap();
            let lines = text.lines().take_while(|line| !line.ends_with("mod tests {"));
            let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
            Some((name.split('/').map(String::from).collect(), code.join("\n")))
        };
        Self(sources(&root).into_iter().filter_map(module).collect())
    }

    /// Each path that `module` writes from the root, from its parent or from a child, in full.
    fn written(&self, module: &Module) -> Vec<Module> {
        let code = &self.0[module];
        let is_start =
            |at: usize| !code[..at].ends_with(|it: char| it.is_alphanumeric() || "_:".contains(it));
        let starts = code.char_indices().filter(|&(at, sign)| sign.is_lowercase() && is_start(at));
        let in_full = |path: Module| {
            let supers = path.iter().take_while(|name| *name == "super").count();
            let full = match path[0].as_str() {
                "crate" => path[1..].to_vec(),
                _ => [&module[..module.len() - supers], &path[supers..]].concat(),
            };
            let is_child =
                supers == 0 && self.0.contains_key(&full[..full.len().min(module.len() + 1)]);
            (path.len() > 1 && (supers > 0 || path[0] == "crate" || is_child)).then_some(full)
        };
        starts.flat_map(|(at, _)| paths(&code[at..]).0).filter_map(in_full).collect()
    }

    /// The module that defines what `path` names, however often that is passed on.
    fn home(&self, path: &[String]) -> Module {
        let depth =
            (0..=path.len()).rfind(|&depth| self.0.contains_key(&path[..depth])).unwrap_or(0);
        let (module, item) = (path[..depth].to_vec(), path.get(depth));
        let passes_on = |inner: &Module| {
            inner.last() == item && inner.len() > depth + 1 && inner.starts_with(&module)
        };
        let inner =
            self.0.contains_key(&module).then(|| self.written(&module).into_iter().find(passes_on));
        inner.flatten().filter(|inner| inner != path).map_or(module, |inner| self.home(&inner))
    }
}

#[test]
fn no_layer_imports_from_a_later_one() {
    let rank = |name: &str| LAYERS.split(' ').position(|layer| layer == name);
    let (all, mut faults) = (Crate::read(), Vec::new());
    for (module, code) in &all.0 {
        let (name, layer) = (module.join("/"), module[0].as_str());
        let own = rank(layer).unwrap_or_else(|| panic!("add `{layer}` to the list of layers"));
        for path in all.written(module) {
            // A path through the public names of the crate would hide which layer it reaches.
            if layer != "cli" && rank(&path[0]).is_none_or(|used| used > own) {
                faults.push(format!("{name} uses crate::{}", path[0]));
            }
        }
        // The library's loader adds these to `Game`, so no import shows who calls them.
        let loads = ["Game::parse(", "Game::from_rules(", "Family::parse("];
        if own < rank("load").unwrap() && loads.iter().any(|call| code.contains(call)) {
            faults.push(format!("{name} loads a game"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// The neighbours of a subfolder are the other subfolders and files of its folder. The folder's own
/// `mod.rs` is none of them, since it joins them all.
#[test]
fn no_subfolder_is_in_a_circle() {
    let (all, mut imports) = (Crate::read(), BTreeMap::<Module, BTreeSet<Module>>::new());
    for module in all.0.keys() {
        for used in BTreeSet::from_iter(all.written(module)).iter().map(|path| all.home(path)) {
            let shared = module.iter().zip(&used).take_while(|(one, other)| one == other).count();
            if shared < module.len().min(used.len()) {
                imports
                    .entry(module[..=shared].to_vec())
                    .or_default()
                    .insert(used[..=shared].to_vec());
            }
        }
    }
    let uses = |folder: &str, other: &str| {
        let path = |text: &str| Module::from_iter(text.split('/').map(String::from));
        imports[&path(folder)].contains(&path(other))
    };
    assert!(uses("proof/claims", "proof/induction") && uses("laws/automata", "laws/formulas"));

    let is_folder =
        |module: &&Module| all.0.keys().any(|it| it.len() > module.len() && it.starts_with(module));
    let mut circles = Vec::new();
    for folder in imports.keys().filter(is_folder) {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![vec![folder]]);
        while let Some(way) = waiting.pop() {
            for next in imports.get(way[way.len() - 1]).into_iter().flatten() {
                let way = [&way[..], &[next]].concat();
                if next == folder {
                    circles.push(Vec::from_iter(way.iter().map(|it| it.join("/"))).join(" -> "));
                } else if seen.insert(next) {
                    waiting.push(way);
                }
            }
        }
    }
    assert!(circles.is_empty(), "{circles:#?}");
}
