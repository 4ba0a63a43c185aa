//! The canvases' packets, which are kept from frame to frame.
//!
//! Each element has a block for each frame buffer, which starts by setting the GPU's offset and
//! clipping. Moving or clipping an element rewrites those three words, and only one that looks
//! different is drawn again. A frame in which nothing has moved keeps the old list.

mod painter;

use greybox_pack::math::Rgb;
use greybox_pack::sections::InPlace;
use greybox_render::Renderer;
use greybox_render::flat::{self, BlockWriter, Layer};

use self::painter::{Painter, Shade, multiply};
use crate::Ui;
use crate::records::{CanvasFlags, Element, ElementFlags, LARGEST, Lists, Piece, Point};

/// An element's words: two that say what it was drawn from, then its block.
const VERSION: usize = 0;
const SHADE: usize = 1;
const BLOCK: usize = 2;
const _: () = assert!(BLOCK + flat::HEAD_WORDS == Element::HEAD_WORDS as usize);
const _: () = assert!(Piece::DITHER == flat::DITHER);

/// The packets of a scene's canvases, for both frame buffers.
pub struct Overlay<'a> {
    halves: [Half<'a>; 2],
}

struct Half<'a> {
    words: &'a mut [u32],
    /// Of the canvases, when it was last brought up to date.
    revision: u32,
    /// Theirs, when its layers were last made.
    last_move: u32,
    /// What is under the fade, and over it.
    layers: [Layer; 2],
}

/// What an element hands down to those inside it.
#[derive(Clone, Copy)]
struct Context {
    x: i32,
    y: i32,
    /// Left, top, right and bottom.
    clip: [i32; 4],
    shade: Shade,
}

struct Pass<'p, 'a> {
    lists: &'p Lists<InPlace<'a>>,
    words: &'p mut [u32],
    buffer_y: i32,
    layer: Layer,
}

impl<'a> Overlay<'a> {
    /// `carve` takes words from the arena.
    #[inline(never)]
    pub fn new(ui: &Ui, carve: &mut dyn FnMut(usize) -> &'a mut [u32]) -> Self {
        let memory = carve(2 * ui.lists.elements.last().map_or(0, |last| last.packets.range().end));
        let halves: [_; 2] = memory.split_at_mut(memory.len() / 2).into();
        let half = |words: &'a mut [u32]| {
            let drawing = ui.lists.elements.iter().filter(|it| !it.packets.is_empty());
            drawing.for_each(|element| words[element.packets.start as usize + VERSION] = 0);
            Half { words, revision: 0, last_move: 0, layers: Default::default() }
        };
        Self { halves: halves.map(half) }
    }

    /// Adds the canvases to the list that `renderer` has just built for the buffer at `buffer_y`.
    #[inline(never)]
    pub fn draw(&mut self, ui: &Ui, renderer: &mut Renderer, buffer_y: u16) {
        let half = &mut self.halves[usize::from(buffer_y != 0)];
        if half.revision != ui.revision() {
            if half.last_move != ui.last_move || !half.repaint(ui) {
                half.update(ui, buffer_y);
            }
            half.revision = ui.revision();
        }
        renderer.lay_over(half.layers[0], half.words, false);
        renderer.lay_over(half.layers[1], half.words, true);
    }
}

impl Half<'_> {
    /// Draws the elements that look different where they lie. False if that has broken a layer.
    #[inline(never)]
    fn repaint(&mut self, ui: &Ui) -> bool {
        let is_newer = |it: &&Element| it.version.wrapping_sub(self.revision) as i32 > 0;
        let mut changed = ui.lists.elements.iter().filter(is_newer);
        changed.all(|element| {
            let [version, shade, block @ ..] = &mut self.words[element.packets.range()] else {
                return true;
            };
            // One that is hidden, or has never been drawn, is in no layer.
            if *version == 0 || !element.flags.contains(ElementFlags::SHOWN) {
                return true;
            }
            *version = element.version;
            flat::rewrite(block, |block| {
                redraw(&ui.lists, element, Shade::from_bits(*shade), block)
            })
        })
    }

    #[inline(never)]
    fn update(&mut self, ui: &Ui, buffer_y: u16) {
        self.last_move = ui.last_move;
        let clip = [0, 0, Point::SCREEN.x.into(), Point::SCREEN.y.into()];
        let screen = Context { x: 0, y: 0, clip, shade: Shade { tint: Rgb::WHITE, opacity: 256 } };
        let mut pass = Pass {
            lists: &ui.lists,
            words: self.words,
            buffer_y: buffer_y.into(),
            layer: Layer::default(),
        };
        self.layers = Default::default();
        for canvas in &*ui.lists.canvases {
            let layer =
                &mut self.layers[usize::from(canvas.flags.contains(CanvasFlags::ABOVE_FADE))];
            pass.layer = *layer;
            pass.visit(canvas.root.index(), canvas.root.index() + 1, &screen);
            *layer = pass.layer;
        }
    }
}

impl Pass<'_, '_> {
    /// Goes through the siblings from `index` up to `end`, and all that is inside them.
    fn visit(&mut self, mut index: usize, end: usize, outer: &Context) {
        while index < end {
            let element = &self.lists.elements[index];
            if let Some(context) = outer.inside(element) {
                if !element.packets.is_empty() {
                    self.add(element, &context);
                }
                if index + 1 < element.end.index() {
                    self.visit(index + 1, element.end.index(), &context);
                }
            }
            index = element.end.index();
        }
    }

    #[inline(always)]
    fn add(&mut self, element: &Element, context: &Context) {
        // From farther off nothing of it can show, and the GPU's offset would wrap.
        let is_near = |at: i32, most: i16, screen: i16| {
            (at + i32::from(most)) as u32 <= (2 * most + screen) as u32
        };
        if !is_near(context.x, LARGEST.x, Point::SCREEN.x)
            || !is_near(context.y, LARGEST.y, Point::SCREEN.y)
        {
            return;
        }
        let (start, block) =
            (element.packets.start as usize, &mut self.words[element.packets.range()]);
        if (block[VERSION], block[SHADE]) != (element.version, context.shade.bits()) {
            redraw(self.lists, element, context.shade, &mut block[BLOCK..]);
            (block[VERSION], block[SHADE]) = (element.version, context.shade.bits());
        }
        let ([left, top, right, bottom], down) = (context.clip, self.buffer_y);
        let (offset, clip) =
            ([context.x, context.y + down], [left, top + down, right, bottom + down]);
        self.layer.append(self.words, start + BLOCK, offset, clip);
    }
}

#[inline(never)]
fn redraw(lists: &Lists<InPlace>, element: &Element, shade: Shade, block: &mut [u32]) {
    let mut painter = Painter { block: BlockWriter::new(block), shade };
    if element.flags.contains(ElementFlags::WRITES) {
        painter.text(lists, &lists.texts[usize::from(element.text)], element.color);
    } else {
        lists.pieces[element.pieces.range()].iter().for_each(|it| painter.piece(it, element.color));
    }
    painter.block.finish();
}

impl Context {
    /// None if nothing of the element, or inside it, shows.
    #[inline(always)]
    fn inside(&self, element: &Element) -> Option<Self> {
        if element.flags & (ElementFlags::VISIBLE | ElementFlags::OUT_OF_SIGHT)
            != ElementFlags::VISIBLE
        {
            return None;
        }
        let corner = element.rect.corner;
        let mut inner =
            Self { x: self.x + i32::from(corner.x), y: self.y + i32::from(corner.y), ..*self };
        if element.flags.contains(ElementFlags::CLIPS) {
            let (Point { x, y }, size) = (element.window.corner, element.window.size);
            let (x, y, [left, top, right, bottom]) =
                (inner.x + i32::from(x), inner.y + i32::from(y), self.clip);
            inner.clip = [
                left.max(x),
                top.max(y),
                right.min(x + i32::from(size.x)),
                bottom.min(y + i32::from(size.y)),
            ];
            if inner.clip[0] >= inner.clip[2] || inner.clip[1] >= inner.clip[3] {
                return None;
            }
        }
        if element.tint != Rgb::WHITE || element.opacity != Element::OPAQUE {
            let opacity = (self.shade.opacity * u32::from(element.opacity)) >> 8;
            inner.shade = Shade { tint: multiply(self.shade.tint, element.tint), opacity };
        }
        Some(inner).filter(|it| it.shade.opacity > 0)
    }
}
