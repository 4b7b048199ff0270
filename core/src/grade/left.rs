//! The lists of numbers that a player writes beside a step, such as `(left: 8/3 3 8)`.

use std::borrow::Cow;

use crate::game::Position;

/// Lower-case words that a list may follow.
const OPENINGS: [&str; 4] = ["left", "remaining", "leaving", "leaves"];

/// The text with spaces in place of each list, so that no fraction there is read as a step. Each list
/// comes too, after its place in the text.
pub(super) fn without_lists(text: &str) -> (Cow<'_, str>, Vec<(usize, Position)>) {
    let (mut rest, mut lists, mut at) = (Cow::Borrowed(text), Vec::new(), 0);
    while at < text.len() {
        let is_here = |word: &&&str| {
            text.as_bytes()
                .get(at..at + word.len())
                .is_some_and(|it| it.eq_ignore_ascii_case(word.as_bytes()))
        };
        let found = OPENINGS.iter().find(is_here).and_then(|word| list_at(text, at + word.len()));
        let Some((list, mut end)) = found else {
            at += 1;
            continue;
        };
        let has_brackets = text[..at].ends_with('(') && text[end..].starts_with(')');
        let start = at - usize::from(has_brackets);
        end += usize::from(has_brackets);
        rest.to_mut().replace_range(start..end, &" ".repeat(end - start));
        lists.push((start, list));
        at = end;
    }
    (rest, lists)
}

/// The list that starts here, and where it ends.
fn list_at(text: &str, from: usize) -> Option<(Position, usize)> {
    let rest = text[from..].trim_start_matches([':', ' ']);
    let len = rest.find(|c: char| !c.is_ascii_digit() && !"/-.,[] ".contains(c));
    let (run, after) = rest.split_at(len.unwrap_or(rest.len()));
    let sentence = run.split_once(". ").map(|(sentence, _)| sentence);
    // In "that leaves 8 * 3", the 8 starts a step.
    let goes_on =
        sentence.is_none() && after.starts_with(['*', '+', '×', '÷', '^', '=', '!', 'x', '\\']);
    let list = sentence.unwrap_or(run).trim_end_matches(['.', ',', ' ']);
    Some((list.parse().ok().filter(|_| !goes_on)?, text.len() - rest.len() + list.len()))
}
