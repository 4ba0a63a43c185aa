//! Writing binary glTF.

use bytemuck::{Pod, cast_slice};
use glam::Vec3;
use serde_json::{Value, json};

use crate::mesh::{Mesh, Paint, Vertex};

/// An accessor's `componentType` for `f32`.
pub const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;

/// A model of one node, with a primitive for each mesh.
pub fn model(meshes: &[Mesh]) -> Vec<u8> {
    one_node(Glb::default(), meshes)
}

/// As [`model`], with every material double-sided, which is how Blender exports by default.
pub fn double_sided_model(meshes: &[Mesh]) -> Vec<u8> {
    one_node(Glb { is_double_sided: true, ..Glb::default() }, meshes)
}

fn one_node(mut glb: Glb, meshes: &[Mesh]) -> Vec<u8> {
    let primitives: Vec<_> = meshes.iter().map(|mesh| glb.primitive(mesh)).collect();
    let mesh = glb.add("meshes", json!({"primitives": primitives}));
    let node = glb.add("nodes", json!({"mesh": mesh}));
    glb.finish(&[node])
}

/// A file that is being put together. Its parts refer to each other by index.
#[derive(Default)]
pub struct Glb {
    document: serde_json::Map<String, Value>,
    is_double_sided: bool,
    buffer: Vec<u8>,
}

impl Glb {
    /// Appends to one of the document's lists, and returns the item's index.
    pub fn add(&mut self, list: &str, item: Value) -> usize {
        let Value::Array(items) = self.document.entry(list).or_insert(json!([])) else {
            unreachable!("the document holds only lists until it is finished")
        };
        items.push(item);
        items.len() - 1
    }

    /// `description` has the accessor's `type` and `componentType`, and may have its bounds.
    pub fn accessor<T: Pod>(&mut self, items: &[T], mut description: Value) -> usize {
        description["bufferView"] = self.view(cast_slice(items)).into();
        description["count"] = items.len().into();
        self.add("accessors", description)
    }

    /// Adds the mesh's data and material, and gives the item for a mesh's `primitives`.
    pub fn primitive(&mut self, mesh: &Mesh) -> Value {
        let positions = mesh.vertices.iter().map(|vertex| vertex.position);
        let [min, max] =
            [Vec3::min, Vec3::max].map(|pick| positions.clone().reduce(pick).map(<[f32; 3]>::from));
        let mut vectors = |of: fn(&Vertex) -> Vec3, mut description: Value| {
            (description["type"], description["componentType"]) = ("VEC3".into(), FLOAT.into());
            self.accessor(
                &mesh.vertices.iter().map(|it| of(it).to_array()).collect::<Vec<_>>(),
                description,
            )
        };
        let mut attributes = json!({
            "POSITION": vectors(|it| it.position, json!({"min": min, "max": max})),
            "NORMAL": vectors(|it| it.normal, json!({})),
        });
        if mesh.vertices.iter().any(|vertex| vertex.color != Vec3::ONE) {
            attributes["COLOR_0"] = vectors(|it| it.color, json!({})).into();
        }
        let uvs: Vec<_> = mesh.vertices.iter().map(|vertex| vertex.uv.to_array()).collect();
        attributes["TEXCOORD_0"] =
            self.accessor(&uvs, json!({"type": "VEC2", "componentType": FLOAT})).into();
        json!({
            "attributes": attributes,
            "indices": self.accessor(&mesh.indices, json!({"type": "SCALAR", "componentType": UNSIGNED_INT})),
            "material": self.material(&mesh.paint),
        })
    }

    /// The file, with `roots` as its scene.
    pub fn finish(mut self, roots: &[usize]) -> Vec<u8> {
        self.add("scenes", json!({"nodes": roots}));
        self.add("buffers", json!({"byteLength": self.buffer.len()}));
        self.document.insert("asset".into(), json!({"version": "2.0", "generator": "greybox-art"}));
        let mut text = Value::from(self.document).to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let chunk =
            |kind: &[u8], bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), kind, bytes].concat();
        let chunks = [chunk(b"JSON", &text), chunk(b"BIN\0", &self.buffer)].concat();
        [b"glTF", &2_u32.to_le_bytes(), &(12 + chunks.len() as u32).to_le_bytes(), &chunks[..]]
            .concat()
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    fn material(&mut self, paint: &Paint) -> usize {
        let textured = |glb: &mut Self, image: Value| {
            let source = glb.add("images", image);
            json!({"baseColorTexture": {"index": glb.add("textures", json!({"source": source}))}})
        };
        let mut surface = match paint {
            Paint::Color(color) => json!({"baseColorFactor": color.extend(1.0).to_array()}),
            Paint::File(path) => textured(self, json!({"uri": path})),
            Paint::Embedded(png) => {
                let view = self.view(png);
                textured(self, json!({"bufferView": view, "mimeType": "image/png"}))
            }
        };
        surface["metallicFactor"] = 0.into();
        let mut material = json!({"pbrMetallicRoughness": surface});
        if self.is_double_sided {
            material["doubleSided"] = true.into();
        }
        self.add("materials", material)
    }
}
