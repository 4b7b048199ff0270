//! How a job reports to whoever runs it, without knowing about a terminal.

/// Hears about a job while it runs.
pub(crate) trait Observer: Sync {
    /// Something that the user should know, but that is not part of the results.
    fn notice(&self, _text: &str) {}

    /// A stage begins, of so many `unit`s if that is known.
    fn begin(&self, _total: Option<u64>, _unit: &'static str) {}

    fn advance(&self, _done: u64) {}
}

/// Hears nothing.
impl Observer for () {}
