//! `report.json` and `report.html`: the budgets, each scene's figures, and the warnings.

mod figures;
mod floor_plan;
mod page;
mod textures;

use serde_json::{Value, json};

pub(crate) use self::figures::Usage;
pub(crate) use self::floor_plan::{FloorPlan, Layer};
pub(crate) use self::textures::textures;
use crate::diagnostic::{Diagnostic, Diagnostics, Place, Severity};
use crate::document::{Region, Settings};
use crate::output::{BakedScene, Budget};

pub(crate) struct Report<'a> {
    pub settings: &'a Settings,
    pub serial: &'a str,
    pub boot_file: &'a str,
    pub scenes: &'a [BakedScene],
    /// For each scene, the RAM that the core and each feature's code take.
    pub code: &'a [Vec<(&'a str, usize)>],
    pub budgets: &'a [Budget],
    pub diagnostics: &'a Diagnostics,
}

impl Report<'_> {
    pub(crate) fn json(&self) -> String {
        let report = json!({
            "name": self.settings.name,
            "input": if self.settings.are_from_file() { "project" } else { "file" },
            "region": self.region(),
            "serial": self.serial,
            "boot_file": self.boot_file,
            "budgets": self.budgets,
            "scenes": self.scenes.iter().zip(self.code).map(|(scene, code)| figures(scene, code)).collect::<Value>(),
            "warnings": self.warnings(),
        });
        format!("{report:#}\n")
    }

    fn region(&self) -> &'static str {
        match self.settings.region {
            Region::NtscU => "ntsc_u",
            Region::NtscJ => "ntsc_j",
            Region::Pal => "pal",
        }
    }

    /// Files go by their names alone, so that the report does not depend on the project's place.
    fn warnings(&self) -> Vec<String> {
        let line = |Diagnostic { message, place, cure, .. }: &Diagnostic| {
            let file = match place {
                Place::Nowhere => None,
                Place::File(path) => path.file_name(),
                Place::Text(span) => span.source.path.file_name(),
            };
            let file = file.map(|name| format!("{}: ", name.display())).unwrap_or_default();
            let cure = cure.as_ref().map(|cure| format!(" ({cure})")).unwrap_or_default();
            format!("{file}{message}{cure}")
        };
        self.diagnostics.iter().filter(|one| one.severity == Severity::Warning).map(line).collect()
    }
}

fn figures(scene: &BakedScene, code: &[(&str, usize)]) -> Value {
    let users = scene.ram_users.iter().map(|(name, bytes)| json!({"name": name, "bytes": bytes}));
    let own = [
        ("name".to_owned(), json!(scene.name)),
        ("pack_bytes".to_owned(), json!(scene.pack.len())),
        ("ram_bytes".to_owned(), json!(scene.ram_bytes)),
        ("ram_users".to_owned(), users.collect()),
        (
            "code".to_owned(),
            code.iter().map(|(name, bytes)| json!({"name": name, "bytes": bytes})).collect(),
        ),
    ];
    own.into_iter().chain(scene.report.as_object().cloned().unwrap_or_default()).collect()
}
