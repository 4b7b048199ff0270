//! A sort for a few items. Each use of the standard library's compiles to about 6 kB of its own.

use std::cmp::Ordering;

/// A stable insertion sort, which is also the standard library's method for up to 20 items.
pub(crate) fn sort_few_by<T>(items: &mut [T], order: impl Fn(&T, &T) -> Ordering) {
    for mut at in 1..items.len() {
        while at > 0 && order(&items[at], &items[at - 1]).is_lt() {
            items.swap(at - 1, at);
            at -= 1;
        }
    }
}
