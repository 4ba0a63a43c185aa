//! Which of the user's assets take a scene's RAM.

use std::collections::BTreeMap;

/// Bytes of RAM, by what the report calls their user.
#[derive(Clone, Default)]
pub(crate) struct Ledger {
    bytes: BTreeMap<String, usize>,
    total: usize,
}

impl Ledger {
    pub(crate) fn of(user: &str, bytes: usize) -> Self {
        let mut ledger = Self::default();
        ledger.add(user, bytes);
        ledger
    }

    pub(crate) fn add(&mut self, user: &str, bytes: usize) {
        *self.bytes.entry(user.into()).or_default() += bytes;
        self.total += bytes;
    }

    /// Divides `bytes` among `shares`, each a user and a weight. With no shares it adds nothing.
    pub(crate) fn add_shares(&mut self, mut bytes: usize, shares: &[(String, usize)]) {
        let mut weights: u64 = shares.iter().map(|it| it.1 as u64).sum();
        for (user, weight) in shares.iter().filter(|it| it.1 > 0) {
            let share = (bytes as u64 * *weight as u64 / weights) as usize;
            self.add(user, share);
            bytes -= share;
            weights -= *weight as u64;
        }
    }

    /// Counts the part of `total` that is not yet in the ledger as `user`'s, and returns it.
    pub(crate) fn add_rest(&mut self, user: &str, total: usize) -> usize {
        let rest = total - self.total;
        self.add(user, rest);
        rest
    }

    pub(crate) fn sum<'a>(ledgers: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut sum = Self::default();
        for (user, &bytes) in ledgers.into_iter().flat_map(|it| &it.bytes) {
            sum.add(user, bytes);
        }
        sum
    }

    /// These and `others`, the largest first.
    pub(crate) fn users(self, others: Vec<(String, usize)>) -> Vec<(String, usize)> {
        let mut users: Vec<_> = self.bytes.into_iter().chain(others).collect();
        users.retain(|&(_, bytes)| bytes > 0);
        users.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
        users
    }
}
