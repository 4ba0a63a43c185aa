//! The renderer's assembly loops against plain Rust that does the same.

use bytemuck::Zeroable;
use greybox_hal::gte::{self, Matrix, command, data};
use greybox_hal::scratchpad;
use greybox_pack::mesh::{BatchFlags, LitShade, Triple};
use greybox_render::loops::{self, Shading};
use greybox_render::scratch::Scratch;

use crate::samples::Random;

const COLOR: u32 = 0x00FF_FFFF;
const SLOTS: usize = 256;

fn scratch() -> &'static mut Scratch {
    // SAFETY: each test claims it once, and nothing else runs meanwhile.
    let scratch: &mut Scratch = unsafe { scratchpad::claim() };
    *scratch = Scratch::zeroed();
    scratch
}

fn matrix(random: &mut Random) -> Matrix {
    Matrix::from_rows([(); 3].map(|()| random.vector(12)))
}

fn address<T>(place: *const T) -> u32 {
    place as u32 & COLOR
}

/// Draws one parallelogram or triangle, and checks its packet word by word.
fn check_face(random: &mut Random, is_careful: bool, shading: Shading, flags: BatchFlags) {
    let (is_quad, is_textured) =
        (flags.contains(BatchFlags::QUADS), flags.contains(BatchFlags::TEXTURED));
    let (scratch, count) = (scratch(), 3 + usize::from(is_quad));
    let (mut table, mut packet) = ([COLOR; SLOTS], [0_u32; 32]);
    let [a, b, c] = [(); 3].map(|()| [160 + random.bits(7), 120 + random.bits(7)]);
    let screen = [a, b, c, [b[0] + c[0] - a[0], b[1] + c[1] - a[1]]].map(|[x, y]| gte::pair(x, y));
    let colors = [(); 4].map(|()| random.bits(32) as u32 & COLOR);
    for (corner, index) in [9, 2, 61, 30].into_iter().enumerate() {
        scratch.vertices.screen[index] = screen[corner];
        scratch.vertices.depth[index].z = (2000 + random.bits(8)) as u16;
        scratch.vertices.depth[index].fog = (2048 + 16 * random.bits(8)) as u16;
    }
    let depths =
        [9, 2, 61, if is_quad { 30 } else { 9 }].map(|index| scratch.vertices.depth[index]);
    let uvs = [random.bits(32) as u32, random.bits(32) as u32];
    let face = [
        4 * u32::from_le_bytes([9, 2, 61, 30]),
        4 * u32::from_le_bytes([0, 1, 2, 3]),
        uvs[0],
        uvs[1],
        0,
    ];
    let state = &mut scratch.faces;
    (state.packets, state.table, state.shades) =
        (address(packet.as_mut_ptr()), address(table.as_mut_ptr()), colors.as_ptr() as u32);
    (state.palette, state.page, state.depth_shift, state.last_slot) =
        (0x1234_0000, 0x0056_0000, 6, SLOTS as u32 - 1);
    gte::set_far_color(0x40_80C0);

    let run = loops::face_loop(is_careful, shading, flags);
    // SAFETY: the scratchpad holds the face's corners, and points at room for its packet.
    let drawn =
        unsafe { run(face.as_ptr(), face.as_ptr().add(if is_textured { 4 } else { 2 }), scratch) };
    assert_eq!(drawn == 1, gte::signed_area(screen[0], screen[1], screen[2]) > 0);
    if drawn == 0 {
        return;
    }
    let slot = depths.iter().map(|depth| usize::from(depth.z)).sum::<usize>() >> 6;
    assert_eq!(table[slot], address(packet.as_ptr()));
    let command = 0x20
        | u32::from(shading != Shading::Flat) << 4
        | u32::from(is_quad) << 3
        | u32::from(is_textured) << 2;
    assert_eq!(packet[1] >> 24, command);
    let mut words = packet[1..].iter();
    let mut expect = |wanted: u32, mask: u32| {
        assert_eq!(words.next().map(|word| word & mask), Some(wanted & mask))
    };
    for corner in 0..count {
        match shading {
            Shading::Fog => expect(gte::fade(colors[corner], depths[corner].fog.into()), COLOR),
            Shading::Flat if corner > 0 => {}
            _ => expect(colors[corner], COLOR),
        }
        expect(screen[corner], u32::MAX);
        if is_textured {
            let uv = uvs[corner / 2] >> (16 * (corner % 2)) & 0xFFFF;
            expect(
                uv | [0x1234_0000, 0x0056_0000, 0, 0][corner],
                if corner < 2 { u32::MAX } else { 0xFFFF },
            );
        }
    }
    assert_eq!(packet[0], ((31 - words.len()) as u32) << 24 | COLOR);
}

greybox_console_tests::tests! {
    fn the_projecting_loops_match_one_vertex_at_a_time() {
        let random = &mut Random(2);
        for (has_offset, is_fogged) in [(false, false), (true, false), (false, true), (true, true)] {
            let scratch = scratch();
            gte::set_projection([160, 120], 200);
            gte::set_rotation(&matrix(random));
            gte::set_translation([0, 0, 4000]);
            let offset = if has_offset { random.vector(9) } else { [0; 3] };
            (scratch.mesh.offset, scratch.mesh.fog_start) = (offset, if is_fogged { 3500 } else { i32::MAX });
            scratch.mesh.fog_slope = (1 << 24) / 1000 + 1;
            let points = [(); 21].map(|()| [(); 3].map(|()| random.vector(12).map(|it| it as i16)));
            let triples = points.map(|[a, b, c]| Triple { xy: [a, b, c].map(|[x, y, _]| [x, y]), z: [a[2], b[2], c[2], 0] });
            let range = triples.as_ptr_range();
            // SAFETY: that many fit the scratchpad.
            unsafe { loops::project_loop(has_offset, is_fogged)(range.start, range.end, scratch) };
            for (index, point) in points.as_flattened().iter().enumerate() {
                gte::set_vector([0, 1, 2].map(|axis| i32::from(point[axis]) + offset[axis]));
                gte::run::<{ command::RTPS }>();
                let (z, depth) = (gte::read::<{ data::SZ3 }>(), scratch.vertices.depth[index]);
                assert_eq!((scratch.vertices.screen[index], u32::from(depth.z)), (gte::read::<{ data::SXY2 }>(), z));
                assert!(depth.fog.abs_diff(scratch.mesh.fog_at(z as i32)) <= 16);
            }
        }
    }

    fn the_lighting_loops_match_one_shade_at_a_time() {
        let random = &mut Random(3);
        for run in [loops::light_each, loops::light_threes] {
            gte::set_light_directions(&matrix(random));
            gte::set_light_colors(&matrix(random));
            gte::set_ambient([1000, 2000, 3000]);
            let threes = [(); 21].map(|()| {
                let color = random.vector(8).map(|it| it as u8);
                [(); 3].map(|()| LitShade { normal_xy: [(); 2].map(|()| random.bits(13) as i16), color, normal_z: random.bits(8) as i8 })
            });
            let (shades, scratch) = (threes.as_flattened(), scratch());
            // SAFETY: that many fit the scratchpad.
            unsafe { run(shades.as_ptr(), shades.as_ptr_range().end, scratch) };
            for (shade, lit) in shades.iter().zip(scratch.vertices.colors) {
                let ([x, y], [red, green, blue]) = (shade.normal_xy, shade.color);
                gte::write::<{ data::RGBC }>(u32::from_le_bytes([red, green, blue, 0]));
                gte::set_vector([x.into(), y.into(), i32::from(shade.normal_z) * 32]);
                gte::run::<{ command::NCCS }>();
                // The loops let the colour's bits into the normal's lowest.
                let wanted = gte::read::<{ data::RGB2 }>().to_le_bytes();
                assert!((0..3).all(|it| lit[it].abs_diff(wanted[it]) <= 2), "{lit:?} {wanted:?}");
            }
        }
    }

    fn the_face_loops_write_the_packets_that_the_gpu_expects() {
        let random = &mut Random(4);
        for is_careful in [false, true] {
            for shading in [Shading::Flat, Shading::Smooth, Shading::Fog] {
                for shape in (0..4).cycle().take(40) {
                    check_face(random, is_careful, shading, BatchFlags::from_bits_retain(shape));
                }
            }
        }
    }
}
