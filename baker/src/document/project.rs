//! From what the user names on the command line to a whole project.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::folder::Listing;
use super::json::Session;
use super::settings::file_safe;
use super::{ScenePath, Settings, files};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::features::Scene;
use crate::import::blend;

const PROJECT_FILE: &str = "greybox.json";
const MODEL_EXTENSIONS: [&str; 5] = ["gltf", "glb", "blend", "fbx", "obj"];

/// All that a bake reads from JSON, with every default filled in.
#[derive(Clone, Debug, PartialEq)]
pub struct Project {
    /// The folder that holds the input.
    pub folder: PathBuf,
    /// Its `name` is never empty, and is safe as a file name.
    pub settings: Settings,
    pub(crate) named_by: NamedBy,
    /// Its scenes, or the one model that it shows.
    pub content: Content,
}

/// Where a project's name comes from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum NamedBy {
    Settings,
    /// This project file gives no name.
    Folder(PathBuf),
    /// There is no project file, only a scene or a model.
    File,
}

/// What there is to bake.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// At least one, with distinct names. The first starts.
    Scenes(Vec<SceneFile>),
    /// A model alone, for the viewer.
    Model(PathBuf),
}

#[derive(Clone, Debug, PartialEq)]
pub struct SceneFile {
    /// The file's name up to the first dot.
    pub name: String,
    pub path: PathBuf,
    pub scene: Scene,
}

/// Loads a project folder, its `greybox.json`, one scene or one model.
///
/// A bad value is reported and replaced by its default, so that the bake can go on to find the
/// remaining errors. `Some` therefore does not mean that `diagnostics` has no errors.
pub fn project(input: &Path, diagnostics: &mut Diagnostics) -> Option<Project> {
    Listing::forget_all();
    blend::forget_outcomes();
    let path = diagnostics.take(input_file(input))?;
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut session = Session::new(diagnostics);
    let mut settings = Settings { name: short_name(&path), ..Settings::default() };
    let mut named_by = NamedBy::File;
    let content = if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(PROJECT_FILE)) {
        settings = session.read_file(&path)?;
        named_by = NamedBy::Settings;
        if settings.name.is_empty() {
            named_by = NamedBy::Folder(path.clone());
            settings.name = short_name(&folder.canonicalize().unwrap_or_default());
        }
        Content::Scenes(scenes(&settings, &mut session)?)
    } else if files::extension(&path) == "json" {
        settings.scenes.push(ScenePath(path.clone()).into());
        Content::Scenes(scenes(&settings, &mut session)?)
    } else {
        Content::Model(path.clone())
    };
    settings.name = file_safe(&settings.name);
    if settings.name.is_empty() {
        settings.name = "game".into();
    }
    Some(Project { folder: folder.to_owned(), settings, named_by, content })
}

/// The nearest folder with a project file, from `folder` upwards, as a canonical path.
pub fn enclosing_project(folder: &Path) -> Option<PathBuf> {
    let folder = folder.canonicalize().ok()?;
    folder.ancestors().find(|it| it.join(PROJECT_FILE).is_file()).map(Path::to_owned)
}

fn input_file(input: &Path) -> Result<PathBuf, Diagnostic> {
    const CURE: &str =
        "name a project folder, a *.scene.json file, or a glTF, GLB, .blend, FBX or OBJ model";
    if input.is_dir() {
        return files::locate(&input.join(PROJECT_FILE)).map_err(|_| {
            Diagnostic::error(format!("the folder has no {PROJECT_FILE}")).in_file(input).cure(CURE)
        });
    }
    let path = files::locate(input).map_err(|missing| match &missing.cure {
        Some(cure) if cure.starts_with("did you mean") => missing,
        _ => missing.cure(CURE),
    })?;
    let extension = files::extension(&path);
    if extension == "json" || MODEL_EXTENSIONS.contains(&extension.as_str()) {
        Ok(path)
    } else {
        Err(Diagnostic::error("this kind of file cannot be baked").in_file(path).cure(CURE))
    }
}

fn scenes(settings: &Settings, session: &mut Session) -> Option<Vec<SceneFile>> {
    let mut names = HashSet::new();
    let mut scenes = Vec::new();
    for listed in &settings.scenes {
        let (name, path) = (short_name(&listed.0), listed.0.clone());
        if !names.insert(name.clone()) {
            let problem = Diagnostic::error(format!("two scenes are named \"{name}\""))
                .cure("a scene's name is its file name up to the first dot; rename one");
            session.diagnostics.push(problem.at(&listed.span));
        } else if let Some(scene) = session.read_file(&path) {
            scenes.push(SceneFile { name, path, scene });
        }
    }
    (!scenes.is_empty()).then_some(scenes)
}

/// A file's name up to the first dot.
pub(crate) fn short_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.split('.').find(|part| !part.is_empty()).unwrap_or_default().to_owned()
}
