//! The source has the shape that `docs/architecture.md` gives it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use itertools::Itertools;

use crate::sandbox::project;

type Module = Vec<String>;

/// Each file of a crate by its module's path, without its comments and tests.
fn sources(folder: &std::path::Path, module: &[String]) -> BTreeMap<Module, String> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let inner = [module, std::slice::from_ref(&name)].concat();
        if path.is_dir() && name != "bin" {
            found.extend(sources(&path, &inner));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]").next().unwrap().lines();
            let code = code.filter(|line| !line.trim_start().starts_with("//")).join("\n");
            let is_root = ["mod", "lib", "main"].contains(&name.as_str());
            found.insert(if is_root { module.to_vec() } else { inner }, code);
        }
    }
    found
}

/// Every path with a `::` in some code, with braces spread out: `a::{b, c}` is `a::b` and `a::c`.
fn paths(code: &str) -> Vec<Module> {
    let spaced = code.replace("::", "§") + ";";
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let characters = spaced.chars().collect_vec();
    let tokens = characters.chunk_by(|&a, &b| is_word(a) && is_word(b)).map(String::from_iter);
    let tokens = tokens.filter(|token| !token.trim().is_empty());
    let (mut found, mut prefixes, mut path) = (Vec::new(), Vec::<Module>::new(), Module::new());
    for (token, next) in tokens.tuple_windows() {
        if token.starts_with(is_word) {
            path.push(token);
            if next != "§" {
                found.push([prefixes.concat(), std::mem::take(&mut path)].concat());
            }
        } else if token == "§" && next == "{" {
            prefixes.push(std::mem::take(&mut path));
        } else if token != "§" {
            path.clear();
            prefixes.pop_if(|_| token == "}");
        }
    }
    found.into_iter().filter(|path| path.len() > 1).collect()
}

/// The file that defines what a path in `from` names, if it is ours.
fn resolve(files: &BTreeMap<Module, String>, from: &[String], path: &[String]) -> Option<Module> {
    let mut module = from.to_vec();
    for (at, name) in path.iter().enumerate() {
        match name.as_str() {
            "crate" => module.clear(),
            "super" => _ = module.pop(),
            "self" => {}
            _ if files.contains_key(&[&module, &path[at..=at]].concat()) => {
                module.push(name.clone())
            }
            _ if at == 0 => return None,
            _ => {
                let exports = files[&module]
                    .split(';')
                    .filter(|item| item.contains("pub") && item.contains(" use "));
                let export = exports.flat_map(paths).find(|export| export.last() == Some(name));
                return export.and_then(|export| resolve(files, &module, &export)).or(Some(module));
            }
        }
    }
    Some(module)
}

fn imports(folder: &str) -> BTreeMap<Module, BTreeSet<Module>> {
    let files = sources(&project(folder), &[]);
    let of = |(module, code): (&Module, &String)| {
        let used = paths(code).into_iter().filter_map(|path| resolve(&files, module, &path));
        (module.clone(), used.filter(|used| used != module).collect())
    };
    files.iter().map(of).collect()
}

#[test]
fn no_files_import_each_other() {
    for folder in ["src", "src/bin/make24"] {
        let mut imports = imports(folder);
        assert!(imports.values().flatten().count() > imports.len(), "the imports were not found");
        // What is left, once all that imports nothing has gone, is in a circle or leads to one.
        while let Some(leaf) =
            imports.iter().find(|(_, used)| used.is_empty()).map(|(leaf, _)| leaf.clone())
        {
            imports.remove(&leaf);
            imports.values_mut().for_each(|used| _ = used.remove(&leaf));
        }
        assert!(imports.is_empty(), "{imports:?}");
    }
}

#[test]
fn imports_point_down_the_manuals_table() {
    let page = fs::read_to_string(project("docs/architecture.md")).unwrap();
    let rows = page
        .lines()
        .skip_while(|line| !line.starts_with("| `"))
        .take_while(|line| line.starts_with('|'));
    let layers = rows.map(|row| row.split('|').nth(1).unwrap()).collect_vec();
    let depth = |module: &Module| {
        let name = format!("`{}`", module[0]);
        layers
            .iter()
            .position(|layer| layer.contains(&name))
            .unwrap_or_else(|| panic!("{name} is not listed"))
    };
    for (module, used) in imports("src").iter().filter(|(module, _)| !module.is_empty()) {
        for used in used {
            assert!(depth(module) <= depth(used), "{module:?} imports {used:?}");
        }
    }
}
