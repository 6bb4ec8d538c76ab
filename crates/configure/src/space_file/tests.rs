//! One space in each form.

use itertools::Itertools;

use super::*;

const TOML: &str = include_str!("../../testdata/space-1.toml");

const PARAMILS: &str = "\
restarts {none, luby, geometric} [luby] # a comment
first [1, 8] [4]il
factor [1.1,4][2]
phase{0,1,2}[2.0]
pre {false, true} [true]

Conditionals:
first | restarts in {luby, geometric}
factor | restarts in {geometric}
Forbidden:
{restarts=luby, phase=0}
";

const SMAC: &str = "\
first | restarts == luby || restarts == geometric && restarts != none\r
factor | restarts != none\r
factor | restarts != 'luby'\r
restarts categorical {none, luby, geometric} [luby]\r
first\tinteger [1, 8] [4] log\r
factor real [1.1, 4e0] [2]\r
phase ordinal {0, 1, 2} [2]\r
pre categorical {false, true} [true]\r
{ (restarts == luby) && (phase < 1) }\r
";

#[test]
fn the_three_forms_give_the_same_configurations() {
    let spaces =
        [toml_form::parse(TOML), pcs::parse(PARAMILS), pcs::parse(SMAC)].map(|file| file.unwrap().space);
    let samples = spaces.each_ref().map(|space| {
        let mut rng = solvefolio_learn::rng(1, 0);
        (0..500).map(|_| space.sample(&mut rng)).chain([space.default_configuration()]).collect_vec()
    });
    assert!(samples.iter().all_equal());
    for sample in &samples[0] {
        let &[Some(restarts), first, factor, Some(phase), _] = sample.values() else { panic!("{sample:?}") };
        assert_eq!((first.is_some(), factor.is_some()), (restarts > 0.0, restarts == 2.0));
        assert!((restarts, phase) != (1.0, 0.0));
    }
}

#[test]
fn active_parameters_become_arguments() {
    let SpaceFile { space, flags } = toml_form::parse(TOML).unwrap();
    let default = space.default_configuration();
    assert_eq!(
        flags.arguments(&space, &default),
        ["-restarts", "luby", "-first", "4", "-phase", "2", "-pre"]
    );
    let changed = space.with(&space.with(&default, 0, 2.0).unwrap(), 4, 0.0).unwrap();
    assert_eq!(
        flags.arguments(&space, &changed).join(" "),
        "-restarts geometric -first 4 --grow=2 -phase 2 -no-pre"
    );
    assert_eq!(Flags::default().arguments(&space, &default)[3], "--pre=true");
}

#[test]
fn two_parameters_can_be_compared() {
    let space = pcs::parse("low [1, 4] [1]i\nhigh [1, 4] [4]i\n{low >= high}").unwrap().space;
    assert_eq!(space.enumerate(100).unwrap().len(), 6);
}

#[test]
fn faults_name_their_line_and_cause() {
    let deep = format!("a {{x}} [x]\n{{{}}}", "(".repeat(100_000));
    for (text, expected) in [
        ("a {x, y} [z]", "1: parameter 'a': the default 'z' is not among its values"),
        ("\na [0, 1] [0.5]l", "2: parameter 'a': a log scale needs a range above 0"),
        ("a [0, 1] [2]", "1: parameter 'a': the default is not among its values"),
        ("a {x} [x]\na {y} [y]", "2: parameter 'a': it is declared twice"),
        ("alpha {x} [x]\nb {x} [x]\nb | alpa == x", "3: unknown parameter 'alpa'; did you mean 'alpha'?"),
        ("a {x, y} [x]\n{a=z}", "2: 'z' is not a value of 'a'"),
        ("a {x, y} [x]\n{a=x}", "2: this forbids the default configuration"),
        ("a {x, y} [x]\n{a > x}", "2: the values of 'a' have no order"),
        ("a [0, 9] [1]\n{a + 1 > 5}", "2: expected 'in' or a comparison such as '==', not '+'"),
        ("a float [0, 1] [0]", "1: expected 'NAME {A, B} [A]'"),
        ("# name switch\nx  \"-x \"  i  (0, 9) | a == 1", "2: this is a parameter file of irace"),
        ("{\"hyperparameters\": []}", "0: this is a file of ConfigSpace"),
        (&deep, "2: brackets are nested more than 64 deep"),
    ] {
        let message = pcs::parse(text).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
    for (text, expected) in [
        ("[parameters.a]\nrange = [0, 1]", "2: unknown field `range`"),
        ("\n[parameters.a]\ndefault = 1", "2: parameter 'a': give one of"),
        ("[parameters.a]\ndefault = true\nwhen = 'a == maybe'", "3: 'maybe' is not a value of 'a'"),
        ("version = 2\nnew = 1", "1: only version 1"),
    ] {
        let message = toml_form::parse(text).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}

/// Written by ConfigSpace 1.2.2, which allows 477 configurations of this space.
const CONFIG_SPACE: [&str; 2] =
    [include_str!("../../testdata/config-space.json"), include_str!("../../testdata/config-space.yaml")];

#[test]
fn config_space_files_allow_what_config_space_allows() {
    let file = config_space::parse_json(CONFIG_SPACE[0]).unwrap();
    assert_eq!(file, config_space::parse_yaml(CONFIG_SPACE[1]).unwrap());
    assert_eq!(file.space.enumerate(100_000).unwrap().len(), 477);
    let default = file.flags.arguments(&file.space, &file.space.default_configuration());
    assert_eq!(
        default.join(" "),
        "--a=10 --b=2 --kind=it's fixed --phase=mid --pre=true --restarts=luby --depth=1 --first=2"
    );
}

#[test]
fn older_config_space_files_are_read_and_faults_are_named() {
    let file = |parameter: &str, forbidden: &str| {
        config_space::parse_json(&format!(
            r#"{{"hyperparameters": [{parameter}, {{"name": "b", "type": "ordinal", "sequence": [2, 5], "default": 5}}],
                "conditions": [], "forbiddens": [{forbidden}], "json_format_version": 0.4}}"#
        ))
    };
    let integer = r#"{"name": "a", "type": "uniform_int", "lower": 1, "upper": 6, "default": 3, "q": null}"#;
    let greater = r#"{"left": "a", "right": "b", "type": "RELATION", "lambda": "GREATER"}"#;
    assert_eq!(file(integer, greater).unwrap().space.enumerate(100).unwrap().len(), 2 + 5);
    for (parameter, forbidden, expected) in [
        (
            r#"{"name": "a", "type": "normal_float", "mu": 0, "sigma": 1, "default": 0}"#,
            "",
            "needs `lower` and",
        ),
        (r#"{"name": "a", "type": "mine"}"#, "", "unknown type 'mine'"),
        (integer, r#"{"name": "b", "type": "EQUALS", "value": 5}"#, "clause 1: this forbids the default"),
        (integer, r#"{"name": "b", "type": "IN", "values": [7]}"#, "'7' is not a value of 'b'"),
    ] {
        let message = file(parameter, forbidden).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert!(config_space::parse_yaml("x: [0, 9]").unwrap_err().to_string().contains("ConfigSpace"));
}
