//! The `UI` table.

use greybox_gate::gate;
use greybox_pack::Fixed;
use greybox_pack::limits::FAR;
use greybox_scene::Scene;
use greybox_scene::moment::Easing;
use greybox_script::{Number, Result, Unwind, Value, Vm, lua_table};
use greybox_scripting::Scripts;
use greybox_scripting::arguments::{
    ObjectArguments, color_argument, ranged_argument, vec3_argument,
};
use greybox_state::State;

use crate::messages::reading;
use crate::records::{Amount, ElementId, FARTHEST, Property};
use crate::{NotFound, Ui, WrongKind, channels};

lua_table! {
    /// Canvases and their elements. `element` is a canvas's name, an element's, or `"Canvas/Element"`.
    pub enum UI as "UI" {
        /// Makes a canvas or element visible.
        fn Show(element: "ElementName");
        /// Hides it, and all that is inside it.
        fn Hide(element: "ElementName");
        /// Shows or hides it.
        fn SetVisible(element: "ElementName", visible: "boolean");
        /// Whether it and all that it is inside are visible.
        fn IsVisible(element: "ElementName") -> "boolean";
        /// Sets a text or label. It is drawn as typed, unless the element has `markup`.
        fn SetText(element: "ElementName", text: "Text");
        /// The text as it was written, tags and all.
        fn GetText(element: "ElementName") -> "string";
        /// Makes a text or label show a key of the string tables, in whichever language is set.
        fn SetTextKey(element: "ElementName", key: "KeyName");
        /// Sets how much of a text shows, from 0 to 1. A typewriter goes on from there.
        fn SetReveal(element: "ElementName", share: "number");
        /// How much of a text shows, from 0 to 1.
        fn GetReveal(element: "ElementName") -> "number";
        /// Sets a bar or slider, kept within its range, or a toggle. `max` changes the range. `on_change` is not called.
        fn SetValue(element: "ElementName", value: "number|boolean", max: "number?");
        /// The number of a bar or slider, or whether a toggle is on.
        fn GetValue(element: "ElementName") -> "number|boolean";
        /// Shows one of the element's `images`, or for `"default"` its `image`.
        fn SetImage(element: "ElementName", image: "string");
        /// Sets its `color`: for a bar that of the fill, and for a control that of its normal look.
        fn SetColor(element: "ElementName", color: "Color");
        /// Multiplies the colours of it and all that is inside it.
        fn SetTint(element: "ElementName", tint: "Color");
        /// Fades it and all that is inside it, from 0 to 1.
        fn SetOpacity(element: "ElementName", opacity: "number");
        /// Sets its `position`: pixels right and down from where its anchor or layout puts it.
        fn SetPosition(element: "ElementName", x: "number", y: "number");
        /// Its `position`, as x and y.
        fn GetPosition(element: "ElementName") -> "integer", "integer";
        /// Its box on the screen: left, top, width and height.
        fn GetRect(element: "ElementName") -> "integer", "integer", "integer", "integer";
        /// Whether a control can take the focus.
        fn SetEnabled(element: "ElementName", enabled: "boolean");
        /// A control's switch.
        fn IsEnabled(element: "ElementName") -> "boolean";
        /// Gives a control the focus of its canvas. `on_focus` is not called.
        fn SetFocus(element: "ElementName");
        /// The names of the focused control and its canvas, or nil.
        fn GetFocus() -> "string?", "string?";
        /// Moves `"position"` (to a `Vector3`'s x and y), `"color"`, `"tint"`, `"opacity"`, `"value"` or `"reveal"` over `seconds` of real time. `easing` is `"linear"`, `"step"`, `"ease_in"`, `"ease_out"` or `"ease_in_out"`. It replaces a tween of the same property.
        fn Tween(element: "ElementName", property: "string", to: "any", seconds: "number", easing: "string?", on_done: "function?");
        /// Leaves its properties where they are. No `on_done` is called.
        fn StopTweens(element: "ElementName");
        /// Holds its anchor over an object, up to `range` metres away. Without an object, it goes back to its place.
        fn Follow(element: "ElementName", object: "GameObject?", offset: "Vector3?", range: "number?");
        /// Switches every text to one of the project's `languages`. The game state keeps it, as `language`.
        fn SetLanguage(language: "string");
        /// The current language, or nil if the project has none.
        fn GetLanguage() -> "string?";
        /// The project's languages. The first is the default.
        fn GetLanguages() -> "string[]";
        /// A key's text in the current language, or the key if no table has it.
        fn Translate(key: "KeyName") -> "string";
    }
}

const MOST_TWEEN_SECONDS: i16 = 600;
const MOST_OFFSET: i16 = 500;

const PROPERTIES: [(&str, Property); 6] = [
    ("position", Property::POSITION),
    ("color", Property::COLOR),
    ("tint", Property::TINT),
    ("opacity", Property::OPACITY),
    ("value", Property::VALUE),
    ("reveal", Property::REVEAL),
];

const EASINGS: [(&str, Easing); 5] = [
    ("linear", Easing::LINEAR),
    ("step", Easing::STEP),
    ("ease_in", Easing::IN),
    ("ease_out", Easing::OUT),
    ("ease_in_out", Easing::IN_OUT),
];

/// Serves a function of `UI`.
#[gate(ui, UI)]
pub fn call(
    ui: &mut Ui,
    state: &mut State,
    scripts: &Scripts,
    scene: &Scene,
    vm: &mut Vm,
    function: UI,
) -> Result<u32> {
    match function {
        UI::GetFocus => {
            ui.refresh_now(state);
            let Some(focus) = ui.focus() else { return vm.give(Value::NIL) };
            let names = [focus, ui.canvas_of(focus)].map(|id| Value::name(ui.element(id).name));
            vm.give_all(&names)
        }
        UI::SetLanguage | UI::GetLanguage | UI::GetLanguages | UI::Translate => {
            call_for_language(ui, state, vm, function)
        }
        UI::SetText => {
            let (id, text) = (element_argument(ui, vm)?, vm.string_argument(1)?);
            let set = ui.set_text(id, vm.bytes(text).unwrap_or_default());
            set.map(|()| 0).map_err(|WrongKind| wrong_kind(vm, Property::REVEAL))
        }
        _ => {
            let id = element_argument(ui, vm)?;
            call_for_element(ui, state, scripts, scene, vm, function, id)
        }
    }
}

#[inline(never)]
fn call_for_element(
    ui: &mut Ui,
    state: &mut State,
    scripts: &Scripts,
    scene: &Scene,
    vm: &mut Vm,
    function: UI,
    id: ElementId,
) -> Result<u32> {
    let no_text = |vm: &mut Vm| wrong_kind(vm, Property::REVEAL);
    let no_control = |vm: &mut Vm| refuse(vm, "\"{}\" is not a button, toggle or slider");
    let integer = |pixels: i16| Value::integer(pixels.into());
    if matches!(function, UI::IsVisible | UI::GetText | UI::GetValue) {
        ui.refresh_now(state);
    }
    match function {
        UI::Show | UI::Hide => ui.set_visible(id, function == UI::Show),
        UI::SetVisible => ui.set_visible(id, vm.boolean_argument(1)?),
        UI::IsVisible => return vm.give(Value::boolean(ui.is_shown(id))),
        UI::GetText => {
            let text = ui.text(id).map_err(|WrongKind| no_text(vm))?;
            return give_text(vm, ui.source(text));
        }
        UI::SetTextKey => {
            let key = vm.string_argument(1)?;
            let set = match key.as_name().and_then(|name| ui.find_key(name)) {
                Some(key) => ui.set_text_key(id, key),
                None => ui.set_text(id, vm.bytes(key).unwrap_or_default()),
            };
            set.map_err(|WrongKind| no_text(vm))?;
        }
        UI::GetReveal => {
            let share = ui.text(id).map_err(|WrongKind| no_text(vm))?.revealed;
            return vm.give(Value::from_fixed(share));
        }
        UI::SetValue => {
            let (value, most) = (amount_argument(vm, 1)?, vm.optional(2, amount_argument)?);
            if ui.gauge(id).is_ok_and(|gauge| most.is_some_and(|most| most < gauge.least)) {
                let values = [vm.argument(2), vm.argument(0)];
                return Err(vm.bad_argument(2, "{} is below the \"min\" of \"{}\"", &values));
            }
            ui.refresh_now(state);
            ui.set_value(id, value, most).map_err(|WrongKind| wrong_kind(vm, Property::VALUE))?;
            ui.store_value(id, state);
        }
        UI::GetValue => {
            let value = ui.reading(id).map_err(|WrongKind| wrong_kind(vm, Property::VALUE))?;
            return reading(vm, value).and_then(|value| vm.give(value));
        }
        UI::SetImage => {
            let name = vm.string_argument(1)?;
            let Some(image) = name.as_name().and_then(|name| ui.find_image(id, name)) else {
                let values = [vm.argument(0), name];
                return Err(vm.bad_argument(1, "\"{}\" has no \"{}\" in its \"images\"", &values));
            };
            set(ui, vm, id, Property::IMAGE, [Fixed::from_num(image as i16); 3])?;
        }
        UI::SetPosition => {
            let [x, y] = [1, 2].map(|index| ranged_argument(vm, index, -FARTHEST, FARTHEST));
            set(ui, vm, id, Property::POSITION, [x?, y?, Fixed::ZERO])?;
        }
        UI::SetColor | UI::SetTint | UI::SetOpacity | UI::SetReveal => {
            let property = match function {
                UI::SetColor => Property::COLOR,
                UI::SetTint => Property::TINT,
                UI::SetOpacity => Property::OPACITY,
                _ => Property::REVEAL,
            };
            let value = value_argument(vm, 1, property)?;
            set(ui, vm, id, property, value)?;
        }
        UI::GetPosition => {
            let position = ui.element(id).position;
            return vm.give_all(&[position.x, position.y].map(integer));
        }
        UI::GetRect => {
            let rect = ui.screen_rect(id);
            return vm
                .give_all(&[rect.corner.x, rect.corner.y, rect.size.x, rect.size.y].map(integer));
        }
        UI::SetEnabled => {
            ui.set_enabled(id, vm.boolean_argument(1)?).map_err(|WrongKind| no_control(vm))?
        }
        UI::IsEnabled => {
            let control = ui.control(id).map_err(|WrongKind| no_control(vm))?;
            return vm.give(Value::boolean(control.enabled.is_on()));
        }
        UI::SetFocus => ui.set_focus(id).map_err(|WrongKind| no_control(vm))?,
        UI::Tween => tween(ui, scripts, scene, vm, id)?,
        UI::StopTweens => ui.stop_tweens(id, |on_done| on_done.release(vm)),
        _ => follow(ui, scene, vm, id)?,
    }
    Ok(0)
}

#[inline(never)]
fn tween(ui: &mut Ui, scripts: &Scripts, scene: &Scene, vm: &mut Vm, id: ElementId) -> Result<()> {
    let property =
        word_argument(vm, 1, &PROPERTIES, "\"{}\" is not a property that a tween can move")?;
    let to = value_argument(vm, 2, property)?;
    let seconds = ranged_argument(vm, 3, 0, MOST_TWEEN_SECONDS)?;
    let easing = vm
        .optional(4, |vm, index| word_argument(vm, index, &EASINGS, "no easing is named \"{}\""))?;
    let ticks = (seconds.to_bits() as u32 * scene.time.ticks_per_second + 0x8000) >> 16;
    let mut on_done =
        vm.optional(5, |vm, index| scripts.listener_argument(vm, index))?.unwrap_or_default();
    let started = ui.tween(id, property, to, ticks, easing.unwrap_or_default());
    let started = started.map(|it| it.map(|it| core::mem::swap(&mut it.on_done, &mut on_done)));
    on_done.release(vm);
    match started {
        Ok(Some(())) => Ok(()),
        Ok(None) => Err(no_room(vm)),
        Err(WrongKind) => Err(wrong_kind(vm, property)),
    }
}

#[inline(never)]
fn follow(ui: &mut Ui, scene: &Scene, vm: &mut Vm, id: ElementId) -> Result<()> {
    let Some(object) = vm.optional(1, |vm, index| scene.object_argument(vm, index))? else {
        ui.unfollow(id);
        return Ok(());
    };
    let offset = vm.optional(2, vec3_argument)?.unwrap_or_default();
    require_within(vm, 2, [offset.x, offset.y, offset.z], MOST_OFFSET)?;
    let range = vm.optional(3, |vm, index| ranged_argument(vm, index, 0, FAR as i16))?;
    match ui.follow(id, object, offset, range.unwrap_or(Fixed::const_from_int(FAR))) {
        true => Ok(()),
        false => Err(no_room(vm)),
    }
}

#[inline(never)]
fn call_for_language(ui: &mut Ui, state: &mut State, vm: &mut Vm, function: UI) -> Result<u32> {
    ui.refresh_now(state);
    match function {
        UI::SetLanguage => {
            let name = vm.string_argument(0)?;
            let Some(index) = ui.languages().position(|it| Some(it) == vm.bytes(name)) else {
                return Err(refuse(vm, "\"{}\" is not in the project's \"languages\""));
            };
            ui.set_language(index, state)
                .map(|()| 0)
                .map_err(|_| vm.fail("the game state is full", &[]))
        }
        UI::GetLanguage => {
            ui.languages().nth(ui.language()).map_or(Ok(0), |name| give_text(vm, name))
        }
        UI::GetLanguages => {
            let list = vm.new_table(0, 0)?;
            vm.push(list.value())?;
            for (number, name) in (1..).zip(ui.languages()) {
                let name = vm.new_string(name)?;
                vm.set(list, Value::integer(number), name)?;
            }
            Ok(1)
        }
        _ => {
            let key = vm.string_argument(0)?;
            match key.as_name().and_then(|name| ui.find_key(name)) {
                Some(key) => give_text(vm, ui.phrase(key)),
                None => vm.give(key),
            }
        }
    }
}

#[inline(never)]
fn element_argument(ui: &Ui, vm: &mut Vm) -> Result<ElementId> {
    let name = vm.string_argument(0)?.as_name();
    name.map_or(Err(NotFound::Unknown), |name| ui.find(name)).map_err(|problem| match problem {
        NotFound::Unknown => refuse(vm, "no canvas or element is named \"{}\""),
        NotFound::Ambiguous => refuse(vm, "several canvases have a \"{}\": write \"Canvas/Name\""),
    })
}

#[inline(never)]
fn value_argument(vm: &mut Vm, index: u32, property: Property) -> Result<[Fixed; 3]> {
    Ok(match property {
        Property::POSITION => {
            let position = vec3_argument(vm, index)?.to_bits().map(Fixed::from_bits);
            require_within(vm, index, position, FARTHEST)?;
            position
        }
        Property::COLOR | Property::TINT => channels(color_argument(vm, index)?),
        Property::VALUE => amount_argument(vm, index)?.packed(),
        _ => [ranged_argument(vm, index, 0, 1)?; 3],
    })
}

#[inline(never)]
fn amount_argument(vm: &mut Vm, index: u32) -> Result<Amount> {
    let given = vm.argument(index);
    match (given, vm.number(given)) {
        (Value::TRUE, _) => Ok(Amount::ONE),
        (Value::FALSE, _) => Ok(Amount::ZERO),
        (_, Some(Number::Integer(whole))) => Ok(Amount::from_integer(whole)),
        _ => Amount::from_float(vm.float_argument(index)?).ok_or_else(|| {
            vm.bad_argument(index, "{} is out of range: use at most 1e12 either way", &[given])
        }),
    }
}

#[inline(never)]
fn require_within(vm: &mut Vm, index: u32, vector: [Fixed; 3], most: i16) -> Result<()> {
    if vector.iter().all(|it| it.saturating_abs() <= Fixed::from(most)) {
        return Ok(());
    }
    Err(vm.bad_argument(
        index,
        "out of range: use at most {} either way",
        &[Value::integer(most.into())],
    ))
}

fn word_argument<T: Copy>(
    vm: &mut Vm,
    index: u32,
    words: &[(&str, T)],
    unknown: &str,
) -> Result<T> {
    let typed = vm.string_argument(index)?;
    let found = words.iter().find(|it| Some(it.0.as_bytes()) == vm.bytes(typed));
    found.map(|it| it.1).ok_or_else(|| vm.bad_argument(index, unknown, &[typed]))
}

#[inline(never)]
fn set(
    ui: &mut Ui,
    vm: &mut Vm,
    id: ElementId,
    property: Property,
    value: [Fixed; 3],
) -> Result<()> {
    ui.set(id, property, value).map_err(|WrongKind| wrong_kind(vm, property))
}

#[inline(never)]
fn give_text(vm: &mut Vm, text: &[u8]) -> Result<u32> {
    vm.new_string(text).and_then(|text| vm.give(text))
}

#[cold]
fn wrong_kind(vm: &mut Vm, property: Property) -> Unwind {
    match property {
        Property::VALUE => refuse(vm, "\"{}\" is not a progress_bar, slider or toggle"),
        _ => refuse(vm, "\"{}\" has no text: give it a \"text\""),
    }
}

/// `{}` in `problem` stands for the first argument.
#[cold]
#[inline(never)]
fn refuse(vm: &mut Vm, problem: &str) -> Unwind {
    vm.bad_argument(0, problem, &[vm.argument(0)])
}

/// The baker makes room for all that the scripts' text shows them to use.
#[cold]
fn no_room(vm: &mut Vm) -> Unwind {
    vm.fail("no room is left: write the function's name and the property in full", &[])
}
