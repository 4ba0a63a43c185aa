//! Which canvas has the pad, which of its controls has the focus, and how controls look.

use greybox_gate::gate;

use crate::records::{Canvas, CanvasFlags, Control, ElementId, NONE, Rect, Way};
use crate::{Event, Ui, WrongKind};

/// A pixel out of line counts as this many further on.
const OUT_OF_LINE: i32 = 4;

/// The indices of [`Control::looks`].
enum Look {
    Normal,
    Focused,
    Pressed,
    Disabled,
}

impl Ui<'_> {
    pub(super) fn active_canvas(&self) -> Option<&Canvas> {
        self.lists.canvases.get(self.active as usize)
    }

    /// Whether a modal canvas showed at the last refresh.
    pub(crate) fn is_modal(&self) -> bool {
        self.active_canvas().is_some_and(|it| it.flags.contains(CanvasFlags::MODAL))
    }

    pub(super) fn focused_control(&self) -> Option<&Control> {
        self.lists.controls.get(usize::from(self.active_canvas()?.focus))
    }

    /// The focused element of the canvas that has the pad, as of the last refresh.
    pub(crate) fn focus(&self) -> Option<ElementId> {
        self.focused_control().map(|it| it.element)
    }

    pub(crate) fn control(&self, id: ElementId) -> Result<&Control, WrongKind> {
        self.lists.controls.get(usize::from(self.element(id).control)).ok_or(WrongKind)
    }

    /// It takes effect when the element's canvas has the pad.
    pub(crate) fn set_focus(&mut self, id: ElementId) -> Result<(), WrongKind> {
        let index = self.element(id).control;
        let mut canvases = self.lists.canvases.iter_mut();
        canvases
            .find(|it| it.controls.range().contains(&usize::from(index)))
            .ok_or(WrongKind)?
            .focus = index;
        self.focus_is_stale = true;
        Ok(())
    }

    pub(crate) fn set_enabled(&mut self, id: ElementId, enabled: bool) -> Result<(), WrongKind> {
        let index = usize::from(self.element(id).control);
        self.lists.controls.get_mut(index).ok_or(WrongKind)?.enabled = enabled.into();
        self.focus_is_stale = true;
        Ok(())
    }

    pub(super) fn forget_focus(&mut self, canvas: usize) {
        self.lists.canvases[canvas].focus = NONE;
    }

    fn is_usable(&self, index: usize) -> bool {
        self.lists
            .controls
            .get(index)
            .is_some_and(|it| it.enabled.is_on() && self.is_shown(it.element))
    }

    /// The front modal canvas has the pad, or else the front one with a use for it.
    #[inline(never)]
    pub(super) fn settle_focus(&mut self) {
        self.focus_is_stale = false;
        let is_modal = |it: &Canvas| it.flags.contains(CanvasFlags::MODAL);
        let listens = |it: &Canvas| {
            is_modal(it)
                || it.shortcuts.count > 0
                || it.controls.range().any(|it| self.is_usable(it))
        };
        let shown = self.lists.canvases.iter().zip(0..).filter(|it| self.is_shown(it.0.root));
        let front = shown.filter(|it| listens(it.0)).max_by_key(|it| is_modal(it.0));
        let active = front.map_or(NONE, |it| it.1);
        if core::mem::replace(&mut self.active, active) != active {
            self.pads.let_go();
        }
        if let Some(&Canvas { focus, first_focus, controls, .. }) = self.active_canvas() {
            // A control that can no longer be used hands the focus to the next.
            let wanted = usize::from(if focus == NONE { first_focus } else { focus });
            let usable = || controls.range().filter(|&it| self.is_usable(it));
            let found = usable().find(|&it| it >= wanted).or_else(|| usable().next());
            self.lists.canvases[usize::from(active)].focus = found.map_or(NONE, |it| it as u16);
        }
        (0..self.lists.controls.len()).for_each(|index| self.apply_look(index));
    }

    fn apply_look(&mut self, index: usize) {
        let control = &self.lists.controls[index];
        let look = match self.active_canvas() {
            _ if !control.enabled.is_on() => Look::Disabled,
            Some(canvas) if usize::from(canvas.focus) == index => {
                if self.pads.is_pressing() {
                    Look::Pressed
                } else {
                    Look::Focused
                }
            }
            _ => Look::Normal,
        };
        let (id, look) = (control.element, control.looks[look as usize]);
        self.paint(id, look.color);
        if let Ok(label) = self.text(id) {
            self.paint(label.element, look.text_color);
        }
        if core::mem::replace(&mut self.lists.elements[id.index()].pieces, look.pieces)
            != look.pieces
        {
            self.redraw(id);
        }
    }

    #[gate(ui, ui_controls)]
    pub(super) fn move_focus(&mut self, way: Way) {
        let Some(canvas) = self.active_canvas().filter(|it| it.focus != NONE) else { return };
        let Some(next) = self.neighbour(canvas, way).filter(|&it| it != usize::from(canvas.focus))
        else {
            return;
        };
        self.lists.canvases[usize::from(self.active)].focus = next as u16;
        self.pads.end_press();
        self.focus_is_stale = true;
        let Control { on_focus: call, element, .. } = self.lists.controls[next];
        self.raise(Event::Call { call, element, value: None });
    }

    /// An override that names a control which cannot be used goes on from there.
    fn neighbour(&self, canvas: &Canvas, way: Way) -> Option<usize> {
        let mut from = usize::from(canvas.focus);
        for _ in canvas.controls.range() {
            match self.lists.controls[from].neighbours[usize::from(way.0)] {
                NONE => return self.nearest(canvas, from, way),
                named if self.is_usable(named.into()) => return Some(named.into()),
                named => from = named.into(),
            }
        }
        None
    }

    fn nearest(&self, canvas: &Canvas, from: usize, way: Way) -> Option<usize> {
        let spans = |index: usize| spans(self.screen_rect(self.lists.controls[index].element), way);
        let ([start, end], [left, right]) = spans(from);
        let cost = |index| {
            let ([near, far], [its_left, its_right]) = spans(index);
            let aside = (its_left - right + 1).max(left - its_right + 1).max(0);
            let off_center = (its_left + its_right - left - right).abs();
            let is_ahead = 2 * near >= start + end && near + far >= 2 * end;
            let wraps =
                canvas.flags.contains(CanvasFlags::WRAPS) && aside == 0 && 2 * far <= start + end;
            (is_ahead || wraps).then_some((
                !is_ahead,
                near + OUT_OF_LINE * aside,
                off_center,
                index,
            ))
        };
        let usable = canvas.controls.range().filter(|&it| it != from && self.is_usable(it));
        usable.filter_map(cost).min().map(|cost| cost.3)
    }
}

/// Where a rectangle starts and ends along a way, and across it.
fn spans(Rect { corner, size }: Rect, way: Way) -> ([i32; 2], [i32; 2]) {
    let span = |start: i16, length: i16| [i32::from(start), i32::from(start) + i32::from(length)];
    let (x, y) = (span(corner.x, size.x), span(corner.y, size.y));
    let ([start, end], across) = if way.is_vertical() { (y, x) } else { (x, y) };
    (if way.is_forward() { [start, end] } else { [-end, -start] }, across)
}
