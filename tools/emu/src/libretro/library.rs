//! A loaded core with a game in it.

use std::ffi::{CString, c_char, c_uint, c_void};
use std::path::{Path, PathBuf};
use std::ptr::NonNull;
use std::sync::{Mutex, PoisonError};
use std::{fs, ptr, slice};

use libloading::Library;

use super::callbacks::{self, DEVICE_ANALOG, DEVICE_JOYPAD, Frontend};
use super::chatter::without_noise;
use super::globals;
use crate::{Error, PadKind, Result};

const API_VERSION: c_uint = 1;
const DEVICE_NONE: c_uint = 0;
/// Beetle PSX states its size once, but adds each memory card that has been written since.
const STATE_GROWTH: usize = 1 << 19;

#[repr(C)]
struct GameInfo {
    path: *const c_char,
    data: *const c_void,
    size: usize,
    meta: *const c_char,
}

#[repr(C)]
#[derive(Default)]
struct AvInfo {
    sizes: [c_uint; 4],
    aspect_ratio: f32,
    frames_per_second: f64,
    sample_rate: f64,
}

#[derive(Clone, Copy)]
enum Memory {
    Card = 0,
    MainRam = 2,
}

/// Declares the core's functions that the harness calls.
macro_rules! functions {
    ($($name:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        #[derive(Clone, Copy)]
        struct Functions {
            $($name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
        }

        impl Functions {
            fn find(library: &Library) -> std::result::Result<Self, libloading::Error> {
                // SAFETY: libretro gives each of these names this signature.
                unsafe { Ok(Self { $($name: *library.get(stringify!($name).as_bytes())?,)* }) }
            }
        }
    };
}

functions! {
    retro_api_version() -> c_uint;
    retro_set_environment(unsafe extern "C" fn(c_uint, *mut c_void) -> bool);
    retro_set_video_refresh(unsafe extern "C" fn(*const u8, c_uint, c_uint, usize));
    retro_set_audio_sample(extern "C" fn(i16, i16));
    retro_set_audio_sample_batch(unsafe extern "C" fn(*const [i16; 2], usize) -> usize);
    retro_set_input_poll(extern "C" fn());
    retro_set_input_state(extern "C" fn(c_uint, c_uint, c_uint, c_uint) -> i16);
    retro_init();
    retro_deinit();
    retro_load_game(*const GameInfo) -> bool;
    retro_unload_game();
    retro_get_system_av_info(*mut AvInfo);
    retro_set_controller_port_device(c_uint, c_uint);
    retro_run();
    retro_serialize_size() -> usize;
    retro_serialize(*mut u8, usize) -> bool;
    retro_unserialize(*const u8, usize) -> bool;
    retro_get_memory_data(c_uint) -> *mut u8;
    retro_get_memory_size(c_uint) -> usize;
}

pub(crate) struct Core {
    pub frontend: Frontend,
    functions: Functions,
    /// The file that was loaded.
    file: PathBuf,
    /// Main RAM, if it was found among the core's global variables.
    found_ram: Option<NonNull<[u8]>>,
    /// Keeps `functions` and `found_ram` valid.
    _library: Library,
}

impl Core {
    /// Loads the core at `path` and starts `game` in it. `scratch` is a folder of this core's own.
    pub(crate) fn start(
        path: &Path,
        game: &Path,
        scratch: &Path,
        mut frontend: Frontend,
    ) -> Result<Self> {
        let not_a_core = |why| Error::file(path, format!("cannot load this libretro core: {why}"));
        let file = unshared(path, scratch)?;
        let library = open(&file, path).map_err(not_a_core)?;
        let functions = Functions::find(&library).map_err(|error| not_a_core(error.to_string()))?;
        // SAFETY: this function may be called at any time.
        if unsafe { (functions.retro_api_version)() } != API_VERSION {
            return Err(not_a_core("it speaks another version of libretro".into()));
        }
        let game_path = CString::new(game.as_os_str().as_encoded_bytes())
            .map_err(|error| Error::file(game, error))?;
        let info =
            GameInfo { path: game_path.as_ptr(), data: ptr::null(), size: 0, meta: ptr::null() };
        // SAFETY: the calls come in the order that libretro lays down, and `info` outlives them.
        let loaded = frontend.serve(|| unsafe {
            (functions.retro_set_environment)(callbacks::environment);
            (functions.retro_set_video_refresh)(callbacks::video);
            (functions.retro_set_audio_sample)(callbacks::audio_sample);
            (functions.retro_set_audio_sample_batch)(callbacks::audio_batch);
            (functions.retro_set_input_poll)(callbacks::input_poll);
            (functions.retro_set_input_state)(callbacks::input_state);
            (functions.retro_init)();
            let loaded = without_noise(|| (functions.retro_load_game)(&info));
            if !loaded {
                (functions.retro_deinit)();
            }
            loaded
        });
        if !loaded {
            return Err(Error::file(game, format!("the core {} refused it", path.display())));
        }
        Ok(Self { frontend, functions, file, found_ram: None, _library: library })
    }

    pub(crate) fn plug(&mut self, port: c_uint, pad: PadKind) {
        let device = match pad {
            PadKind::Digital => DEVICE_JOYPAD,
            PadKind::Analog => self.frontend.dualshock.unwrap_or(DEVICE_ANALOG),
            PadKind::None => DEVICE_NONE,
        };
        let set_device = self.functions.retro_set_controller_port_device;
        // SAFETY: a game is loaded.
        self.frontend.serve(|| unsafe { set_device(port, device) });
    }

    /// Video frames and sound samples a second.
    pub(crate) fn rates(&mut self) -> (f64, f64) {
        let mut info = AvInfo::default();
        // SAFETY: a game is loaded, and `info` has the C structure's layout.
        self.frontend.serve(|| unsafe { (self.functions.retro_get_system_av_info)(&mut info) });
        (info.frames_per_second, info.sample_rate)
    }

    pub(crate) fn run_frame(&mut self) {
        // SAFETY: a game is loaded.
        self.frontend.serve(|| unsafe { (self.functions.retro_run)() });
    }

    /// Writes the save state into `state`, which an empty vector asks to be sized first.
    pub(crate) fn save_state(&mut self, state: &mut Vec<u8>) -> bool {
        // SAFETY: a game is loaded, and the core is told the buffer's true length.
        self.frontend.serve(|| unsafe {
            if state.is_empty() {
                state.resize((self.functions.retro_serialize_size)() + STATE_GROWTH, 0);
            }
            (self.functions.retro_serialize)(state.as_mut_ptr(), state.len())
        })
    }

    pub(crate) fn load_state(&mut self, state: &[u8]) -> bool {
        let load = self.functions.retro_unserialize;
        // SAFETY: a game is loaded, and the core is told the buffer's true length.
        self.frontend.serve(|| unsafe { load(state.as_ptr(), state.len()) })
    }

    /// Says whether the core could do it.
    pub(crate) fn set_lid_open(&mut self, open: bool) -> bool {
        let set_ejected = self.frontend.set_ejected;
        // SAFETY: the core gave this function for use while a game is loaded.
        set_ejected.is_some_and(|set_ejected| self.frontend.serve(|| unsafe { set_ejected(open) }))
    }

    /// Main RAM in place, if the core offers it or [`Self::look_for_ram`] has found it.
    pub(crate) fn ram(&mut self) -> Option<&[u8]> {
        match self.found_ram {
            // SAFETY: it is in the loaded library, which changes it only during calls.
            Some(ram) => Some(unsafe { ram.as_ref() }),
            None => self.memory(Memory::MainRam).map(|ram| &*ram),
        }
    }

    /// Looks for the original of `copy`, which is main RAM as it is now.
    pub(crate) fn look_for_ram(&mut self, copy: &[u8]) {
        let function = self.functions.retro_run as *const c_void;
        // SAFETY: the function is from this file, and the borrow of `self` rules out calls.
        self.found_ram = unsafe { globals::find(&self.file, function, copy) };
    }

    pub(crate) fn card(&mut self) -> Option<&mut [u8]> {
        self.memory(Memory::Card)
    }

    fn memory(&mut self, memory: Memory) -> Option<&mut [u8]> {
        // SAFETY: the core owns this many bytes at this address while the game is loaded, and
        // changes them only during calls, which the borrow of `self` rules out.
        self.frontend.serve(|| unsafe {
            let data = (self.functions.retro_get_memory_data)(memory as c_uint);
            let size = (self.functions.retro_get_memory_size)(memory as c_uint);
            (!data.is_null() && size > 0).then(|| slice::from_raw_parts_mut(data, size))
        })
    }
}

impl Drop for Core {
    fn drop(&mut self) {
        // SAFETY: a game is loaded, and nothing calls the core afterwards.
        self.frontend.serve(|| unsafe {
            (self.functions.retro_unload_game)();
            (self.functions.retro_deinit)();
        });
    }
}

/// A core keeps its console in global variables, so all but its first user get a private copy.
fn unshared(path: &Path, scratch: &Path) -> Result<PathBuf> {
    static USED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    let mut used = USED.lock().unwrap_or_else(PoisonError::into_inner);
    if !used.iter().any(|other| other == path) {
        used.push(path.to_owned());
        return Ok(path.to_owned());
    }
    let copy = scratch.join(path.file_name().unwrap_or_default());
    fs::copy(path, &copy).map_err(|error| Error::file(&copy, error))?;
    Ok(copy)
}

/// Opens `path`. Libraries that it needs and the system lacks may lie beside or above `home`,
/// as they do in an unpacked package.
fn open(path: &Path, home: &Path) -> std::result::Result<Library, String> {
    // Held until the library that needs them holds them itself.
    let mut needed: Vec<(PathBuf, Library)> = Vec::new();
    loop {
        // SAFETY: loading runs the library's own start-up code, which the user chose to trust.
        let error = match unsafe { Library::new(path) } {
            Ok(library) => return Ok(library),
            Err(error) => error.to_string(),
        };
        // The loader's message starts with the name of the library that it could not find.
        let name = error.split(':').next().filter(|name| !name.contains(['/', '\\']));
        let missing = name.and_then(|name| {
            let mut candidates = home.ancestors().skip(1).take(2).map(|folder| folder.join(name));
            candidates.find(|file| file.is_file() && file != path)
        });
        match missing.filter(|file| needed.iter().all(|(loaded, _)| loaded != file)) {
            Some(file) => needed.push((file.clone(), open(&file, home)?)),
            None => return Err(error),
        }
    }
}
