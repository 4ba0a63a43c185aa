//! BMFont files as their tools write them.

use emu_tests::{Project, json};
use glam::Vec4;
use greybox_art::paint::png;

use super::scene;

const WHITE: [u8; 3] = [248; 3];
const COMMON: &str = "common lineHeight=8 base=7 scaleW=8 scaleH=8 pages=1";
const GLYPH: &str = "x=0 y=0 width=5 height=8 xoffset=1 yoffset=0 xadvance=7";

fn text(info: &str, common: &str, glyph: &str) -> String {
    format!(
        "info face=\"A b=c\" {info}\n{COMMON} {common}\npage id=0 file=\"page.png\"\nchar {glyph}\n"
    )
}

fn binary(flags: u8, charset: u8, id: u8) -> Vec<u8> {
    let block = |kind: u8, body: &[u8]| [&[kind, body.len() as u8, 0, 0, 0], body].concat();
    let info = [&[8, 0, flags, charset], &[0xFF; 10][..], b"Caf\xE9\0"].concat();
    let common = [8, 0, 7, 0, 8, 0, 8, 0, 1, 0, 0, 0, 4, 4, 4];
    let glyph = [id, 0, 0, 0, 0, 0, 0, 0, 5, 0, 8, 0, 1, 0, 0, 0, 7, 0, 0, 0];
    let blocks = [block(1, &info), block(2, &common), block(3, b"page.png\0"), block(4, &glyph)];
    [b"BMF\x03".to_vec(), blocks.concat(), block(9, b"more")].concat()
}

/// Each page has a block of 5 by 8 pixels at its left.
fn project(fonts: &[(&str, Vec<u8>)]) -> Project {
    let element = |(row, (says, _)): (usize, &(&str, _))| json!({"type": "text", "safe_area": false, "position": [0, 10 * row], "text": says.repeat(2), "font": format!("{row}.fnt")});
    let page = |ink, ground| png([8, 8], move |at| if at.x < 5 { ink } else { ground });
    let project = Project::with_scene(scene(fonts.iter().enumerate().map(element).collect()))
        .file("page.png", page(Vec4::ONE, Vec4::ZERO))
        .file("opaque page.png", page(Vec4::ONE, Vec4::W))
        .file("green.png", page(Vec4::Y, Vec4::new(1.0, 0.0, 1.0, 1.0)));
    fonts.iter().zip(0..).fold(project, |it, ((_, file), row)| it.file(&format!("{row}.fnt"), file))
}

#[test]
fn every_tool_s_form_draws_the_same_glyphs() {
    let plain = text("", "", &format!("id=65 {GLYPH}"));
    let utf_16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let xml = "\u{feff}<?xml version='1.0'?><!-- a --><font><info size='8.5' spacing='-2,-2' bold='false'/>\
        <common lineHeight='8'/><pages><page id='0' file='page.png'/></pages><chars>\
        <char id='65' letter='&lt;' x='0' y='0' width='5' height='8' xoffset='1' xadvance='7'/></chars></font>";
    let texts = [
        (
            "A",
            text(
                "spacing=-2,-2 padding=-1,0,0,0 aa=true outline=1.5",
                "ascent=7",
                &format!("id=65 {GLYPH}"),
            ),
        ),
        ("A", text("charset= unicode=", "", &format!("id=65 letter=\"\"\" {GLYPH} chnl=0"))),
        (
            "A",
            text("", "", &format!("id=65 letter=\" \" {GLYPH}"))
                .replace('\n', "\r\n")
                .replace(' ', " \t"),
        ),
        ("A", plain.replace("xadvance=7", "xadvance=6.9").replace("x=0", "x=0.0")),
        (
            "A",
            plain.replace("page.png", "C:\\Users\\Ann\\page.png") + "page id=3 file=\"lost.png\"\n",
        ),
        (
            "A",
            plain.clone()
                + "char id=32 x=99 y=99 width=0 height=-1\nkernings count=-1\nmetrics a=1",
        ),
        ("A", plain.replace("page.png", "opaque page.png")),
        (
            "A",
            text("", "packed=1", &format!("id=65 {GLYPH} chnl=2")).replace("page.png", "green.png"),
        ),
        ("A", xml.to_owned()),
        (
            "A",
            xml.replace("<chars>", &("<a>".repeat(100_000) + &"</a>".repeat(100_000) + "<chars>")),
        ),
        ("Ж", text("charset=\"RUSSIAN\" unicode=0", "", &format!("id=198 {GLYPH}"))),
        ("Ж", text("charset=\"\" unicode=0", "", &format!("id=1046 {GLYPH}"))),
    ];
    let mut fonts: Vec<_> = texts.map(|(says, file)| (says, file.into_bytes())).into();
    fonts.extend([("A", utf_16), ("é", binary(0x40, 0, 0xE9)), ("€", binary(0, 0, 0x80))]);
    // The font's own stand-in for what it lacks.
    fonts.push(("?", text("", "", &format!("id=-1 {GLYPH}")).into_bytes()));

    let game = project(&fonts).bake();
    let said = game.diagnostics.to_string();
    assert!(said.matches("warning").count() == 1 && said.contains("no glyph for \"?\""), "{said}");
    let picture = game.boot_exe().frames(4).screenshot();
    for (row, (_, file)) in (0..).zip(&fonts) {
        for (x, y) in (0..16).flat_map(|x| (0..10).map(move |y| (x, y))) {
            let is_inked = y < 8 && matches!(x, 1..6 | 8..13);
            let seen = picture.pixel(x, 10 * row + y);
            let file = String::from_utf8_lossy(file);
            assert_eq!(seen, if is_inked { WHITE } else { [0; 3] }, "at {x},{y} of {file}");
        }
    }
}

#[test]
fn kerning_moves_a_pair_only_within_a_line() {
    let font = text("", "", &format!("id=65 {GLYPH}"))
        + &format!("char id=86 {GLYPH}\nchar id=32 xadvance=4\n")
        + "kerning first=65 second=86 amount=-2\nkerning first=32 second=65 amount=3\n";
    let element = json!({"type": "text", "safe_area": false, "position": [0, 0], "width": 30, "text": "AVA\nV A AV", "font": "0.fnt"});
    let project = project(&[("", font.into_bytes())])
        .file("main.scene.json", scene(json!([element])).to_string());
    let picture = project.bake().boot_exe().frames(4).screenshot();
    let inked = |y| Vec::from_iter((0..40).filter(|&x| picture.pixel(x, y) == WHITE));
    let blocks = |lefts: &[u32]| Vec::from_iter(lefts.iter().flat_map(|&left| left..left + 5));
    assert_eq!([4, 12, 20].map(inked), [blocks(&[1, 6, 13]), blocks(&[1, 15]), blocks(&[1, 6])]);
}

#[test]
fn a_flaw_in_what_drawing_needs_is_named() {
    for (file, cause) in [
        (text("", "", "id=65 x=left"), "in line 4, x=\"left\" is not a number"),
        (text("", "", "id=65 x=20 width=5 height=8"), "the glyph 65 is outside its page"),
        ("MZ".to_owned(), "it is not a BMFont file"),
    ] {
        let errors = project(&[("A", file.into_bytes())]).errors();
        assert!(errors.contains(cause), "{errors}");
    }
}
