//! A project's own tests.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::json::{Catalog, Field, Node, Reader, Rules, Session, Slot, choice, record, within};
use super::project::short_name;
use super::{Content, FilePath, Object, Project};
use crate::diagnostic::{Diagnostic, Diagnostics, Spanned};
use crate::features::Components;
use crate::features::scripting::fields::{LuaBehaviour, LuaBehaviours, ScriptPath};

const TICKS: Rules = within(1.0, 10_000_000.0);

record! {
    /// The contents of a `tests/*.test.json` file.
    pub struct ReplayTest as "test" {
        /// What is pressed.
        input: Option<Recording>;
        /// The scene to start in; by default the project's first.
        scene: Option<Spanned<String>>;
        /// Runs on an object of its own in every scene. It fails the test with `assert` or `error`,
        /// and passes it with `Application.Quit()`.
        script: Option<Spanned<ScriptPath>>;
        /// Text that the log must hold, in this order.
        log: Vec<String>;
        /// The numbers of ticks after which the picture must match its golden image.
        screenshots: Vec<u32>, TICKS;
        /// How much a pixel's red, green or blue may differ from the golden image's.
        tolerance: u32, within(0.0, 255.0);
        /// How many ticks to run. By default it ends once it has passed, and fails ten seconds
        /// after the last input or screenshot.
        ticks: Option<u32>, TICKS;
        /// Another test, whose memory card this one starts with.
        after: Option<Spanned<String>>;
        /// What is in the controller ports.
        pad: TestPad;
    }
}

choice! {
    /// The kind of controller that a test plugs in.
    pub enum TestPad {
        Analog = "analog",
        Digital = "digital",
    }
}

/// The input that a test plays back.
#[derive(Clone, Debug, PartialEq)]
pub enum Recording {
    /// An input file that exists.
    File(PathBuf),
    /// The lines of one, written in place.
    Lines(Vec<String>),
}

impl Field for Recording {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        match node {
            Node::StringLit(_) => FilePath::read(node, slot, reader).map(|it| Self::File(it.0)),
            Node::Array(_) => Vec::read(node, slot, reader).map(Self::Lines),
            _ => reader.wrong_type::<Self, _>(node, slot),
        }
    }

    fn label() -> String {
        "an input file's path, or a list of its lines".into()
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        json!({"anyOf": [String::schema(rules, catalog), Vec::<String>::schema(rules, catalog)]})
    }
}

/// Each test in the project's `tests` folder with its name and file. One comes after any that it
/// follows, and otherwise they are in order of name.
pub fn tests(
    project: &Project,
    diagnostics: &mut Diagnostics,
) -> Vec<(String, PathBuf, ReplayTest)> {
    let files = fs::read_dir(project.folder.join("tests")).into_iter().flatten().flatten();
    let is_test = |path: &PathBuf| path.to_string_lossy().to_lowercase().ends_with(".test.json");
    let mut paths: Vec<_> = files.map(|it| it.path()).filter(is_test).collect();
    paths.sort();
    let mut session = Session::new(diagnostics);
    let read = |path: &Path| Some((short_name(path), path.to_owned(), session.read_file(path)?));
    let mut waiting: Vec<(String, _, ReplayTest)> =
        paths.iter().map(PathBuf::as_path).filter_map(read).collect();
    let names: Vec<_> = waiting.iter().map(|it| it.0.clone()).collect();
    let mut ordered: Vec<(String, _, _)> = Vec::new();
    while let Some(ready) = waiting.iter().position(|(_, _, test)| {
        test.after.as_ref().is_none_or(|after| ordered.iter().any(|it| it.0 == after.value))
    }) {
        ordered.push(waiting.remove(ready));
    }
    for after in waiting.iter().filter_map(|it| it.2.after.as_ref()) {
        let problem = match names.contains(after) {
            true => Diagnostic::error(format!("the test \"{}\" can never run first", after.value))
                .cure("tests cannot follow each other in a circle"),
            false => Diagnostic::error(format!("no test is named \"{}\"", after.value))
                .among(after, names.iter().map(String::as_str)),
        };
        diagnostics.push(problem.at(&after.span));
    }
    let scenes: Vec<_> = project.settings.scenes.iter().map(|it| short_name(&it.0)).collect();
    for scene in
        ordered.iter().filter_map(|it| it.2.scene.as_ref()).filter(|it| !scenes.contains(it))
    {
        let problem = Diagnostic::error(format!("no scene is named \"{}\"", scene.value));
        diagnostics.push(problem.at(&scene.span).among(scene, scenes.iter().map(String::as_str)));
    }
    ordered
}

impl ReplayTest {
    /// Makes the project start where the test does, and adds its script.
    pub fn prepare(&self, project: &mut Project) {
        let Content::Scenes(files) = &mut project.content else { return };
        files.sort_by_key(|file| self.scene.as_ref().is_some_and(|first| first.value != file.name));
        let Some(script) = &self.script else { return };
        let behaviour = LuaBehaviour { script: script.clone(), ..LuaBehaviour::default() };
        let lua_behaviour = Some(LuaBehaviours(vec![behaviour]).into());
        let components = Box::new(Components { lua_behaviour, ..Components::default() });
        let tester = Object { name: "Test".into(), components, ..Object::default() };
        files.iter_mut().for_each(|file| file.scene.objects.push(tester.clone().into()));
    }
}
