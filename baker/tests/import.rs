//! Models and images, real and damaged.

mod authored;
mod corpus;

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use base64::prelude::*;
use glam::{Vec2, Vec3};
use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::document::{Segments, Shape};
use greybox_baker::import::{Alpha, Importer, Model, Vertex, Wrap};
use image::{Rgba, RgbaImage};
use proptest::prelude::*;
use serde_json::{Value, json};
use tempfile::TempDir;

fn open(path: &Path) -> (Option<Arc<Model>>, String) {
    let mut diagnostics = Diagnostics::default();
    let model = Importer::default().model(path, &mut diagnostics);
    assert_eq!(model.is_none(), diagnostics.has_errors(), "{diagnostics}");
    for vertex in model.iter().flat_map(|model| corners(model)).flatten() {
        assert!(vertex.position.is_finite() && vertex.uv.is_finite() && vertex.color.is_finite());
        assert!(vertex.normal.is_normalized());
    }
    (model, diagnostics.to_string())
}

/// Imports the first of `files`, in a folder that also holds a red `Old Wall.png`.
fn import(files: &[(&str, &str)]) -> (Option<Arc<Model>>, String) {
    let folder = TempDir::new().unwrap();
    let wall = RgbaImage::from_pixel(2, 2, Rgba([255, 0, 0, 255]));
    wall.save(folder.path().join("Old Wall.png")).unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    open(&folder.path().join(files[0].0))
}

fn corners(model: &Model) -> impl Iterator<Item = [Vertex; 3]> {
    model.surfaces.iter().flat_map(|surface| {
        surface.triangles.iter().map(|triangle| triangle.map(|it| surface.vertices[it as usize]))
    })
}

fn area([a, b, c]: [Vertex; 3]) -> Vec3 {
    (b.position - a.position).cross(c.position - a.position) / 2.0
}

/// The path and the facts of each listed file with one of these extensions.
fn listed(corpus: &Path, extensions: &[&str]) -> Vec<(String, String)> {
    let sources = fs::read_to_string(corpus.join("SOURCES.md")).unwrap();
    let row = |line: &str| {
        let path = line.strip_prefix("| `")?.split('`').next()?;
        let facts = line.rsplit(" | ").next()?.trim_end_matches('|').trim();
        extensions.contains(&path.rsplit('.').next()?).then(|| (path.into(), facts.into()))
    };
    sources.lines().filter_map(row).collect()
}

fn numbers_after(facts: &str, label: &str) -> Option<Vec<f32>> {
    let fact = facts.split_once(label)?.1.split(';').next()?;
    Some(fact.split(['(', ')', ',', 'x']).filter_map(|it| it.trim().parse().ok()).collect())
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn real_models_have_their_known_triangles_and_boxes() {
    let corpus = corpus::folder();
    let models = listed(&corpus, &["gltf", "glb", "obj"]);
    assert!(models.len() > 50);
    for (path, facts) in models {
        let (model, said) = open(&corpus.join(&path));
        let model = model.unwrap_or_else(|| panic!("{said}"));
        assert!(facts.starts_with(&format!("{} triangles", model.triangle_count())), "{path}");
        assert_eq!(said.contains("cannot find"), facts.contains("absent"), "{path}: {said}");
        let Some([least, most]) = model.bounds() else { continue };
        let known = numbers_after(&facts, "box ").unwrap();
        let tolerance = 1e-4 * least.abs().max(most.abs()).max_element();
        assert!(least.abs_diff_eq(Vec3::from_slice(&known), tolerance), "{path}: {least}");
        assert!(most.abs_diff_eq(Vec3::from_slice(&known[3..]), tolerance), "{path}: {most}");
        if facts.contains("images") {
            assert!(model.surfaces.iter().any(|it| it.material.texture.is_some()), "{path}");
        }
        if facts.contains("mirrored") {
            assert!(corners(&model).all(|it| area(it).dot(it[0].normal) > 0.0), "{path}");
        }
    }
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn real_fbx_files_have_their_known_triangles_and_boxes_in_metres_with_y_up() {
    let corpus = corpus::folder();
    let models = listed(&corpus, &["fbx"]);
    assert!(models.len() > 10);
    for (path, facts) in models {
        let (model, said) = open(&corpus.join(&path));
        let model = model.unwrap_or_else(|| panic!("{said}"));
        assert!(facts.contains(&format!("; {} triangles", model.triangle_count())), "{path}");
        let unit = if facts.contains("unit 0.01 m") { 0.01 } else { 1.0 };
        let known = numbers_after(&facts, "box ").unwrap();
        let [a, b] = [&known[..], &known[3..]].map(|corner| Vec3::from_slice(corner) * unit);
        let turned =
            |it: Vec3| if facts.contains("+Z") { Vec3::new(it.x, it.z, -it.y) } else { it };
        let (a, b, [least, most]) = (turned(a), turned(b), model.bounds().unwrap());
        let tolerance = 1e-3 * a.abs().max(b.abs()).max_element();
        assert!(least.abs_diff_eq(a.min(b), tolerance), "{path}: {least}");
        assert!(most.abs_diff_eq(a.max(b), tolerance), "{path}: {most}");
        let textures = model.surfaces.iter().filter_map(|it| it.material.texture.as_ref());
        let found = textures.filter(|it| it.picture.name != "builtin:checker").count();
        assert_eq!(found > 0, facts.contains("texture(s)"), "{path}: {said}");
    }
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn real_rigs_have_their_known_joints_and_clips() {
    let corpus = corpus::folder();
    let sources = fs::read_to_string(corpus.join("SOURCES.md")).unwrap().replace("\\|", "!");
    let rows: Vec<_> = sources.lines().filter(|row| row.contains("clip(s): ")).collect();
    assert!(rows.len() > 10);
    for row in rows {
        let path = row.split('`').nth(1).unwrap();
        let rig = Importer::default().rig(&corpus.join(path), &mut Diagnostics::default()).unwrap();
        let joints = rig.nodes.iter().filter(|node| node.is_joint).count();
        let facts = [format!("joints {joints} ("), format!("; {joints} bones")];
        assert_eq!(joints > 0, facts.iter().any(|fact| row.contains(fact)), "{path}: {joints}");
        assert!(joints > 0 || !row.contains("; joints ") && !row.contains(" bones, "), "{path}");

        let clips = row.split("clip(s): ").nth(1).unwrap().split([';', '|']).next().unwrap();
        assert_eq!(clips.split(", ").count(), rig.clips.len(), "{path}");
        for (known, clip) in clips.trim().split(", ").zip(&rig.clips) {
            let (name, range) = known.trim_end_matches(" s").rsplit_once(' ').unwrap();
            let seconds: f64 = range.trim_start_matches("0..").parse().unwrap();
            assert_eq!(name.replace('!', "|").replace("(unnamed)", "clip1"), clip.name);
            let end = clip.start + clip.seconds;
            assert!((end - seconds).abs() < 0.006, "{path}: {known}: {end}");
        }
    }
}

/// The references are smooth-skinned, so only the vertices with one bone can agree closely.
#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn fbx_clips_strike_the_poses_that_their_editors_exported() {
    let corpus = corpus::folder();
    for (file, clip, frame, reference, unit) in [
        ("blender_279_sausage_7400_binary", 1, 15.0, "blender_279_sausage_spin_15", 1.0),
        ("blender_279_sausage_7400_binary", 2, 19.0, "blender_279_sausage_wiggle_20", 1.0),
        ("maya_kenney_character_7700_binary", 0, 4.0, "maya_kenney_character_4", 0.01),
    ] {
        let path = corpus.join(format!("fbx/ufbx/{file}.fbx"));
        let rig = Importer::default().rig(&path, &mut Diagnostics::default()).unwrap();
        let known = open(&corpus.join(format!("fbx/ufbx/{reference}.obj"))).0.unwrap();
        let [least, most] = known.bounds().unwrap();
        let known: Vec<_> = known.surfaces.iter().flat_map(|it| &it.vertices).collect();
        let (rest, pose) = (rig.reference(), rig.pose(&rig.clips[clip], frame / 24.0));
        let miss = |vertex: &Vertex| {
            let bone = vertex.bone as usize;
            let posed =
                (pose[bone] * rest[bone].inverse()).transform_point3(vertex.position.into());
            let gaps = known.iter().map(|it| it.position.distance(posed.as_vec3() / unit));
            gaps.fold(f32::MAX, f32::min) / (most - least).max_element()
        };
        let mut misses: Vec<_> = rig.model.surfaces[0].vertices.iter().map(miss).collect();
        misses.sort_by(f32::total_cmp);
        let (low, worst) = (misses[misses.len() / 10], misses[misses.len() - 1]);
        assert!(low < 0.001 && worst < 0.12, "{reference}: {low}, {worst}");
    }
}

#[test]
fn a_cut_short_fbx_file_is_an_error_that_names_it() {
    for text in
        ["", "Kaydara FBX Binary  \0\x1a\0\x10\x1d\0\0\x7f", "; FBX 7.5.0 project file\nObjects: {"]
    {
        let (model, said) = import(&[("ship.fbx", text)]);
        assert!(
            model.is_none() && said.contains("not valid FBX") && said.contains("ship.fbx"),
            "{said}"
        );
    }
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn real_images_have_their_known_sizes_and_corners() {
    let corpus = corpus::folder();
    let images = listed(&corpus, &["png", "jpg", "bmp", "tga"]);
    assert!(images.len() > 30);
    for (path, facts) in images {
        let mut diagnostics = Diagnostics::default();
        let pixels = Importer::default().pixels(&corpus.join(&path), &mut diagnostics);
        let pixels = pixels.unwrap_or_else(|| panic!("{diagnostics}"));
        assert!(facts.starts_with(&format!("{}x{};", pixels.width(), pixels.height())), "{path}");
        if let Some(known) = numbers_after(&facts, "top-left ") {
            assert_eq!(pixels[(0, 0)].0.map(f32::from), known[..], "{path}");
        }
    }
}

#[test]
fn one_image_under_two_names_is_one_picture() {
    let folder = TempDir::new().unwrap();
    let [png, misnamed] = ["a.png", "b.JPG"].map(|name| folder.path().join(name));
    RgbaImage::new(3, 3).save(&png).unwrap();
    fs::copy(&png, &misnamed).unwrap();
    let mut importer = Importer::default();
    let [b, a] = [misnamed, png].map(|it| importer.picture(&it, &mut Diagnostics::default()));
    assert!(Arc::ptr_eq(&a.unwrap(), &b.unwrap()));
}

#[test]
fn huge_and_damaged_images_are_refused() {
    let folder = TempDir::new().unwrap();
    let huge = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 24, 0];
    for (name, bytes, cause) in [
        ("huge.tga", &huge[..], "too large"),
        ("cut.png", b"\x89PNG\r\n\x1a\n", "damaged"),
        ("text.png", b"hello", "image format"),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
        let mut diagnostics = Diagnostics::default();
        assert!(Importer::default().picture(&folder.path().join(name), &mut diagnostics).is_none());
        assert!(diagnostics.to_string().contains(cause), "{diagnostics}");
    }
}

#[test]
fn builtin_shapes_are_unit_sized_outward_facing_and_closed() {
    for (shape, size) in [
        (Shape::Cube, Vec3::ONE),
        (Shape::Sphere, Vec3::ONE),
        (Shape::Cylinder, Vec3::ONE),
        (Shape::Capsule, Vec3::new(0.5, 1.0, 0.5)),
        (Shape::Plane, Vec3::new(1.0, 0.0, 1.0)),
        (Shape::Quad, Vec3::new(1.0, 1.0, 0.0)),
    ] {
        let [least, most] = Importer::default().builtin(shape, None).bounds().unwrap();
        assert!(most.abs_diff_eq(size / 2.0, 1e-6) && least.abs_diff_eq(-most, 1e-6), "{shape:?}");
        for segments in [None, Some(Segments(shape.fewest_segments())), Some(Segments([7, 4]))] {
            let mut edges = HashMap::new();
            for triangle in corners(&Importer::default().builtin(shape, segments)) {
                let [a, b, c] = triangle.map(|it| it.uv);
                assert!((b - a).perp_dot(c - a) < 0.0, "{shape:?} shows its texture mirrored");
                assert!(triangle.iter().all(|it| area(triangle).dot(it.normal) > 0.0), "{shape:?}");
                let outward = triangle[0].position + (Vec3::ONE - size).floor();
                assert!(area(triangle).dot(outward) > 0.0, "{shape:?}");
                let [a, b, c] = triangle.map(|it| (it.position + 0.0).to_array().map(f32::to_bits));
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    *edges.entry((from.min(to), from.max(to))).or_insert(0) += 1;
                }
            }
            assert_eq!(edges.values().all(|&uses| uses == 2), size.min_element() > 0.0);
        }
    }
}

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 1\n";

#[test]
fn concave_polygons_are_filled_without_overlap() {
    for (outline, size) in [
        (&[[2, 0], [1, 1], [0, 0], [1, 3]][..], -2.0),
        (&[[0, 0], [1, 1], [2, 0], [1, 3]], 2.0),
        (&[[2, 1], [1, 1], [1, 2], [0, 2], [0, 0], [1, 0], [2, 0]], 3.0),
    ] {
        let mut text: String = outline.iter().map(|[x, y]| format!("v {x} {y} 0\n")).collect();
        text += "f";
        text.extend((1..=outline.len()).rev().map(|back| format!(" -{back}")));
        let model = import(&[("a.obj", &text)]).0.unwrap();
        assert_eq!(model.triangle_count(), outline.len() - 2);
        assert_eq!(corners(&model).map(|it| area(it).z).sum::<f32>(), size);
        assert_eq!(corners(&model).map(|it| area(it).length()).sum::<f32>(), size.abs());
    }
}

#[test]
fn computed_normals_are_smooth_except_at_creases() {
    for (depth, smoothing, vertices) in
        [(0.3, "", 6), (3.0, "", 8), (0.3, "s off\n", 8), (0.3, "s 2\n", 8)]
    {
        let text = format!("{SQUARE}v 2 0 {depth}\nv 2 1 {depth}\nf 1 2 3 4\n{smoothing}f 2 5 6 3");
        assert_eq!(import(&[("a.obj", &text)]).0.unwrap().surfaces[0].vertices.len(), vertices);
    }
}

#[test]
fn obj_materials_bring_colour_texture_and_opacity() {
    let obj = format!("\u{feff}{SQUARE}usemtl old wall\r\nf 1/1 2/2 \\\r\n3/2\nmtllib my lib.mtl");
    let mtl = "newmtl old wall\nKd 1 0.5 0\nd 0.5\nmap_Kd -s 2 3 1 -clamp on C:\\art\\old wall.PNG";
    let (model, said) = import(&[("a.OBJ", &obj), ("my lib.mtl", mtl)]);
    assert_eq!(said, "");
    let surface = &model.unwrap().surfaces[0];
    assert_eq!(surface.material.color, Vec3::new(1.0, 0.5, 0.0));
    assert_eq!(surface.material.alpha, Alpha::Blend(0.5));
    let texture = surface.material.texture.as_ref().unwrap();
    assert_eq!((texture.picture.name.as_str(), texture.wrap), ("Old Wall.png", [Wrap::Clamp; 2]));
    assert_eq!([0, 1].map(|it| surface.vertices[it].uv), [Vec2::Y, Vec2::new(2.0, -2.0)]);
}

#[test]
fn obj_files_as_exporters_write_them_keep_their_materials_and_colours() {
    let obj = "mtllib a.mtl\nmtllib b.mtl\nv 0 0 0 255 0 0\nv 1 0 0# plain\nv 0 1 0\nvt 0.5\n\
        usemtl Material #1\nf 1/1/7 2/1/8 3/1/9\nusemtl Material #2\nf 1 2 3\n\0";
    let (a, b) = ("newmtl Material #1\nKd 0.5\nTr 0.75", "NEWMTL Material #2\rMap_Kd Old Wall.png");
    let (model, said) = import(&[("a.obj", obj), ("a.mtl", a), ("b.mtl", b)]);
    assert_eq!(said, "");
    let [first, second] = &model.as_ref().unwrap().surfaces[..] else { panic!("{model:?}") };
    assert_eq!(
        (first.material.color, first.material.alpha),
        (Vec3::splat(0.5), Alpha::Blend(0.25))
    );
    assert!(first.material.texture.is_none() && second.material.texture.is_some());
    assert_eq!([0, 1].map(|it| first.vertices[it].color), [Vec3::X, Vec3::ONE]);
    assert_eq!((first.vertices[0].uv, first.vertices[0].normal), (Vec2::new(0.5, 1.0), Vec3::Z));

    let flat =
        import(&[("a.obj", &format!("{SQUARE}vn 1.#QNAN 0 0\nf 1//1 2//1 3//1"))]).0.unwrap();
    assert_eq!(flat.surfaces[0].vertices[0].normal, Vec3::Z);

    let painted = format!("{SQUARE}#MRGB ffff0000ff00ff00\n#MRGB ff0000ffff000000\nf 2 3 4");
    let colors =
        corners(&import(&[("a.obj", &painted)]).0.unwrap()).next().unwrap().map(|it| it.color);
    assert_eq!(colors, [Vec3::Y, Vec3::Z, Vec3::ZERO]);
}

#[test]
fn a_missing_library_or_texture_is_one_warning() {
    let obj = format!("mtllib a.mtl\n{SQUARE}usemtl m\nf 1 2 3");
    for library in [("b.mtl", ""), ("a.mtl", "newmtl m\nmap_Kd gone.png"), ("a.mtl", "newmtl n")] {
        let (model, said) = import(&[("a.obj", &obj), library]);
        assert_eq!(model.unwrap().triangle_count(), 1);
        assert!(said.matches("warning:").count() == 1 && said.contains("stands in"), "{said}");
    }
}

#[test]
fn obj_errors_name_their_line_and_column() {
    for (line, cause) in [
        ("f 1 2 9", "a.obj:7:7"),
        ("f 1 2 -5", "out of range"),
        ("f 1/3 2 3", "2 \"vt\" lines"),
        ("f 1 2", "corners"),
        ("f 1 2 0.3", "not an index"),
        ("v 0 NaN 0", "a.obj:7:5"),
        ("v 0,5 1 1", "not a finite number"),
    ] {
        let (model, said) = import(&[("a.obj", &format!("{SQUARE}{line}"))]);
        assert!(model.is_none() && said.contains(cause), "{said}");
    }
}

fn gltf_triangle(first_x: f32) -> Value {
    let floats = [first_x, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0];
    let bytes = [bytemuck::cast_slice(&floats), &[0u8, 1, 2][..]].concat();
    let moved =
        json!({"offset": [0.5, 0], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 1]});
    json!({
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}, {"name": "spare"}],
        "nodes": [{"children": [1], "scale": [-1, 1, 1]}, {"mesh": 0, "translation": [0, 0, 5]}],
        "meshes": [{"primitives": [
            {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0, "mode": 4}
        ]}],
        "materials": [{"alphaMode": "MASK", "pbrMetallicRoughness": {
            "baseColorFactor": [0.214, 1, 0, 1],
            "baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": moved}},
        }}],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"wrapS": 33648}],
        "images": [{"uri": "Old%20Wall.png"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"},
            {"bufferView": 1, "componentType": 5121, "count": 3, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 60},
            {"buffer": 0, "byteOffset": 60, "byteLength": 3, "byteStride": 1},
        ],
        "buffers": [{"byteLength": 63, "uri": format!("data:;base64,{}", BASE64_STANDARD.encode(bytes))}],
    })
}

#[test]
fn gltf_nodes_factors_and_texture_transforms_are_applied() {
    let (model, said) = import(&[("a.gltf", &gltf_triangle(0.0).to_string())]);
    assert_eq!(said, "");
    let model = model.unwrap();
    let material = &model.surfaces[0].material;
    assert!(material.color.abs_diff_eq(Vec3::new(0.5, 1.0, 0.0), 1e-3));
    assert_eq!(material.alpha, Alpha::Cutout(0.5));
    assert_eq!(material.texture.as_ref().unwrap().wrap, [Wrap::Mirror, Wrap::Repeat]);
    let triangle = corners(&model).next().unwrap();
    assert_eq!(area(triangle), Vec3::Z / 2.0, "a mirrored face keeps its front");
    assert_eq!(triangle[2].position, Vec3::new(-1.0, 0.0, 5.0));
    assert!(triangle[2].uv.abs_diff_eq(Vec2::new(0.5, -2.0), 1e-5));
}

#[test]
fn gltf_data_may_be_interleaved_quantised_and_sparse() {
    // Three positions of signed bytes, each followed by a spare one; then an index and its value.
    let bytes = [0, 0, 0, 9, 127, 0, 0, 9, 0, 0, 0, 9, 2, 0, 128, 0];
    let mut gltf = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{
            "bufferView": 0, "componentType": 5120, "normalized": true, "count": 3, "type": "VEC3",
            "sparse": {
                "count": 1,
                "indices": {"bufferView": 1, "componentType": 5121},
                "values": {"bufferView": 1, "byteOffset": 1},
            },
        }],
        "bufferViews": [
            {"buffer": 0, "byteLength": 12, "byteStride": 4},
            {"buffer": 0, "byteOffset": 12, "byteLength": 4},
        ],
        "buffers": [{"byteLength": 16, "uri": format!("data:;base64,{}", BASE64_STANDARD.encode(bytes))}],
    });
    let model = import(&[("a.gltf", &gltf.to_string())]).0.unwrap();
    let positions = corners(&model).next().unwrap().map(|it| it.position);
    assert_eq!(positions, [Vec3::ZERO, Vec3::X, Vec3::NEG_Y]);

    gltf["accessors"][0]["sparse"]["indices"]["byteOffset"] = json!(2);
    assert!(import(&[("a.gltf", &gltf.to_string())]).1.contains("sparse index is out of range"));
}

#[test]
fn gltf_faults_name_their_cause() {
    let changed = |pointer: &str, value: Value| {
        let mut gltf = gltf_triangle(0.0);
        gltf["extensionsRequired"] = json!([]);
        *gltf.pointer_mut(pointer).unwrap() = value;
        gltf
    };
    for (gltf, cause) in [
        (gltf_triangle(f32::NAN), "NaN"),
        (changed("/extensionsRequired", json!(["KHR_draco_mesh_compression"])), "draco"),
        (changed("/asset/version", json!("1.0")), "glTF 2.0"),
        (changed("/nodes/0/children", json!([0])), "own ancestor"),
        (changed("/buffers/0/uri", json!("gone.bin")), "cannot find"),
        (changed("/accessors/2/count", json!(4_000_000_000u32)), "more than"),
        (changed("/accessors/0/count", json!(30)), "does not fit"),
    ] {
        let (model, said) = import(&[("a.gltf", &gltf.to_string())]);
        assert!(model.is_none() && said.contains(cause) && said.contains("a.gltf"), "{said}");
    }
    for header in ["glTF", "glTF\x02\0\0\0\0\0\0\0", "glTF\x02\0\0\0\x7f\0\0\0"] {
        assert!(import(&[("a.glb", header)]).1.contains("not valid glTF"));
    }
}

#[test]
fn instances_that_multiply_a_mesh_are_refused_before_it_is_read() {
    for (accessor, cause) in [(0, "vertices"), (2, "triangles")] {
        let mut gltf = gltf_triangle(0.0);
        gltf["nodes"] = json!(vec![json!({"mesh": 0}); 1000]);
        gltf["scenes"][0]["nodes"] = (0..1000).collect();
        gltf["accessors"][accessor]["count"] = json!(30_000);
        assert!(import(&[("a.gltf", &gltf.to_string())]).1.contains(&format!("000000 {cause}")));
    }
}

fn pointers(value: &Value, at: String) -> Vec<String> {
    let below: Vec<_> = match value {
        Value::Array(items) => {
            items.iter().enumerate().map(|(i, it)| (i.to_string(), it)).collect()
        }
        Value::Object(members) => members.iter().map(|(key, it)| (key.clone(), it)).collect(),
        _ => Vec::new(),
    };
    let below = below.into_iter().flat_map(|(key, it)| pointers(it, format!("{at}/{key}")));
    below.chain([at.clone()]).collect()
}

#[test]
fn no_single_bad_value_in_a_gltf_panics() {
    let good = gltf_triangle(0.0);
    for pointer in pointers(&good, String::new()) {
        for value in [json!(0), json!(1), json!(6), json!(u64::MAX), json!(1e39), json!({})] {
            let mut gltf = good.clone();
            *gltf.pointer_mut(&pointer).unwrap() = value;
            let (model, said) = import(&[("a.gltf", &gltf.to_string())]);
            assert!(model.is_some() || said.contains("a.gltf"), "{pointer}: {said}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_obj_text_imports_or_is_explained(
        lines in "((v|vt|vn|f|f|s|usemtl|mtllib)( (-?[1-4]|[1-4]/[12]|3e38|é|/)){0,7}\n){1,3}",
    ) {
        let (model, said) = import(&[("a.obj", &format!("{SQUARE}{lines}"))]);
        prop_assert!(model.is_some() || said.contains("a.obj:"), "{said}");
    }

    #[test]
    fn any_outline_becomes_two_triangles_fewer_than_its_corners(
        outline in prop::collection::vec(1..=25u32, 3..100),
    ) {
        let mut text: String = (0..25).map(|at| format!("v {} {} 0\n", at % 5, at / 5)).collect();
        text += "f";
        text.extend(outline.iter().map(|index| format!(" {index}")));
        prop_assert_eq!(import(&[("a.obj", &text)]).0.unwrap().triangle_count(), outline.len() - 2);
    }
}
