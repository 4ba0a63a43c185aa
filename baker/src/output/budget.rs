//! How much of what is limited a game uses.

use serde::Serialize;

/// The use of one limited resource, such as a scene's RAM or the disc.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Budget {
    /// As the report and messages show it.
    pub name: String,
    /// In bytes. It may be over the limit.
    pub used: usize,
    /// In bytes.
    pub limit: usize,
}

impl Budget {
    pub(crate) fn new(name: impl Into<String>, used: usize, limit: usize) -> Self {
        Self { name: name.into(), used, limit }
    }

    /// The bytes by which it is over the limit, if it is.
    pub fn excess(&self) -> Option<usize> {
        (self.used > self.limit).then(|| self.used - self.limit)
    }

    /// Of the limit, rounded up. It may be over 100.
    pub fn percent(&self) -> usize {
        (self.used as u64 * 100).div_ceil(self.limit.max(1) as u64) as usize
    }
}
