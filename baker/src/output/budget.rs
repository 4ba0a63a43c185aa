//! How much of what is limited a game uses.

use serde::Serialize;

/// In bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Budget {
    pub name: String,
    pub used: usize,
    pub limit: usize,
}

impl Budget {
    pub(crate) fn new(name: impl Into<String>, used: usize, limit: usize) -> Self {
        Self { name: name.into(), used, limit }
    }

    pub fn excess(&self) -> Option<usize> {
        (self.used > self.limit).then(|| self.used - self.limit)
    }

    pub fn percent(&self) -> usize {
        (self.used as u64 * 100).div_ceil(self.limit.max(1) as u64) as usize
    }
}
