//! The `'` that keeps a spreadsheet from running a CSV cell as a formula.

/// Whether a spreadsheet could run this text. Text that looks already guarded is guarded again, so
/// that [`unguard`] always restores the original.
pub(super) fn needs_guard(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    let starts = bare.starts_with(['\t', '\r'])
        || bare.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    starts && !bare.trim().parse::<f64>().is_ok_and(f64::is_finite)
}

/// Undoes the formula guard.
pub(super) fn unguard(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(text)
}
