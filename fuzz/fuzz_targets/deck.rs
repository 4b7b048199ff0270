//! Any text is refused as a deck or as targets, or else means the same when it is written twice.
#![no_main]

use std::sync::LazyLock;

use make24::{Result, Rules};

static RULES: LazyLock<Rules> = LazyLock::new(Rules::default);

libfuzzer_sys::fuzz_target!(|text: &str| {
    let twice = format!("{text},{text}");
    let same = |set: fn(Rules, &str) -> Result<Rules>| {
        set(RULES.clone(), text).ok() == set(RULES.clone(), &twice).ok()
    };
    assert!(same(Rules::with_targets));
    // In a finite deck, the copies add up.
    assert!(same(Rules::with_deck) || text.contains(['x', 'X', '×']));
});
