//! The values that a feature command prints.

use itertools::Itertools;
use solvefolio_scenario::{Feature, FeatureSchema};

/// Named values; none where a value is missing.
pub type Values = Vec<(String, Option<f64>)>;

/// Reads a JSON object, a line of names with a line of values, or one name and value per line.
pub fn parse(text: &str) -> Result<Values, String> {
    let mut values = if text.trim_start().starts_with('{') { parse_json(text) } else { parse_lines(text) }?;
    // Tables read these markers as missing too, so a model sees the same in training and live.
    let names = values.iter().map(|(name, _)| Feature::numeric(name)).collect();
    let markers = FeatureSchema::single_step("", names).missing_markers();
    for (_, value) in &mut values {
        *value = value.filter(|value| !markers.contains(value));
    }
    match values.iter().map(|(name, _)| name).duplicates().next() {
        Some(name) => Err(format!("printed the feature '{name}' twice")),
        None if values.is_empty() => Err("printed no feature".into()),
        None => Ok(values),
    }
}

fn parse_json(text: &str) -> Result<Values, String> {
    // Python's `json` writes these three, though JSON lacks them.
    let text = [": NaN", ": -Infinity", ": Infinity"]
        .iter()
        .fold(text.into(), |text: String, word| text.replace(word, ": null"));
    let object: serde_json::Map<_, _> =
        serde_json::from_str(&text).map_err(|error| format!("printed bad JSON: {error}"))?;
    object.iter().map(|(name, value)| named(name, value.to_string().trim_matches('"'))).collect()
}

fn parse_lines(text: &str) -> Result<Values, String> {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let mut rows = lines.clone().map(fields).collect_vec();
    // SATzilla's extractor comments as a SAT solver does. But `c 12` alone is a feature named `c`.
    let is_comment = |line: &str| line.split_whitespace().next() == Some("c");
    let is_feature = |line: &str| matches!(fields(line)[..], ["c", value] if number(value).is_ok());
    if lines.clone().any(|line| is_comment(line) && !is_feature(line)) {
        rows = lines.filter(|line| !is_comment(line)).map(fields).collect_vec();
    }
    match &rows[..] {
        [names, values]
            if names.len() == values.len() && names.last().is_some_and(|last| number(last).is_err()) =>
        {
            names.iter().zip(values).map(|(name, value)| named(name, value)).collect()
        }
        rows => {
            let pair = |row: &Vec<&str>| match row[..] {
                [name, value] => named(name, value),
                _ => Err(format!("printed '{:.80}', which is not a name and a value", row.join(" "))),
            };
            rows.iter().map(pair).collect()
        }
    }
}

fn fields(line: &str) -> Vec<&str> {
    match ['\t', ';', ',', '=', ':'].into_iter().find(|&separator| line.contains(separator)) {
        Some(separator) => line.split(separator).map(|field| field.trim().trim_matches('"')).collect(),
        None => line.split_whitespace().collect(),
    }
}

fn named(name: &str, value: &str) -> Result<(String, Option<f64>), String> {
    if name.is_empty() || name.contains(char::is_control) || name.parse::<f64>().is_ok_and(f64::is_finite) {
        return Err(format!("printed {name:?} where the name of a feature belongs"));
    }
    let value =
        number(value).map_err(|_| format!("printed '{value:.80}' for '{name}', which is not a number"))?;
    Ok((name.into(), value))
}

fn number(text: &str) -> Result<Option<f64>, std::num::ParseFloatError> {
    match &*text.to_lowercase() {
        "" | "?" | "na" | "null" | "none" => Ok(None),
        "true" => Ok(Some(1.0)),
        "false" => Ok(Some(0.0)),
        text => Ok(Some(text.parse::<f64>()?).filter(|value| value.is_finite())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_gives_the_same_values() {
        for text in [
            "size 12\nload ?\n",
            "# features\r\nsize = 12\r\n\r\nload = nan\r\n",
            "size: 1.2e1\nload: NA",
            "size,12\nload,",
            "size,load\n12,\n",
            "\"size\";\"load\"\n12;?",
            "size load\n12 inf",
            "c run SatELite as pre-processor ...\nc\nc 12\nc Input file is: a, b\nsize,load\n12,nan\n",
            r#"{"size": 12, "load": NaN}"#,
        ] {
            assert_eq!(parse(text).unwrap(), [("size".into(), Some(12.0)), ("load".into(), None)], "{text}");
        }
    }

    #[test]
    fn minus_512_is_missing_only_among_satzillas_features() {
        assert_eq!(parse("c done\nnvarsOrig,lobjois-mean-depth-over-vars\n3,-512").unwrap()[1].1, None);
        assert_eq!(parse("offset -512").unwrap()[0].1, Some(-512.0));
    }

    #[test]
    fn a_feature_may_be_named_c() {
        assert_eq!(parse("b 1\nc 2").unwrap(), [("b".into(), Some(1.0)), ("c".into(), Some(2.0))]);
    }

    #[test]
    fn other_output_is_refused() {
        for text in ["", "1 2", "1,2,3", "size big", "a 1\na 2", "a,b,c\n1,2", "{\"a\": [1]}", "{"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
