//! The functions that a core calls, and the state behind them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{CStr, CString, c_char, c_uint, c_void};
use std::slice;

use crate::PadState;

const GET_OVERSCAN: c_uint = 2;
const GET_CAN_DUPE: c_uint = 3;
const GET_SYSTEM_DIRECTORY: c_uint = 9;
const SET_PIXEL_FORMAT: c_uint = 10;
const SET_DISK_CONTROL_INTERFACE: c_uint = 13;
const GET_VARIABLE: c_uint = 15;
const SET_VARIABLES: c_uint = 16;
const GET_VARIABLE_UPDATE: c_uint = 17;
const GET_RUMBLE_INTERFACE: c_uint = 23;
const GET_SAVE_DIRECTORY: c_uint = 31;
const SET_CONTROLLER_INFO: c_uint = 35;

pub(super) const DEVICE_JOYPAD: c_uint = 1;
pub(super) const DEVICE_ANALOG: c_uint = 5;
const DEVICE_TYPE_MASK: c_uint = 0xFF;
const ALL_BUTTONS: c_uint = 256;

#[repr(C)]
struct Variable {
    key: *const c_char,
    value: *const c_char,
}

#[repr(C)]
struct ControllerDescription {
    name: *const c_char,
    id: c_uint,
}

#[repr(C)]
struct ControllerInfo {
    types: *const ControllerDescription,
    count: c_uint,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PixelFormat {
    #[default]
    Xrgb1555,
    Xrgb8888,
    Rgb565,
}

impl PixelFormat {
    pub(crate) fn bytes(self) -> usize {
        if self == Self::Xrgb8888 { 4 } else { 2 }
    }
}

/// A video frame as the core gave it, less the gaps between rows.
#[derive(Default)]
pub(crate) struct Picture {
    pub format: PixelFormat,
    pub width: usize,
    pub height: usize,
    pub bytes: Vec<u8>,
}

/// Everything that passes between the harness and one core.
#[derive(Default)]
pub(crate) struct Frontend {
    /// Holds the BIOS, and whatever the core chooses to write.
    pub folder: CString,
    /// Entries are never replaced, because the core may keep pointers to them.
    pub options: HashMap<CString, CString>,
    pub pads: [PadState; 2],
    /// By port, the strength of the large and the small motor.
    pub motors: [[u16; 2]; 2],
    pub picture: Picture,
    pub audio: Vec<[i16; 2]>,
    /// The number by which this core knows a DualShock.
    pub dualshock: Option<c_uint>,
    /// The core's function that opens and closes the lid.
    pub set_ejected: Option<unsafe extern "C" fn(bool) -> bool>,
}

thread_local! {
    /// Callbacks carry no context, so the frontend of the core being called waits here.
    static CURRENT: RefCell<Frontend> = RefCell::default();
}

impl Frontend {
    /// Answers the callbacks that `call` causes on this thread.
    pub(super) fn serve<T>(&mut self, call: impl FnOnce() -> T) -> T {
        CURRENT.with_borrow_mut(|current| std::mem::swap(current, self));
        let result = call();
        CURRENT.with_borrow_mut(|current| std::mem::swap(current, self));
        result
    }

    /// Takes the default of each option that the harness has not set.
    ///
    /// # Safety
    /// `variable` points to an array of C string pairs that ends with a null key.
    unsafe fn declare_options(&mut self, mut variable: *const Variable) {
        // SAFETY: the caller's promise.
        unsafe {
            while !(*variable).key.is_null() && !(*variable).value.is_null() {
                // "Description; default|other|other"
                let text = CStr::from_ptr((*variable).value).to_string_lossy();
                let default = text.split_once("; ").and_then(|(_, all)| all.split('|').next());
                if let Some(default) = default.and_then(|default| CString::new(default).ok()) {
                    self.options.entry(CStr::from_ptr((*variable).key).into()).or_insert(default);
                }
                variable = variable.add(1);
            }
        }
    }

    /// # Safety
    /// `port` describes valid controllers, or none.
    unsafe fn declare_controllers(&mut self, port: &ControllerInfo) {
        if port.types.is_null() {
            return;
        }
        // SAFETY: the caller's promise.
        for controller in unsafe { slice::from_raw_parts(port.types, port.count as usize) } {
            if controller.name.is_null() {
                continue;
            }
            // SAFETY: a name that is not null is a C string.
            let name = unsafe { CStr::from_ptr(controller.name) }.to_string_lossy();
            if name.to_lowercase().contains("dualshock") {
                self.dualshock.get_or_insert(controller.id);
            }
        }
    }
}

pub(super) unsafe extern "C" fn environment(command: c_uint, data: *mut c_void) -> bool {
    if data.is_null() {
        return false;
    }
    CURRENT.with_borrow_mut(|frontend| {
        // SAFETY: libretro fixes the type that `data` points to for each command. The strings
        // handed out are on the heap and live as long as the core.
        unsafe {
            match command {
                GET_OVERSCAN | GET_CAN_DUPE => *data.cast() = true,
                GET_VARIABLE_UPDATE => *data.cast() = false,
                GET_SYSTEM_DIRECTORY | GET_SAVE_DIRECTORY => {
                    *data.cast() = frontend.folder.as_ptr();
                }
                SET_PIXEL_FORMAT => {
                    frontend.picture.format = match *data.cast::<c_uint>() {
                        0 => PixelFormat::Xrgb1555,
                        1 => PixelFormat::Xrgb8888,
                        2 => PixelFormat::Rgb565,
                        _ => return false,
                    }
                }
                GET_VARIABLE => {
                    let variable = &mut *data.cast::<Variable>();
                    let key = (!variable.key.is_null()).then(|| CStr::from_ptr(variable.key));
                    let value = key.and_then(|key| frontend.options.get(key));
                    variable.value = value.map_or(std::ptr::null(), |value| value.as_ptr());
                    return value.is_some();
                }
                // The first of the interface's functions.
                SET_DISK_CONTROL_INTERFACE => frontend.set_ejected = *data.cast(),
                GET_RUMBLE_INTERFACE => *data.cast::<extern "C" fn(_, _, _) -> _>() = rumble,
                SET_VARIABLES => frontend.declare_options(data.cast()),
                SET_CONTROLLER_INFO => frontend.declare_controllers(&*data.cast()),
                _ => return false,
            }
        }
        true
    })
}

pub(super) unsafe extern "C" fn video(
    data: *const u8,
    width: c_uint,
    height: c_uint,
    pitch: usize,
) {
    // Null repeats the last frame.
    if data.is_null() {
        return;
    }
    CURRENT.with_borrow_mut(|Frontend { picture, .. }| {
        (picture.width, picture.height) = (width as usize, height as usize);
        picture.bytes.clear();
        let row_bytes = picture.width * picture.format.bytes();
        for row in 0..picture.height {
            // SAFETY: the core passes `height` rows of `width` pixels, `pitch` bytes apart.
            picture
                .bytes
                .extend(unsafe { slice::from_raw_parts(data.add(row * pitch), row_bytes) });
        }
    });
}

pub(super) extern "C" fn audio_sample(left: i16, right: i16) {
    CURRENT.with_borrow_mut(|frontend| frontend.audio.push([left, right]));
}

pub(super) unsafe extern "C" fn audio_batch(data: *const [i16; 2], count: usize) -> usize {
    if !data.is_null() {
        // SAFETY: the core passes `count` stereo samples.
        let samples = unsafe { slice::from_raw_parts(data, count) };
        CURRENT.with_borrow_mut(|frontend| frontend.audio.extend(samples));
    }
    count
}

extern "C" fn rumble(port: c_uint, motor: c_uint, strength: u16) -> bool {
    CURRENT.with_borrow_mut(|frontend| {
        let slot = frontend.motors.get_mut(port as usize).and_then(|it| it.get_mut(motor as usize));
        slot.map(|slot| *slot = strength).is_some()
    })
}

pub(super) extern "C" fn input_poll() {}

pub(super) extern "C" fn input_state(
    port: c_uint,
    device: c_uint,
    index: c_uint,
    id: c_uint,
) -> i16 {
    let Some(pad) = CURRENT.with_borrow(|frontend| frontend.pads.get(port as usize).copied())
    else {
        return 0;
    };
    let axis = |stick: [f32; 2]| crate::pad::axis(stick[id as usize]);
    match (device & DEVICE_TYPE_MASK, index, id) {
        (DEVICE_JOYPAD, _, ALL_BUTTONS) => pad.buttons.cast_signed(),
        (DEVICE_JOYPAD, _, 0..16) => (pad.buttons >> id & 1).cast_signed(),
        (DEVICE_ANALOG, 0, 0..2) => axis(pad.left_stick),
        (DEVICE_ANALOG, 1, 0..2) => axis(pad.right_stick),
        _ => 0,
    }
}
