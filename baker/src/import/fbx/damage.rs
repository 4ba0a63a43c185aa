//! What `ufbx` finds wrong with a file, in words for its user.

use std::path::Path;

use ufbx::{ErrorType, Scene, WarningType};

use super::{MAX_DEPTH, MAX_MEMORY_BYTES};
use crate::diagnostic::{Diagnostic, Diagnostics};

/// What `ufbx` says where it names no cause.
const UNEXPLAINED: &str = "Failed to load";
const CURE: &str = "export the model again";

pub(super) fn damaged(what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("not valid FBX: {what}")).cure(CURE)
}

pub(super) fn unreadable(error: ufbx::Error) -> Diagnostic {
    match error.type_ {
        ErrorType::Unknown if error.description == UNEXPLAINED => damaged(
            "a record is garbled, cut short or nested too deep, or a face has a vertex that does not exist",
        ),
        ErrorType::NodeDepthLimit => {
            Diagnostic::error(format!("the model's nodes are nested more than {MAX_DEPTH} deep"))
                .cure("flatten the hierarchy in your modelling tool")
        }
        ErrorType::MemoryLimit => {
            let most = MAX_MEMORY_BYTES >> 20;
            Diagnostic::error(format!("reading the model takes more than {most} MiB")).cure(CURE)
        }
        ErrorType::UnsupportedVersion => {
            Diagnostic::error(format!("FBX version {} cannot be read", error.info()))
                .cure("export the model as FBX 2020 or older")
        }
        _ => damaged(error.description.to_lowercase()),
    }
}

/// Of the flaws that `ufbx` has read past, those that can change the model.
pub(super) fn report_flaws(scene: &Scene, path: &Path, diagnostics: &mut Diagnostics) {
    for warning in &scene.metadata.warnings {
        let flaw = match warning.type_ {
            WarningType::UnsupportedVersion => "its version of FBX is unknown",
            WarningType::BadBase64Content => "an embedded file is garbled",
            WarningType::DuplicateObjectId => "two of its objects have the same ID",
            _ => continue,
        };
        let problem = Diagnostic::warning(format!("the model may look wrong, since {flaw}"));
        diagnostics.push(problem.in_file(path).cure(CURE));
    }
}
