use super::*;

/// `sat!` has a witness, `sat?` was refuted in its run, and a number is an optimum.
fn claim(text: &str) -> Claim {
    let bare = text.trim_end_matches(['!', '?']);
    let claim = bare.parse().map_or_else(|_| Claim::stated(bare), Claim::optimal);
    match &text[bare.len()..] {
        "!" => Claim { evidence: Evidence::Witness, ..claim },
        "?" => claim.refuted("no"),
        _ => claim,
    }
}

/// Each row is an instance, with the answers of the solvers `a`, `b` and so on; `-` for none.
fn hear(judge: &Judge, rows: &[&str]) -> Result<Judgement, Error> {
    let mut said = Vec::new();
    for (instance, row) in rows.iter().enumerate() {
        let answers = row.split(' ').zip(["a", "b", "c", "d", "e"]).filter(|&(text, _)| text != "-");
        said.extend(
            answers
                .map(|(text, solver)| (PathBuf::from(format!("/in/{instance}.x.gz")), solver, claim(text))),
        );
    }
    judge.rule(
        &said.iter().map(|(instance, solver, claim)| Testimony { instance, solver, claim }).collect_vec(),
    )
}

/// A letter per answer: counts, wrong, void for distrust, disputed.
fn letters(judge: &Judge, rows: &[&str]) -> String {
    let letter = |ruling: &Ruling| match ruling {
        Ruling::Counts => 'c',
        Ruling::Wrong(_) => 'w',
        Ruling::Distrusted(_) => 'v',
        Ruling::Disputed(_) => 'd',
    };
    hear(judge, rows).unwrap().rulings.iter().map(letter).collect()
}

fn judge() -> Judge {
    Judge { tolerance: 1e-4, ..Judge::default() }
}

#[test]
fn a_witness_beats_any_majority() {
    assert_eq!(letters(&judge(), &["sat! unsat unsat", "unsat unsat unsat", "sat! sat! -"]), "cwwcvvcc");
    assert_eq!(letters(&judge(), &["7615! 7665! 7665! infeasible 7615.5!"]), "cwwwc");
}

#[test]
fn a_better_objective_needs_a_solution_or_a_majority() {
    assert_eq!(letters(&judge(), &["10! 10! 0"]), "ccw");
    assert_eq!(letters(&judge(), &["10! 0"]), "dd");
    let higher = |text| Claim { maximize: true, ..claim(text) };
    assert!(higher("10!").disproves(&higher("9!"), 1e-4) && !higher("9!").disproves(&higher("10!"), 1e-4));
}

#[test]
fn a_wrong_solver_keeps_only_its_proven_answers_and_those_of_other_kinds() {
    assert_eq!(letters(&judge(), &["sat?", "sat!", "sat", "unsat"]), "wcvc");
}

#[test]
fn an_exposed_solver_has_no_vote_in_a_tie() {
    assert_eq!(letters(&judge(), &["sat sat unsat", "sat - unsat", "- - unsat"]), "ccwcwv");
}

#[test]
fn liars_who_agree_do_not_outvote_the_one_honest_solver_of_a_hard_instance() {
    let easy = "sat sat sat unsat unsat";
    assert_eq!(letters(&judge(), &[easy, easy, "sat - - unsat unsat"]), "cccwwcccwwcww");
}

#[test]
fn a_tie_counts_for_no_one_and_is_named() {
    let rows = ["sat unsat", "unsat unsat"];
    assert_eq!(letters(&judge(), &rows), "ddcc");
    let Judgement { warnings, distrust, truths, .. } = hear(&judge(), &rows).unwrap();
    assert!(warnings[0].contains("'0.x.gz'") && warnings[0].contains("sat from 'a' against unsat from 'b'"));
    assert_eq!(serde_json::json!(distrust), serde_json::json!({"a": ["sat"], "b": ["unsat"]}));
    assert_eq!(truths.keys().collect_vec(), [Path::new("/in/1.x.gz")]);
}

#[test]
fn a_reference_decides_alone() {
    let judge = judge().with_reference("a");
    assert_eq!(letters(&judge, &["sat unsat unsat", "- 1 1 2"]), "cwwddd");
}

#[test]
fn words_that_are_not_declared_as_answers_must_not_differ() {
    let judge = Judge { guessing: true, ..judge() };
    assert_eq!(letters(&judge, &["SAT satisfiable"]), "cc");
    assert!(hear(&judge, &["sat sat unsat"]).unwrap_err().to_string().contains("set `answer`"));
}

#[test]
fn the_expected_answer_beats_a_majority_but_no_witness() {
    let table = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&table, "Instance;Answer\r\n0.x;UNSATISFIABLE\r\nin/1;12\r\n2.x.gz;?\r\nout/2;sat\r\n")
        .unwrap();
    let judge = Judge { expected: Expected::read(table.path(), true).unwrap(), ..judge() };
    assert_eq!(letters(&judge, &["sat sat unsat", "12 11 infeasible", "unsat"]), "wwccwwc");
    assert_eq!(letters(&judge, &["-", "12! 11!"]), "wc");
    assert!(hear(&judge, &["-", "11!"]).unwrap().warnings[0].contains("refutes the expected one"));
}
