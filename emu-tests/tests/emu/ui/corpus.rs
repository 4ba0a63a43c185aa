//! Real fonts and images, and a font made of an image grid.

use emu_tests::staging::picture;
use emu_tests::{Project, corpus, json, keep_picture, scaled};
use glam::{Vec3, Vec4};
use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::import::Importer;

use super::{ink, project, scene};

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn real_fonts_draw_every_letter_and_its_accent() {
    for (path, _) in corpus::files(&["ttf", "otf", "fnt"]) {
        let lines = [
            "AEIOU aeiou nc",
            "ÀÉÎÖÜ àéîöü ñç",
            "The quick brown fox jumps",
            "over 1,234 lazy dogs!",
        ];
        let text = |(row, text)| json!({"type": "text", "position": [0, 40 * row], "text": text, "font": path});
        let game = project((0..).zip(lines).map(text).collect()).bake();
        assert_eq!(game.diagnostics.to_string(), "");
        let shown = game.boot_exe().frames(2).screenshot();
        keep_picture(&format!("font-{}", corpus::label(&path)), &shown);
        let inked = |row: u32| {
            shown.pixels().filter(|&(_, y, color)| y / 40 == row && color != [0; 3]).count()
        };
        assert!(
            inked(0) > 100 && inked(1) > inked(0) + 12 && inked(2) > inked(0),
            "{}",
            path.display()
        );
    }
}

#[test]
fn a_grid_font_draws_its_cells() {
    let grid = greybox_art::paint::png([16, 8], |at| {
        if at.x < 3 || at.x >= 8 && at.y < 2 { Vec4::ONE } else { Vec4::ZERO }
    });
    let text = json!([{"type": "text", "text": "ba", "font": {"file": "a.png", "cell": [8, 8], "characters": "ab", "monospace": true}}]);
    let shown = picture(&project(text).file("a.png", grid));
    assert_eq!((ink(&shown), shown.count([255; 3])), ([16, 12, 11, 8], 3 * 8 + 8 * 2));
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn real_images_show_with_their_black_and_their_holes() {
    const BEHIND: Vec3 = Vec3::new(248.0, 0.0, 248.0);
    for (path, _) in corpus::files(&["png", "jpg", "bmp", "tga"]).iter().step_by(scaled(3, 1)) {
        let image = &Importer::default().pixels(path, &mut Diagnostics::default()).unwrap();
        let shrink = image.width().div_ceil(256).max(image.height().div_ceil(240));
        let [width, height] = [image.width(), image.height()].map(|it| (it / shrink).max(1));
        let mut scene = scene(
            json!([{"type": "image", "safe_area": false, "image": path, "width": width, "height": height}]),
        );
        scene["background"] = "#f0f".into();
        let shown = picture(&Project::with_scene(scene));
        keep_picture(&format!("image-{}", corpus::label(path)), &shown);
        let error = |(x, y, seen): (u32, u32, [u8; 3])| {
            let (left, top) = (x * image.width() / width, y * image.height() / height);
            let block = (0..shrink * shrink).map(|it| {
                Vec4::from(image.get_pixel(left + it % shrink, top + it / shrink).0.map(f32::from))
            });
            let mean = block.sum::<Vec4>() / (shrink * shrink) as f32;
            let wanted = BEHIND.lerp(mean.truncate(), (mean.w / 127.5).round() / 2.0);
            (Vec3::from(seen.map(f32::from)) + 3.5 - wanted).abs().max_element()
        };
        let mean =
            shown.pixels().filter(|&(x, y, _)| x < width && y < height).map(error).sum::<f32>()
                / (width * height) as f32;
        assert!(mean < 14.0, "{} errs by {mean}", path.display());
    }
}
