//! The part of a reply that its tags or its box mark as the answer.

/// The last tag that is used, and not just mentioned as in "between <answer> and </answer>".
fn last_tag(text: &str, tag: &str) -> Option<usize> {
    let starts = text.rmatch_indices('<').map(|(at, _)| at);
    starts.into_iter().find(|&at| {
        text.as_bytes()[at..]
            .get(..tag.len())
            .is_some_and(|found| found.eq_ignore_ascii_case(tag.as_bytes()))
            && !is_mentioned(&text[..at], &text[at + tag.len()..])
    })
}

fn is_mentioned(before: &str, after: &str) -> bool {
    let after = after.strip_prefix('`').unwrap_or(after);
    after.starts_with(" tag") || after.starts_with(" and </") || before.ends_with("> and ")
}

/// The part of a reply that its tags or its box mark as the answer, or else all of it.
pub(super) fn marked_part(reply: &str) -> &str {
    let mut text = reply.trim();
    if let Some(end) =
        last_tag(text, "</think>").map(|at| at + "</think>".len()).filter(|&end| end < text.len())
    {
        text = &text[end..];
    }
    if let Some(start) = last_tag(text, "<answer>") {
        text = &text[start + "<answer>".len()..];
        text = &text[..last_tag(text, "</answer>").unwrap_or(text.len())];
    }
    boxed(text).unwrap_or(text).trim()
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
