//! Figures that the report and the budgets share.

use serde::Serialize;

/// How many bytes of a memory a scene uses, and how many it may.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Usage {
    pub(crate) used: usize,
    pub(crate) limit: usize,
}
