use glam::{Vec2, Vec3};
use greybox_baker::import::{Alpha, Model, Surface};

use super::{assert_near, depths, read, read_quietly, texels};

const MAYA: &str = "FBX SDK/FBX Plugins version 2020.2";
const BLENDER: &str = "Blender (stable FBX IO) - 3.4.1 - 4.37.1";
const TRIANGLE: &str = r#"Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *9 { a: 0,0,0,1,0,0,0,1,0 }
    PolygonVertexIndex: *3 { a: 0,1,-3 }
    LayerElementUV: 0 {
        MappingInformationType: "ByPolygonVertex"
        ReferenceInformationType: "Direct"
        UV: *6 { a: 0,0,1,0,0,1 }
    }
}"#;

/// Each of `properties` is a name and its numbers, as in `Opacity 0.5`.
fn object(kind: &str, id: u32, name: &str, class: &str, properties: &[&str]) -> String {
    let line = |property: &&str| {
        let (name, numbers) = property.rsplit_once(' ').unwrap();
        format!("P: \"{name}\", \"\", \"\", \"A\",{numbers}\n")
    };
    let properties: String = properties.iter().map(line).collect();
    let more = match kind {
        "Material" => "ShadingModel: \"phong\"".into(),
        "Texture" => format!("RelativeFilename: \"{name}\""),
        _ => String::new(),
    };
    format!(
        "{kind}: {id}, \"{kind}::{name}\", \"{class}\" {{\n{more}\nProperties70: {{\n{properties}}}\n}}\n"
    )
}

/// Each of `links` is a child and its parent, and perhaps the parent's property.
fn file(creator: &str, objects: &[String], links: &[(u32, u32, &str)]) -> String {
    let link = |(child, parent, property): &(u32, u32, &str)| match *property {
        "" => format!("C: \"OO\",{child},{parent}\n"),
        _ => format!("C: \"OP\",{child},{parent}, \"{property}\"\n"),
    };
    let (objects, links) = (objects.concat(), links.iter().map(link).collect::<String>());
    format!(
        "; FBX 7.5.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7500\nCreator: \"{creator}\"\n}}\n\
        GlobalSettings: {{\nProperties70: {{\nP: \"UnitScaleFactor\", \"double\", \"Number\", \"\",100\n}}\n}}\n\
        Objects: {{\n{TRIANGLE}\n{objects}}}\nConnections: {{\n{links}}}\n"
    )
}

/// Nodes from 10 on, each with its name, parent and properties. Each shows the triangle, as far from
/// its parent as its number says.
fn tree(creator: &str, nodes: &[(&str, u32, &[&str])], others: &[(String, (u32, u32))]) -> String {
    let (mut objects, mut links) = (Vec::new(), Vec::new());
    for (&(name, parent, properties), id) in nodes.iter().zip(10..) {
        let place = format!("Lcl Translation 0,0,{id}");
        objects.push(object("Model", id, name, "Mesh", &[properties, &[&place]].concat()));
        links.extend([(id, parent, ""), (1, id, "")]);
    }
    for (object, (child, parent)) in others {
        objects.push(object.clone());
        links.push((*child, *parent, ""));
    }
    file(creator, &objects, &links)
}

/// Each of `textures` is the property that it feeds, its file and its own properties.
fn painted(creator: &str, properties: &[&str], textures: &[(&str, &str, &[&str])]) -> String {
    let mut objects = vec![
        object("Model", 2, "Pane", "Mesh", &[]),
        object("Material", 3, "Paint", "", properties),
    ];
    let mut links = vec![(2, 0, ""), (1, 2, ""), (3, 2, "")];
    for (&(slot, name, properties), id) in textures.iter().zip(4..) {
        objects.push(object("Texture", id, name, "", properties));
        links.push((id, 3, slot));
    }
    file(creator, &objects, &links)
}

#[track_caller]
fn model(text: &str) -> Model {
    Model::clone(&read_quietly(&[("a.fbx", text)]))
}

#[track_caller]
fn surface(text: &str) -> Surface {
    model(text).surfaces.remove(0)
}

#[test]
fn visibility_is_inherited_except_in_blender() {
    let nodes: [(_, _, &[_]); 5] = [
        ("Off", 0, &["Visibility 0"]),
        ("Heir", 10, &[]),
        ("Rebel", 10, &["Visibility Inheritance 0"]),
        ("Unshown", 0, &["Show 0"]),
        ("On", 0, &[]),
    ];
    assert_eq!(depths(&model(&tree(MAYA, &nodes, &[]))), [14.0, 22.0]);
    assert_eq!(depths(&model(&tree(BLENDER, &nodes, &[]))), [14.0, 21.0, 22.0]);

    let (model, said) = read(&[("a.fbx", &tree(MAYA, &nodes[..2], &[]))]);
    assert!(model.surfaces.is_empty() && said.contains("every mesh is hidden"), "{said}");
}

#[test]
fn hidden_layers_coarser_levels_and_hulls_are_not_drawn() {
    let nodes: [(_, _, &[_]); 6] = [
        ("Guide", 0, &[]),
        ("Fine", 5, &[]),
        ("Coarse", 5, &[]),
        ("UBX_Fine_01", 0, &[]),
        ("Rock_LOD0", 0, &[]),
        ("Rock_LOD1", 0, &[]),
    ];
    let others = [
        (object("CollectionExclusive", 4, "Guides", "DisplayLayer", &["Show 0"]), (10, 4)),
        (object("Model", 5, "Levels", "LodGroup", &[]), (5, 0)),
        (object("NodeAttribute", 6, "", "LodGroup", &[]), (6, 5)),
    ];
    assert_eq!(depths(&model(&tree(MAYA, &nodes, &others))), [11.0, 14.0]);
}

#[test]
fn what_is_scaled_to_nothing_stays_so() {
    let bounds = model(&tree(MAYA, &[("Gone", 0, &["Lcl Scaling 0,0,0"])], &[])).bounds();
    assert_eq!(bounds, Some([Vec3::Z * 10.0; 2]));
}

#[test]
fn opacity_is_read_as_each_exporter_writes_it() {
    let cases: [(_, &[_], _); 7] = [
        (MAYA, &["TransparencyFactor 1"], Alpha::Opaque),
        (MAYA, &["TransparencyFactor 1", "TransparentColor 0.75,0.75,0.75"], Alpha::Blend(0.25)),
        (MAYA, &["TransparencyFactor 0.25", "TransparentColor 1,1,1"], Alpha::Blend(0.75)),
        (MAYA, &["TransparencyFactor 0.25"], Alpha::Blend(0.75)),
        (MAYA, &["TransparentColor 1,1,1", "Opacity 0.5"], Alpha::Blend(0.5)),
        (MAYA, &["TransparencyFactor 1", "TransparentColor 1,1,1", "Opacity 1"], Alpha::Opaque),
        (BLENDER, &["TransparencyFactor 0.75", "TransparentColor 1,0,0"], Alpha::Blend(0.25)),
    ];
    for (creator, properties, alpha) in cases {
        assert_eq!(
            surface(&painted(creator, properties, &[])).material.alpha,
            alpha,
            "{properties:?}"
        );
    }
}

#[test]
fn an_opacity_map_gives_its_alpha_or_else_its_brightness() {
    for (color, mask) in
        [("red.png", "mask.png"), ("red.png", "leaf.png"), ("leaf.png", "leaf.png")]
    {
        let maps: [(_, _, &[_]); 2] =
            [("DiffuseColor", color, &[]), ("TransparentColor", mask, &[])];
        let material = surface(&painted(MAYA, &["Opacity 0"], &maps)).material;
        assert_eq!(material.alpha, Alpha::Blend(1.0));
        assert_eq!(texels(&material), [[255, 0, 0, 255], [255, 0, 0, 0]]);
    }
    let material =
        surface(&painted(MAYA, &["DiffuseColor 0,0,1"], &[("TransparentColor", "mask.png", &[])]))
            .material;
    assert_eq!((material.color, texels(&material)), (Vec3::Z, vec![[255; 4], [255, 255, 255, 0]]));
}

#[test]
fn lost_opacity_and_emission_maps_leave_the_colour_as_it_is() {
    let maps: [(_, _, &[_]); 3] = [
        ("DiffuseColor", "red.png", &[]),
        ("TransparentColor", "lost.png", &[]),
        ("EmissiveColor", "gone.png", &[]),
    ];
    let (model, said) = read(&[("a.fbx", &painted(MAYA, &["EmissiveColor 1,1,1"], &maps))]);
    let material = &model.surfaces[0].material;
    assert_eq!((material.alpha, material.unlit), (Alpha::Opaque, false));
    assert_eq!(texels(material), [[255, 0, 0, 255]; 2]);
    assert!(said.contains("the mask is ignored") && said.contains("emission map is"), "{said}");
}

#[test]
fn colours_take_their_factors_and_emission() {
    let dimmed = surface(&painted(MAYA, &["DiffuseColor 1,0,0", "DiffuseFactor 0.214"], &[]));
    assert_near(dimmed.material.color, [0.5, 0.0, 0.0]);
    for (strength, color) in [("EmissiveFactor 0", Vec3::ZERO), ("EmissiveFactor 2", Vec3::Y)] {
        let lamp = surface(&painted(
            BLENDER,
            &["DiffuseColor 0,0,0", "EmissiveColor 0,1,0", strength],
            &[],
        ));
        assert_eq!((lamp.material.color, lamp.material.unlit), (color, color != Vec3::ZERO));
    }
}

#[test]
fn a_texture_repeats_as_its_exporter_means() {
    for (creator, scaling) in [(MAYA, "Scaling 4,2,1"), (BLENDER, "Scaling 0.25,0.5,1")] {
        let text = painted(
            creator,
            &[],
            &[("DiffuseColor", "red.png", &[scaling, "Translation 0.5,0,0"])],
        );
        let uvs: Vec<_> = surface(&text).vertices.iter().map(|it| it.uv).collect();
        assert_eq!(uvs, [[0.5, 1.0], [4.5, 1.0], [0.5, -1.0]].map(Vec2::from), "{creator}");
    }
}

#[test]
fn a_normal_map_is_named_in_a_warning() {
    let (_, said) = read(&[("a.fbx", &painted(MAYA, &[], &[("NormalMap", "red.png", &[])]))]);
    assert!(said.contains("left out of the model: the normal map of \"Paint\""), "{said}");
}

#[test]
fn a_blend_channel_goes_through_its_in_between_shapes() {
    let shape = |id: u32, offset: &str| {
        format!(
            "Geometry: {id}, \"Geometry::\", \"Shape\" {{\nIndexes: *1 {{ a: 2 }}\nVertices: *3 {{ a: {offset} }}\n}}\n"
        )
    };
    for (percent, tip) in [
        (0, [0.0, 1.0, 0.0]),
        (20, [0.0, 1.0, 0.5]),
        (70, [0.0, 2.0, 0.5]),
        (130, [0.0, 4.0, -0.5]),
    ] {
        let objects = [
            object("Model", 2, "Face", "Mesh", &[]),
            object("Deformer", 3, "shapes", "BlendShape", &[]),
            format!(
                "Deformer: 4, \"SubDeformer::shapes.Smile\", \"BlendShapeChannel\" {{\nDeformPercent: {percent}\nFullWeights: *2 {{ a: 40,100 }}\n}}\n"
            ),
            shape(5, "0,0,1"),
            shape(6, "0,2,0"),
        ];
        let links = [(2, 0), (1, 2), (3, 1), (4, 3), (5, 4), (6, 4)].map(|it| (it.0, it.1, ""));
        let model = read_quietly(&[("a.fbx", &file(MAYA, &objects, &links))]);
        assert_near(model.surfaces[0].vertices[2].position, tip);
    }
}

#[test]
fn subdivision_is_named_in_a_warning() {
    let smooth = "Smoothness: 3\nPreviewDivisionLevels: 2\nVertices:";
    let (model, said) = read(&[("a.fbx", &painted(MAYA, &[], &[]).replace("Vertices:", smooth))]);
    assert!(model.triangle_count() == 1 && said.contains("the subdivision of \"Pane\""), "{said}");
}

#[test]
fn a_corner_may_lack_a_uv_but_not_a_position() {
    let indexed = "\"IndexToDirect\"\nUVIndex: *3 { a: -1,1,2 }";
    let text = painted(MAYA, &[], &[]).replace("\"Direct\"", indexed);
    assert_eq!(surface(&text).vertices[0].uv, Vec2::Y);
    let (model, said) = crate::import(&[("a.fbx", &text.replace("0,1,-3", "0,7,-3"))]);
    assert!(model.is_none() && said.contains("a vertex that does not exist"), "{said}");
}

#[test]
fn a_nurbs_surface_becomes_faces() {
    let patch = "Geometry: 7, \"Geometry::\", \"NurbsSurface\" {\nNurbsSurfaceOrder: 2,2\nDimensions: 2,2\n\
        Step: 4,4\nForm: \"Open\", \"Open\"\nPoints: *16 { a: 0,0,0,1,2,0,0,1,0,3,0,1,2,3,0,1 }\n\
        KnotVectorU: *4 { a: 0,0,1,1 }\nKnotVectorV: *4 { a: 0,0,1,1 }\n}\n";
    let objects = [patch.into(), object("Model", 2, "Sheet", "NurbsSurface", &[])];
    let model = model(&file(MAYA, &objects, &[(2, 0, ""), (7, 2, "")]));
    assert_eq!(model.bounds(), Some([Vec3::ZERO, Vec3::new(2.0, 3.0, 0.0)]));
    assert_eq!(crate::corners(&model).map(|it| crate::area(it).length()).sum::<f32>(), 6.0);
}
