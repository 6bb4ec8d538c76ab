//! Files as people write them, broken files, and random ones.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use super::read::{CHUNK, read};
use crate::{Formula, Random};

fn parse(text: impl AsRef<[u8]>) -> Result<(Vec<Vec<i32>>, bool), String> {
    let (formula, strict) = read(text.as_ref(), "f.cnf".as_ref()).map_err(|error| error.to_string())?;
    Ok((formula.clauses().map(Vec::from).collect(), strict))
}

#[test]
fn ordinary_spellings_give_the_same_clauses() {
    let long_comment =
        format!("c{}\np cnf 3 2\n1 -2 0\nc {}\n3 0\n", "x".repeat(3 * CHUNK), "1 ".repeat(CHUNK));
    for (text, strict) in [
        ("p cnf 3 2\n1 -2 0\n3 0\n", true),
        ("p cnf 3 2\nc\np cnf 3 2\n1 -2 0\n3 0\n", false),
        ("c p cnf 1 1\nc\np cnf 3 2\n 1\n-2  0 3\n\n0 \n", false),
        ("c\np cnf 3 2\n1 -2 0\n3 0\n", true),
        ("p cnf 3 2\n1 -2 0 3 0\n", false),
        ("p cnf 3 2\n1\n-2 0\n3 0\n", false),
        ("p cnf 3 2\n1 -2 0\n3 0", false),
        ("p  cnf\t3 2 \r\n1\t-2 0\r\n3 0\r\n", false),
        ("c old\rp cnf 3 2\r1 -2 0\r3 0\r", false),
        ("\u{feff}p cnf 3 2\n1 -2 0\n3 0\n", false),
        ("\np cnf 3 2\n1 -2 0\n3 0\n", false),
        ("p cnf 3 2 c sizes\n1 c é\n-2 0 c one\n+3 0\nc end", false),
        ("p cnf 3 2\n1 -2 0\n3 0\n%\n0\n\n", false),
        ("P CNF 3 2\n1 -2 0\n3 0\x1a", false),
        (&long_comment, false),
    ] {
        assert_eq!(parse(text), Ok((vec![vec![1, -2], vec![3]], strict)), "{text:.60}");
    }
}

#[test]
fn degenerate_formulas_are_legal() {
    assert!(parse("p cnf 0 0").unwrap().0.is_empty());
    assert_eq!(parse("p cnf 9 3\n0\n1 1 0\n2 -2 0\n").unwrap().0, [vec![], vec![1, 1], vec![2, -2]]);
    assert_eq!(parse("p cnf 2147483647 1\n-2147483647 12345678 0\n").unwrap().0, [[-i32::MAX, 12_345_678]]);
}

#[test]
fn broken_files_name_line_and_cause() {
    let endless = format!("p cnf 1 1\n{}", "0".repeat(2 * CHUNK));
    for (text, message) in [
        ("", "f.cnf:1: no 'p cnf"),
        ("c\n1 2 0\n", "f.cnf:2: a clause comes before"),
        ("<html>", "f.cnf:1: expected the header"),
        ("c\r\np cnf 3\r\n", "f.cnf:2: expected the header"),
        ("p cnf -3 1\n", "f.cnf:1: expected the header"),
        ("p cnf 4000000000 1\n", "f.cnf:1: more than the limit of 2147483647 variables"),
        ("p wcnf 2 1 9\n9 1 0\n", "f.cnf:1: this is a WCNF"),
        ("c\nh 1 2 0\n", "f.cnf:2: this is a WCNF"),
        ("p cnf 2 1\na 1 0\ne 2 0\n1 2 0\n", "f.cnf:2: this is a QDIMACS"),
        ("p cnf 2 1\nx1 2 0\n", "f.cnf:2: this is an XOR clause"),
        ("p cnf 2 1\np cnf 3 1\n1 0\n", "f.cnf:2: a second 'p' header"),
        ("p cnf 2 1\n1 0\np cnf 2 1\n", "f.cnf:3: a second 'p' header"),
        ("p cnf 2 2\n1 0\n-3 0\n", "f.cnf:3: literal -3 is past the header's count of 2"),
        ("p cnf 2 1\n99999999999999999999 0\n", "f.cnf:2: literal 99999999999999999999 is past"),
        ("p cnf 2 1\n1 2.5 0\n", "f.cnf:2: expected a literal, found '2.5'"),
        ("p cnf 2 1\n1 -0\n", "f.cnf:2: expected a literal, found '-0'"),
        ("p cnf 2 1\n1 0\n2 0\n", "f.cnf:3: more clauses than the 1"),
        ("p cnf 2 2\n1 0\n2", "f.cnf:3: the file is cut short: its last clause"),
        ("p cnf 2 999999999999\n1 0\n", "f.cnf:2: the file is cut short: it has 1 of the 999999999999"),
        ("p cnf 2 1\n1 0\n%\n2 0\n", "f.cnf:4: found '2' after the '%'"),
        (&endless, "f.cnf:2: expected a literal"),
    ] {
        let error = parse(text).unwrap_err();
        assert!(error.starts_with(message), "{text:.60}: {error}");
    }
    assert!(parse(b"\xff\xfep\0").unwrap_err().contains("UTF-16"));
}

#[test]
fn what_is_written_is_read_back_across_chunks() {
    let random = &mut Random::seed_from_u64(1);
    for _ in 0..10 {
        let literal = |random: &mut Random| {
            (random.gen_range(0..i32::MAX) >> random.gen_range(0..31)).max(1)
                * [1, -1].choose(random).unwrap()
        };
        let clauses: Vec<Vec<_>> =
            (0..9000).map(|_| (0..random.gen_range(0..7)).map(|_| literal(random)).collect()).collect();
        let mut text = Vec::new();
        Formula::from_iter(clauses.clone()).write(&mut text).unwrap();
        assert!(text.len() > 2 * CHUNK);
        assert_eq!(parse(text), Ok((clauses, true)));
    }
}

#[test]
fn the_text_may_end_anywhere_near_a_chunk_boundary() {
    for length in CHUNK - 30..CHUNK + 5 {
        for ending in ["", "\n"] {
            let text = format!("c{}\np cnf 12 1\n-12 3 0{ending}", "-".repeat(length));
            assert_eq!(parse(text).unwrap().0, [[-12, 3]], "{length}");
        }
    }
}
