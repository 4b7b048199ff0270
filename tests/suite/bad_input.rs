//! Each of these ends with status 2 and one message, and leaves nothing behind.

use crate::sandbox::Sandbox;

#[test]
fn bad_flags_are_named() {
    let sandbox = Sandbox::new();
    for (arguments, phrases) in [
        ("census --deck ''", &["--deck", "empty"][..]),
        ("census --deck 9-1", &["--deck", "backwards", "1-9"]),
        ("census --deck 1-3x1", &["3 cards", "hand of 4"]),
        ("census --deck 1-9x0", &["--deck", "copies"]),
        ("census --deck -1-5", &["--deck", "whole number"]),
        ("census --cards 9", &["--cards", "at most 8", "make24 sweep"]),
        ("census --cards 101", &["--cards", "2 to 100"]),
        ("census --target 1000000001", &["--target", "0 to"]),
        ("census --ops ,", &["--ops", "no operator"]),
        ("census --ops +%", &["--ops", "'%'"]),
        ("census --ops +**", &["--ops", "written ^"]),
        ("census --game chess", &["'chess'", "countdown"]),
        ("census --game absent.toml", &["absent.toml"]),
        ("census --game countdown", &["--target"]),
        ("census --model nobody", &["'nobody'", "human-1"]),
        ("census --shard 1/2", &["--out"]),
        ("census --shard 3/2 --out out", &["3/2"]),
        ("census --threads 0", &["--threads"]),
        ("census --memory 1M", &["--memory"]),
        ("census --cards 8 --deck 999990-1000000", &["too large"]),
        ("census --cards 7 --deck 1-100", &["24,370,067,800 hands", "--shard", "--sample"]),
        ("sweep --cards 7 --deck 1-100", &["24,370,067,800 hands", "--shard"]),
        ("sweep --cards 2 --targets 1-1000000 --memory 16M", &["--memory", "fewer --targets"]),
        ("sweep --targets 100-1", &["backwards"]),
        ("sweep --targets 1-1000000000", &["1,000,000,000 targets", "limit"]),
        ("solve 4187", &["separators"]),
        ("solve 1 2 x", &["'x'"]),
        ("solve 1/2 2 3 4 5 6 7 8 9", &["9 numbers"]),
        ("analyze absent.csv", &["absent.csv"]),
        ("analyze -", &["empty"]),
        ("dataset --size 0 --out out", &["size"]),
        ("dataset --size 9 --split a=0.5,b=0.1 --out out", &["add up"]),
        ("dataset --size 9 --split ../a=1 --out out", &["cannot name a split"]),
        ("dataset --size 9 --targets 0-9 --tier easy --out out", &["--tier", "the target 0"]),
    ] {
        sandbox.run(arguments).refuses(phrases);
        assert_eq!(sandbox.names("."), [""; 0], "{arguments}");
    }
}

#[test]
fn a_fault_in_a_game_file_is_placed() {
    let sandbox = Sandbox::new();
    for (text, phrases) in [
        ("target = 24\ncrads = 5", &["mine.toml", "line 2", "crads", "cards"][..]),
        ("target = 24\nno_join = true", &["line 2", "no_join", "no such key"]),
        ("target = 'x'", &["mine.toml", "line 1"]),
        ("target = 24\nsteps = 'hole'", &["key steps", "'hole'", "whole"]),
        ("target = 24\ndeck = '9-1'", &["key deck", "backwards"]),
    ] {
        sandbox.write("mine.toml", text).run("census --game mine.toml").refuses(phrases);
    }
    assert_eq!(sandbox.names("."), ["mine.toml"]);
}

#[test]
fn a_folder_that_cannot_be_written_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "mine");
    sandbox.run("census --out file").refuses(&["file is a file"]);
    sandbox.run("census --out file/below").refuses(&["cannot write file/below"]);
    assert_eq!(sandbox.read("file"), "mine");
}
