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

use std::collections::HashMap;

use glam::IVec2;
use greybox_pack::limits::RECORDS;
use greybox_pack::scene::Run;
use greybox_pack::ui::{ElementId, Extent, Follower, Lists, Point, Rect, SCRIPT_SLOTS, Tween};
use serde_json::json;

use self::fields::{Insets, Neighbours};
use self::names::Directory;
use self::picture::Pictures;
use self::strings::Strings;
use self::tree::Tree;
use crate::diagnostic::{Diagnostic, Spanned};
use crate::features::scripting::Survey;
use crate::pipeline::Bake;
use crate::pipeline::pack::Growing;
use crate::texture::{Sheet, TextureId, TextureSet};

/// Widgets come apart into several records each, which 16 bits must number.
const MOST_ELEMENTS: usize = 4000;

/// A scene's canvases, complete but for where their textures lie.
#[derive(Default)]
pub struct Plan {
    lists: Lists<Growing>,
    directory: Directory,
    /// The indices of the records that show a texture.
    textured_pieces: Vec<(usize, TextureId)>,
    textured_glyphs: Vec<(usize, TextureId)>,
    packet_words: u32,
}

struct Builder<'b, 'a> {
    bake: &'b mut Bake<'a>,
    textures: &'b mut TextureSet,
    plan: Plan,
    scripts: &'a Survey,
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
    pub fn new(bake: &mut Bake, textures: &mut TextureSet) -> Option<Self> {
        let (scene, built_in_prompt) = (&bake.file.scene, prompt::built_in_canvas(bake));
        let canvases = scene.canvases.iter().map(|canvas| &canvas.0).chain(&built_in_prompt);
        let canvases: Vec<_> = canvases.collect();
        if canvases.is_empty() && bake.project.settings.languages.0.is_empty() {
            return Some(Self::default());
        }
        let mut builder = Builder {
            scripts: bake.survey,
            bake,
            textures,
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
        builder.add_room_for_scripts();
        Some(builder.plan)
    }

    /// An element that a timeline changes.
    pub fn find(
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

    pub fn bake(mut self, bake: &mut Bake, sheet: &Sheet) {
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
            return;
        }
        for list in lists.bytes() {
            let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &it| word << 8 | it as u32);
            bake.sections.canvases.push(list.len() as u32);
            bake.sections.canvases.extend(list.chunks(4).map(word));
        }
        bake.arena_words += 2 * self.packet_words as usize;
        let figures = json!({
            "canvases": lists.canvases.len(),
            "glyphs": lists.fonts.iter().map(|font| font.glyphs.length).sum::<u32>(),
            "packet_bytes": 8 * self.packet_words,
        });
        bake.report.insert("ui".into(), figures);
    }
}

impl Builder<'_, '_> {
    fn report(&mut self, problem: Diagnostic) {
        self.bake.diagnostics.push(problem);
    }

    fn check_count(&mut self, what: &str, count: usize, most: usize) -> Option<()> {
        if count > most {
            let message =
                format!("the scene's canvases have {count} {what}, and the most is {most}");
            let problem = Diagnostic::error(message).cure("split them among several scenes");
            self.report(problem.in_file(&self.bake.file.path));
        }
        (count <= most).then_some(())
    }

    fn add_bytes(&mut self, bytes: impl AsRef<[u8]>) -> Extent {
        let start = self.plan.lists.bytes.len();
        self.plan.lists.bytes.extend(bytes.as_ref());
        extent_from(start, &self.plan.lists.bytes)
    }

    fn add_room_for_scripts(&mut self) {
        let lists = &mut self.plan.lists;
        if self.scripts.can_change_canvases && !lists.canvases.is_empty() {
            let element = ElementId::NONE;
            lists.tweens = vec![Tween { element, ..bytemuck::Zeroable::zeroed() }; SCRIPT_SLOTS];
            let free = Follower { element, ..bytemuck::Zeroable::zeroed() };
            lists.followers.extend([free; SCRIPT_SLOTS]);
        }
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
