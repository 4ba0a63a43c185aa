//! Which of the user's assets take a scene's RAM.

use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub struct Ledger {
    bytes: BTreeMap<String, usize>,
    total: usize,
}

impl Ledger {
    /// Divides the growth to `total` bytes among `shares`, each a name and a weight, and gives it.
    /// With no shares, it is left for the next charge.
    pub fn charge(&mut self, total: usize, shares: &[(String, usize)]) -> usize {
        let growth = total - self.total;
        let mut weights: u64 = shares.iter().map(|it| it.1 as u64).sum();
        for (name, weight) in shares.iter().filter(|it| it.1 > 0) {
            let share = ((total - self.total) as u64 * *weight as u64 / weights) as usize;
            *self.bytes.entry(name.clone()).or_default() += share;
            self.total += share;
            weights -= *weight as u64;
        }
        growth
    }

    /// These and `others`, the largest first.
    pub fn users(self, others: Vec<(String, usize)>) -> Vec<(String, usize)> {
        let mut users: Vec<_> = self.bytes.into_iter().chain(others).collect();
        users.retain(|&(_, bytes)| bytes > 0);
        users.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
        users
    }
}
