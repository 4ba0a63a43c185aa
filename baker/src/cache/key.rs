//! Hashes of what a step reads.

use std::hash::{Hash, Hasher};
use std::io::BufWriter;
use std::ops::Deref;
use std::sync::LazyLock;

use serde::Serialize;

use crate::document::files::{Stamp, stamp};

/// Another build of the baker may make other results from the same input.
static BUILD: LazyLock<Option<Stamp>> = LazyLock::new(|| stamp(&std::env::current_exe().ok()?));

/// Stands for a value in a step's input.
#[derive(Clone, Copy, Hash, Serialize)]
pub(crate) struct Digest([u8; blake3::OUT_LEN]);

impl Digest {
    pub(crate) fn of(value: &impl Serialize) -> Self {
        let mut hasher = blake3::Hasher::new();
        postcard::to_io(value, BufWriter::new(&mut hasher)).expect("a hasher takes any bytes");
        Self(hasher.finalize().into())
    }
}

/// A large value that is part of many inputs, and is hashed only once.
#[derive(Serialize)]
pub(crate) struct Hashed<T> {
    #[serde(skip)]
    value: T,
    digest: Digest,
}

impl<T: Serialize> Hashed<T> {
    pub(crate) fn new(value: T) -> Self {
        Self { digest: Digest::of(&value), value }
    }
}

impl<T> Deref for Hashed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// Of the result that a step makes from `input`.
pub(crate) fn key(step: &str, input: impl Hash) -> blake3::Hash {
    let mut hasher = Blake3(blake3::Hasher::new());
    (env!("CARGO_PKG_VERSION"), *BUILD, step, input).hash(&mut hasher);
    hasher.0.finalize()
}

struct Blake3(blake3::Hasher);

impl Hasher for Blake3 {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        let hash = self.0.finalize();
        u64::from_le_bytes(*hash.as_bytes().first_chunk().unwrap_or(&[0; 8]))
    }
}
