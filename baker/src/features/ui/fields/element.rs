//! The things on a canvas.

use glam::Vec3;
use greybox_pack::limits::FAR;
use greybox_ui::records::LARGEST;

use super::values::{SIZE, refuse_keys};
use super::{
    Anchor, Border, FileOr, Font, Gradient, Insets, Length, Named, Picture, Pixels, Surface,
    Translucency,
};
use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::json::{Choice, Node, REQUIRED, Reader, Rules, choice, record, within};
use crate::document::values::FRACTION;
use crate::document::{Color, Reference};

/// Every whole number within this is exact in a float.
pub(crate) const AMOUNT: Rules = within(-16_000_000.0, 16_000_000.0);

record! {
    /// A box on a canvas. [The interface](ui.md) says which keys each type takes.
    pub struct Element as "element" checked by check {
        /// What it is.
        r#type: Kind, REQUIRED;
        /// What scripts call it. No two in a canvas may share one.
        name: String;
        /// The point of its parent that it is held to, by the same point of its own.
        anchor: Anchor;
        /// Pixels right and down from there, or from its place in a layout.
        position: Pixels<2>, within(-2000.0, 2000.0);
        /// By default, that of its contents.
        width: Option<Length>, SIZE;
        /// By default, that of its contents.
        height: Option<Length>, within(0.0, LARGEST.y as f64);
        /// In a layout: its share of the room that its line has left over.
        grow: f32, within(0.0, 1000.0);
        /// Directly on a canvas: whether its parent is the safe area, or else the whole screen.
        safe_area: bool = true;
        /// Among its siblings, higher is drawn later.
        order: i32, within(-1000.0, 1000.0);
        /// Whether it and its children show.
        visible: bool = true;
        /// Shows it while this key of the game state is true, or with `!` in front, false.
        visible_if: Option<Spanned<String>>;
        /// Multiplies the colours of it and its children.
        tint: Color = Color::WHITE;
        /// Of it and its children.
        opacity: f32 = 1.0, FRACTION;
        /// Hides whatever of it and its children is outside its box.
        clip: bool;
        /// Holds its anchor over an object in the world.
        follow: Option<Follow>;
        /// Room between its edges and its contents.
        padding: Option<Insets>, SIZE;
        /// Puts its children in rows or columns, in place of at their anchors.
        layout: Option<Layout>;
        /// The elements inside it.
        children: Vec<Spanned<Element>>;
        /// A text's colour. Otherwise a plain fill, or what multiplies the gradient or image.
        color: Option<Color>;
        /// A fill that blends from colour to colour.
        gradient: Option<Gradient>;
        /// A picture, made to fit the box.
        image: Option<Spanned<FileOr<Picture>>>;
        /// More pictures, for `UI.SetImage`. Without an `image`, the first shows.
        images: Named<Spanned<FileOr<Picture>>>;
        /// A line around the inside of the box.
        border: Option<Border>;
        /// How the fill and the image mix with what is behind.
        blend: Option<Translucency>;
        /// Its text or label. It may hold tags and placeholders.
        text: Option<Spanned<String>>;
        /// A key of the string tables, in place of `text`.
        text_key: Option<Spanned<String>>;
        /// For it and its children.
        font: Option<Spanned<FileOr<Font>>>;
        /// A label's colour; white by default.
        text_color: Option<Color>;
        /// Where the text sits in the box. By default a text's is its `anchor`.
        text_align: Option<Anchor>;
        /// Whether lines break at the edge of the box.
        wrap: bool = true;
        /// Pixels added between glyphs.
        letter_spacing: i32, within(-16.0, 64.0);
        /// Pixels added between lines.
        line_spacing: i32, within(-64.0, 64.0);
        /// A copy of the text behind it.
        shadow: Option<Shadow>;
        /// The colour of a one-pixel line around the glyphs.
        outline: Option<Color>;
        /// Whether tags and placeholders work in the text that a script sets.
        markup: bool;
        /// The most characters that a script or a placeholder can make it; by default what its box
        /// holds, and at least 32.
        max_length: Option<u32>, within(1.0, 2000.0);
        /// Types the text out at this many characters a second whenever it changes or appears.
        typewriter: Option<f32>, within(1.0, 1000.0);
        /// The Lua function to call when the typewriter ends.
        on_revealed: Option<Spanned<String>>;
        /// What a bar or slider starts at; `max` by default.
        value: Option<f32>, AMOUNT;
        /// Whether a toggle starts on.
        on: bool;
        /// The value at which it is empty.
        min: f32, AMOUNT;
        /// The value at which it is full.
        max: f32 = 1.0, AMOUNT;
        /// What a press adds to a slider; a tenth of its range by default.
        step: Option<f32>, within(0.001, 16_000_000.0);
        /// A key of the game state that holds the value. A toggle or slider writes it too.
        bind: Option<Spanned<String>>;
        /// A key of the game state that holds `max`.
        bind_max: Option<Spanned<String>>;
        /// The way in which it fills.
        direction: FillDirection;
        /// The part that grows with the value, or a toggle's mark.
        fill: Surface;
        /// A slider's groove, or a toggle's box.
        track: Surface;
        /// The size of that.
        track_size: Option<Pixels<2>>, within(1.0, LARGEST.y as f64);
        /// A slider's handle.
        knob: Surface;
        /// The size of that.
        knob_size: Option<Pixels<2>>, within(0.0, 240.0);
        /// Whether it can take the focus.
        enabled: bool = true;
        /// Its look while it has the focus.
        focused: Option<Surface>;
        /// Its look while it is pressed, over the focused one.
        pressed: Option<Surface>;
        /// Its look while it is not enabled.
        disabled: Option<Surface>;
        /// Where the focus goes from it, in place of to the nearest control.
        neighbours: Neighbours;
        /// The Lua function that a press calls.
        on_press: Option<Spanned<String>>;
        /// The Lua function to call when the player changes the value.
        on_change: Option<Spanned<String>>;
        /// The Lua function to call when the player moves the focus to it.
        on_focus: Option<Spanned<String>>;
    }
}

choice! {
    pub enum Kind {
        Panel = "panel",
        Text = "text",
        Image = "image",
        Button = "button",
        ProgressBar = "progress_bar",
        Toggle = "toggle",
        Slider = "slider",
    }
}

choice! {
    pub enum FillDirection {
        Right = "right",
        Left = "left",
        Up = "up",
        Down = "down",
    }
}

record! {
    /// Rows or columns of children.
    pub struct Layout as "layout" {
        /// The way in which children follow each other.
        direction: Flow;
        /// Pixels between children, and between lines.
        gap: i32, SIZE;
        /// Starts a new line when one is full.
        wrap: bool;
        /// Where children go along their line.
        justify: Justify;
        /// Where each goes across it.
        align: Align;
    }
}

choice! {
    pub enum Flow {
        Column = "column",
        Row = "row",
        ColumnReverse = "column_reverse",
        RowReverse = "row_reverse",
    }
}

choice! {
    pub enum Justify {
        Start = "start",
        Center = "center",
        End = "end",
        SpaceBetween = "space_between",
        SpaceAround = "space_around",
        SpaceEvenly = "space_evenly",
    }
}

choice! {
    pub enum Align {
        Start = "start",
        Center = "center",
        End = "end",
        Stretch = "stretch",
    }
}

record! {
    /// An object that an element stays over. The element hides while that is inactive or behind the camera.
    pub struct Follow as "follow" {
        /// The object.
        object: Spanned<Reference>, REQUIRED;
        /// Metres from it, along the world's axes.
        offset: Vec3, within(-500.0, 500.0);
        /// The element hides beyond this many metres.
        range: f32 = FAR as f32, within(0.1, FAR as f64);
    }
}

record! {
    /// A text's shadow.
    pub struct Shadow as "shadow" {
        /// Its colour.
        color: Color = Color::BLACK;
        /// Pixels right and down.
        offset: Pixels<2> = Pixels([1, 1]), within(-16.0, 16.0);
    }
}

record! {
    /// Names of controls in the same canvas. A control's own name keeps the focus on it.
    pub struct Neighbours as "neighbours" {
        /// For a press of left.
        left: Option<Spanned<String>>;
        /// For a press of right.
        right: Option<Spanned<String>>;
        /// For a press of up.
        up: Option<Spanned<String>>;
        /// For a press of down.
        down: Option<Spanned<String>>;
    }
}

/// The keys that only some types take.
const KEYS_BY_TYPE: &[(&[&str], &[Kind])] = {
    use Kind::*;
    &[
        (
            &["gradient", "image", "border", "blend"],
            &[Panel, Image, Button, ProgressBar, Toggle, Slider],
        ),
        (&["images"], &[Panel, Image]),
        (
            &[
                "text",
                "text_key",
                "text_align",
                "wrap",
                "letter_spacing",
                "line_spacing",
                "shadow",
                "outline",
                "markup",
                "max_length",
            ],
            &[Text, Button, ProgressBar, Toggle, Slider],
        ),
        (&["text_color"], &[Button, ProgressBar, Toggle, Slider]),
        (&["typewriter", "on_revealed"], &[Text]),
        (&["value", "min", "max", "bind_max", "direction"], &[ProgressBar, Slider]),
        (&["bind", "fill"], &[ProgressBar, Toggle, Slider]),
        (&["on"], &[Toggle]),
        (&["step", "knob", "knob_size"], &[Slider]),
        (&["track", "track_size", "on_change"], &[Toggle, Slider]),
        (
            &["enabled", "focused", "pressed", "disabled", "neighbours", "on_focus"],
            &[Button, Toggle, Slider],
        ),
        (&["on_press"], &[Button]),
    ]
};

fn check(element: &Element, node: &Node, reader: &mut Reader) {
    let what = format!("the type \"{}\"", element.r#type.word());
    for (keys, kinds) in KEYS_BY_TYPE.iter().filter(|it| !it.1.contains(&element.r#type)) {
        let kinds: Vec<_> = kinds.iter().map(|kind| kind.word()).collect();
        refuse_keys(node, keys, &what, &format!("it is for {}", kinds.join(", ")), reader);
    }
    let mut refuse = |is_wrong: bool, key: &str, message: &str, cure: &str| {
        if is_wrong {
            reader.report_member(node, key, Diagnostic::error(message).cure(cure));
        }
    };
    refuse(
        element.name.contains('/'),
        "name",
        "an element's name cannot hold \"/\"",
        "paths use it to separate canvas and element; use \"-\"",
    );
    refuse(
        element.text.is_some() && element.text_key.is_some(),
        "text_key",
        "the element has both \"text\" and \"text_key\"",
        "remove one of the two",
    );
    refuse(
        element.on_revealed.is_some() && element.typewriter.is_none(),
        "on_revealed",
        "\"on_revealed\" is never called without a typewriter",
        "add \"typewriter\": 30",
    );
    refuse(
        element.r#type == Kind::Image && element.image.is_none() && element.images.0.is_empty(),
        "type",
        "the image has no \"image\"",
        "add \"image\" with the path of a picture",
    );
    let (min, max) = (element.min, element.max);
    refuse(max - min < 0.001, "max", "\"max\" is out of range", "make it greater than \"min\"");
    refuse(
        element.bind_max.is_none() && element.value.is_some_and(|it| it < min || it > max),
        "value",
        "\"value\" is out of range",
        &format!("use a number from {min} to {max}, or change \"min\" and \"max\""),
    );
}
