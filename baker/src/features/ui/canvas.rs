//! A canvas's record: its root, its focus and its use of the pad.

use greybox_console::pad::Buttons;
use greybox_ui::records::{Canvas as Record, CanvasFlags, ElementId, NONE, Shortcut};

use super::fields::Canvas;
use super::layout::SCREEN;
use super::tree::Root;
use super::{Area, Builder, prompt};
use crate::diagnostic::{Diagnostic, Spanned};
use crate::fixed;

impl Builder<'_, '_> {
    pub(super) fn add_canvas(&mut self, &Root { canvas, ref children }: &Root) {
        let lists = &self.plan.lists;
        let (first_control, first_shortcut) = (lists.controls.len(), lists.shortcuts.len());
        let visible = canvas.visible && !prompt::is_prompt(self.prompts, canvas);
        let root = self.add_record(ElementId::NONE, Area::sized(SCREEN), visible);
        self.name_canvas(canvas, root);
        self.add_condition(root, canvas.visible_if.as_ref());
        self.add_children(canvas, root, children);
        for (index, named) in std::mem::take(&mut self.neighbours).into_iter().enumerate() {
            self.plan.lists.controls[first_control + index].neighbours =
                [named.left, named.right, named.up, named.down]
                    .map(|name| self.control_named(canvas, name.as_ref()));
        }
        for element in &mut self.plan.lists.elements[root.index()..] {
            element.packets.start = self.plan.packet_words;
            self.plan.packet_words += element.packets.length;
        }
        for (button, function) in &canvas.shortcuts.0 {
            let buttons = Buttons::from_name(&button.to_uppercase()).unwrap_or_default();
            let call = self.call(canvas, Some(function));
            self.plan.lists.shortcuts.push(Shortcut { buttons, padding: 0, call });
        }

        let mut flags = CanvasFlags::empty();
        flags.set(CanvasFlags::MODAL, canvas.modal);
        flags.set(CanvasFlags::WRAPS, canvas.wrap_focus);
        flags.set(CanvasFlags::REMEMBERS_FOCUS, canvas.remember_focus);
        flags.set(CanvasFlags::ABOVE_FADE, canvas.above_fade);
        flags.set(CanvasFlags::BUILT_IN_PROMPT, canvas.name.value == prompt::BUILT_IN);
        let ticks_per_second = self.context.ticks_per_second;
        let ticks = |seconds: f32| ((seconds * ticks_per_second).round() as u16).max(1);
        let first_focus = self.control_named(canvas, canvas.focus.as_ref());
        let lists = &mut self.plan.lists;
        lists.canvases.push(Record {
            root,
            flags,
            controls: fixed::run_from(first_control, &lists.controls),
            shortcuts: fixed::run_from(first_shortcut, &lists.shortcuts),
            first_focus: if first_focus == NONE { first_control as u16 } else { first_focus },
            focus: NONE,
            confirm: canvas.confirm.0,
            ports: [0b01, 0b10, 0b11][canvas.port as usize],
            repeat_delay: ticks(canvas.repeat_delay),
            repeat_interval: ticks(canvas.repeat_interval),
        });
    }

    fn control_named(&mut self, canvas: &Canvas, name: Option<&Spanned<String>>) -> u16 {
        let Some(name) = name else { return NONE };
        let (directory, elements) = (&self.plan.directory, &self.plan.lists.elements);
        let control = |id: ElementId| Some(elements[id.index()].control).filter(|&it| it != NONE);
        let found = directory.get(&canvas.name, name).and_then(control).ok_or_else(|| {
            let controls = directory.in_canvas(&canvas.name).filter(|it| control(it.1).is_some());
            Diagnostic::error(format!("the canvas has no control named \"{}\"", name.value))
                .cure("name one of its buttons, toggles or sliders")
                .suggest(name, controls.map(|it| it.0))
                .at(&name.span)
        });
        self.diagnostics.take(found).unwrap_or(NONE)
    }
}
