//! Kinds of value that canvases are made of.

use std::collections::HashSet;
use std::ops::Deref;
use std::path::PathBuf;

use glam::IVec2;
use greybox_ui::records::LARGEST;
use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::json::{Catalog, Field, Node, Reader, Record, Rules, Slot, choice, within};

pub(super) const SIZE: Rules = within(0.0, LARGEST.x as f64);

choice! {
    pub enum Anchor {
        TopLeft = "top_left",
        TopCenter = "top_center",
        TopRight = "top_right",
        CenterLeft = "center_left",
        Center = "center",
        CenterRight = "center_right",
        BottomLeft = "bottom_left",
        BottomCenter = "bottom_center",
        BottomRight = "bottom_right",
    }
}

impl Anchor {
    /// How many halves of a box it is from the top left corner.
    pub(crate) fn halves(self) -> IVec2 {
        IVec2::new(self as i32 % 3, self as i32 / 3)
    }
}

fn whole_numbers(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Vec<i32>> {
    let numbers = Vec::read(node, slot, reader)?;
    (node.as_array()?.elements.len() == numbers.len()).then_some(numbers)
}

fn list_schema(least: usize, most: usize, rules: Rules, catalog: &mut Catalog) -> Value {
    let items = i32::schema(rules, catalog);
    json!({"type": "array", "items": items, "minItems": least, "maxItems": most})
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pixels<const N: usize>(pub [i32; N]);

impl<const N: usize> Default for Pixels<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

impl Pixels<2> {
    pub(crate) fn vector(self) -> IVec2 {
        self.0.into()
    }
}

impl<const N: usize> Field for Pixels<N> {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        match node {
            Node::Array(array) if array.elements.len() == N => {
                whole_numbers(node, slot, reader)?.try_into().ok().map(Self)
            }
            _ => reader.wrong_type::<Self, _>(node, slot),
        }
    }

    fn label() -> String {
        format!("a list of {N} whole numbers")
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        list_schema(N, N, rules, catalog)
    }

    fn written(&self) -> Value {
        json!(self.0[..])
    }
}

/// Pixels in from the sides of a box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Insets {
    pub top_left: IVec2,
    pub bottom_right: IVec2,
}

impl Insets {
    pub(crate) fn even(across: i32, down: i32) -> Self {
        Self { top_left: IVec2::new(across, down), bottom_right: IVec2::new(across, down) }
    }

    pub(crate) fn total(self) -> IVec2 {
        self.top_left + self.bottom_right
    }
}

impl Field for Insets {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        let numbers = match node {
            Node::NumberLit(_) => vec![i32::read(node, slot, reader)?],
            Node::Array(_) => whole_numbers(node, slot, reader)?,
            _ => Vec::new(),
        };
        match numbers[..] {
            [all] => Some(Self::even(all, all)),
            [across, down] => Some(Self::even(across, down)),
            [left, top, right, bottom] => Some(Self {
                top_left: IVec2::new(left, top),
                bottom_right: IVec2::new(right, bottom),
            }),
            _ => reader.wrong_type::<Self, _>(node, slot),
        }
    }

    fn label() -> String {
        "a whole number, `[across, down]` or `[left, top, right, bottom]`".into()
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        json!({"anyOf": [i32::schema(rules, catalog), list_schema(2, 4, rules, catalog)]})
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    Pixels(i32),
    /// Of the room inside the parent, from 0 to 1.
    Share(f32),
}

impl Field for Length {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        match node {
            Node::NumberLit(_) => i32::read(node, slot, reader).map(Self::Pixels),
            Node::StringLit(text) => {
                let percent = text.value.strip_suffix('%').and_then(|it| it.parse::<f32>().ok());
                let problem = match percent {
                    Some(percent @ 0.0..=100.0) => return Some(Self::Share(percent / 100.0)),
                    Some(_) => format!("{} is out of range", slot.key),
                    None => format!("{} cannot be \"{}\"", slot.key, text.value),
                };
                let cure = "write a number of pixels, or from \"0%\" to \"100%\"";
                reader.fail(node, Diagnostic::error(problem).cure(cure))
            }
            _ => reader.wrong_type::<Self, _>(node, slot),
        }
    }

    fn label() -> String {
        "a share such as \"50%\", or pixels".into()
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        let share = json!({"type": "string", "pattern": "^[0-9.]+%$"});
        json!({"anyOf": [i32::schema(rules, catalog), share]})
    }
}

/// An object whose keys the user chooses, in the order written.
#[derive(Clone, Debug, PartialEq)]
pub struct Named<T>(pub Vec<(Spanned<String>, T)>);

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Field> Field for Named<T> {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        let Node::Object(object) = node else { return reader.wrong_type::<Self, _>(node, slot) };
        let (mut seen, mut pairs) = (HashSet::new(), Vec::new());
        for member in &object.properties {
            let name = member.name.as_str();
            if !seen.insert(name) {
                let problem = Diagnostic::error(format!("duplicate key \"{name}\""));
                reader.report(&member.name, problem.cure("remove one of the two"));
                continue;
            }
            let slot = Slot { key: &format!("\"{name}\""), record: node, ..slot };
            let name = Spanned { value: name.to_owned(), span: reader.span(&member.name) };
            pairs.extend(T::read(&member.value, slot, reader).map(|value| (name, value)));
        }
        Some(Self(pairs))
    }

    fn label() -> String {
        format!("names, each with {}", T::label())
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        json!({"type": "object", "additionalProperties": T::schema(rules, catalog)})
    }
}

/// A record that can be written as a path alone.
pub(super) trait FromPath: Record {
    /// By default the file holds the record.
    fn from_path(path: PathBuf, _: &Node, reader: &mut Reader) -> Option<Self> {
        reader.session.read_file(&path)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileOr<T>(pub T);

impl<T> Deref for FileOr<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: FromPath> Field for FileOr<T> {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        match node {
            Node::StringLit(text) => T::from_path(reader.locate(node, &text.value)?, node, reader),
            Node::Object(_) => T::read(node, slot, reader),
            _ => reader.wrong_type::<Self, _>(node, slot),
        }
        .map(Self)
    }

    fn label() -> String {
        format!("a path or {}", T::label())
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        json!({"anyOf": [{"type": "string"}, T::schema(rules, catalog)]})
    }
}

/// Reports each of `keys` that `node` has, as having no meaning for `what`.
pub(super) fn refuse_keys(node: &Node, keys: &[&str], what: &str, cure: &str, reader: &mut Reader) {
    let members = node.as_object().into_iter().flat_map(|object| &object.properties);
    for member in members.filter(|member| keys.contains(&member.name.as_str())) {
        let message = format!("\"{}\" has no meaning for {what}", member.name.as_str());
        reader.report(&member.name, Diagnostic::error(message).cure(cure));
    }
}
