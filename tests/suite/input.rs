//! The same two puzzles, saved in the ways that people save them.

use std::io::Write;

use crate::sandbox::{Sandbox, column, csv_rows, json_rows, project};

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
    ] {
        assert_eq!(sandbox.write("in.csv", &bytes).ok("analyze in.csv"), expected, "{bytes:?}");
    }
    let unmarked = sandbox.write("in.csv", utf16(CSV, u16::to_le_bytes)).run("analyze in.csv");
    unmarked.exits(2).says(&["byte-order mark", "UTF-8"]);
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
        ("[8, 3, 8, 3]\n[1, 2, 3] = 6\n", ""),
        ("8, 3, 8, 3 : 24\n1, 2, 3 : 6\n", ""),
        ("[[8, 3, 8, 3], 24]\n[[1, 2, 3], 6]\n", ""),
        ("Week 3\n\n8383\n123 = 6\n", "--digits"),
        ("8383 24\n123 6\n", "--digits --target-last"),
        ("{\"hand\":8383,\"target\":24}\n{\"hand\":\"123\",\"target\":6}", "--digits"),
        ("# Week 3\n\n| **Hand** | Target |\n|:--|--:|\n| `8 3 8 3` | 24 |\n| 1, 2, 3 | 6 |\n", ""),
        ("{\"hands\": [\"8383\", \"123 = 6\"]}", "--digits"),
        (" | hand | target\n--|--|--\n0 | 8 3 8 3 | 24\n1 | 1 2 3 | 6\n", ""),
        ("hand | target\n--- | ---\n8 3 8 3 | 24\n1 2 3 | 6\n", ""),
        ("{\"hands\": [\"8 3 8 3\", \"1 2 3 = 6\"]}", ""),
        (
            "{\"puzzles\": 2,\n \"run\": {\"log\": [{\"nums\": [8,3,8,3]},\n {\"nums\": \"1 2 3 = 6\"}]}}",
            "",
        ),
        (
            "{\"a\": [{\"nums\": [1,1]}], \"b\": {\"c\": [{\"nums\": [8,3,8,3]}, {\"nums\": \"1 2 3 = 6\"}]}}",
            "--rows b.c",
        ),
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
        (b"{\"a\": [{\"nums\": [1,1]}], \"b\": [{\"nums\": [4,6]}]}", &["'a' or 'b'", "--rows"]),
        (b"\x1f\x8b\x08\0\0\0\0\0\0\x03K", &["in.csv", "whole"]),
        (b"{\"hand\": [\"1 2\", \"3 4\"], \"target\": [3, 7]}", &["columns, not rows"]),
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

fn with_files() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy(&project("tests/fixtures/files"), ".");
    sandbox
}

#[test]
fn ordinary_files_give_their_rows() {
    let sandbox = with_files();
    for (arguments, status, name, expected) in [
        ("analyze wrapped-puzzles.json", 0, "solvable", &["true", "false"][..]),
        ("analyze table.md", 0, "solvable", &["true", "false"]),
        ("analyze table.md", 0, "card4", &["12", "2"]),
        (
            "analyze joined-digits.txt --game make10 --digits",
            0,
            "solvable",
            &["true", "true", "false"],
        ),
        ("analyze zero-as-float.jsonl", 0, "puzzle", &["0 1 3 7 = 10"]),
        (
            "analyze colon-target.txt --target-last",
            0,
            "puzzle",
            &["4 15 31 52 = 72", "3 5 9 12 = 24"],
        ),
        ("analyze colon-target.txt --target-last", 0, "solvable", &["true", "true"]),
        ("analyze bad-first-row.csv --hand-column 2", 1, "solvable", &["", "true", "false"]),
        ("grade nested-pair.jsonl --hand-column truth --target-last", 0, "verdict", &["solved"]),
        (
            "grade several-samples.jsonl --answer-column completions --samples",
            0,
            "verdict",
            &["solved", "wrong_value"],
        ),
        ("grade windows-1252.csv", 0, "verdict", &["solved", "solved"]),
        ("analyze one-table.xlsx", 0, "puzzle", &PUZZLES),
        ("analyze one-table.xlsx", 0, "set on", &["2024-10-04", "2024-10-04T09:30:00"]),
        ("analyze one-table.xlsx", 0, "note", &["a\tb \"c\"\nd", "true"]),
        ("analyze one-table.xlsx --hand-column 2 --target-column 3", 0, "puzzle", &PUZZLES),
        ("analyze two-tables.xlsx --rows 'week 4'", 0, "puzzle", &["4 6 = 24"]),
    ] {
        let rows = csv_rows(&sandbox.run(arguments).exits(status).out);
        assert_eq!(column(&rows, name), expected, "{arguments}");
    }
    sandbox.run("analyze two-tables.xlsx").refuses(&["--rows", "'Week 3', 'Week 4'"]);
    sandbox.run("analyze table.md --rows items").refuses(&["leave out --rows"]);
    sandbox
        .run("analyze wrapped-puzzles.json --rows rows")
        .refuses(&["no list at 'rows'", "'items'"]);
}

#[test]
fn a_target_beside_the_rows_is_theirs() {
    let out = Sandbox::new()
        .pipe(r#"{"target": 10, "rows": [{"nums": [4, 6]}]}"#, "analyze -")
        .exits(0)
        .out;
    assert_eq!(csv_rows(&out)[0]["puzzle"], "4 6 = 10");
}

#[test]
fn joined_digits_are_never_guessed_at() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 1158").refuses(&["--digits"]);
    assert_eq!(sandbox.ok("solve 1158 --digits --game make10"), "8 / (1 - 1 / 5)\n");
    let out = sandbox.pipe("{\"hand\": 19}", "analyze - --digits --game make10").exits(1).out;
    assert!(csv_rows(&out)[0]["error"].contains("lost zeros"));
}

#[test]
fn a_header_known_only_by_its_place_gets_a_notice() {
    let run = Sandbox::new().pipe("ann,x\nbob,4 6\n", "analyze - --hand-column 2");
    run.exits(0).says(&["took the row 'ann, x' as the header"]);
}

#[test]
fn an_encoding_is_found_however_late_it_shows() {
    let sandbox = Sandbox::new();
    let start = format!("hand,reply\n{}", format!("4 6,{}4*6\n", "a ".repeat(500)).repeat(400));
    for (end, notice) in [
        (&b"4 6,4\xd76"[..], "windows-1252"),
        (b"4 6,\xbf\xc9\xd2\xd4\xd5\xe2\xd1\xf9\xcb\xe3\xa3\xba4\xa1\xc16", "GBK"),
    ] {
        let run =
            sandbox.pipe([start.as_bytes(), end].concat(), "grade -").exits(0).says(&[notice]);
        assert_eq!(csv_rows(&run.out)[400]["verdict"], "solved");
    }
    let cut = b"\xef\xbb\xbfhand,reply\n4 6,cut \xe2\x88 \xe2\x86\x92 4\xc3\x976";
    let run = sandbox.pipe(cut, "grade -").exits(0).says(&["damaged"]);
    assert_eq!(csv_rows(&run.out)[0]["verdict"], "solved");
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

#[test]
fn a_compressed_file_gives_the_same_rows() {
    let sandbox = with_files();
    sandbox.write("in.csv", CSV).ok("analyze in.csv --out in.jsonl");
    sandbox.ok("analyze in.csv --out in.parquet");
    for name in ["in.csv", "in.jsonl", "in.parquet", "one-table.xlsx"] {
        let (bytes, expected) =
            (std::fs::read(sandbox.path(name)).unwrap(), sandbox.ok(&format!("analyze {name}")));
        let in_two = [gzip(&bytes[..9]), gzip(&bytes[9..])].concat();
        for packed in [in_two, zstd::encode_all(&bytes[..], 1).unwrap()] {
            assert_eq!(sandbox.write("packed", &packed).ok("analyze packed"), expected);
            assert_eq!(sandbox.pipe(&packed[..], "analyze -").exits(0).out, expected);
            sandbox
                .write("cut", &packed[..packed.len() - 9])
                .run("analyze cut --out cut.csv")
                .refuses(&["cut", "whole"]);
        }
    }
}

#[test]
fn parts_are_one_table() {
    let sandbox = Sandbox::new();
    let parts = [
        "{\"hand\":[4,6],\"n\":1}\n",
        "{\"n\":0.5,\"hand\":[3,8],\"more\":true}\n",
        "{\"hand\":[6,4]}\n",
    ];
    let expected = sandbox.write("all.jsonl", parts.concat()).ok("analyze all.jsonl");
    sandbox
        .write("in/part-1.jsonl", parts[0])
        .write("in/part-2.jsonl.gz", gzip(parts[1].as_bytes()));
    sandbox
        .write("in/part-10.jsonl", parts[2])
        .write("in/_SUCCESS", "")
        .write("in/README.md", "# Set");
    assert_eq!(sandbox.write("in/part-3.jsonl", "").ok("analyze in"), expected);
    let run = sandbox.pipe(parts[1], "analyze in/part-1.jsonl - in/part-10.jsonl");
    assert_eq!(run.exits(0).out, expected);
    sandbox.ok("analyze all.jsonl --against in --summary audit.csv");
    assert_eq!(sandbox.metric("audit.csv", "overlap"), "3");

    // Parquet parts keep their values whether or not they have one schema.
    for (part, text) in ["a", "b", "c"].into_iter().zip(parts) {
        sandbox.pipe(text, &format!("analyze - --out typed/{part}.parquet")).exits(0);
    }
    std::fs::copy(sandbox.path("typed/a.parquet"), sandbox.path("d.parquet")).unwrap();
    for (inputs, numbers) in [("typed", "1.0 0.5 null"), ("typed/a.parquet d.parquet", "1 1")] {
        sandbox.ok(&format!("analyze {inputs} --out joined.parquet"));
        let rows = json_rows(&sandbox.ok("analyze joined.parquet --format jsonl"));
        assert_eq!(itertools::join(rows.iter().map(|row| &row["n"]), " "), numbers);
    }

    sandbox.run("analyze in --out in/part-10.jsonl").refuses(&["would overwrite"]);
    sandbox.run("analyze in in/part-1.jsonl").refuses(&["given twice"]);
    sandbox
        .write("other.csv", "cards\n4 6")
        .run("analyze in other.csv")
        .refuses(&["other.csv", "shares no column"]);
    sandbox.write("in/copy.csv", "hand\n4 6").run("analyze in").refuses(&[".csv and .jsonl"]);
    sandbox.write("in/part-2.jsonl", parts[1]).run("analyze in").refuses(&["packed copy"]);
}

#[test]
fn a_large_integer_among_floats_keeps_its_digits() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.jsonl", "{\"hand\":[4,6],\"n\":9007199254740993,\"list\":[-9007199254740993]}\n");
    sandbox.write("b.jsonl", "{\"hand\":[4,6],\"n\":0.5,\"list\":[0.5]}\n");
    sandbox.write("both.jsonl", sandbox.read("a.jsonl") + &sandbox.read("b.jsonl"));
    for inputs in ["both.jsonl", "a.jsonl b.jsonl"] {
        sandbox.ok(&format!("analyze {inputs} --out out.parquet"));
        let rows = csv_rows(&sandbox.ok("analyze out.parquet"));
        assert_eq!(column(&rows, "n"), ["9007199254740993", "0.5"]);
        assert_eq!(rows[0]["list"], "[-9007199254740993]");
    }
}
