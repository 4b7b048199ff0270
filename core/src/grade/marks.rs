//! The marks that models write: around reasoning and tools' output, and around an answer.
//!
//! Families spell them in many ways, as `<think>`, `[THINK]`, `◁think▷` and `<|begin_of_thought|>`
//! show. So a mark is known by its shape and by a stem in its name, and not from a list.

use std::borrow::Cow;
use std::ops::Range;

use super::verdict::FoundIn;

/// What stands between marks with one of these in their name is not said to the user.
const HIDING: &[&str] = &[
    "think",
    "thought",
    "reason",
    "scratchpad",
    "inner",
    "channel",
    "tool",
    "function",
    "observation",
];
/// A mark with one of these closes. Harmony opens a channel with each mark, and only the final one is shown.
const CLOSING: &[&str] = &["/", "end", "suffix", "<channel|>"];
const END_TOKENS: &[&str] = &["</s>", "<eos>", "<pad>", "<end_of_turn>"];
/// What is left of harmony's marks when a decoder skips special tokens.
const BARE_HARMONY: (&str, &str) = ("analysis", "assistantfinal");
const LONGEST_MARK: usize = 48;

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    /// With the place of its stem among [`HIDING`].
    Hides(usize),
    Shows(usize),
    OpensTag,
    ClosesTag,
    /// Any other special token.
    Token,
}

/// Each mark that is used, and not just mentioned as in "between <answer> and </answer>".
fn marks(text: &str) -> impl Iterator<Item = (Range<usize>, Mark)> {
    // The last is the last byte of `◁`.
    memchr::memchr3_iter(b'<', b'[', 0x81, text.as_bytes()).filter_map(|at| {
        let start = if text.is_char_boundary(at) { at } else { at.checked_sub(2)? };
        let rest = text.get(start..)?;
        let closer =
            [('<', '>'), ('[', ']'), ('◁', '▷')].into_iter().find(|it| rest.starts_with(it.0))?.1;
        let mut name = rest.char_indices().skip(1).take(LONGEST_MARK);
        let (len, _) = name
            .find(|&(_, c)| !c.is_alphabetic() && !"/|_:-▁".contains(c))
            .filter(|it| it.1 == closer)?;
        let mut end = start + len + closer.len_utf8();
        let written = &text[start..end];
        if (closer == ']' && written.contains(char::is_lowercase))
            || is_mentioned(&text[..start], written, &text[end..])
        {
            return None;
        }
        let name = written.to_ascii_lowercase();
        let mut closes = CLOSING.iter().any(|sign| name.contains(sign));
        if name == "<|channel|>" && text[end..].starts_with("final") {
            (closes, end) = (true, end + "final".len());
        }
        let is_tag = closer == '>' && name.ends_with("answer>");
        let mark = match HIDING.iter().position(|stem| name.contains(stem)) {
            _ if is_tag && closes => Mark::ClosesTag,
            _ if is_tag => Mark::OpensTag,
            Some(stem) if closes => Mark::Shows(stem),
            Some(stem) => Mark::Hides(stem),
            None if name.starts_with("<|") || END_TOKENS.contains(&written) => Mark::Token,
            None => return None,
        };
        Some((start..end, mark))
    })
}

fn is_mentioned(before: &str, tag: &str, after: &str) -> bool {
    let closing = after.trim_start_matches([' ', '.']).strip_prefix("</");
    let after = closing.and_then(|closing| closing.strip_prefix(tag.get(1..)?)).unwrap_or(after);
    let is_quoted = before.ends_with('`') && after.starts_with('`');
    let after = after.strip_prefix('`').unwrap_or(after);
    is_quoted
        || after.starts_with(" tag")
        || after.starts_with(" and </")
        || before.ends_with("> and ")
}

/// What a reply says to the user.
#[derive(Default)]
pub(super) struct Shown<'a> {
    pub(super) text: Cow<'a, str>,
    /// The text that was inside its last tag.
    tag: Option<Range<usize>>,
    /// Whether reasoning comes last, so that unmarked text before it was not final.
    pub(super) trails_off: bool,
}

impl<'a> Shown<'a> {
    pub(super) fn of(reply: &'a str) -> Self {
        let (mut shown, mut reply) = (Self::default(), reply.trim());
        // The stem of the mark that hides this part, and a bit for each stem that has been met.
        let (mut hidden, mut met): (Option<usize>, u32) = (None, 0);
        if let Some(rest) = reply.strip_prefix(BARE_HARMONY.0)
            && !rest.starts_with([' ', ':', '\n'])
        {
            let last = rest.rsplit_once(BARE_HARMONY.1).map(|(_, last)| last);
            (reply, hidden) = (last.unwrap_or(rest), last.is_none().then_some(HIDING.len()));
        }
        // The text of a closed tag that nothing has followed. That counts even in reasoning.
        let mut last_words: Option<&str> = None;
        let (mut from, mut opened): (usize, bool) = (0, false);
        for (place, mark) in marks(reply).chain([(reply.len()..reply.len(), Mark::Token)]) {
            let Some(before) = reply.get(from..place.start) else { continue };
            // The reply may end inside the closing tag.
            let cut =
                before.rfind('<').filter(|&at| opened && "</answer>".starts_with(&before[at..]));
            let before = &before[..cut.unwrap_or(before.len())];
            let (is_blank, is_closed) =
                (before.trim().is_empty(), opened && mark == Mark::ClosesTag);
            last_words = is_closed.then_some(before).or(last_words.filter(|_| is_blank));
            if hidden.is_none() && (is_closed || !(is_blank || opened && shown.repeats_tag(before)))
            {
                shown.add(before, opened);
            }
            match mark {
                Mark::Hides(stem) => (hidden, met) = (hidden.or(Some(stem)), met | 1 << stem),
                // The chat template opened it.
                Mark::Shows(stem) if met & 1 << stem == 0 && hidden.is_none() => {
                    (shown, met) = (Self::default(), met | 1 << stem);
                }
                Mark::Shows(stem) => hidden = hidden.filter(|&open| open != stem),
                _ => {}
            }
            shown.trails_off |= hidden.is_some();
            (from, opened) = (place.end, mark == Mark::OpensTag);
        }
        if let Some(inside) = last_words.filter(|_| shown.tag.is_none() || hidden.is_some()) {
            shown.add(inside, true);
        }
        shown
    }

    fn add(&mut self, text: &'a str, is_tag: bool) {
        match self.text.is_empty() {
            true => self.text = text.into(),
            false => self.text.to_mut().extend(["\n", text]),
        }
        let end = self.text.len();
        self.tag = is_tag.then(|| end - text.len()..end).or(self.tag.take());
        self.trails_off = false;
    }

    /// Whether a tag that never closes was cut off while it said the last one again.
    fn repeats_tag(&self, text: &str) -> bool {
        self.tag.as_ref().is_some_and(|inside| {
            let mut last = self.text[inside.clone()].chars().filter(|c| !c.is_whitespace());
            text.chars().filter(|c| !c.is_whitespace()).all(|c| last.next() == Some(c))
        })
    }

    /// The last tag or box: the text inside it, and where it ends.
    pub(super) fn enclosed(&self) -> Option<(FoundIn, Range<usize>, usize)> {
        let after = self.tag.as_ref().map_or(0, |inside| inside.end);
        let boxed = last_box(&self.text, after).map(|(inside, end)| (FoundIn::Box, inside, end));
        boxed.or_else(|| self.tag.clone().map(|inside| (FoundIn::Tag, inside, after)))
    }
}

fn last_box(text: &str, after: usize) -> Option<(Range<usize>, usize)> {
    // In `4 * 6 = \boxed{24}` the box holds only the claimed result.
    let is_result = |at: usize, inside: &str| {
        let number = inside.trim_start_matches(|c: char| c.is_ascii_digit() || " .".contains(c));
        number.starts_with('}') && text[..at].trim_end_matches([' ', '$']).ends_with('=')
    };
    let mut boxes = memchr::memrchr_iter(b'\\', &text.as_bytes()[after..]).filter_map(|at| {
        Some((
            after + at,
            text[after + at..].strip_prefix("\\boxed")?.trim_start().strip_prefix('{')?,
        ))
    });
    let (at, inside) = boxes.find(|&(at, inside)| !is_result(at, inside))?;
    let (start, mut depth): (usize, usize) = (text.len() - inside.len(), 1);
    let closes = |c: char| {
        depth = depth + usize::from(c == '{') - usize::from(c == '}');
        depth == 0
    };
    // The lexer takes a box that never closes for a reply that was cut short.
    Some(
        inside
            .find(closes)
            .map_or((at..text.len(), text.len()), |len| (start..start + len, start + len + 1)),
    )
}
