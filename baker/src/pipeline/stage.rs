//! Slow stages of a scene's bake, which are skipped when only scripts have changed.

use bytemuck::{bytes_of, pod_read_unaligned};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Bake;
use super::pack::Sections;

/// What a stage leaves: the sections, the settings, the report as JSON, and its own result.
type Outcome<T> = (Vec<Box<[u8]>>, Vec<u8>, String, T);

impl Bake<'_> {
    /// Runs `stage`, or restores what it left the last time that all was the same. It may read the
    /// scene, the sections, what has been imported and what `more` describes, and may change only
    /// what an [`Outcome`] holds. One that has something to report is always run.
    pub(super) fn cached<T: Serialize + DeserializeOwned>(
        &mut self,
        more: &str,
        stage: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let written = format!("{:?}", (&self.file.scene, self.ticks_per_second, &self.report));
        let state = (self.sections.bytes(), bytes_of(&self.settings));
        let key = crate::cache::key::<T>((more, written, state, self.importer.digest()));
        if let Some::<Outcome<T>>((sections, settings, report, result)) = self.cache.find(key) {
            self.sections = Sections::from_bytes(sections.iter().map(|it| &**it));
            (self.settings, self.report) =
                (pod_read_unaligned(&settings), serde_json::from_str(&report).ok()?);
            return Some(result);
        }
        let reported = self.diagnostics.pushes();
        let result = stage(self)?;
        if self.diagnostics.pushes() == reported {
            let (sections, report) =
                (self.sections.bytes(), serde_json::to_string(&self.report).ok()?);
            self.cache.keep(key, &(&sections[..], bytes_of(&self.settings), report, &result));
        }
        Some(result)
    }
}
