//! What a box is painted with.

use std::path::PathBuf;

use super::values::FromPath;
use super::{FileOr, Insets, Pixels};
use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::json::{Node, REQUIRED, Reader, choice, record, within};
use crate::document::{Color, FilePath, TextureBits};

record! {
    /// How a part of an element, or a state of a control, is painted. What it leaves out stays as
    /// it would have been.
    pub struct Surface as "surface" {
        /// A plain fill, or what multiplies the gradient or image.
        color: Option<Color>;
        /// A fill that blends from colour to colour.
        gradient: Option<Gradient>;
        /// A picture, over the gradient.
        image: Option<Spanned<FileOr<Picture>>>;
        /// A line around the inside of the box.
        border: Option<Border>;
        /// How the fill and the image mix with what is behind.
        blend: Option<Translucency>;
        /// For a control's state: the colour of its label.
        text_color: Option<Color>;
    }
}

choice! {
    pub enum Translucency {
        Opaque = "opaque",
        ThreeQuarters = "three_quarters",
        Average = "average",
        Add = "add",
        Subtract = "subtract",
        AddQuarter = "add_quarter",
    }
}

record! {
    /// Colours that blend across a box.
    pub struct Gradient as "gradient" checked by check_gradient {
        /// From 2 to 8, evenly spaced.
        colors: Vec<Color>, REQUIRED;
        /// Runs from left to right, in place of from top to bottom.
        horizontal: bool;
    }
}

fn check_gradient(gradient: &Gradient, node: &Node, reader: &mut Reader) {
    if !(2..=8).contains(&gradient.colors.len()) {
        let problem = Diagnostic::error("the number of a gradient's colours is out of range");
        reader.report_member(node, "colors", problem.cure("list from 2 to 8"));
    }
}

record! {
    /// A line around the inside of a box.
    pub struct Border as "border" {
        /// Its colour.
        color: Color = Color::WHITE;
        /// In pixels; 0 for none.
        width: i32 = 1, within(0.0, 120.0);
    }
}

record! {
    /// An image on a canvas. A path alone is short for `{"file": ...}`.
    pub struct Picture as "picture" {
        /// An image file, such as a PNG or a JPEG.
        file: FilePath, REQUIRED;
        /// The part to use: left, top, width and height, in the file's pixels.
        region: Option<Pixels<4>>, within(0.0, 8192.0);
        /// Makes it a nine-slice: these margins keep their size, and what is between them stretches.
        slice: Option<Insets>, within(0.0, 127.0);
        /// Repeats in place of stretching.
        repeat: bool;
        /// Whether alpha from a quarter to three quarters is drawn half see-through. If not, it is
        /// solid from a half up, and takes less VRAM.
        soft_edges: bool = true;
        /// Bits a texel. `auto` takes the fewest that look right.
        texture_bits: TextureBits;
    }
}

impl FromPath for Picture {
    fn from_path(path: PathBuf, _: &Node, _: &mut Reader) -> Option<Self> {
        Some(Self { file: FilePath(path), ..Self::default() })
    }
}
