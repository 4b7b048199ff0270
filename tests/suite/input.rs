//! The same two puzzles, saved in the ways that people save them.

use crate::sandbox::{Sandbox, column, csv_rows};

const PUZZLES: [&str; 2] = ["3 3 8 8 = 24", "1 2 3 = 6"];
const CSV: &str = "hand,target,note\n8 3 8 3,24,café\n1 2 3,6,\n";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_encoding_gives_the_same_rows() {
    let sandbox = Sandbox::new();
    let expected = sandbox.pipe(CSV, "analyze -").exits(0).out;
    assert_eq!(column(&csv_rows(&expected), "puzzle"), PUZZLES);
    for bytes in [
        format!("\u{feff}{CSV}").into_bytes(),
        CSV.replace('\n', "\r\n").into_bytes(),
        CSV.replace('\n', "\r").into_bytes(),
        CSV.replace(',', ";").into_bytes(),
        CSV.replace(',', "\t").into_bytes(),
        CSV.replace('\n', "\n\n,,\n").into_bytes(),
        format!("Puzzles\nWeek 3, Monday\n\n{CSV}").into_bytes(),
        CSV.chars().map(|c| c as u8).collect(),
        utf16(&format!("\u{feff}{CSV}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{CSV}"), u16::to_be_bytes),
        utf16(CSV, u16::to_le_bytes),
    ] {
        assert_eq!(sandbox.write("in.csv", &bytes).ok("analyze in.csv"), expected, "{bytes:?}");
    }
}

#[test]
fn every_layout_gives_the_same_puzzles() {
    let sandbox = Sandbox::new();
    for (text, flags) in [
        (",Puzzles,TARGET\n0,8 3 8 3,24.0\n1,1 2 3,6.0", ""),
        ("card1,card2,card3,card4,target\n8,3,8,3,24\n1,2,3,,6", ""),
        ("a,b,c,d,goal\n8,3,8,3,24\n1,2,3,,6", "--hand-column a,b,c,d"),
        ("input,target\n\"[8, 3, 8, 3]\",24\n[1 2 3],6", ""),
        ("8 3 8 3\n\n1 2 3 = 6\n", ""),
        ("1. 8 3 8 3\n2. 1 2 3 = 6\n", ""),
        (
            "hand,Target Number,note\n8 3 8 3,24,\"a | numbers | b | c | d | e | f | g | h | i | j | k | l | m | n | o\"\n1 2 3,6,",
            "",
        ),
        (
            "{\"nums\":[8,3,8,3],\"meta\":{\"target\":24}}\n{\"nums\":[1,2,3],\"meta\":{\"target\":6}}",
            "",
        ),
        ("8,3,8,3,24\n1,2,3,6\n", "--target-last"),
        ("{\"nums\":[8,3,8,3],\"target\":24}\n\n{\"target\":\"6\",\"nums\":[\"1\",2.0,3]}", ""),
        (
            "[\n {\"numbers\": [8, 3,\n 8, 3], \"target\": 24},\n {\"numbers\": \"A 2 3\", \"target\": 6}\n]",
            "",
        ),
        ("[[8, 3, 8, 3, 24], [1, 2, 3, 6]]", "--target-last"),
        (
            "{\"q\":{\"n\":[8,3,8,3]},\"t\":[24]}\n{\"q\":{\"n\":[1,2,3]},\"t\":[6]}",
            "--hand-column q.n --target-column t.0",
        ),
        (
            "{\"input\":\"8,3,8,3\",\"output\":\"24\"}\n{\"input\":\"1,2,3\",\"output\":\"6\"}",
            "--hand-column input --target-column output",
        ),
        (
            "{\"input\":\"8,3,8,3,24\",\"output\":\"8/3\"}\n{\"input\":\"1,2,3,6\",\"output\":\"1+2\"}",
            "--hand-column input --target-last",
        ),
    ] {
        let piped = sandbox.pipe(text, &format!("analyze - {flags}")).exits(0).out;
        assert_eq!(column(&csv_rows(&piped), "puzzle"), PUZZLES, "{text}");
        assert_eq!(sandbox.write("in", text).ok(&format!("analyze in {flags}")), piped);
        // Our own output needs no flags, whatever columns it passed through.
        assert_eq!(
            column(&csv_rows(&sandbox.pipe(piped, "analyze -").exits(0).out), "puzzle"),
            PUZZLES
        );
    }
}

#[test]
fn a_doubtful_file_is_not_guessed_at() {
    let sandbox = Sandbox::new();
    for (bytes, phrases) in [
        (
            &b"{\"input\":\"1,2,3\",\"output\":\"6\"}"[..],
            &["--hand-column input", "--target-last"][..],
        ),
        (b"hand,cards\n1 2,3 4", &["both 'hand' and 'cards'"]),
        (b"question,id\n1 2 3,7", &["--hand-column", "'question'"]),
        (b"3,3,8,8,24\n1,2,3,4,10", &["--target-last"]),
        (b"hand,note\n1 2,\"open\n3 4,x\n", &["line 2", "never closed"]),
        (b"[{\"hand\":[1,2]},", &["never ends"]),
        (b"3 3 8 8\t24\n1 2 3 4\t10", &["--hand-column"]),
        (b"{\"hand\":{\"0\":[1,2],\"1\":[3,4]}}", &["orient="]),
        (b"PK\x03\x04....", &["Excel", "CSV"]),
    ] {
        sandbox.write("in.csv", bytes).run("analyze in.csv --out out.csv").refuses(phrases);
        assert!(!sandbox.path("out.csv").exists());
    }
}

#[test]
fn a_bad_row_comes_back_and_the_rest_go_on() {
    let sandbox = Sandbox::new();
    for text in [
        "hand,target\n4 6,24\n4 6,24,stray\n3 8,24",
        "hand,target\n4 6,24\nstray,24\n3 8,24",
        "{\"hand\":[4,6]}\n{\"hand\": stray\n{\"hand\":[3,8]}",
    ] {
        let out = sandbox.pipe(text, "analyze -").exits(1).out;
        let rows = csv_rows(&out);
        assert_eq!(column(&rows, "solvable"), ["true", "", "true"]);
        assert!(rows[1]["error"].contains("stray"), "{out}");
    }
}

#[test]
fn a_comment_does_not_hide_json_lines() {
    let out = Sandbox::new().pipe("# week 3\n{\"hand\":[4,6]}", "analyze -").exits(1).out;
    assert_eq!(column(&csv_rows(&out), "puzzle"), ["", "4 6 = 24"]);
}

#[test]
fn a_first_hand_that_may_be_a_header_gets_a_notice() {
    let sandbox = Sandbox::new();
    for (text, flags) in [("0,1,2,3\n3,3,8,8\n", ""), (",0,1\r\n0,4,6\r\n", "--hand-column 2,3")] {
        sandbox.pipe(text, &format!("analyze - {flags}")).exits(0).says(&["if it is a header"]);
    }
    assert!(!sandbox.pipe("0,1,2,4\n0,1,2,3\n", "analyze -").exits(0).err.contains("header"));
}

#[test]
fn a_gap_among_the_cards_is_an_error() {
    let out = Sandbox::new().pipe("card1,card2,card3\n4,,6\n4,6,", "analyze -").exits(1).out;
    assert_eq!(column(&csv_rows(&out), "puzzle"), ["", "4 6 = 24"]);
}

#[test]
fn face_cards_can_be_worth_ten() {
    let out = Sandbox::new().pipe("A J Q K", "analyze - --faces-ten").exits(0).out;
    assert_eq!(csv_rows(&out)[0]["puzzle"], "1 10 10 10 = 24");
}
