//! Layout, and how each element looks.

use emu_tests::scripted::{checked, pass};
use emu_tests::staging::{assert_color, picture};
use emu_tests::{json, keep_picture};
use glam::Vec4;
use greybox_art::paint::png;

use super::{ink, project, scene};

#[test]
fn the_nine_anchors_keep_to_the_safe_area_on_ntsc_and_pal() {
    for (region, margin) in [("ntsc_u", 12), ("pal", 4)] {
        let anchors = [
            "top_left",
            "top_center",
            "top_right",
            "center_left",
            "center",
            "center_right",
            "bottom_left",
            "bottom_center",
            "bottom_right",
        ];
        let panels = anchors.map(|anchor| json!({"type": "panel", "anchor": anchor, "width": 10, "height": 10, "color": "#f00"}));
        let picture = picture(&project(json!(panels)).setting("region", region));
        assert_eq!(
            (ink(&picture), picture.count([255, 0, 0])),
            ([16, margin, 288, 240 - 2 * margin], 900)
        );
        assert_color(picture.pixel(155, 115), [255.0, 0.0, 0.0]);
    }
}

#[test]
fn rows_and_columns_share_out_their_room() {
    let cell = |name: &str, grow: u32| json!({"type": "panel", "name": name, "width": 20, "height": 10, "grow": grow});
    let elements = json!([
        {"type": "panel", "width": 100, "height": 40, "padding": [5, 2], "layout": {"direction": "row", "gap": 4, "align": "center"}, "children": [cell("A", 0), cell("B", 1)]},
        {"type": "panel", "anchor": "bottom_right", "width": "25%", "height": 50, "layout": {"justify": "space_between", "align": "end"}, "children": [cell("C", 0), cell("D", 0)]},
    ]);
    let lua = "for _, name in ipairs({'A', 'B', 'C', 'D'}) do print(UI.GetRect(name)) end";
    assert_eq!(
        pass(&checked(scene(elements), lua), ""),
        "21 27 20 10; 45 27 66 10; 284 178 20 10; 284 218 20 10"
    );
}

#[test]
fn order_tint_opacity_gradients_and_clipping_mix_as_they_should() {
    let square = |x: u32, color: &str| json!({"type": "panel", "safe_area": false, "position": [x, 0], "width": 20, "height": 20, "color": color});
    let with = |mut element: serde_json::Value, key: &str, value: serde_json::Value| {
        element[key] = value;
        element
    };
    let picture = picture(&project(json!([
        with(square(0, "#f00"), "order", json!(1)),
        square(0, "#0f0"),
        square(20, "#00f"),
        with(square(20, "#f00"), "opacity", json!(0.5)),
        with(
            with(square(40, "#000"), "tint", json!("#808000")),
            "children",
            json!([{"type": "panel", "width": 20, "height": 20, "color": "#f0f"}])
        ),
        with(
            square(60, "#fff"),
            "gradient",
            json!({"colors": ["#f00", "#0f0"], "horizontal": true})
        ),
        with(
            with(square(80, "#000"), "clip", json!(true)),
            "children",
            json!([{"type": "panel", "width": 90, "height": 90, "color": "#fff"}])
        ),
        with(square(200, "#fff"), "visible", json!(false)),
    ])));
    assert_eq!(ink(&picture), [0, 0, 100, 20]);
    for (x, color) in [
        (10, [255.0, 0.0, 0.0]),
        (30, [128.0, 0.0, 128.0]),
        (50, [128.0, 0.0, 0.0]),
        (70, [128.0, 128.0, 0.0]),
    ] {
        assert_color(picture.pixel(x, 10), color);
    }
}

#[test]
fn a_nine_slice_keeps_its_border_and_a_region_shows_its_part() {
    let frame = png([12, 12], |at| {
        Vec4::W + if at.min_element() < 3 || at.max_element() > 8 { Vec4::X } else { Vec4::Y }
    });
    let sliced = json!([{"type": "panel", "width": 100, "height": 40, "image": {"file": "a.png", "slice": 3}}]);
    let shown = picture(&project(sliced).file("a.png", &frame));
    assert_eq!((shown.count([0, 255, 0]), shown.count([255, 0, 0])), (94 * 34, 100 * 40 - 94 * 34));
    let shown = picture(
        &project(json!([{"type": "image", "image": {"file": "a.png", "region": [3, 3, 6, 4]}}]))
            .file("a.png", &frame),
    );
    assert_eq!((ink(&shown), shown.count([0, 255, 0])), ([16, 12, 6, 4], 24));
}

/// The nodes of the GPU list that starts at `address`, as their command words.
fn nodes(ram: &[u32], mut address: u32) -> Vec<&[u32]> {
    let mut nodes = Vec::new();
    while address != 0xFF_FFFF {
        let at = address as usize / 4;
        nodes.push(&ram[at + 1..][..ram[at] as usize >> 24]);
        address = ram[at] & 0xFF_FFFF;
    }
    nodes.retain(|node| !node.is_empty());
    nodes
}

/// Emulators forgive what this looks for, so it reads the GPU's list.
#[test]
fn sprites_are_even_and_clipping_waits_for_what_is_drawn_before_it() {
    let color = |x: u32, y: u32| [1 + x % 3, 1 + y % 5, 1 + (x + y) % 2].map(|it| it as u8 * 48);
    let art = png([7, 7], |at| {
        let [red, green, blue] = color(at.x as u32, at.y as u32).map(|it| f32::from(it) / 255.0);
        Vec4::new(red, green, blue, 1.0)
    });
    let elements = json!([
        {"type": "image", "image": {"file": "a.png", "texture_bits": 15}},
        {"type": "image", "anchor": "top_center", "image": {"file": "a.png", "region": [1, 0, 5, 7], "texture_bits": 15}},
        {"type": "panel", "anchor": "top_right", "width": 19, "height": 10, "image": {"file": "a.png", "repeat": true}},
        {"type": "panel", "anchor": "bottom_left", "width": 30, "height": 20, "image": {"file": "a.png", "slice": 3}},
        {"type": "text", "anchor": "center", "text": "Illicit jam, 1.5!", "outline": "#f00"},
    ]);
    let mut run = project(elements).file("a.png", art).bake().boot_exe();
    let shown = run.frames(3).screenshot();
    for (x, y) in (0..19).flat_map(|x| (0..10).map(move |y| (x, y))) {
        assert_color(shown.pixel(285 + x, 12 + y), color(x % 7, y % 7).map(f32::from));
    }
    assert_eq!([shown.pixel(23, 12), shown.pixel(304, 12), shown.pixel(285, 22)], [[0; 3]; 3]);

    let ram = run.machine().ram().unwrap().as_chunks().0.iter().copied().map(u32::from_le_bytes);
    let ram: Vec<_> = ram.collect();
    // A list starts with a node of five words that clears the screen.
    let is_head = |it: &[u32]| it[0] >> 24 == 5 && it[1] >> 24 == 2 && it[3] == 240 << 16 | 320;
    let nodes = nodes(&ram, 4 * ram.windows(4).position(is_head).unwrap() as u32);
    let (mut sprites, mut clippings, mut last_command) = (0, 0, 0);
    for mut node in nodes {
        if node[0] >> 24 == 0xE3 {
            assert_eq!(last_command, 0xE2);
            clippings += 1;
        }
        while let Some(word) = node.first() {
            last_command = word >> 24;
            let length = match last_command & !2 {
                0x00 => 3,
                0x2C => 9,
                0x64 => 4,
                _ => 1,
            };
            if length == 4 {
                assert_eq!([node[2] & 1, node[3] & 1], [0, 0], "{node:x?}");
                sprites += 1;
            }
            node = &node[length..];
        }
    }
    assert_eq!((sprites, clippings), (2 + 2 * 15, 5));
}

#[test]
fn a_bar_fills_in_any_direction() {
    for (direction, filled) in [
        ("right", [16, 12, 10, 40]),
        ("left", [46, 12, 10, 40]),
        ("down", [16, 12, 40, 10]),
        ("up", [16, 42, 40, 10]),
    ] {
        let bar = json!([{"type": "progress_bar", "width": 40, "height": 40, "value": 0.25, "direction": direction,
            "color": "#000", "border": {"width": 0}, "padding": 0, "fill": {"color": "#fff"}}]);
        assert_eq!(ink(&picture(&project(bar))), filled, "{direction}");
    }
}

#[test]
fn text_wraps_aligns_and_takes_colours_shadows_and_outlines() {
    let text = |more: serde_json::Value| {
        let mut element = json!({"type": "text", "text": "Mill wheel"});
        element.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap());
        picture(&project(json!([element])))
    };
    let [left, top, width, height] = ink(&text(json!({})));
    assert!(
        ink(&text(json!({"text": "iiii"})))[2] < ink(&text(json!({"text": "MMMM"})))[2] * 2 / 3
    );
    let wrapped = ink(&text(json!({"width": width - 4})));
    assert!(wrapped[2] < width * 2 / 3 && wrapped[3] > height + 6, "{wrapped:?}");
    assert!(
        (ink(&text(json!({"width": 200, "text_align": "top_right"})))[0] + width).abs_diff(216)
            <= 1
    );
    assert_eq!(ink(&text(json!({"outline": "#f00"}))), [left - 1, top - 1, width + 2, height + 2]);
    assert_eq!(
        ink(&text(json!({"shadow": {"color": "#f00", "offset": [2, 3]}}))),
        [left, top, width + 2, height + 3]
    );
    let colored = text(json!({"text": "M[#f00]M[/]M"}));
    assert_eq!(colored.count([255; 3]), 2 * colored.count([255, 0, 0]));
    let all: String = (' '..='~').chain('¡'..='ÿ').filter(|it| !"[{\u{ad}".contains(*it)).collect();
    keep_picture(
        "built-in-font",
        &text(
            json!({"width": 144, "font": {"scale": 1}, "text": format!("{all} [cross][circle][square][triangle][start][l1]")}),
        ),
    );
}

#[test]
fn the_bake_warns_of_missing_glyphs_and_keys_and_of_overflow_in_any_language() {
    let elements = json!([{"type": "text", "text": "Ж"}, {"type": "text", "text_key": "go", "width": 30, "height": 14}, {"type": "text", "text_key": "stop"}]);
    let languages = json!({"en": {"strings": {"go": "Go", "stop": "Stop"}}, "de": {"strings": {"go": "Jetzt sofort losgehen"}}});
    let said = project(elements).setting("languages", languages).bake().diagnostics.to_string();
    for words in ["Ж", "\"stop\"", "overflows", "\"de\""] {
        assert!(said.contains(words), "no {words} in\n{said}");
    }
}
