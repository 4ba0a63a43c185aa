//! The canvases as the game runs: what shows, what has the focus, and what the texts say.
//!
//! It runs on real time, so a paused game has working menus. Work follows change: a tick in which
//! nothing happens compares a few words.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(target_os = "psx")]
pub mod draw;
mod focus;
mod follow;
mod gauge;
pub mod lua;
pub mod markup;
pub mod messages;
mod pad;
mod prompt;
mod property;
pub mod records;
mod text;
mod tween;
pub mod typeset;

use greybox_pack::Name;
use greybox_pack::sections::InPlace;
use greybox_state::record::{Full, Writer};
use greybox_state::{State, Value};
use heapless::Deque;

pub use crate::gauge::{fill_window, knob_corner};
use crate::pad::Pads;
pub use crate::prompt::Prompt;
use crate::prompt::ShownPrompt;
use crate::property::channels;
use crate::records::{
    Amount, Call, CanvasFlags, Element, ElementFlags, ElementId, LANGUAGE_BYTES, Lists, NONE,
    UiSections,
};

/// Something that scripts, or the log, must be told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    Call {
        call: Call,
        element: ElementId,
        value: Option<Reading>,
    },
    /// A text did not fit its `max_length`. Each element reports it once.
    TextCut(ElementId),
    /// The game state had no room for a control's value.
    StateFull(ElementId),
    /// The game state has a `max` for this fill's gauge that is beyond [`Amount::MOST`].
    RangeCapped(ElementId),
}

/// The value of a toggle, or of a slider or bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    Switch(bool),
    Number(Amount),
}

/// Why a name gives no element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NotFound {
    Unknown,
    Ambiguous,
}

/// The element has no part that could take the change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WrongKind;

/// Texts wait while the queue is full.
const EVENTS: usize = 32;
/// The most events that the pad raises in a tick. Warnings leave room for them.
const PAD_EVENTS: usize = 4;

/// A scene's canvases, with their focus, tweens and waiting events.
pub struct Ui<'a> {
    pub(crate) lists: Lists<InPlace<'a>>,
    /// Rises with every change to the picture.
    revision: u32,
    /// The revision in which something last moved, showed, hid or changed its shade.
    last_move: u32,
    events: Deque<Event, EVENTS>,
    /// The places of the lists from these on are free.
    tweens_in_use: usize,
    followers_in_use: usize,
    /// No tween before this place has arrived and is waiting to tell of it. `None` if none is.
    first_arrived: Option<usize>,
    pads: Pads,
    /// The index of the canvas that has the pad, or none.
    active: u16,
    language: usize,
    prompt: ShownPrompt,
    /// The game state's revision when bindings were last read; none if they must be read again.
    state_seen: Option<u32>,
    has_begun: bool,
    focus_is_stale: bool,
    texts_are_stale: bool,
    /// True whenever the work exists, and a little longer.
    may_type: bool,
}

impl<'a> Ui<'a> {
    /// From a loaded pack.
    #[inline(never)]
    pub fn new(sections: UiSections<InPlace<'a>>) -> Self {
        let lists = Lists::open(sections.canvases);
        Self {
            tweens_in_use: 0,
            followers_in_use: lists.followers.len(),
            first_arrived: None,
            lists,
            revision: 1,
            last_move: 1,
            events: Deque::new(),
            pads: Pads::default(),
            active: NONE,
            language: 0,
            prompt: ShownPrompt::default(),
            state_seen: None,
            has_begun: false,
            focus_is_stale: true,
            texts_are_stale: true,
            may_type: true,
        }
    }

    /// Whether the scene has no canvas.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.lists.canvases.is_empty()
    }

    /// Never 0. The picture is the same for as long as this is.
    #[cfg(target_os = "psx")]
    pub(crate) fn revision(&self) -> u32 {
        self.revision
    }

    pub(crate) fn element(&self, id: ElementId) -> &Element {
        &self.lists.elements[id.index()]
    }

    pub(crate) fn find(&self, name: Name) -> Result<ElementId, NotFound> {
        let handles = &*self.lists.handles;
        let index = handles.binary_search_by_key(&name.0, |it| it.name.0);
        handles[index.map_err(|_| NotFound::Unknown)?].element.some().ok_or(NotFound::Ambiguous)
    }

    pub(crate) fn canvas_of(&self, mut id: ElementId) -> ElementId {
        while let Some(parent) = self.element(id).parent.some() {
            id = parent;
        }
        id
    }

    /// Whether [`Self::next_message`] has something to give.
    #[inline(always)]
    pub fn has_events(&self) -> bool {
        self.first_arrived.is_some() || !self.events.is_empty()
    }

    /// Moves what is moving, once a tick.
    pub fn tick(&mut self, state: &State) {
        if self.tweens_in_use != 0 {
            self.advance_tweens();
        }
        self.refresh(state);
        if self.may_type && !self.lists.texts.is_empty() {
            self.type_on();
        }
    }

    /// Brings bindings, the focus and letters up to date.
    #[inline(always)]
    pub fn refresh(&mut self, state: &State) {
        if self.state_seen != Some(state.revision()) {
            self.read_state(state);
        }
        if self.focus_is_stale {
            self.settle_focus();
        }
        if self.texts_are_stale && !self.lists.texts.is_empty() {
            self.set_stale_texts(state);
        }
    }

    /// The same, for callers to whom size matters more than speed.
    #[inline(never)]
    pub(crate) fn refresh_now(&mut self, state: &State) {
        self.refresh(state);
    }

    #[inline(never)]
    fn read_state(&mut self, state: &State) {
        for index in 0..self.lists.conditions.len() {
            let condition = self.lists.conditions[index];
            let is_true = match state.get(&self.lists.bytes[condition.key.range()]) {
                Value::Nil | Value::Bool(false) | Value::Integer(0) | Value::Text([]) => false,
                Value::Float(x) => !greybox_float::is_zero(x),
                _ => true,
            };
            self.set_visible(condition.element, is_true != condition.negated.is_on());
        }
        if !self.lists.gauges.is_empty() {
            self.read_gauges(state);
        }
        self.read_language(state);
        if !self.lists.texts.is_empty() {
            self.read_placeholders(state);
        }
        self.state_seen = Some(state.revision());
    }

    /// Whether it and all that it is inside are visible.
    pub(crate) fn is_shown(&self, id: ElementId) -> bool {
        self.element(id).flags.contains(ElementFlags::SHOWN)
    }

    #[inline(never)]
    pub(crate) fn set_visible(&mut self, id: ElementId, visible: bool) {
        let element = &mut self.lists.elements[id.index()];
        if element.flags.contains(ElementFlags::VISIBLE) == visible {
            return;
        }
        element.flags.toggle(ElementFlags::VISIBLE);
        for index in id.0..element.end.0 {
            let Element { parent, flags, text, .. } = *self.element(ElementId(index));
            let shown = flags.contains(ElementFlags::VISIBLE)
                && parent.some().is_none_or(|parent| self.is_shown(parent));
            self.lists.elements[usize::from(index)].flags.set(ElementFlags::SHOWN, shown);
            if shown && flags.contains(ElementFlags::WRITES) {
                self.restart_typing(text.into());
            }
        }
        let canvas = self.lists.canvases.iter().position(|it| it.root == id);
        if let Some(canvas) = canvas.filter(|_| !visible)
            && !self.lists.canvases[canvas].flags.contains(CanvasFlags::REMEMBERS_FOCUS)
        {
            self.forget_focus(canvas);
        }
        // Hidden texts are left to fall behind.
        (self.state_seen, self.texts_are_stale, self.focus_is_stale) = (None, true, true);
        self.touch();
    }

    /// Something has moved, shown or hidden.
    fn touch(&mut self) {
        self.revision = self.revision.wrapping_add(1).max(1);
        self.last_move = self.revision;
    }

    /// An element needs new packets.
    #[inline(never)]
    fn redraw(&mut self, id: ElementId) {
        self.revision = self.revision.wrapping_add(1).max(1);
        self.lists.elements[id.index()].version = self.revision;
    }

    /// False if the queue is full.
    #[inline(never)]
    fn raise(&mut self, event: Event) -> bool {
        match event {
            Event::Call { call: Call::NONE, .. } => true,
            Event::Call { .. } => self.events.push_back(event).is_ok(),
            _ => self.events.len() < EVENTS - PAD_EVENTS && self.events.push_back(event).is_ok(),
        }
    }
}

#[inline(never)]
fn store(state: &mut State, key: &[u8], value: Value) -> Result<(), Full> {
    let mut buffer = [0; 3 + LANGUAGE_BYTES];
    let mut writer = Writer::new(&mut buffer);
    writer.write(value)?;
    state.set(key, writer.finish())
}
