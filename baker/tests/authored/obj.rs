use glam::Vec3;
use greybox_baker::import::{Alpha, Material};

use super::{assert_near, depths, read, read_quietly, texels};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
const BLENDER: &str = "# Blender 4.2.0\n# www.blender.org\n";

/// The material that has these statements, in a library that starts with `header`.
#[track_caller]
fn material(header: &str, statements: &str) -> Material {
    let obj = format!("mtllib m.mtl\n{TRIANGLE}usemtl m\nf 1 2 3");
    let mtl = format!("{header}newmtl m\n{statements}");
    read_quietly(&[("a.obj", &obj), ("m.mtl", &mtl)]).surfaces[0].material.clone()
}

#[test]
fn a_backslash_joins_lines_except_after_a_comment_or_a_path() {
    for start in ["# from C:\\art\\\n", "# wrapped \\\n", "o C:\\art\\2\\\n", "vt 0 0 # C:\\\n"] {
        let text = format!("{start}v 0 0 1\nv 1 0 \\ \n1\nv 0 1\\\n1\nv 0 0 5\nf 1 \\\n2\\\n3");
        assert_eq!(
            read_quietly(&[("a.obj", &text)]).bounds(),
            Some([Vec3::Z, Vec3::ONE]),
            "{start}"
        );
    }
    let said = crate::import(&[("a.obj", "v 0 \\\n0 0\nv x 0 0")]).1;
    assert!(said.contains("a.obj:3:3"), "{said}");
}

#[test]
fn blender_writes_linear_colours_and_shows_both_sides() {
    let (ours, theirs) = (material(BLENDER, "Kd 0.214 0 1"), material("", "Kd 0.214 0 1"));
    assert_near(ours.color, [0.5, 0.0, 1.0]);
    assert_near(theirs.color, [0.214, 0.0, 1.0]);
    assert!(ours.double_sided && !theirs.double_sided);
    assert_eq!(material(BLENDER, "Kd 0.8 0.8 0.8\nmap_Kd red.png").color, Vec3::ONE);
}

#[test]
fn vertex_colours_replace_the_grey_that_blender_leaves() {
    for (paint, grey) in [("0 1 0", 1.0), ("", 0.906)] {
        let obj =
            format!("{BLENDER}mtllib a.mtl\nv 0 0 0 {paint}\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3");
        let model = read_quietly(&[("a.obj", &obj), ("a.mtl", "newmtl m\nKd 0.8 0.8 0.8")]);
        assert_near(model.surfaces[0].material.color, [grey; 3]);
    }
}

#[test]
fn opacity_is_read_as_each_exporter_writes_it() {
    for (header, statements, alpha) in [
        ("", "d -halo 0.5", Alpha::Blend(0.5)),
        ("", "illum 4\nTf 0.25 0.25 0.25", Alpha::Blend(0.25)),
        ("", "illum 4\nTf 1 1 1", Alpha::Opaque),
        ("", "illum 2\nTf 0.25 0.25 0.25", Alpha::Opaque),
        (BLENDER, "d 1\nTf 1 1 1", Alpha::Blend(0.5)),
        ("", "map_Kd leaf.png", Alpha::Opaque),
        ("", "map_Kd leaf.png\nmap_d leaf.png", Alpha::Blend(1.0)),
    ] {
        assert_eq!(material(header, statements).alpha, alpha, "{statements}");
    }
    let obj = format!("{TRIANGLE}usemtl m\nf 1 2 3");
    let (_, said) = read(&[("a.obj", &obj), ("a.mtl", "newmtl m\nd 0")]);
    assert!(said.contains("its materials have no opacity"), "{said}");
}

#[test]
fn opacity_and_emission_maps_join_the_texture() {
    assert_eq!(texels(&material("", "map_d mask.png")), [[255; 4], [255, 255, 255, 0]]);
    assert_eq!(texels(&material("", "map_d red.png")), [[255; 4]; 2]);
    assert_eq!(texels(&material("", "map_d -imfchan r leaf.png")), [[255; 4]; 2]);
    let all = material(BLENDER, "map_Kd red.png\nmap_Ke glow.png\nmap_d -imfchan g glow.png");
    assert_eq!(texels(&all), [[255, 0, 0, 0], [137, 255, 0, 255]]);
    let lamp = material("", "Kd 0 0 0\nKe 0 0.5 0");
    assert_near(lamp.color, [0.0, 0.5, 0.0]);
    assert!(lamp.unlit);
}

#[test]
fn coarser_levels_and_hulls_are_not_drawn() {
    let part =
        |(name, z): (&str, u32)| format!("{name}\nv 0 0 {z}\nv 1 0 {z}\nv 0 1 {z}\nf -3 -2 -1\n");
    let names = ["o Rock_LOD1", "g inside", "o Rock_LOD0", "g UCX_Rock", "g Moss"];
    let text: String = names.into_iter().zip(0..).map(part).collect();
    assert_eq!(depths(&read_quietly(&[("a.obj", &text)])), [2.0, 4.0]);
}

#[test]
fn a_renamed_library_is_found_and_its_unshown_maps_are_named() {
    let obj = format!("mtllib old.mtl\n{TRIANGLE}usemtl m\nf 1 2 3");
    let mtl =
        "newmtl m\nKd 1 0 0\nbump -bm 2 gone.png\nmap_Ns gone.png\nnewmtl spare\ndisp gone.png";
    let (model, said) = read(&[("a.obj", &obj), ("a.mtl", mtl)]);
    assert_eq!(model.surfaces[0].material.color, Vec3::X);
    assert!(said.contains("model: the gloss map of \"m\"; the normal map of \"m\"\n"), "{said}");
    assert_eq!(said.matches("warning:").count(), 1);
}

#[test]
fn an_index_of_zero_stands_for_no_uv_or_normal() {
    let text = format!("{TRIANGLE}vt 1 1\nvn 1 0 0\nf 1/0/0 2/0/0 3/0/0");
    let corner = read_quietly(&[("a.obj", &text)]).surfaces[0].vertices[0];
    assert_eq!((corner.uv.x, corner.normal), (0.0, Vec3::Z));
}
