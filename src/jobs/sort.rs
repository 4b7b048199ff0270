//! One sort for the short lists. Each `sort_by_key` would be compiled apart, at about 6 kB.

/// A stable sort. All its keys have one type, so its callers share the code that orders them.
pub(crate) fn sort_few<T>(items: &mut [T], key: impl FnMut(&T) -> u64) {
    items.sort_by_cached_key(key);
}
