//! Results that are slow to make, kept under the hash of all that they are made from.

mod key;
pub(crate) mod pod;

use std::collections::{BTreeMap, HashMap};
use std::convert::Infallible;
use std::fs::{self, File};
use std::hash::Hash;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use self::key::key;
pub(crate) use self::key::{Digest, Hashed};

/// An entry that no bake has used for this long is removed.
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 3600);

/// The default keeps results in memory alone. A cache never fails a bake: an entry that is
/// damaged is made again, and one that cannot be written is done without.
#[derive(Default)]
pub struct Cache {
    folder: Option<PathBuf>,
    entries: Mutex<HashMap<blake3::Hash, Arc<OnceLock<Entry>>>>,
    runs: Mutex<BTreeMap<&'static str, usize>>,
}

struct Entry {
    bytes: Vec<u8>,
    is_on_disk: bool,
}

impl Cache {
    /// Reads what earlier bakes into `output` have left. Only [`Self::save`] writes.
    pub fn of_output(output: &Path) -> Self {
        Self::in_folder(output.join(".cache"))
    }

    pub(crate) fn in_folder(folder: PathBuf) -> Self {
        Self { folder: Some(folder), ..Self::default() }
    }

    /// How many times each kind of step has had to run, because its result was not here.
    pub fn runs(&self) -> BTreeMap<&'static str, usize> {
        self.runs.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// What `make` gives for `input`. It is a plain function, so that it can read nothing that is
    /// not in the key.
    pub(crate) fn step<I: Serialize, T: Serialize + DeserializeOwned>(
        &self,
        step: &'static str,
        input: &I,
        make: fn(&I) -> T,
    ) -> T {
        self.get(step, Digest::of(input), || make(input))
    }

    /// Like [`Self::step`], for one that has cached steps within it.
    pub(crate) fn outer_step<I: Serialize, T: Serialize + DeserializeOwned>(
        &self,
        step: &'static str,
        input: &I,
        make: fn(&I, &Self) -> T,
    ) -> T {
        self.get(step, Digest::of(input), || make(input, self))
    }

    /// What `make` gives, which must depend on nothing but `input`. It suits an input that is
    /// megabytes of samples, or that stands for a file.
    pub(crate) fn get<T: Serialize + DeserializeOwned>(
        &self,
        step: &'static str,
        input: impl Hash,
        make: impl FnOnce() -> T,
    ) -> T {
        let Ok(result) = self.try_get(step, input, || Ok::<_, Infallible>(make()));
        result
    }

    /// Like [`Self::get`]. An error is not kept.
    pub(crate) fn try_get<T: Serialize + DeserializeOwned, E>(
        &self,
        step: &'static str,
        input: impl Hash,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let key = key(step, input);
        let entry = self
            .entries
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(key)
            .or_default()
            .clone();
        let from_disk = |bytes| entry.get_or_init(|| Entry { bytes, is_on_disk: true });
        let known = entry.get().or_else(|| self.read(key).map(from_disk));
        if let Some(result) = known.and_then(|it| postcard::from_bytes(&it.bytes).ok()) {
            return Ok(result);
        }
        // No lock is held meanwhile, since a thread that waits within `make` takes up other work.
        let result = make()?;
        *self.runs.lock().unwrap_or_else(PoisonError::into_inner).entry(step).or_default() += 1;
        if let Ok(bytes) = postcard::to_stdvec(&result) {
            entry.get_or_init(|| Entry { bytes, is_on_disk: false });
        }
        Ok(result)
    }

    /// Like [`Self::try_get`], for a step that learns what it reads only as it runs. A new result
    /// takes the place of one that is no longer current.
    pub(crate) fn renewed<T: Serialize + DeserializeOwned, E>(
        &self,
        step: &'static str,
        input: impl Hash,
        is_current: impl Fn(&T) -> bool,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let key = key(step, input);
        let known = self.read(key).and_then(|it| postcard::from_bytes(&it).ok()).filter(is_current);
        let is_on_disk = known.is_some();
        let result = known.map_or_else(make, Ok)?;
        if let Ok(bytes) = postcard::to_stdvec(&result) {
            let entry = Arc::new(Entry { bytes, is_on_disk }.into());
            self.entries.lock().unwrap_or_else(PoisonError::into_inner).insert(key, entry);
        }
        Ok(result)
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
                Some(Entry { bytes, is_on_disk }) if !(*is_on_disk && path.exists()) => {
                    write(folder, &path, *key, bytes)
                }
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
            let result = cache.get("test", key, || made);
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
