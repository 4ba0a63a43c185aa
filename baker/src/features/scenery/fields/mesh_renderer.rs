use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::json::{Node, Reader, choice, record, within};
use crate::document::{
    AssetType, Color, Material, MaterialSource, MeshSource, Reference, Segments, Shape,
    TextureSource,
};

record! {
    /// Draws a built-in shape or a model.
    pub struct MeshRenderer as "mesh_renderer" checked by check {
        /// Whether it is drawn.
        enabled: bool = true;
        /// A glTF, GLB, .blend, FBX or OBJ file, or `builtin:` and one of `cube`, `plane`, `sphere`, `capsule`,
        /// `quad` and `cylinder`. `kit.glb#Wall` is the one mesh of that name, in its own space.
        mesh: Spanned<MeshSource> = MeshSource::Builtin(Shape::Cube).into();
        /// The nodes of the model whose meshes are drawn; by default all that its file shows.
        sub_meshes: Option<Vec<Spanned<String>>>;
        /// With `builtin`, `mesh` needs no prefix.
        mesh_type: Option<AssetType>;
        /// Overrides the mesh's materials: a `*.material.json` file, the same written in place, or
        /// `builtin:` and one of `default`, `unlit`, `checker`, `cutout`, `glass` and `additive`.
        material: Option<Spanned<MaterialSource>>;
        /// With `builtin`, `material` needs no prefix.
        material_type: Option<AssetType>;
        /// Overrides the material's texture.
        texture: Option<Spanned<TextureSource>>;
        /// The segments of a built-in shape, along u and v.
        primitive_tessellation: Option<Segments>, within(1.0, 64.0);
        /// Where vertex colours come from. By default `flat_color` if that field is given, else
        /// `gte_vertex_lighting` if the scene has a light and the material is lit, else
        /// `mesh_vertex_colors`. Light that can never change is baked by default.
        vertex_color_mode: Option<Spanned<VertexColorMode>>;
        /// The colour for the `flat_color` mode.
        flat_color: Option<Color>;
        /// Whether the scene's fog covers it.
        receive_fog: bool = true;
        /// The room that it belongs to; found from its position by default.
        renderer_room: Option<Spanned<Reference>>;
        /// Draws simpler versions of the mesh at a distance.
        lod: bool = true;
        /// Simplifies the mesh to at most this many triangles. By default it is simplified only if
        /// the scene would not fit in RAM.
        triangle_budget: Option<Spanned<u32>>, within(1.0, 100_000.0);
        /// Sorts it as if it were this many metres nearer to the camera, as a moving decal needs.
        depth_bias: f32, within(-100.0, 100.0);
        /// Turns it to the camera: `upright` about the vertical only, `facing` fully.
        billboard: Billboard;
    }
}

impl MeshRenderer {
    /// The material, with the `texture` shorthand applied.
    pub fn overrides(&self) -> Material {
        let material = self.material.as_ref().map(|source| source.0.clone()).unwrap_or_default();
        Material { texture: self.texture.clone().or(material.texture.clone()), ..material }
    }
}

fn check(renderer: &MeshRenderer, node: &Node, reader: &mut Reader) {
    let is_file = !matches!(*renderer.mesh, MeshSource::Builtin(_));
    if renderer.primitive_tessellation.is_some() && is_file {
        let problem = Diagnostic::warning("\"primitive_tessellation\" does nothing to a model")
            .cure("remove it; it is for built-in shapes");
        reader.report_member(node, "primitive_tessellation", problem);
    }
    if let (MeshSource::Builtin(shape), Some(Segments([u, v]))) =
        (&*renderer.mesh, renderer.primitive_tessellation)
        && let [least_u, least_v] = shape.fewest_segments()
        && (u < least_u || v < least_v)
    {
        let problem = Diagnostic::error("\"primitive_tessellation\" is out of range")
            .cure(format!("this shape needs at least [{least_u}, {least_v}]"));
        reader.report_member(node, "primitive_tessellation", problem);
    }
    if renderer.sub_meshes.as_ref().is_some_and(Vec::is_empty) {
        let problem = Diagnostic::error("\"sub_meshes\" is empty");
        reader.report_member(
            node,
            "sub_meshes",
            problem.cure("name one, or remove it to draw all"),
        );
    }
    let given = |key| node.as_object().is_some_and(|object| object.get(key).is_some());
    if renderer.mesh_type == Some(AssetType::Asset) && !given("mesh") {
        let problem = Diagnostic::error("\"mesh_type\" is \"asset\", but there is no \"mesh\"");
        reader.report_member(node, "mesh_type", problem.cure("add the model's path as \"mesh\""));
    }
}

choice! {
    pub enum VertexColorMode {
        Material = "material",
        MeshVertexColors = "mesh_vertex_colors",
        GteVertexLighting = "gte_vertex_lighting",
        BakedLighting = "baked_lighting",
        FlatColor = "flat_color",
    }
}

choice! {
    pub enum Billboard {
        None = "none",
        Upright = "upright",
        Facing = "facing",
    }
}
