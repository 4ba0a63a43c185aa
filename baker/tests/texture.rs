//! Textures, read back from VRAM the way that the GPU addresses them.

mod corpus;

use std::sync::Arc;

use glam::{UVec2, Vec2};
use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::document::TextureBits;
use greybox_baker::import::{Importer, Picture, Wrap};
use greybox_baker::texture::*;
use image::{Rgba, RgbaImage};
use proptest::prelude::*;

const STP: u16 = 0x8000;

struct Vram(Vec<u16>);

impl Vram {
    fn of(sheet: &Sheet) -> Self {
        let mut words = vec![0; 1024 * 512];
        let mut taken = [0, 256].map(|y| VramRect { x: 0, y, width: 320, height: 240 }).to_vec();
        for Upload { rect, words: data } in &sheet.uploads {
            assert!(VramRect { x: 0, y: 0, width: 1024, height: 512 }.contains(*rect));
            assert!(!taken.iter().any(|other| other.overlaps(*rect)), "{rect:?} overlaps");
            assert!(data.len() % 2 == 0 && data.len() == (rect.width * rect.height) as usize);
            taken.push(*rect);
            for (y, row) in (rect.y..).zip(data.chunks(rect.width as usize)) {
                words[(y * 1024 + rect.x) as usize..][..row.len()].copy_from_slice(row);
            }
        }
        Self(words)
    }

    fn texel(&self, texture: &Placement, x: u32, y: u32) -> u16 {
        let UVec2 { x: u, y: v } = texture.origin + UVec2::new(x, y);
        assert!(u < 256 && v < 256, "{texture:?} leaves its page");
        let (page, palette) = (u32::from(texture.page), u32::from(texture.palette));
        let bits = 4 << (page >> 7 & 3);
        let word = self.0
            [(((page >> 4 & 1) * 256 + v) * 1024 + (page & 15) * 64 + u * bits / 16) as usize];
        let index = u32::from(word) >> (u * bits % 16) & ((1 << bits) - 1);
        if bits == 16 {
            word
        } else {
            self.0[((palette >> 6) * 1024 + (palette & 63) * 16 + index) as usize]
        }
    }
}

fn request(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Request {
    let pixels = RgbaImage::from_fn(width, height, |x, y| Rgba(pixel(x, y)));
    Request::new(Arc::new(Picture::new("art.png", pixels)))
}

fn finish(requests: impl IntoIterator<Item = Request>, shrink: bool) -> (Option<Sheet>, String) {
    let mut set = TextureSet::new(shrink);
    for request in requests {
        set.add(request);
    }
    let mut diagnostics = Diagnostics::default();
    let sheet = set.finish(&mut diagnostics);
    assert_eq!(sheet.is_none(), diagnostics.has_errors());
    (sheet, diagnostics.to_string())
}

fn alone(request: Request) -> (Vram, Placement) {
    let sheet = finish([request], false).0.unwrap();
    (Vram::of(&sheet), sheet.placements[0].clone())
}

/// The pixel that is exactly this 15-bit colour.
fn pixel(color: u32) -> [u8; 4] {
    let [red, green, blue] = [0, 5, 10].map(|shift| ((color >> shift & 31) * 255 / 31) as u8);
    [red, green, blue, 255]
}

/// The largest difference in a channel, out of 255.
fn difference(word: u16, wanted: [u8; 4]) -> u8 {
    (0..3).map(|at| pixel(word.into())[at].abs_diff(wanted[at])).max().unwrap()
}

fn noise(seed: u32, x: u32, y: u32) -> u32 {
    let mixed = (seed << 16 | y << 8 | x).wrapping_mul(0x9e37_79b1);
    (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 17
}

#[test]
fn black_is_a_hole_only_where_alpha_says_so() {
    let row = [[0, 0, 0, 255], [255, 0, 0, 255], [255, 0, 0, 66], [255, 0, 0, 0]];
    for (transparency, expected) in [
        (Transparency::Opaque, [STP, 31, 31, 31]),
        (Transparency::Cutout(0.5), [STP, 31, 0, 0]),
        (Transparency::Translucent(0.0), [STP, STP | 31, STP | 31, 0]),
        (Transparency::Translucent(0.5), [STP, STP | 31, 0, 0]),
        (Transparency::Graded(0.2, 0.85), [0x0400, 31, STP | 31, 0]),
        (Transparency::Additive, [0, STP | 31, STP | 8, 0]),
    ] {
        for bits in [TextureBits::Four, TextureBits::Eight, TextureBits::Fifteen] {
            let (vram, texture) =
                alone(Request { transparency, bits, ..request(4, 1, |x, _| row[x as usize]) });
            assert_eq!([0, 1, 2, 3].map(|x| vram.texel(&texture, x, 0)), expected);
        }
    }
}

#[test]
fn auto_takes_the_fewest_bits_that_look_right() {
    for (colors, depth) in [(16, Depth::Four), (200, Depth::Eight), (4096, Depth::Fifteen)] {
        let color = |x, y| noise(0, (y * 64 + x) % colors, 0);
        let (vram, texture) = alone(request(64, 64, |x, y| pixel(color(x, y))));
        assert_eq!(texture.depth, depth);
        assert!((0..64).all(|at| u32::from(vram.texel(&texture, at, at) & !STP) == color(at, at)));
    }
}

#[test]
fn only_the_texels_that_faces_show_decide_the_palette() {
    let uv_triangles = vec![[Vec2::new(10.5, 20.5) / 64.0; 3], [Vec2::ONE; 3]];
    let (vram, texture) =
        alone(Request { uv_triangles, ..request(64, 64, |x, y| pixel(noise(1, x, y))) });
    assert_eq!(texture.depth, Depth::Four);
    for (x, y) in [(10, 20), (63, 63)] {
        assert_eq!(u32::from(vram.texel(&texture, x, y)), noise(1, x, y));
    }
}

#[test]
fn resizing_is_noted_and_takes_no_colour_from_what_is_unseen() {
    let stripes =
        |alpha| request(512, 4, move |x, _| [[255, 0, 0, 255], [0, 255, 0, alpha]][x as usize % 2]);
    assert!(finish([stripes(0)], false).1.contains("\"art.png\" is resized from 512x4 to 256x2"));
    assert_eq!(finish([Request { largest_side: Some(64), ..stripes(0) }], false).1, "");
    let uv_triangles = vec![[Vec2::ZERO; 3]];
    for (request, expected) in [
        (stripes(255), 23 | 23 << 5),
        (Request { transparency: Transparency::Cutout(0.4), ..stripes(0) }, 31),
        (Request { uv_triangles, ..stripes(255) }, 31),
    ] {
        let (vram, texture) = alone(request);
        assert_eq!(vram.texel(&texture, 0, 0), expected);
    }
}

#[test]
fn sizes_are_known_before_packing() {
    let [repeat, mirror, clamp] = [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp].map(Some);
    for (source, tiles, flip_book, largest_side, size) in [
        ([704, 192], [None, clamp], None, None, [256, 70]),
        ([1, 1], [repeat, None], None, None, [8, 1]),
        ([33, 50], [repeat, repeat], None, None, [32, 64]),
        ([300, 300], [mirror, repeat], None, None, [128, 256]),
        ([300, 300], [repeat, None], None, Some(100), [64, 100]),
        ([300, 100], [None, None], Some(UVec2::new(3, 1)), None, [64, 64]),
    ] {
        let plain = request(source[0], source[1], |_, _| [255; 4]);
        let mut set = TextureSet::default();
        let id = set.add(Request { tiles, flip_book, largest_side, ..plain });
        assert_eq!(set.size(id), UVec2::from(size));
        assert_eq!(set.finish(&mut Diagnostics::default()).unwrap()[id].size, UVec2::from(size));
    }
}

#[test]
fn identical_texels_and_palettes_are_stored_once() {
    let stripes = |along_x| request(8, 8, move |x, y| pixel(1 + if along_x { x } else { y }));
    let first = stripes(true);
    let (sheet, _) = finish([first.clone(), first, stripes(true), stripes(false)], false);
    let sheet = sheet.unwrap();
    assert_eq!(sheet.placements.len(), 3);
    assert_eq!((sheet.usage.texel_bytes, sheet.usage.palette_bytes), (2 * 32, 32));
}

fn full_pages(count: u32, bits: TextureBits) -> Vec<Request> {
    let page = |seed| request(256, 256, move |x, y| pixel(noise(seed, x / 4, y / 8)));
    (0..count).map(|seed| Request { bits, ..page(seed) }).collect()
}

#[test]
fn every_page_can_be_filled() {
    let sheet = finish(full_pages(22, TextureBits::Four), false).0.unwrap();
    Vram::of(&sheet);
    assert_eq!(sheet.usage.texel_bytes, 704 * 1024);
}

#[test]
fn overflow_names_the_largest_and_settings_that_fit() {
    let mut requests = full_pages(11, TextureBits::Eight);
    let (sheet, said) = finish(requests.clone(), false);
    assert!(sheet.is_none() && said.contains("\"art.png\": 256x256 at 8 bits, 65 KiB"), "{said}");
    assert_eq!(said.matches("\"texture_size\": 128").count(), 1, "{said}");
    assert!(finish(requests.clone(), true).1.contains("resized from 256x256 to 128x128"));
    requests[0].largest_side = Some(128);
    Vram::of(&finish(requests, false).0.unwrap());
}

#[test]
fn auto_gives_up_15_bits_before_it_overflows() {
    let (sheet, said) = finish(full_pages(5, TextureBits::Auto), false);
    assert!(sheet.unwrap().placements.iter().any(|it| it.depth == Depth::Fifteen));
    assert_eq!(said.matches("reduced to 8 bits").count(), 1, "{said}");
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn atlas_art_keeps_its_colours_at_every_uv() {
    let corpus = corpus::folder();
    let (mut importer, mut set, mut uses) =
        (Importer::default(), TextureSet::default(), Vec::new());
    for kit in ["dungeon", "platformer", "characters"] {
        for entry in corpus.join("game").join(kit).read_dir().unwrap() {
            let path = entry.unwrap().path();
            if path.extension().is_none_or(|it| it != "glb") {
                continue;
            }
            for surface in &importer.model(&path, &mut Diagnostics::default()).unwrap().surfaces {
                let Some(texture) = &surface.material.texture else { continue };
                let corners = |it: &[u32; 3]| it.map(|at| surface.vertices[at as usize].uv);
                let uv_triangles = surface.triangles.iter().map(corners).collect();
                let request = Request { uv_triangles, ..Request::new(texture.picture.clone()) };
                uses.push((set.add(request.clone()), request));
            }
        }
    }
    let sheet = set.finish(&mut Diagnostics::default()).unwrap();
    assert!(uses.len() > 20 && sheet.placements.len() <= 5, "each kit shares its atlas");
    let vram = Vram::of(&sheet);
    for (id, Request { picture, uv_triangles, .. }) in uses {
        let cell = |uv: Vec2, size: UVec2| (uv * size.as_vec2()).as_uvec2().min(size - 1);
        let pixels = picture.pixels().unwrap();
        let points = uv_triangles.iter().flat_map(|&[a, b, c]| [a, b, c, (a + b + c) / 3.0]);
        let errors = points.map(|uv| {
            let (texel, source) = (cell(uv, sheet[id].size), cell(uv, picture.size));
            difference(vram.texel(&sheet[id], texel.x, texel.y), pixels[(source.x, source.y)].0)
        });
        let worst = errors.max().unwrap();
        assert!(worst <= 12 && sheet[id].depth != Depth::Fifteen, "{}: {worst}", picture.name);
    }
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn photographs_stay_close_to_their_15_bit_form() {
    let corpus = corpus::folder();
    for (name, depth) in [
        ("chelsea.png", Depth::Eight),
        ("astronaut.png", Depth::Eight),
        ("rocket.jpg", Depth::Eight),
        ("brick.png", Depth::Four),
    ] {
        let path = corpus.join("image/art").join(name);
        let picture = Importer::default().picture(&path, &mut Diagnostics::default()).unwrap();
        let plain = Request { transparency: Transparency::Cutout(0.5), ..Request::new(picture) };
        let (exact, texture) = alone(Request { bits: TextureBits::Fifteen, ..plain.clone() });
        let (vram, chosen) = alone(plain);
        let UVec2 { x: width, y: height } = texture.size;
        let errors = (0..width * height).map(|at| {
            let (x, y) = (at % width, at / width);
            u32::from(difference(
                vram.texel(&chosen, x, y),
                pixel(exact.texel(&texture, x, y).into()),
            ))
        });
        let mean = errors.sum::<u32>() as f32 / (width * height) as f32;
        assert!(chosen.depth == depth && mean < 4.5, "{name}: {mean} at {:?}", chosen.depth);
    }
}

/// A picture that converts without loss at any depth.
fn lossless_request() -> impl Strategy<Value = Request> {
    let axis = || {
        prop_oneof![
            (1..=256u32).prop_map(|side| (side, None)),
            (1..=20u32).prop_map(|side| (side, None)),
            (3..=8u32).prop_map(|power| (1 << power, Some(Wrap::Repeat))),
            (3..=7u32).prop_map(|power| (1 << power, Some(Wrap::Mirror))),
        ]
    };
    let bits =
        prop::sample::select(&[TextureBits::Four, TextureBits::Eight, TextureBits::Fifteen][..]);
    (axis(), axis(), bits, 0..1000u32, 1..=4u32).prop_map(|(u, v, bits, seed, columns)| {
        let is_book = u.1.is_some() && v.1.is_some() && u.0 <= 32;
        let flip_book = is_book.then_some(UVec2::new(columns, 1));
        let width = if is_book { u.0 * columns } else { u.0 };
        let plain = request(width, v.0, |x, y| pixel(noise(seed, noise(seed, x, y) % 16, 0)));
        Request { bits, tiles: [u.1, v.1], flip_book, ..plain }
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: if std::env::var_os("GREYBOX_FULL").is_some() { 1000 } else { 16 },
        max_shrink_iters: 32,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn packed_textures_keep_the_rules_and_read_back(
        requests in prop::collection::vec(lossless_request(), 1..90),
    ) {
        let sheet = finish(requests.clone(), true).0.unwrap();
        let vram = Vram::of(&sheet);
        for (request, texture) in requests.iter().zip(&sheet.placements) {
            let Placement { origin, size, period, .. } = *texture;
            for axis in (0..2).filter(|&axis| request.tiles[axis].is_some()) {
                prop_assert!(period[axis].is_power_of_two() && period[axis] >= 8);
                prop_assert_eq!(origin[axis] % period[axis], 0);
            }
            let cells = request.flip_book.unwrap_or(UVec2::ONE);
            let was_reduced = size * cells != request.picture.size;
            let pixels = request.picture.pixels().unwrap();
            let last = period * cells - 1;
            for at in (0..=16).map(|step| last * step / 16).chain([last.with_x(0), last.with_y(0)]) {
                let word = vram.texel(texture, at.x, at.y);
                let within = at % period;
                let within = UVec2::select(within.cmplt(size), within, period - 1 - within);
                let source = pixels[<(u32, u32)>::from(at / period * size + within)];
                prop_assert!(word != 0 && (was_reduced || difference(word, source.0) == 0));
            }
        }
    }
}
