//! A random cell, in a random place, and all the records that the loops need to draw it.

use bytemuck::{Pod, Zeroable};
use greybox_hal::gte::{self, Matrix};
use greybox_pack::math::{Angle, Quat, Rgb};
use greybox_pack::{Fixed, ObjectId};
use greybox_render::queue::{LightColors, Queue, Setup, Sighting, Visible};
use greybox_render::records::bones::BoneMatrices;
use greybox_render::records::cell::{
    Batch, BatchFlags, CellHead, Corners, Group, LitShade, Shades, Triple,
};
use greybox_render::records::material::{Material, MaterialFlags};
use greybox_render::records::room::Window;
use greybox_render::records::settings::Fog;
use greybox_render::scratch::{Depths, MeshState, Scratch};
use greybox_render::screen::{Bounds, CENTER};
use greybox_render::{Viewport, fog, loops, material};
use greybox_scene::records::{Object, ObjectFlags};

use super::matrix;
use crate::samples::Random;

pub(crate) const FOCAL_LENGTH: i32 = 208;
const UNIT_BITS: i32 = 9;
/// The cell is a rough sheet of this many points each way.
const SIDE: usize = 5;
pub(crate) const POINTS: usize = SIDE * SIDE;
const FIRST_SHADE: usize = 3;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Sample {
    pub queue: Queue,
    pub fog: Fog,
    pub fog_table: fog::Table,
    pub materials: [Material; 2],
    /// One that is drawn, and one that is not.
    pub objects: [Object; 2],
    pub bones: [BoneMatrices; 3],
    pub lit_shades: [LitShade; 64],
    pub colors: [u32; 64],
    pub body: [u32; 256],
}

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.bits(16) as u16 as usize % end
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn color(&mut self) -> u32 {
        self.bits(24) as u32 & 0xFF_FFFF
    }
}

fn address<T>(place: &T) -> u32 {
    core::ptr::from_ref(place) as u32
}

impl Sample {
    /// Its middle is between the two `depths`. Fills in all of the view's state but its list.
    pub(crate) fn make(&mut self, random: &mut Random, depths: [i32; 2], scratch: &mut Scratch) {
        let depth = depths[0] + random.below((depths[1] - depths[0]) as usize) as i32;
        self.make_materials(random, depth);
        let is_skinned = random.one_in(4);
        let spacing = 100 + random.below(500) as i32;
        self.make_body(random, spacing, is_skinned);
        self.make_state(random, is_skinned);

        let turn = Quat::from_yaw_pitch(Angle(random.bits(31)), Angle(random.bits(31)));
        let rotation = Matrix::from_columns(turn.axes().0.map(|axis| axis.to_q12()));
        let [x, y] = [(); 2].map(|()| (random.bits(8) * (depth + 600)) >> 8);
        let state = address(&self.queue.states[0]);
        self.queue.setups[1] =
            Setup { state, rotation, translation: [x, y, depth], lights: matrix(random) };
        self.bones = [(); 3].map(|()| BoneMatrices {
            rotation: bytemuck::cast(rotation),
            translation: [x + random.bits(6), y + random.bits(6), depth + random.bits(6)],
            lights: bytemuck::cast(matrix(random)),
            padding: [0; 3],
        });
        let nearest = depth - 4 * spacing - 200;
        let sighting =
            Sighting::new(size_of::<Setup>() as u32, nearest, !random.one_in(3), !random.one_in(3));
        self.queue.cells[0] = Visible { body: address(&self.body), sighting };

        self.objects[0].flags = ObjectFlags::ACTIVE | ObjectFlags::RENDERS;
        self.objects[1].flags = ObjectFlags::RENDERS;
        let view = &mut scratch.view;
        view.viewport = Bounds::around(Viewport::SCREEN.window());
        view.warp = 10 + random.below(15) as u32;
        view.materials = address(&self.materials);
        view.objects = address(&self.objects);
        view.fog_table = address(&self.fog_table);
        self.queue.attach(scratch);
        gte::set_projection(CENTER, FOCAL_LENGTH);
    }

    fn make_materials(&mut self, random: &mut Random, depth: i32) {
        let metres = |units: i32| Fixed::from_bits(units.max(0) << (16 - UNIT_BITS));
        let start = depth - 1500 + random.bits(11);
        let color = Rgb(if random.one_in(3) { 0 } else { random.color() });
        self.fog = Fog {
            color,
            start: metres(start),
            end: metres(start.max(0) + 500 + random.below(3000) as i32),
        };
        fog::fill(&mut self.fog_table, &self.fog);
        for material in &mut self.materials {
            *material = Material::zeroed();
            let is_textured = !random.one_in(3);
            material.flags.set(MaterialFlags::TEXTURED, is_textured);
            if random.one_in(4) {
                material.flags |= MaterialFlags::TRANSLUCENT;
                material.flags.set(MaterialFlags::GLOWS, random.one_in(2));
                material.page = 0x20;
            }
            if is_textured && random.one_in(4) {
                material.flags |= MaterialFlags::PIERCED;
                material.silhouette = u32::from(random.one_in(2)) * 0x4321_0000;
            }
            if is_textured && random.one_in(4) {
                material.window_size = [32, 64];
                material.state.uv_offset = u32::from(random.one_in(2)) * 0x0305_0305;
            }
            material::prepare(material, color, true);
        }
    }

    fn make_body(&mut self, random: &mut Random, spacing: i32, is_skinned: bool) {
        let mut body = heapless::Vec::<u32, 256>::new();
        let mut put = |words: &[u32]| body.extend_from_slice(words).expect("the body is too long");
        put(&[bytemuck::cast(CellHead::new(FIRST_SHADE, 2))]);
        let roughness = 2 + random.below(7) as u32;
        let points: [[i16; 3]; POINTS + 2] = core::array::from_fn(|index| {
            let along = |step: usize| (step as i32 - 2) * spacing;
            [along(index % SIDE), along(index / SIDE), 0]
                .map(|it| (it + random.bits(roughness)) as i16)
        });
        // Each is its positions and its shades.
        let groups: &[(usize, usize)] =
            if is_skinned { &[(7, 9), (10, 5), (8, 13)] } else { &[(POINTS, 27)] };
        let mut first = 0;
        for (bone, &(positions, shades)) in groups.iter().enumerate() {
            let last = u32::from(bone + 1 == groups.len()) * Group::LAST;
            let threes = u32::from(shades % 3 == 0 && random.one_in(2)) * Group::THREES;
            let bone = is_skinned.then_some(bone);
            put(&[bytemuck::cast(Group::new(positions, shades, bone, last | threes))]);
            for [a, b, c] in points[first..].as_chunks().0.iter().take(positions.div_ceil(3)) {
                let triple =
                    Triple { xy: [a, b, c].map(|it| [it[0], it[1]]), z: [a[2], b[2], c[2], 0] };
                put(bytemuck::cast_ref::<_, [u32; 5]>(&triple));
            }
            first += positions;
        }
        for (index, material) in self.materials.iter().enumerate() {
            let is_textured = material.flags.contains(MaterialFlags::TEXTURED);
            let mut flags = BatchFlags::from_bits_retain(random.below(4) as u8);
            flags.set(BatchFlags::LONG, !flags.contains(BatchFlags::BENT) && random.below(2) == 0);
            flags.set(BatchFlags::TEXTURED, is_textured);
            let batch = Batch {
                flags,
                triangles: 12,
                bytes: 8 * flags.face_bytes() as u16,
                edge: (3 * spacing / 2 + (2 << roughness)) as u16,
                bias: random.bits(7) as i16,
                material: index as u16,
                owner: [ObjectId::NONE, ObjectId(0), ObjectId(1)]
                    [random.below(9).saturating_sub(6)],
            };
            put(bytemuck::cast_ref::<_, [u32; 3]>(&batch));
            for square in 8 * index..8 * (index + 1) {
                let a = square / (SIDE - 1) * SIDE + square % (SIDE - 1);
                let positions = [a, a + 1, a + SIDE, a + SIDE + square % 2];
                let flags = random.bits(32) as u32
                    & ((u32::from(is_textured) * Corners::WARPS) | Corners::BACKING);
                put(&[Corners::new(positions, 4 + random.below(10) as u32, flags).0]);
                if is_textured {
                    let mut uv = || random.bits(16) as u32 & 0x7F7F;
                    let [a, b, c, d] = [uv(), uv(), uv(), uv()];
                    let d = if square % 2 == 0 { c } else { d };
                    put(&[a | 0x1234_0000, b | 0x0056_0000, c | d << 16]);
                }
                let [a, b, c, d] = [(); 4].map(|()| random.below(27));
                let d = if square % 2 == 0 { c } else { d };
                put(&[Shades::new([a, b, c, d], random.bits(5) as i8).0]);
            }
        }
        self.body[..body.len()].copy_from_slice(&body);
    }

    fn make_state(&mut self, random: &mut Random, is_skinned: bool) {
        self.colors = [(); 64].map(|()| random.color());
        self.lit_shades = [(); 64].map(|()| LitShade {
            normal_xy: [(); 2].map(|()| random.bits(13) as i16),
            color: random.vector(8).map(|it| it as u8),
            normal_z: random.bits(8) as i8,
        });
        let ambient = random.vector(12).map(|it| it + 2048);
        let beams = matrix(random);
        let glow = if is_skinned { &loops::LIGHT } else { &loops::LIGHT_WITH_GLOW };
        let shading = random.below(4);
        let is_lit = shading >= 2;
        let shade_loops =
            [0, loops::TINT.address(), loops::LIGHT.address(), glow.address()][shading];
        let headroom = [(); 4].map(|()| random.below(4097) as u16);
        self.queue.light_colors[0] = LightColors { ambient, beams, shade_loops, headroom };
        let brightens = shading != 0 && random.one_in(4);
        let [dx, dy, dz] = if random.one_in(2) { random.vector(8) } else { [0; 3] };
        let [left, top] = [(); 2].map(|()| random.bits(6) as i16 - 40);
        let narrow = Window { left, top, right: left + 90, bottom: top + 70 };
        self.queue.states[0] = MeshState {
            depths: Depths {
                shift: UNIT_BITS as u32 - 4,
                fog_shift: fog::shift(&self.fog, UNIT_BITS),
                safe: FOCAL_LENGTH,
                fine_near: [10 << 8, 150 << 8][random.below(2)],
                sorting_span: 1 << UNIT_BITS,
                unit_bits: UNIT_BITS,
            },
            offset_xy: dx + (dy << 16),
            offset_z: dz,
            flip: -i32::from(random.one_in(3)),
            window: Bounds::around(if random.one_in(3) {
                narrow
            } else {
                Viewport::SCREEN.window()
            }),
            reach_factor: 3 << loops::REACH_BITS,
            hiding_fog: if random.one_in(2) { fog::NEARLY_WHOLE } else { u32::MAX },
            project_loop: if dx | dy | dz == 0 { &loops::project } else { &loops::project_shifted }
                .address(),
            shade_loops: if brightens { loops::BRIGHTEN.address() } else { shade_loops },
            shades: if is_lit { address(&self.lit_shades) } else { address(&self.colors) },
            shade_bits: 2 + u32::from(is_lit),
            glows: address(&self.colors),
            light_colors: address(&self.queue.light_colors[0]),
            bones: u32::from(is_skinned) * address(&self.bones),
        };
    }
}
