//! A measured score, as people write it.

use crate::error::{Result, invalid};
use crate::text::quoted;

const LARGEST_SCORE: f64 = 1e9;

/// A number, perhaps with a decimal comma or a percent sign, or `true` or `false`.
pub(crate) fn read_score(text: &str) -> Result<f64> {
    if let Ok(flag) = text.to_ascii_lowercase().parse::<bool>() {
        return Ok(u8::from(flag).into());
    }
    let (digits, unit) =
        text.strip_suffix('%').map_or((text, 1.0), |digits| (digits.trim_end(), 100.0));
    if digits
        .split_once(',')
        .is_some_and(|(units, rest)| rest.len() == 3 && !matches!(units, "0" | "-0"))
    {
        return Err(invalid!(
            "the score {} may have a decimal comma or a thousands separator; write it with a point and no separator",
            quoted(text)
        ));
    }
    match digits.replace(',', ".").replace('−', "-").parse::<f64>() {
        Ok(score) if score.abs() <= LARGEST_SCORE => Ok(score / unit),
        Ok(score) if score.is_finite() => Err(invalid!(
            "the score {} is too large; scale the scores to within {LARGEST_SCORE}",
            quoted(text)
        )),
        _ => Err(invalid!("the score {} is not a number; correct or remove the row", quoted(text))),
    }
}
