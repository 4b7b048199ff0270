//! The part of a reply that counts: what follows its reasoning, narrowed to its answer tag or its box.

use std::ops::Range;

/// In harmony, every channel but the final one is hidden.
const OPENS_REASONING: &[&str] = &["<think>", "<thinking>", "<reasoning>", "<|channel|>"];
const CLOSES_REASONING: &[&str] = &["</think>", "</thinking>", "</reasoning>", "<|channel|>final"];
/// What is left of harmony's marks when a decoder skips special tokens.
const BARE_HARMONY: (&str, &str) = ("analysis", "assistantfinal");

pub(super) struct Marked<'a> {
    pub(super) text: &'a str,
    /// Whether a tag or a box holds it.
    pub(super) is_enclosed: bool,
}

pub(super) fn marked_part(reply: &str) -> Marked<'_> {
    let text = without_reasoning(reply);
    let tag = tagged(text);
    let enclosed = boxed(tag.unwrap_or(text)).or(tag);
    Marked { text: enclosed.unwrap_or(text).trim(), is_enclosed: enclosed.is_some() }
}

pub(super) fn without_reasoning(reply: &str) -> &str {
    final_text(without_special_tokens(reply))
}

/// The text after the reasoning. Where there is none, only an answer tag can hold an answer.
fn final_text(reply: &str) -> &str {
    let if_tagged = |text: &&str| tagged(text).is_some();
    if let Some(rest) = reply.strip_prefix(BARE_HARMONY.0)
        && !rest.starts_with([' ', ':', '\n'])
    {
        let last = rest.rsplit_once(BARE_HARMONY.1).map(|(_, last)| last);
        return last.or(Some(rest).filter(if_tagged)).unwrap_or_default();
    }
    let closed = last_tag(reply, CLOSES_REASONING);
    let after = closed.as_ref().map_or(reply, |tag| without_special_tokens(&reply[tag.end..]));
    match closed {
        Some(tag) if after.is_empty() => {
            let opened = last_tag(&reply[..tag.start], OPENS_REASONING);
            let before = &reply[..opened.map_or(0, |tag| tag.start)];
            [before, reply].into_iter().find(if_tagged).unwrap_or_default()
        }
        _ if last_tag(after, OPENS_REASONING).is_some() && !if_tagged(&after) => "",
        _ => after,
    }
}

/// Without the likes of `<|message|>` and `<|im_end|>` at its ends. A channel's mark is kept.
fn without_special_tokens(text: &str) -> &str {
    let mut text = text.trim();
    text = text.strip_prefix("<|message|>").unwrap_or(text);
    while text.ends_with("|>")
        && let Some((rest, _)) = text.rsplit_once("<|")
    {
        text = rest.trim_end();
    }
    text
}

fn tagged(text: &str) -> Option<&str> {
    let inside = &text[last_tag(text, &["<answer>"])?.end..];
    Some(&inside[..last_tag(inside, &["</answer>"]).map_or(inside.len(), |tag| tag.start)])
}

/// The last of these tags that is used, and not just mentioned as in "between <answer> and </answer>".
fn last_tag(text: &str, tags: &[&str]) -> Option<Range<usize>> {
    memchr::memrchr_iter(b'<', text.as_bytes()).find_map(|at| {
        let is_here = |tag: &&&str| {
            let found = text.as_bytes()[at..].get(..tag.len());
            found.is_some_and(|found| found.eq_ignore_ascii_case(tag.as_bytes()))
        };
        let end = at + tags.iter().find(is_here)?.len();
        (!is_mentioned(&text[..at], &text[at..end], &text[end..])).then_some(at..end)
    })
}

fn is_mentioned(before: &str, tag: &str, after: &str) -> bool {
    let closing = after.trim_start_matches([' ', '.']).strip_prefix("</");
    let after = closing.and_then(|closing| closing.strip_prefix(&tag[1..])).unwrap_or(after);
    let is_quoted = before.ends_with('`') && after.starts_with('`');
    let after = after.strip_prefix('`').unwrap_or(after);
    is_quoted
        || after.starts_with(" tag")
        || after.starts_with(" and </")
        || before.ends_with("> and ")
}

fn boxed(text: &str) -> Option<&str> {
    let start = text.rfind("\\boxed")?;
    let inside = text[start + "\\boxed".len()..].trim_start().strip_prefix('{')?;
    let mut depth: usize = 1;
    let closes = |c: char| {
        depth = depth + usize::from(c == '{') - usize::from(c == '}');
        depth == 0
    };
    let Some(end) = inside.find(closes) else { return Some(&text[start..]) };
    // In `4 * 6 = \boxed{24}` the box holds only the claimed result.
    let is_result = inside[..end].trim().parse::<f64>().is_ok()
        && text[..start].trim_end_matches([' ', '$']).ends_with('=');
    Some(if is_result { &text[..text.len() - inside.len() + end + 1] } else { &inside[..end] })
}
