//! Tells brackets that hold a remark, like `(left: 4 20)`, from those that group numbers.

use super::lex::{FUNCTION, Lexeme, Token};
use super::words;

/// Brackets with prose inside are punctuation. After an equation, a list of what is left is muted.
pub(super) fn set_remarks_aside(line: &mut [Token<'_>]) {
    // Each open bracket, and whether arithmetic came before it.
    let mut open: Vec<(usize, bool)> = Vec::new();
    // The brackets below this depth hold prose; and the depth of the outermost function call.
    let (mut prose_depth, mut call_depth): (usize, Option<usize>) = (0, None);
    let (mut arithmetic, mut muted) = (false, false);
    for at in 0..line.len() {
        let previous = at.checked_sub(1).map(|previous| line[previous].kind);
        match line[at].kind {
            Lexeme::Open(_) => {
                call_depth = call_depth.or((previous == Some(FUNCTION)).then_some(open.len()));
                open.push((at, arithmetic));
            }
            Lexeme::Close(_) => match open.pop() {
                Some((start, _)) if open.len() < prose_depth => {
                    (line[start].kind, line[at].kind) = (Lexeme::Pause, Lexeme::Pause);
                    prose_depth = open.len();
                    muted &= prose_depth > 0;
                }
                Some(_) => call_depth = call_depth.filter(|&depth| depth < open.len()),
                None if !previous.is_some_and(Lexeme::is_math) => line[at].kind = Lexeme::Pause,
                None => {}
            },
            Lexeme::Pause if call_depth.is_some() => line[at].kind = Lexeme::Junk,
            Lexeme::Equals if !muted => (arithmetic, prose_depth) = (true, open.len()),
            Lexeme::Word(_) | Lexeme::Pause | Lexeme::Colon | Lexeme::Stop => {
                prose_depth = open.len();
                // Only a remark that opens with a word is one for certain, even if it never closes.
                if let Some(&(start, after_arithmetic)) = open.last().filter(|&&(start, _)| {
                    start + 1 == at && matches!(line[at].kind, Lexeme::Word(_))
                }) {
                    line[start].kind = Lexeme::Pause;
                    muted |= after_arithmetic && line[at].sense.has(words::LISTS);
                }
            }
            _ if muted => line[at].kind = Lexeme::Pause,
            kind => arithmetic |= matches!(kind, Lexeme::Op(_)),
        }
    }
}
