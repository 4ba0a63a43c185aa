//! The project file.

use std::path::PathBuf;

use serde_json::Value;

use super::json::{Catalog, Field, Node, REQUIRED, Reader, Rules, Slot, choice, record, within};
use super::{Actions, Loading};
use crate::diagnostic::{Diagnostic, Spanned};
use crate::features::audio::fields::{MusicTrack, NamedSound, PathOr};
use crate::features::saves::fields::Save;
use crate::features::ui::fields::{FileOr, Named, StringTable};

const MAX_NAME_BYTES: usize = 100;

record! {
    /// The settings in `greybox.json`.
    pub struct Settings as "project" checked by check {
        /// Names the output files and, without a `serial`, the saves. It is the folder's name by
        /// default, but a game that uses `Save` must set one of the two.
        name: String;
        /// The scene files. The game starts in the first.
        scenes: Vec<Spanned<ScenePath>>, REQUIRED;
        /// The game's title on the disc; `name` by default.
        title: Option<Spanned<String>>;
        /// The consoles that the disc is for, which sets the video rate: 50 a second for `pal`,
        /// otherwise 60.
        region: Region;
        /// The product code: four letters and five digits, such as `GBOX-00001`.
        serial: Option<Spanned<String>>;
        /// Whether game logic runs at the video rate or at half of it.
        tick_rate: TickRate;
        /// Names for buttons and axes, for scripts and players to ask for.
        actions: Actions;
        /// Each language's string table, or the path of its file. The first is the default.
        languages: Named<FileOr<StringTable>>;
        /// What scripts may use.
        lua: LuaLimits;
        /// The tracks on the disc.
        music: Vec<Spanned<PathOr<MusicTrack>>>;
        /// Sounds that every scene can play by name.
        sounds: Vec<Spanned<PathOr<NamedSound>>>;
        /// The fade and the progress screen between scenes.
        loading: Loading;
        /// The title, icon and size of the game's saves.
        save: Save;
    }
}

record! {
    /// The limits of a scene's scripts.
    pub struct LuaLimits as "lua" {
        /// The heap that they share, in KiB. By default it is 256, or what the scripts evidently
        /// need if that is more or RAM is short. A scene without scripts takes none of it.
        heap_kib: Option<u32>, within(16.0, 1536.0);
        /// How many CPU cycles one callback may take before it counts as endless.
        callback_cycles: u32 = 100_000_000, within(1e6, 2e9);
    }
}

impl Settings {
    /// Whether they are a project file's, and not those implied by one scene or model.
    pub(crate) fn are_from_file(&self) -> bool {
        self.scenes.iter().any(|scene| !scene.span.bytes.is_empty())
    }

    /// 60, or 50 for PAL, or half of that.
    pub fn ticks_per_second(&self) -> u32 {
        let video_rate = if self.region == Region::Pal { 50 } else { 60 };
        if self.tick_rate == TickRate::Half { video_rate / 2 } else { video_rate }
    }
}

choice! {
    /// The consoles that a disc is for.
    pub enum Region {
        NtscU = "ntsc_u",
        NtscJ = "ntsc_j",
        Pal = "pal",
    }
}

choice! {
    /// Whether game logic runs on every video frame, or on every second one.
    pub enum TickRate {
        Full = "full",
        Half = "half",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ScenePath(pub PathBuf);

impl Field for ScenePath {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        let Node::StringLit(text) = node else { return reader.wrong_type::<Self, _>(node, slot) };
        reader.locate(node, &text.value).map(Self)
    }

    fn label() -> String {
        "a scene's path".into()
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        String::schema(rules, catalog)
    }
}

/// `name` changed as little as it takes to be a plain file name on every system.
pub fn file_safe(name: &str) -> String {
    let name = name[..name.floor_char_boundary(MAX_NAME_BYTES)].trim_matches(['.', ' ']);
    name.replace(|letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter), "_")
}

fn check(settings: &Settings, node: &Node, reader: &mut Reader) {
    let safe = file_safe(&settings.name);
    if safe != settings.name {
        let problem = Diagnostic::error("\"name\" must be usable as a file name")
            .cure(format!("use \"{safe}\", and put the full name in \"title\""));
        reader.report_member(node, "name", problem);
    }
    if settings.scenes.is_empty() {
        let problem = Diagnostic::error("the project has no scenes");
        reader.report_member(node, "scenes", problem.cure("list at least one scene file"));
    }
    if settings.serial.as_ref().is_some_and(|serial| !is_serial(serial)) {
        let problem = Diagnostic::error("\"serial\" is not four letters and five digits");
        reader.report_member(node, "serial", problem.cure("write it like \"GBOX-00001\""));
    }
}

fn is_serial(text: &str) -> bool {
    let code = text.replace(['-', '_', '.'], "").into_bytes();
    code.len() == 9
        && code[..4].iter().all(u8::is_ascii_alphabetic)
        && code[4..].iter().all(u8::is_ascii_digit)
}
