crate::lua_table! {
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
