//! The twin of `faces.s`, `packets.s` and `fog.s`.

use greybox_hal::gte;
use greybox_pack::math::Rgb;
use greybox_render::loops::{FLAT_AREA_IN_FOG, SAFE_PIXELS, SMALLEST_PIXELS, SORTING_SHARE_BITS};
use greybox_render::material::{BLEND_ADD, BLEND_MASK};
use greybox_render::queue::Sighting;
use greybox_render::records::cell::{Batch, BatchFlags, Corners};
use greybox_render::records::material::{Material, MaterialFlags};
use greybox_render::scratch::{MeshState, ViewState};
use greybox_render::screen::Bounds;
use greybox_render::{fog, order};

use super::list::Drawing;
use super::sample::Sample;

const COLOR: u32 = 0xFF_FFFF;
const GOURAUD: u32 = 0x10;
const TEXTURED: u32 = 0x04;
const BLENDED: u32 = 0x02;
/// Of [`Bounds::sides`].
const LEFT_OR_ABOVE: u32 = 0b1100;

#[derive(Clone, Copy, Default)]
pub(crate) struct Corner {
    /// In view space, in the splitter's units.
    pub position: [i32; 3],
    pub screen: u32,
    pub depth: u32,
    pub color: u32,
    pub uv: u32,
    /// Only the splitter has it.
    pub code: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Face {
    /// A triangle's fourth repeats its third.
    pub corners: [Corner; 4],
    pub is_quad: bool,
    pub flags: Corners,
    pub bias: i32,
    /// The palette and the page, in the top halves.
    pub attributes: [u32; 2],
}

/// Draws the faces of one batch.
pub(crate) struct Pen<'a> {
    pub sample: &'a Sample,
    pub view: &'a ViewState,
    pub state: &'a MeshState,
    pub batch: Batch,
    pub material: &'a Material,
    is_mirrored: bool,
    pub drawing: &'a mut Drawing,
}

/// One less for a negative number, as the loops have it.
pub(crate) fn magnitude(value: i32) -> u32 {
    (value ^ value >> 31) as u32
}

impl Face {
    /// The pixels of its two diagonals, along X and along Y.
    pub(crate) fn pixels(&self) -> u32 {
        let [a, b, c, d] = self.corners.map(|it| it.screen);
        let between = |way: u32| magnitude((way as i16).into()) + magnitude(way as i32 >> 16);
        between(a.wrapping_sub(d)) + between(b.wrapping_sub(c))
    }

    fn shared_sides(&self, bounds: Bounds) -> u32 {
        self.corners.iter().fold(!0, |all, it| all & bounds.sides(it.screen))
    }
}

impl<'a> Pen<'a> {
    pub(crate) fn new(
        sample: &'a Sample,
        view: &'a ViewState,
        batch: Batch,
        is_mirrored: bool,
        drawing: &'a mut Drawing,
    ) -> Self {
        let (state, material) =
            (&sample.queue.states[0], &sample.materials[usize::from(batch.material)]);
        Self { sample, view, state, batch, material, is_mirrored, drawing }
    }

    /// Positive from the front. A mirrored face's is one less.
    fn area(&self, [a, b, c]: [&Corner; 3]) -> i32 {
        gte::signed_area(a.screen, b.screen, c.screen) ^ -i32::from(self.is_mirrored)
    }

    pub(crate) fn hides(&self, face: &Face) -> bool {
        self.batch.flags.contains(BatchFlags::HIDES) && face.flags.0 & Corners::BACKING != 0
    }

    /// False if the face is left for the splitter. `reach` is zero for a batch that is all in view.
    /// A face is surely turned away if its first triangle's area is under `sure_area`.
    pub(crate) fn draw_unless_near(&mut self, face: &Face, reach: u32, sure_area: i32) -> bool {
        let [a, b, c, _] = &face.corners;
        let area = self.area([a, b, c]);
        let is_turned = area < sure_area - if a.depth < reach { face.pixels() as i32 } else { 0 };
        // Only the sides that the first corner is beyond, and only one pair of them.
        let is_before = self.state.window.sides(a.screen) & LEFT_OR_ABOVE != 0;
        let sides = if is_before { LEFT_OR_ABOVE } else { !LEFT_OR_ABOVE };
        let mut outside = face.shared_sides(self.state.window) & sides;
        if a.depth >= reach {
            outside *= u32::from(reach != 0 && area > 0);
        } else if face.corners.iter().any(|it| (it.depth as i32) < self.state.depths.safe) {
            return face.corners.iter().all(|it| it.depth == 0)
                || face.shared_sides(self.view.viewport) != 0;
        } else if outside == 0
            && (face.pixels() >= SAFE_PIXELS || !is_turned && self.needs_cutting(face))
        {
            return false;
        }
        self.drawing.tally.outside += u32::from(outside != 0);
        if outside == 0 && !is_turned {
            self.draw(face);
        }
        true
    }

    fn needs_cutting(&self, face: &Face) -> bool {
        let [a, b, c, d] = face.corners.map(|it| it.depth as i32);
        let (span, sum) = (magnitude(a - d) + magnitude(b - c), (a + b + c + d) as u32);
        let bends =
            face.flags.0 & Corners::WARPS != 0 && face.pixels() * span > self.view.warp * sum;
        let misleads = self.hides(face)
            && span > self.state.depths.sorting_span
            && span << SORTING_SHARE_BITS > sum;
        face.pixels() >= SMALLEST_PIXELS && (bends || misleads)
    }

    /// Draws whichever of its triangles face the eye.
    pub(crate) fn draw(&mut self, face: &Face) {
        let (mut face, mirror) = (*face, i32::from(self.is_mirrored));
        let [a, b, c, d] = face.corners;
        let mut area = self.area([&a, &b, &c]);
        if area <= 0 {
            area += mirror;
        }
        if area <= 0 {
            area = -(self.area([&d, &b, &c]) + mirror);
            if area <= 0 || !face.is_quad {
                return;
            }
            (face.corners[0].screen, face.corners[0].depth) = (b.screen, b.depth);
            self.drawing.tally.second_only += 1;
        }
        self.sort(face, area);
    }

    /// Draws a face that faces the eye, and has twice this area.
    pub(crate) fn sort(&mut self, face: Face, area: i32) {
        let depths = face.corners.map(|it| it.depth);
        let key = match face.flags.0 & Corners::BACKING {
            0 => depths.iter().sum(),
            _ => 4 * depths.iter().fold(0, |most, &it| it.max(most)),
        };
        let depth =
            (key >> self.state.depths.shift) as i32 + i32::from(self.batch.bias) + face.bias;
        self.write(face, area, order::slot(depth).min(self.view.last_slot as i32) as usize);
    }

    /// Each corner's entry of the fog's table, and whether the face has one colour.
    fn fog(&self, face: &Face, area: i32) -> ([u32; 4], bool) {
        let entry = |twice_depth: u32| {
            let index = (twice_depth << (fog::DEPTH_BITS - 1) >> self.state.depths.fog_shift) / 4;
            self.sample.fog_table[(index as usize).min(self.sample.fog_table.len() - 1)]
        };
        let is_fogged = self.sample.queue.cells[0].sighting.0 & Sighting::FOGGED != 0;
        let is_flat = area < FLAT_AREA_IN_FOG && !self.has_shaped_haze();
        let entries = match is_flat {
            true => [entry(face.corners[1].depth + face.corners[2].depth); 4],
            false => face.corners.map(|it| entry(2 * it.depth)),
        };
        match is_fogged && entries != [0; 4] {
            true => (entries, is_flat),
            false => ([0; 4], area >> face.flags.flat_bits() == 0),
        }
    }

    /// Whether the material is textured, and the fog would add colour to it.
    fn takes_color(&self) -> bool {
        let flags = self.material.flags;
        flags.contains(MaterialFlags::TEXTURED)
            && !flags.contains(MaterialFlags::GLOWS)
            && self.sample.fog.color != Rgb::BLACK
    }

    fn has_shaped_haze(&self) -> bool {
        self.takes_color() && self.material.silhouette != 0
    }

    fn write(&mut self, mut face: Face, area: i32, slot: usize) {
        let material = self.material;
        let is_translucent = material.flags.contains(MaterialFlags::TRANSLUCENT);
        if is_translucent {
            self.unfold(&mut face);
        }
        let (entries, is_flat) = self.fog(&face, area);
        if entries.iter().all(|&it| it > self.state.hiding_fog) {
            self.drawing.tally.hidden += 1;
            return;
        }
        if material.state.suffix != 0 {
            self.drawing.add(slot, &[(material.state.suffix, !0)]);
        }
        face.corners.iter_mut().for_each(|it| it.uv += material.state.uv_offset & 0xFFFF);
        let shading = if is_flat { 0 } else { GOURAUD };
        if self.has_shaped_haze() && entries != [0; 4] {
            self.unfold(&mut face);
            let page = face.attributes[1] & !(BLEND_MASK << 16) | BLEND_ADD << 16;
            let shape = Face { attributes: [material.silhouette, page], ..face };
            self.polygon(slot, &shape, entries, GOURAUD | TEXTURED | BLENDED);
        } else if self.takes_color() && !material.flags.contains(MaterialFlags::PIERCED) {
            // A first corner that is partly in fog speaks for the rest.
            let deciding = if (1..fog::OPAQUE).contains(&(entries[0] >> 24)) {
                &entries[..1]
            } else {
                &entries
            };
            if deciding.iter().any(|it| it & COLOR != 0) {
                self.unfold(&mut face);
                self.polygon(slot, &face, entries, shading | BLENDED);
                self.drawing.tally.hazed += 1;
            }
        }

        gte::set_far_color(material.state.far_color);
        let colors = [0, 1, 2, 3].map(|it| {
            gte::fade(face.corners[if is_flat { 1 } else { it }].color, entries[it] >> 20)
        });
        let texture = u32::from(material.flags.contains(MaterialFlags::TEXTURED)) * TEXTURED;
        self.polygon(
            slot,
            &face,
            colors,
            shading | texture | (u32::from(is_translucent) * BLENDED),
        );
        if is_translucent || material.window_size != [0; 2] {
            self.drawing.add(slot, &[(material.state.prefix, !0)]);
            self.drawing.tally.wrapped += 1;
        }
        self.drawing.drawn += 1 + u32::from(face.is_quad);
        *if is_flat { &mut self.drawing.tally.flat } else { &mut self.drawing.tally.smooth } += 1;
    }

    /// Drops a second triangle that is turned away.
    fn unfold(&self, face: &mut Face) {
        let [_, b, c, d] = face.corners;
        face.is_quad &= self.area([&d, &b, &c]) < 0;
    }

    fn polygon(&mut self, slot: usize, face: &Face, colors: [u32; 4], kind: u32) {
        let command = 0x20 | u32::from(face.is_quad) << 3 | kind;
        let mut words = heapless::Vec::<(u32, u32), 12>::new();
        for (index, corner) in face.corners[..3 + usize::from(face.is_quad)].iter().enumerate() {
            let color =
                (colors[index] & COLOR | command << 24, if index == 0 { !0 } else { COLOR });
            let texel =
                face.attributes.get(index).map_or((corner.uv, 0xFFFF), |it| (corner.uv | it, !0));
            words.extend(Some(color).filter(|_| index == 0 || kind & GOURAUD != 0));
            words.extend([(corner.screen, !0)]);
            words.extend(Some(texel).filter(|_| kind & TEXTURED != 0));
        }
        self.drawing.add(slot, &words);
    }
}
