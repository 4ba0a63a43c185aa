//! Materials: built in, in a file of their own, or written in place.

use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};
use serde::Serialize;
use serde_json::{Value, json};

use super::asset::Asset;
use super::json::{Catalog, Field, Node, Reader, Rules, Slot, choice, record, within};
use super::{Color, files};
use crate::diagnostic::{Diagnostic, Spanned};

record! {
    /// How a surface looks. Only the fields that are given override a model's own materials.
    pub struct Material as "material" {
        /// What scripts read as the `material` of a hit on it; by default the name of its file.
        name: Option<String>;
        /// Multiplies the texture.
        color: Option<Color>;
        /// An image file, such as a PNG or a JPEG, or `builtin:checker`.
        texture: Option<Spanned<TextureSource>>;
        /// Bits a texel. `auto`, the default, takes the fewest that look right.
        texture_bits: Option<TextureBits>;
        /// The most texels along either side. A larger image is reduced.
        texture_size: Option<u32>, within(8.0, 256.0);
        /// What UVs outside 0 to 1 show.
        wrap: Option<Wrap>;
        /// Multiplies the UVs.
        tiling: Option<Vec2>, within(-1024.0, 1024.0);
        /// Is added to the UVs, after `tiling`.
        offset: Option<Vec2>, within(-1024.0, 1024.0);
        /// Texels with less than half alpha are holes.
        cutout: Option<bool>;
        /// How the surface mixes with what is behind it.
        blend: Option<Blend>;
        /// Draws the back of each face too.
        double_sided: Option<bool>;
        /// Ignores the lights.
        unlit: Option<bool>;
        /// Moves the texture by this many repeats a second along u and v.
        scroll: Option<Vec2>, within(-30.0, 30.0);
        /// Plays the texture as a grid of frames.
        flip_book: Option<FlipBook>;
    }
}

record! {
    /// An animation whose frames lie in a grid, left to right and then downwards.
    #[derive(Serialize)]
    pub struct FlipBook as "flip_book" checked by check_frames {
        /// Frames across the image.
        columns: u32 = 1, within(1.0, 32.0);
        /// Frames down the image.
        rows: u32 = 1, within(1.0, 32.0);
        /// How many cells are used; all of them by default.
        frames: Option<u32>, within(1.0, 1024.0);
        /// Frames a second.
        fps: f32 = 10.0, within(0.1, 60.0);
    }
}

impl FlipBook {
    pub(crate) fn frame_count(&self) -> u32 {
        self.frames.unwrap_or(self.columns * self.rows)
    }
}

fn check_frames(book: &FlipBook, node: &Node, reader: &mut Reader) {
    let cells = book.columns * book.rows;
    if book.frame_count() > cells {
        let problem = Diagnostic::error("\"frames\" is out of range")
            .cure(format!("the grid has only {cells} cells"));
        reader.report_member(node, "frames", problem);
    }
}

choice! {
    /// How many bits a texel takes in VRAM.
    pub enum TextureBits {
        Auto = "auto",
        Four = "4",
        Eight = "8",
        Fifteen = "15",
    }
}

choice! {
    /// What a texture shows at UVs outside 0 to 1.
    pub enum Wrap {
        Repeat = "repeat",
        Mirror = "mirror",
        Clamp = "clamp",
    }
}

impl Wrap {
    /// Where a UV falls in the texture, from 0 to 1.
    pub(crate) fn apply(self, uv: f32) -> f32 {
        match self {
            Self::Repeat => uv.rem_euclid(1.0),
            Self::Mirror => 1.0 - (uv.rem_euclid(2.0) - 1.0).abs(),
            Self::Clamp => uv.clamp(0.0, 1.0),
        }
    }
}

choice! {
    pub enum Blend {
        Opaque = "opaque",
        Average = "average",
        Add = "add",
        Subtract = "subtract",
        AddQuarter = "add_quarter",
    }
}

choice! {
    enum BuiltinTexture {
        Checker = "checker",
    }
}

/// What a `texture` field names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TextureSource {
    /// `builtin:checker`.
    Checker,
    /// An image that exists.
    File(PathBuf),
}

impl Field for TextureSource {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        let Node::StringLit(text) = node else { return reader.wrong_type::<Self, _>(node, slot) };
        Some(match Asset::read(node, &text.value, slot, None, reader)? {
            Asset::Builtin(BuiltinTexture::Checker) => Self::Checker,
            Asset::File(path) => Self::File(path),
        })
    }

    fn label() -> String {
        "an image's path".into()
    }

    fn schema(_: Rules, _: &mut Catalog) -> Value {
        Asset::<BuiltinTexture>::schema()
    }
}

choice! {
    enum BuiltinMaterial {
        Standard = "default",
        Unlit = "unlit",
        Checker = "checker",
        Cutout = "cutout",
        Glass = "glass",
        Additive = "additive",
    }
}

impl BuiltinMaterial {
    fn material(self) -> Material {
        let plain = Material::default();
        match self {
            Self::Standard => plain,
            Self::Unlit => Material { unlit: Some(true), ..plain },
            Self::Checker => Material { texture: Some(TextureSource::Checker.into()), ..plain },
            Self::Cutout => Material { cutout: Some(true), double_sided: Some(true), ..plain },
            Self::Glass => Material {
                color: Some(Color(Vec3::new(0.7, 0.85, 1.0))),
                blend: Some(Blend::Average),
                double_sided: Some(true),
                ..plain
            },
            Self::Additive => Material {
                blend: Some(Blend::Add),
                double_sided: Some(true),
                unlit: Some(true),
                ..plain
            },
        }
    }
}

/// A material, whichever of the three ways it was given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MaterialSource(pub Material);

impl MaterialSource {
    pub(crate) fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }
}

/// `stone` for `walls/stone.material.json`.
fn name_of_file(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.strip_suffix(".material").unwrap_or(&stem).into()
}

impl Field for MaterialSource {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        let text = match node {
            Node::StringLit(text) => &text.value,
            Node::Object(_) => return Material::read(node, slot, reader).map(Self),
            _ => return reader.wrong_type::<Self, _>(node, slot),
        };
        let path = match Asset::read(node, text, slot, Some("material_type"), reader)? {
            Asset::Builtin(builtin) => return Some(Self(BuiltinMaterial::material(builtin))),
            Asset::File(path) => path,
        };
        if files::extension(&path) != "json" {
            let problem = Diagnostic::error(format!("\"{text}\" is not a material file"))
                .cure("name a *.material.json file; an image goes in \"texture\"");
            return reader.fail(node, problem);
        }
        let session = &mut *reader.session;
        if !session.materials.contains_key(&path) {
            let material = session.read_file(&path).map(|it: Material| Material {
                name: it.name.clone().or_else(|| Some(name_of_file(&path))),
                ..it
            });
            session.materials.insert(path.clone(), material);
        }
        session.materials[&path].clone().map(Self)
    }

    fn label() -> String {
        format!("a built-in name, a path or {}", Material::label())
    }

    fn schema(_: Rules, catalog: &mut Catalog) -> Value {
        json!({"anyOf": [Asset::<BuiltinMaterial>::schema(), catalog.refer::<Material>()]})
    }
}
