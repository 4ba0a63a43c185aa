//! Canvases: layout, fonts and pictures are settled here, so that the console only draws them.

mod atlas;
mod canvas;
mod control;
mod element;
pub(crate) mod fields;
mod font;
mod fonts;
mod gauge;
mod layout;
mod names;
mod picture;
mod prompt;
mod strings;
mod surface;
mod text;
mod tree;

use std::collections::{HashMap, HashSet};

use glam::IVec2;
use greybox_pack::Run;
use greybox_pack::limits::RECORDS;
use greybox_ui::records::{ElementId, Extent, Follower, Lists, Point, Rect, Tween, UiSections};
use serde::Serialize;

use self::fields::{Insets, Neighbours};
use self::names::Directory;
use self::picture::Pictures;
use self::strings::Strings;
use self::tree::Tree;
use crate::diagnostic::{Diagnostic, Diagnostics, Spanned};
use crate::features::players::Prompts;
use crate::features::scripting::Survey;
use crate::fit::Ledger;
use crate::import::Importer;
use crate::lua::{Mention, Names};
use crate::scene::Context;
use crate::storage::Growing;
use crate::texture::{Sheet, TextureId, TextureSet};

/// Widgets come apart into several records each, which 16 bits must number.
const MOST_ELEMENTS: usize = 4000;
/// Besides the tweens and followers that are counted, such as for a tween that starts as one ends.
const SPARE_PLACES: usize = 32;

/// A scene's canvases, complete but for where their textures lie.
#[derive(Default)]
pub(crate) struct Plan {
    lists: Lists<Growing>,
    directory: Directory,
    /// The indices of the records that show a texture.
    textured_pieces: Vec<(usize, TextureId)>,
    textured_glyphs: Vec<(usize, TextureId)>,
    packet_words: u32,
}

/// What else in the scene shows or changes the canvases.
#[derive(Clone, Copy)]
pub(crate) struct Users<'a> {
    pub scripts: &'a Survey,
    pub prompts: &'a Prompts,
    /// For each cue that changes an element, the key of the string tables that it shows, if any.
    pub cues: &'a [Option<Spanned<String>>],
}

#[derive(Default)]
pub(crate) struct Canvases {
    pub sections: UiSections<Growing>,
    /// The RAM that they take besides their sections.
    pub work_bytes: usize,
    pub ram: Ledger,
    /// `None` if the scene has no canvas and no string.
    pub figures: Option<Figures>,
}

#[derive(Serialize)]
pub(crate) struct Figures {
    canvases: usize,
    glyphs: u32,
    packet_bytes: usize,
}

struct Builder<'b, 'a> {
    context: Context<'a>,
    scripts: &'b Survey,
    prompts: &'b Prompts,
    /// Whether scripts or cues can change the canvases.
    can_change_canvases: bool,
    /// The texts and names that scripts and cues give.
    mentions: Vec<Mention>,
    importer: &'b mut Importer,
    textures: &'b mut TextureSet,
    names: &'b mut Names,
    diagnostics: &'b mut Diagnostics,
    plan: Plan,
    strings: Strings,
    pictures: Pictures,
    /// Of each control so far in the canvas that is being added.
    neighbours: Vec<Neighbours>,
    /// Where each run of pieces that has been written is.
    runs: HashMap<Vec<PieceKey>, Run>,
}

/// A piece's bytes, and the texture that it shows.
type PieceKey = (Vec<u8>, Option<TextureId>);

impl Plan {
    /// `None` means that an error has been reported.
    pub(crate) fn new(
        context: Context,
        users: Users,
        importer: &mut Importer,
        textures: &mut TextureSet,
        names: &mut Names,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let Users { scripts, prompts, cues } = users;
        let (scene, built_in_prompt) =
            (&context.file.scene, prompts.are_needed.then(prompt::built_in_canvas));
        let canvases = scene.canvases.iter().map(|canvas| &canvas.0).chain(&built_in_prompt);
        let canvases: Vec<_> = canvases.collect();
        if canvases.is_empty() && context.project.settings.languages.0.is_empty() {
            return Some(Self::default());
        }
        let cued =
            cues.iter().flatten().map(|text| Mention { type_name: "KeyName", text: text.clone() });
        let mut builder = Builder {
            context,
            scripts,
            prompts,
            can_change_canvases: scripts.has_scripts || !cues.is_empty(),
            mentions: scripts.mentions.iter().cloned().chain(cued).collect(),
            importer,
            textures,
            names,
            diagnostics,
            plan: Self::default(),
            strings: Strings::default(),
            pictures: Pictures::default(),
            neighbours: Vec::new(),
            runs: HashMap::new(),
        };
        let mut tree = Tree::new(&canvases);
        builder.check_count("elements", tree.nodes().len(), MOST_ELEMENTS)?;
        builder.add_strings(&tree);
        builder.add_fonts(&tree)?;
        for root in &mut tree.roots {
            builder.lay_out(root);
            builder.add_canvas(root);
        }
        builder.add_handles();
        builder.check_prompts();
        builder.check_count("rectangles", builder.plan.lists.pieces.len(), RECORDS)?;
        builder.add_room_for_scripts(cues.len());
        Some(builder.plan)
    }

    /// An element that a cue changes.
    pub(crate) fn find(
        &self,
        name: &Spanned<String>,
        needs_text: bool,
        needs_value: bool,
    ) -> Result<ElementId, Diagnostic> {
        let id = self.directory.find(name)?;
        let element = &self.lists.elements[id.index()];
        let (lack, cure) = if needs_text && usize::from(element.text) >= self.lists.texts.len() {
            ("text", "name a text, or a control with a label")
        } else if needs_value && usize::from(element.gauge) >= self.lists.gauges.len() {
            ("value", "name a progress_bar or a slider")
        } else {
            return Ok(id);
        };
        Err(Diagnostic::error(format!("\"{}\" has no {lack}", name.value))
            .at(&name.span)
            .cure(cure))
    }

    pub(crate) fn bake(mut self, sheet: &Sheet) -> Canvases {
        let lists = &mut self.lists;
        for &(index, texture) in &self.textured_pieces {
            let (piece, place) = (&mut lists.pieces[index], &sheet[texture]);
            (piece.page, piece.palette) = (piece.page | place.page, place.palette);
            let origin = place.origin.as_u8vec2();
            piece.uv = piece.uv.map(|[u, v]| [u + origin.x, v + origin.y]);
        }
        for &(index, texture) in &self.textured_glyphs {
            let (glyph, place) = (&mut lists.glyphs[index], &sheet[texture]);
            glyph.texels += place.origin.x | place.origin.y << 8 | u32::from(place.palette) << 16;
            glyph.page = place.page;
        }
        if lists.bytes().all(<[u8]>::is_empty) {
            return Canvases::default();
        }
        let mut canvases = Vec::new();
        for list in lists.bytes() {
            let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &it| word << 8 | it as u32);
            canvases.push(list.len() as u32);
            canvases.extend(list.chunks(4).map(word));
        }
        let packet_bytes = 2 * 4 * self.packet_words as usize;
        let glyphs = lists.fonts.iter().map(|font| font.glyphs.length).sum();
        Canvases {
            ram: Ledger::of(
                "the canvases, with their fonts and strings",
                size_of_val(&*canvases) + packet_bytes,
            ),
            sections: UiSections { canvases },
            work_bytes: packet_bytes,
            figures: Some(Figures { canvases: lists.canvases.len(), glyphs, packet_bytes }),
        }
    }
}

impl Builder<'_, '_> {
    fn report(&mut self, problem: Diagnostic) {
        self.diagnostics.push(problem);
    }

    fn check_count(&mut self, what: &str, count: usize, most: usize) -> Option<()> {
        if count > most {
            let message =
                format!("the scene's canvases have {count} {what}, and the most is {most}");
            let problem = Diagnostic::error(message).cure("split them among several scenes");
            self.report(problem.in_file(&self.context.file.path));
        }
        (count <= most).then_some(())
    }

    fn add_bytes(&mut self, bytes: impl AsRef<[u8]>) -> Extent {
        let start = self.plan.lists.bytes.len();
        self.plan.lists.bytes.extend(bytes.as_ref());
        extent_from(start, &self.plan.lists.bytes)
    }

    /// Makes room for every named element to have each tween that the scripts speak of, and to
    /// follow an object. Each of the `cues` may start a tween too.
    fn add_room_for_scripts(&mut self, cues: usize) {
        let (lists, scripts) = (&mut self.plan.lists, self.scripts);
        if !self.can_change_canvases || lists.canvases.is_empty() {
            return;
        }
        let named: HashSet<_> = lists.handles.iter().map(|it| it.element.0).collect();
        let properties = [
            ("position", named.len()),
            ("color", named.len()),
            ("tint", named.len()),
            ("opacity", named.len()),
            ("value", lists.gauges.len()),
            ("reveal", lists.texts.len()),
        ];
        let said = properties.iter().filter(|it| scripts.strings.iter().any(|text| text == it.0));
        let tweens = if scripts.says(&["Tween"]) { said.map(|it| it.1).sum() } else { 0 };
        let followers = if scripts.says(&["Follow"]) { named.len() } else { 0 };
        let element = ElementId::NONE;
        let free = Tween { element, ..bytemuck::Zeroable::zeroed() };
        lists.tweens = vec![free; SPARE_PLACES + tweens + cues];
        let free = Follower { element, ..bytemuck::Zeroable::zeroed() };
        lists.followers.extend(vec![free; followers.max(SPARE_PLACES)]);
    }
}

/// A box on the screen, or within another.
#[derive(Clone, Copy, Debug, Default)]
struct Area {
    corner: IVec2,
    size: IVec2,
}

impl Area {
    fn sized(size: IVec2) -> Self {
        Self { corner: IVec2::ZERO, size }
    }

    fn inset(self, insets: Insets) -> Self {
        let size = (self.size - insets.total()).max(IVec2::ZERO);
        Self { corner: self.corner + insets.top_left, size }
    }

    /// A box within this one, with so many halves of the spare room before it.
    fn place(self, size: IVec2, halves: IVec2) -> Self {
        Self { corner: self.corner + (self.size - size) * halves / 2, size }
    }

    fn rect(self) -> Rect {
        Rect { corner: point(self.corner), size: point(self.size) }
    }
}

/// A console draws some columns of a sprite wrongly unless its width and its first texel are even.
/// An odd width therefore gains a clear column.
fn sprite_size(size: IVec2) -> IVec2 {
    size.with_x(size.x + size.x % 2)
}

/// What lies beyond 16 bits is far off the screen either way.
fn point(vector: IVec2) -> Point {
    let vector = vector.clamp(IVec2::splat(-16_000), IVec2::splat(16_000));
    Point::new(vector.x as i16, vector.y as i16)
}

fn extent_from<T>(start: usize, list: &[T]) -> Extent {
    Extent { start: start as u32, length: (list.len() - start) as u32 }
}
