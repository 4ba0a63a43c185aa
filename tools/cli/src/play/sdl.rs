//! The few functions of SDL 2 that a window needs. It is loaded at run time, so that Greybox builds
//! and bakes on a machine without it.
//!
//! No maintained binding allows that. The `sdl2` and `sdl3` crates link SDL, so the program would
//! not start without it, and building it from source for them takes CMake and the system's window
//! and sound headers. Apart from SDL, `cpal` links ALSA and `gilrs` links udev.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr;

use anyhow::{Context, Result, anyhow, ensure};
use libloading::Library;

const FILES: [&str; 5] = [
    "libSDL2-2.0.so.0",
    "SDL2.dll",
    "libSDL2-2.0.0.dylib",
    "/opt/homebrew/lib/libSDL2-2.0.0.dylib",
    "/usr/local/lib/libSDL2-2.0.0.dylib",
];
pub(crate) const HOW_TO_GET: &str = if cfg!(windows) {
    "put SDL2.dll, from SDL's releases, beside greybox.exe"
} else if cfg!(target_os = "macos") {
    "run `brew install sdl2`"
} else {
    "install SDL 2: libsdl2-2.0-0 on Debian and Ubuntu, SDL2 on Fedora, sdl2-compat on Arch"
};

const INIT_AUDIO: u32 = 0x10;
const INIT_VIDEO: u32 = 0x20;
const INIT_GAMEPADS: u32 = 0x2000;
const CENTERED: c_int = 0x2FFF_0000;
const RESIZABLE: u32 = 0x20;
const FORMAT_RGB24: u32 = 0x1710_1803;
const STREAMING: c_int = 1;
const SIGNED_16: u16 = 0x8010;
const EVENT_QUIT: u32 = 0x100;
const EVENT_KEY_DOWN: u32 = 0x300;
const EVENT_GAMEPAD_ADDED: u32 = 0x653;
const EVENT_GAMEPAD_REMOVED: u32 = 0x654;
const SCREEN: [c_int; 2] = [320, 240];

type Handle = *mut c_void;

#[repr(C)]
struct AudioSpec {
    rate: c_int,
    format: u16,
    channels: u8,
    silence: u8,
    samples: u16,
    padding: u16,
    size: u32,
    callback: Handle,
    user: Handle,
}

/// The kind is the first word, and a key's scan code the fifth.
#[derive(Default)]
#[repr(C, align(8))]
struct RawEvent([u32; 14]);

impl RawEvent {
    /// Whether a key's event comes only of its being held.
    fn is_repeat(&self) -> bool {
        let [_state, repeat, ..] = self.0[3].to_ne_bytes();
        repeat != 0
    }
}

macro_rules! functions {
    ($($name:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        #[allow(non_snake_case, reason = "they are SDL's names")]
        pub(crate) struct Sdl {
            $($name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
            _library: Library,
        }

        impl Sdl {
            fn bind(library: Library) -> Result<Self, libloading::Error> {
                // SAFETY: SDL 2 gives each of these names this signature.
                unsafe { Ok(Self { $($name: *library.get(stringify!($name).as_bytes())?,)* _library: library }) }
            }
        }
    };
}

functions! {
    SDL_InitSubSystem(u32) -> c_int;
    SDL_Quit();
    SDL_GetError() -> *const c_char;
    SDL_GetCurrentVideoDriver() -> *const c_char;
    SDL_CreateWindow(*const c_char, c_int, c_int, c_int, c_int, u32) -> Handle;
    SDL_SetWindowTitle(Handle, *const c_char);
    SDL_CreateRenderer(Handle, c_int, u32) -> Handle;
    SDL_RenderSetLogicalSize(Handle, c_int, c_int) -> c_int;
    SDL_CreateTexture(Handle, u32, c_int, c_int, c_int) -> Handle;
    SDL_UpdateTexture(Handle, *const c_void, *const u8, c_int) -> c_int;
    SDL_RenderClear(Handle) -> c_int;
    SDL_RenderCopy(Handle, Handle, *const c_void, *const c_void) -> c_int;
    SDL_RenderPresent(Handle);
    SDL_PollEvent(*mut RawEvent) -> c_int;
    SDL_GetKeyboardState(*mut c_int) -> *const u8;
    SDL_NumJoysticks() -> c_int;
    SDL_GameControllerOpen(c_int) -> Handle;
    SDL_GameControllerClose(Handle);
    SDL_GameControllerGetButton(Handle, c_int) -> u8;
    SDL_GameControllerGetAxis(Handle, c_int) -> i16;
    SDL_GameControllerRumble(Handle, u16, u16, u32) -> c_int;
    SDL_OpenAudioDevice(*const c_char, c_int, *const AudioSpec, *mut AudioSpec, c_int) -> u32;
    SDL_PauseAudioDevice(u32, c_int);
    SDL_QueueAudio(u32, *const [i16; 2], u32) -> c_int;
    SDL_GetQueuedAudioSize(u32) -> u32;
}

impl Sdl {
    pub(crate) fn load() -> Result<Self> {
        // SAFETY: SDL's start-up code has no demands.
        let library = FILES.iter().find_map(|file| unsafe { Library::new(*file) }.ok());
        let library = library.with_context(|| format!("a window needs SDL 2: {HOW_TO_GET}"))?;
        Self::bind(library).with_context(|| format!("this SDL 2 is too old: {HOW_TO_GET}"))
    }

    fn error(&self) -> String {
        // SAFETY: it always gives a C string.
        unsafe { CStr::from_ptr((self.SDL_GetError)()) }.to_string_lossy().into_owned()
    }
}

pub(crate) enum Event {
    Quit,
    /// By its USB scan code.
    Key(u32),
}

/// A window, with the sound and the gamepads. Every handle lives until it is dropped.
pub(crate) struct Window {
    sdl: Sdl,
    window: Handle,
    renderer: Handle,
    texture: Handle,
    /// Zero if there is no sound.
    speaker: u32,
    gamepads: Vec<Handle>,
}

impl Window {
    pub(crate) fn open(sdl: Sdl) -> Result<Self> {
        let failed = || anyhow!("cannot open a window: {}", sdl.error());
        let made = |handle: Handle| if handle.is_null() { Err(failed()) } else { Ok(handle) };
        let [width, height] = SCREEN;
        // SAFETY: each call follows those that it needs, and gets only handles that are not null.
        unsafe {
            ensure!((sdl.SDL_InitSubSystem)(INIT_VIDEO) == 0, failed());
            let is_blind = CStr::from_ptr((sdl.SDL_GetCurrentVideoDriver)()) == c"offscreen";
            ensure!(
                !is_blind,
                "cannot open a window: there is no display; `greybox run` needs none"
            );
            let window = made((sdl.SDL_CreateWindow)(
                c"Greybox".as_ptr(),
                CENTERED,
                CENTERED,
                3 * width,
                3 * height,
                RESIZABLE,
            ))?;
            let renderer = made((sdl.SDL_CreateRenderer)(window, -1, 0))?;
            (sdl.SDL_RenderSetLogicalSize)(renderer, width, height);
            let texture =
                made((sdl.SDL_CreateTexture)(renderer, FORMAT_RGB24, STREAMING, width, height))?;
            (sdl.SDL_InitSubSystem)(INIT_GAMEPADS);
            Ok(Self { sdl, window, renderer, texture, speaker: 0, gamepads: Vec::new() })
        }
    }

    pub(crate) fn open_speaker(&mut self, rate: u32) -> Result<()> {
        let (callback, user) = (ptr::null_mut(), ptr::null_mut());
        let wanted = AudioSpec {
            rate: rate as c_int,
            format: SIGNED_16,
            channels: 2,
            silence: 0,
            samples: 512,
            padding: 0,
            size: 0,
            callback,
            user,
        };
        // SAFETY: the description has the C structure's layout, and SDL refuses a device of zero.
        unsafe {
            if (self.sdl.SDL_InitSubSystem)(INIT_AUDIO) == 0 {
                self.speaker =
                    (self.sdl.SDL_OpenAudioDevice)(ptr::null(), 0, &wanted, ptr::null_mut(), 0);
            }
            ensure!(self.speaker != 0, "there is no sound: {}", self.sdl.error());
            (self.sdl.SDL_PauseAudioDevice)(self.speaker, 0);
        }
        Ok(())
    }

    pub(crate) fn set_title(&mut self, title: &str) {
        let title = std::ffi::CString::new(title).unwrap_or_default();
        // SAFETY: the window lives, and SDL copies the text.
        unsafe { (self.sdl.SDL_SetWindowTitle)(self.window, title.as_ptr()) }
    }

    /// Shows 320 by 240 pixels of three bytes. With any other number it shows the last again.
    pub(crate) fn show(&mut self, pixels: &[u8]) {
        // SAFETY: the handles live, and the pixels fill the texture.
        unsafe {
            if pixels.len() as c_int == 3 * SCREEN[0] * SCREEN[1] {
                (self.sdl.SDL_UpdateTexture)(
                    self.texture,
                    ptr::null(),
                    pixels.as_ptr(),
                    3 * SCREEN[0],
                );
            }
            (self.sdl.SDL_RenderClear)(self.renderer);
            (self.sdl.SDL_RenderCopy)(self.renderer, self.texture, ptr::null(), ptr::null());
            (self.sdl.SDL_RenderPresent)(self.renderer);
        }
    }

    /// Adds to what the speaker has yet to play, and gives how many samples that then is.
    pub(crate) fn play(&mut self, samples: &[[i16; 2]]) -> Option<usize> {
        // SAFETY: the device is open, and is told the samples' true length.
        (self.speaker != 0).then(|| unsafe {
            (self.sdl.SDL_QueueAudio)(self.speaker, samples.as_ptr(), size_of_val(samples) as u32);
            (self.sdl.SDL_GetQueuedAudioSize)(self.speaker) as usize / 4
        })
    }

    pub(crate) fn next_event(&mut self) -> Option<Event> {
        let mut event = RawEvent::default();
        // SAFETY: the event is as large as any of SDL's.
        while unsafe { (self.sdl.SDL_PollEvent)(&mut event) } != 0 {
            match event.0[0] {
                EVENT_QUIT => return Some(Event::Quit),
                EVENT_KEY_DOWN if !event.is_repeat() => return Some(Event::Key(event.0[4])),
                EVENT_GAMEPAD_ADDED | EVENT_GAMEPAD_REMOVED => self.find_gamepads(),
                _ => {}
            }
        }
        None
    }

    fn find_gamepads(&mut self) {
        // SAFETY: each handle is closed once, and opening what is no gamepad gives null.
        unsafe {
            self.gamepads.drain(..).for_each(|it| (self.sdl.SDL_GameControllerClose)(it));
            let all =
                (0..(self.sdl.SDL_NumJoysticks)()).map(|it| (self.sdl.SDL_GameControllerOpen)(it));
            self.gamepads.extend(all.filter(|it| !it.is_null()));
        }
    }

    /// By its USB scan code.
    pub(crate) fn holds_key(&self, key: u8) -> bool {
        // SAFETY: SDL's array has 512 entries, and lasts.
        unsafe { *(self.sdl.SDL_GetKeyboardState)(ptr::null_mut()).add(key.into()) != 0 }
    }

    pub(crate) fn holds_button(&self, gamepad: usize, button: c_int) -> bool {
        // SAFETY: the gamepad is open.
        self.gamepads
            .get(gamepad)
            .is_some_and(|&it| unsafe { (self.sdl.SDL_GameControllerGetButton)(it, button) != 0 })
    }

    /// From −1 to 1.
    pub(crate) fn axis(&self, gamepad: usize, axis: c_int) -> f32 {
        // SAFETY: the gamepad is open.
        let read = |&it| unsafe { (self.sdl.SDL_GameControllerGetAxis)(it, axis) };
        f32::from(self.gamepads.get(gamepad).map_or(0, read)) / 32768.0
    }

    /// The large and the small motor of each gamepad, for a moment.
    pub(crate) fn rumble(&mut self, motors: [[u8; 2]; 2]) {
        for (&gamepad, [large, small]) in
            self.gamepads.iter().zip(motors.map(|it| it.map(u16::from)))
        {
            // SAFETY: the gamepad is open.
            unsafe { (self.sdl.SDL_GameControllerRumble)(gamepad, large << 8, small << 8, 100) };
        }
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        // SAFETY: it frees every handle, and none is used afterwards.
        unsafe { (self.sdl.SDL_Quit)() }
    }
}
