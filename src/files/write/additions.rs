//! What a user has added to a data package, such as a licence or a file of their own.

use serde_json::Value;

/// Copies to `new` all of `old` that make24 did not write. `old_files` are those that it did.
pub(super) fn keep_additions(new: &mut Value, old: &Value, old_files: &[String]) {
    keep_keys(new, old, &["shard"]);
    let Some(resources) = new["resources"].as_array_mut() else { return };
    for old in list(&old["resources"]) {
        match resources.iter_mut().find(|new| new["path"] == old["path"] && old["path"].is_string())
        {
            Some(new) => keep_in_resource(new, old),
            None if old_files.iter().any(|file| old["path"] == *file) => {}
            None => resources.push(old.clone()),
        }
    }
}

fn keep_in_resource(new: &mut Value, old: &Value) {
    keep_keys(new, old, &["type"]);
    let Some(schema) = new.get_mut("schema") else { return };
    keep_keys(schema, &old["schema"], &[]);
    for field in schema["fields"].as_array_mut().into_iter().flatten() {
        if let Some(old) = list(&old["schema"]["fields"]).find(|old| old["name"] == field["name"]) {
            keep_keys(field, old, &[]);
        }
    }
}

/// `except` names keys that make24 writes only sometimes, and so are no one's addition.
fn keep_keys(new: &mut Value, old: &Value, except: &[&str]) {
    let Some((new, old)) = new.as_object_mut().zip(old.as_object()) else { return };
    for (key, value) in old.iter().filter(|(key, _)| !except.contains(&key.as_str())) {
        new.entry(key).or_insert_with(|| value.clone());
    }
}

pub(super) fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The files of a package that has no list of them, which its job decides.
pub(super) fn files_of_first_release(package: &Value) -> Vec<String> {
    let (options, is_shard) = (&package["options"], package["shard"].is_object());
    let has_model = list(&package["resources"]).any(|resource| resource["name"] == "model-toml");
    let flag = |name: &str| {
        let after = options["command"].as_str().and_then(|command| command.split_once(name));
        after.and_then(|(_, after)| after.split(' ').next()).unwrap_or_default().split(',')
    };
    let (tables, formats, others): (Vec<&str>, Vec<&str>, &str) =
        match package["command"].as_str().unwrap_or_default() {
            "census" => (
                ["hands"]
                    .into_iter()
                    .chain((options["solutions"] == true).then_some("solutions"))
                    .collect(),
                list(&options["formats"]).filter_map(Value::as_str).collect(),
                "summary.csv solution_counts.csv difficulty.csv index.html",
            ),
            "sweep" => (
                Vec::from_iter((options["per_hand"] == true).then_some("reach")),
                vec!["csv"],
                "targets.csv summary.csv index.html",
            ),
            _ => (
                flag(" --split ").filter_map(|split| split.split('=').next()).collect(),
                flag(" --format ").collect(),
                if has_model { "README.md model.toml" } else { "README.md" },
            ),
        };
    let large = itertools::iproduct!(tables, formats).map(|(table, format)| match format {
        "sqlite" => "puzzles.sqlite".to_owned(),
        _ => format!("{table}.{format}"),
    });
    large
        .chain(others.split(' ').chain(is_shard.then_some("shard.json")).map(str::to_owned))
        .collect()
}
