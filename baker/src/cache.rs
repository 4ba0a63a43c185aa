//! Results that are slow to make, kept under the hash of all that they are made from.

use std::collections::HashMap;
use std::fs::{self, File};
use std::hash::{Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

/// An entry that no bake has used for this long is removed.
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 3600);

/// Another build of the baker may make other results from the same input.
static BUILD: LazyLock<Option<(u64, SystemTime)>> = LazyLock::new(|| {
    let program = fs::metadata(std::env::current_exe().ok()?).ok()?;
    Some((program.len(), program.modified().ok()?))
});

/// The default keeps results in memory alone. A cache never fails a bake: an entry that is
/// damaged is made again, and one that cannot be written is done without.
#[derive(Default)]
pub struct Cache {
    folder: Option<PathBuf>,
    entries: Mutex<HashMap<blake3::Hash, Arc<OnceLock<Vec<u8>>>>>,
}

struct Key(blake3::Hasher);

impl Hasher for Key {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        let hash = self.0.finalize();
        u64::from_le_bytes(*hash.as_bytes().first_chunk().unwrap_or(&[0; 8]))
    }
}

impl Cache {
    /// Reads what earlier bakes into `output` have left. Only [`Self::save`] writes.
    pub fn of_output(output: &Path) -> Self {
        Self { folder: Some(output.join(".cache")), ..Self::default() }
    }

    /// What `make` gives, which must depend on nothing but `key`.
    pub(crate) fn get<T: Serialize + DeserializeOwned>(
        &self,
        key: impl Hash,
        make: impl Fn() -> T,
    ) -> T {
        let key = self::key::<T>(key);
        let entry = self.entry(key);
        let bytes = entry.get_or_init(|| self.read(key).unwrap_or_else(|| encode(&make())));
        postcard::from_bytes(bytes).unwrap_or_else(|_| make())
    }

    pub(crate) fn find<T: DeserializeOwned>(&self, key: blake3::Hash) -> Option<T> {
        let entry = self.entry(key);
        let bytes = entry.get().or_else(|| self.read(key).map(|bytes| entry.get_or_init(|| bytes)));
        postcard::from_bytes(bytes?).ok()
    }

    pub(crate) fn keep(&self, key: blake3::Hash, value: &impl Serialize) {
        self.entry(key).get_or_init(|| encode(value));
    }

    fn entry(&self, key: blake3::Hash) -> Arc<OnceLock<Vec<u8>>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone()
    }

    fn read(&self, key: blake3::Hash) -> Option<Vec<u8>> {
        let mut file = fs::read(self.folder.as_ref()?.join(key.to_hex().as_str())).ok()?;
        let checksum = file.split_off(file.len().checked_sub(blake3::OUT_LEN)?);
        (blake3::keyed_hash(key.as_bytes(), &file) == checksum[..]).then_some(file)
    }

    /// Writes the entries that have been used, and removes those long unused.
    pub fn save(&self) {
        let Some(folder) = &self.folder else { return };
        if folder.is_symlink() || fs::create_dir_all(folder).is_err() {
            return;
        }
        let now = SystemTime::now();
        for (key, entry) in &*self.entries.lock().unwrap_or_else(PoisonError::into_inner) {
            let path = folder.join(key.to_hex().as_str());
            let _ = match entry.get() {
                Some(bytes) if self.read(*key).is_none() => write(folder, &path, *key, bytes),
                _ if path.is_symlink() => Ok(()),
                _ => File::options().write(true).open(path).and_then(|it| it.set_modified(now)),
            };
        }
        for file in fs::read_dir(folder).into_iter().flatten().flatten() {
            let used = file.metadata().and_then(|it| it.modified());
            // Other programs name files by hashes too, so only the checksum shows that it is ours.
            let key = blake3::Hash::from_hex(file.file_name().as_encoded_bytes());
            if used.is_ok_and(|it| it + KEPT_FOR < now)
                && key.is_ok_and(|key| self.read(key).is_some())
            {
                let _ = fs::remove_file(file.path());
            }
        }
    }
}

/// Of a result of type `T` that is made from `inputs`.
pub(crate) fn key<T>(inputs: impl Hash) -> blake3::Hash {
    let mut hasher = Key(blake3::Hasher::new());
    (env!("CARGO_PKG_VERSION"), *BUILD, std::any::type_name::<T>(), inputs).hash(&mut hasher);
    hasher.0.finalize()
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).unwrap_or_default()
}

fn write(folder: &Path, path: &Path, key: blake3::Hash, bytes: &[u8]) -> io::Result<()> {
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.write_all(blake3::keyed_hash(key.as_bytes(), bytes).as_bytes())?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_result_is_not_made_again_unless_its_key_or_its_file_has_changed() {
        let output = tempfile::tempdir().unwrap();
        let ask = |key: &str, made: u32| {
            let cache = Cache::of_output(output.path());
            let result = cache.get(key, || made);
            cache.save();
            result
        };
        assert_eq!([ask("a", 1), ask("a", 2), ask("b", 3)], [1, 1, 3]);
        for file in fs::read_dir(output.path().join(".cache")).unwrap() {
            let mut bytes = fs::read(file.as_ref().unwrap().path()).unwrap();
            bytes[0] ^= 4;
            fs::write(file.unwrap().path(), bytes).unwrap();
        }
        assert_eq!([ask("a", 4), ask("a", 5)], [4, 4]);
    }
}
