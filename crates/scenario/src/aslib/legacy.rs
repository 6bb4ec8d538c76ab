//! The `description.txt` of ASlib 1, which came before YAML: `key: a,b` and `feature_step NAME: a,b`.

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;
use serde_json::{Map, Value, json};

/// The entries under the keys of today's format, if `text` is of the old one.
pub fn entries(text: &str) -> Option<Map<String, Value>> {
    let mut entries = Map::new();
    let mut steps = Vec::new();
    for (key, value) in text.lines().filter_map(|line| line.split_once(':')) {
        let items = value.split(',').map(str::trim).filter(|item| !item.is_empty()).collect_vec();
        match key.trim_end().strip_prefix("feature_step ") {
            Some(name) => steps.push((name.trim(), items)),
            None => _ = entries.insert(key.trim().to_lowercase(), value_of(key.trim(), &items)),
        }
    }
    let is_old = !steps.is_empty() && !entries.contains_key("feature_steps");
    entries.insert("feature_steps".into(), feature_steps(&steps));
    is_old.then_some(entries)
}

/// Limits are single numbers or `?`, and all else is a list.
fn value_of(key: &str, items: &[&str]) -> Value {
    match items {
        [item] if key.contains("_cutoff_") => serde_json::from_str(item).unwrap_or_else(|_| json!(item)),
        _ => json!(items),
    }
}

/// A feature was listed under every step that it needs. The step with the fewest features now provides it, and
/// requires the others.
fn feature_steps(steps: &[(&str, Vec<&str>)]) -> Value {
    let widest_first = (0..steps.len()).sorted_by_key(|&step| Reverse(steps[step].1.len()));
    let mut providers = HashMap::new();
    let mut requires = vec![Vec::new(); steps.len()];
    for step in widest_first {
        let earlier = steps[step].1.iter().filter_map(|feature| providers.insert(feature, step));
        requires[step] =
            earlier.filter(|&other| other != step).unique().map(|other| steps[other].0).collect();
    }
    let entry = |(step, (name, features)): (usize, &(&str, Vec<&str>))| {
        let provides = features.iter().filter(|feature| providers[feature] == step).collect_vec();
        (name.to_string(), json!({ "provides": provides, "requires": requires[step] }))
    };
    Value::Object(steps.iter().enumerate().map(entry).collect())
}
