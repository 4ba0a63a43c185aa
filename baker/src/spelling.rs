//! Finding the name that was meant.

/// A name of more bytes than this was not typed by hand.
const LONGEST_NAME: usize = 128;
/// A vocabulary offers this many names on each side of a typed one, in each of its two orders.
const NEIGHBOURS: usize = 12;

/// The first of `known` that is nearest to `typed`, if it is near enough to have been meant.
pub(crate) fn nearest<'a>(
    typed: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    if typed.len() > LONGEST_NAME {
        return None;
    }
    let typed = typed.to_lowercase();
    let length = typed.chars().count();
    let (mut best, mut too_far) = (None, length.div_ceil(3) + 1);
    for name in known {
        if !name.is_empty()
            && name.chars().count().abs_diff(length) < too_far
            && let distance = strsim::osa_distance(&typed, &name.to_lowercase())
            && distance < too_far
        {
            (best, too_far) = (Some(name), distance);
        }
    }
    best
}

/// Names that a project may have thousands of. One rename can then make thousands of errors, so a
/// suggestion must not look at every name.
#[derive(Default)]
pub(crate) struct Vocabulary {
    names: Vec<String>,
    /// Each name in lower case with its index, sorted: as it is written, and backwards.
    orders: [Vec<(String, usize)>; 2],
}

impl Vocabulary {
    pub(crate) fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut seen = std::collections::HashSet::new();
        let mut names: Vec<String> = names.into_iter().map(Into::into).collect();
        names.retain(|name| seen.insert(name.clone()));
        let mut orders = [Vec::new(), Vec::new()];
        for (index, name) in names.iter().enumerate() {
            orders.iter_mut().zip(keys(name)).for_each(|(order, key)| order.push((key, index)));
        }
        orders.iter_mut().for_each(|order| order.sort_unstable());
        Self { names, orders }
    }

    /// In the order given, each once.
    pub(crate) fn names(&self) -> &[String] {
        &self.names
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        let (order, key) = (&self.orders[0], name.to_lowercase());
        let alike = order[order.partition_point(|it| it.0 < key)..].iter();
        alike.take_while(|it| it.0 == key).any(|it| self.names[it.1] == name)
    }

    /// The names that share the longest start or end with `typed`, or all if they are few. A slip
    /// leaves one of the two as it was.
    pub(crate) fn near(&self, typed: &str) -> Vec<&str> {
        if self.names.len() <= 4 * NEIGHBOURS {
            return self.names.iter().map(String::as_str).collect();
        }
        let mut indices = Vec::new();
        for (order, key) in self.orders.iter().zip(keys(typed)) {
            let place = order.partition_point(|it| it.0 < key);
            let around = order[place.saturating_sub(NEIGHBOURS)..].iter().take(2 * NEIGHBOURS);
            indices.extend(around.map(|it| it.1));
        }
        indices.sort_unstable();
        indices.dedup();
        indices.into_iter().map(|index| self.names[index].as_str()).collect()
    }
}

fn keys(name: &str) -> [String; 2] {
    let lower = name.to_lowercase();
    let backwards = lower.chars().rev().collect();
    [lower, backwards]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_anywhere_in_a_name_is_found_among_thousands_by_looking_at_few() {
        let trees = (0..3000).map(|number| format!("Tree.{number:04}"));
        let vocabulary = Vocabulary::new(trees.chain(["Scenery".into()]));
        let slips = [
            ("Tre.1234", "Tree.1234"),
            ("tree_2999", "Tree.2999"),
            ("Xcenery", "Scenery"),
            ("Scenrey", "Scenery"),
            ("SCENER", "Scenery"),
        ];
        for (typed, meant) in slips {
            let near = vocabulary.near(typed);
            assert!(near.len() <= 4 * NEIGHBOURS);
            assert_eq!(nearest(typed, near), Some(meant));
        }
        assert_eq!(nearest("Level", vocabulary.near("Level")), None);
        assert!(vocabulary.contains("Scenery") && !vocabulary.contains("scenery"));
    }
}
