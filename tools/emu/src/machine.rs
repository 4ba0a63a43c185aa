//! An emulated console.

use std::ffi::{CStr, CString};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use greybox_console::host_link as host;
use tempfile::TempDir;

use crate::libretro::{Core, Frontend};
use crate::{Error, FindProgram, InputScript, PadKind, PadState, Result, Screenshot, media};

pub(crate) const RAM_BYTES: usize = 2 * 1024 * 1024;
/// The exact length of a BIOS or boot ROM.
pub const BIOS_BYTES: usize = 512 * 1024;
/// The exact length of a raw memory card image.
pub const CARD_BYTES: usize = 128 * 1024;
/// The names under which cores look for each region's BIOS.
const BIOS_NAMES: [&str; 3] = ["scph5500.bin", "scph5501.bin", "scph5502.bin"];
/// In a Mednafen save state, this label and a four-byte length come before main RAM.
const RAM_LABELS: [&[u8]; 2] = [b"MainRAM.data8", b"MainRAM->data8"];
/// And this one before card 1's memory of having just been put in.
const NEW_CARD_LABEL: &[u8] = b"presence_new";

/// Makes known cores use our BIOS, draw at the console's own size, leave the picture uncropped and
/// pass the sticks on unscaled.
const CORE_OPTIONS: [(&CStr, &CStr); 17] = [
    (c"beetle_psx_cdimagecache", c"enabled"),
    (c"beetle_psx_crop_overscan", c"disabled"),
    (c"beetle_psx_renderer", c"software"),
    (c"beetle_psx_hw_crop_overscan", c"disabled"),
    (c"beetle_psx_hw_renderer", c"software"),
    (c"swanstation_BIOS_PathNTSCJ", c"scph5500.bin"),
    (c"swanstation_BIOS_PathNTSCU", c"scph5501.bin"),
    (c"swanstation_BIOS_PathPAL", c"scph5502.bin"),
    (c"swanstation_BIOS_PatchFastBoot", c"false"),
    (c"swanstation_Controller1_ForceAnalog", c"true"),
    (c"swanstation_Controller2_ForceAnalog", c"true"),
    (c"swanstation_Display_CropMode", c"Borders"),
    (c"swanstation_GPU_Renderer", c"Software"),
    (c"swanstation_GPU_ResolutionScale", c"1"),
    (c"pcsx_rearmed_analog_axis_modifier", c"circle"),
    (c"pcsx_rearmed_drc", c"disabled"),
    (c"pcsx_rearmed_gpu_thread_rendering", c"disabled"),
];

/// How to set up the console and the run.
#[derive(Clone)]
pub struct Options {
    /// The 512 KiB ROM: Greybox's boot ROM or a BIOS.
    pub bios: Vec<u8>,
    /// `None` tries `GREYBOX_CORE`, then the user's cache, then the system's folders.
    pub core: Option<PathBuf>,
    /// Core options by key, which override the harness's own.
    pub core_options: Vec<(String, String)>,
    /// What is in both controller ports at power-on.
    pub pad: PadKind,
    /// The memory card in slot 1. It is blank if this is `None` or the file does not exist yet.
    pub card: Option<PathBuf>,
    /// What is pressed in each tick. Only a [`crate::Session`] reads it.
    pub input: InputScript,
    /// For the names of functions in crash reports and samples.
    pub program: Option<FindProgram>,
    /// Emulated seconds that the program may take to start. Sony's BIOS shows logos for 15.
    pub boot_seconds: u32,
    /// Emulated seconds without a heartbeat that count as a hang.
    pub hang_seconds: u32,
}

impl Options {
    /// Analog pads that lie still, a blank card, and the first core that is found.
    pub fn new(bios: impl Into<Vec<u8>>) -> Self {
        Self {
            bios: bios.into(),
            core: None,
            core_options: Vec::new(),
            pad: PadKind::default(),
            card: None,
            input: InputScript::default(),
            program: None,
            boot_seconds: 30,
            hang_seconds: 5,
        }
    }

    /// Reads a BIOS image, for [`Options::new`].
    pub fn read_bios(path: &Path) -> Result<Vec<u8>> {
        let bios = fs::read(path).map_err(|error| Error::file(path, error))?;
        check_size(path, &bios, BIOS_BYTES, "a PlayStation BIOS")?;
        Ok(bios)
    }
}

/// A console in a libretro core. It knows nothing of the program that it runs.
pub struct Machine {
    core: Core,
    core_path: PathBuf,
    pad: PadKind,
    /// The latest save state, for cores that do not share their RAM.
    state: Vec<u8>,
    state_is_current: bool,
    looked_for_ram: bool,
    /// Declared after the core, which uses it until it is dropped.
    _folder: TempDir,
}

impl Machine {
    /// Switches the console on with `game`, a cue sheet or a PS-EXE.
    pub fn boot(game: &Path, options: &Options) -> Result<Self> {
        let game = media::check(game)?;
        check_size(Path::new("the boot ROM"), &options.bios, BIOS_BYTES, "a PlayStation BIOS")?;
        let core_path =
            options.core.clone().or_else(greybox_locate::find_core).ok_or(Error::NoCore)?;
        let core_path = fs::canonicalize(&core_path)
            .map_err(|error| Error::file(&core_path, format!("cannot open this core: {error}")))?;
        let folder = TempDir::with_prefix("greybox-")
            .map_err(|error| Error::file(&std::env::temp_dir(), error))?;
        for path in BIOS_NAMES.map(|name| folder.path().join(name)) {
            fs::write(&path, &options.bios).map_err(|error| Error::file(&path, error))?;
        }
        let c_string = |text: &[u8]| CString::new(text).map_err(|e| Error::file(&core_path, e));
        let mut frontend = Frontend {
            folder: c_string(folder.path().as_os_str().as_encoded_bytes())?,
            options: CORE_OPTIONS.map(|(key, value)| (key.into(), value.into())).into(),
            ..Frontend::default()
        };
        for (key, value) in &options.core_options {
            frontend.options.insert(c_string(key.as_bytes())?, c_string(value.as_bytes())?);
        }
        let mut core = Core::start(&core_path, &game, folder.path(), frontend)?;
        for port in 0..2 {
            core.plug(port, options.pad);
        }
        let mut machine = Self {
            core,
            core_path,
            pad: options.pad,
            state: Vec::new(),
            state_is_current: false,
            looked_for_ram: false,
            _folder: folder,
        };
        if let Some(card) = &options.card {
            machine.insert_card(card)?;
        }
        Ok(machine)
    }

    /// Changes what is in both controller ports.
    pub fn plug(&mut self, pad: PadKind) {
        self.pad = pad;
        (0..2).for_each(|port| self.core.plug(port, pad));
    }

    /// Runs one video frame with the pads held like this, and returns its sound.
    pub(crate) fn run_frame(&mut self, pads: [PadState; 2]) -> &[[i16; 2]] {
        // Some cores cannot unplug a pad, but it can at least lie still.
        self.core.frontend.pads = if self.pad == PadKind::None { Default::default() } else { pads };
        self.core.frontend.audio.clear();
        self.core.run_frame();
        self.state_is_current = false;
        &self.core.frontend.audio
    }

    /// By port, the speed of the large and the small vibration motor, from 0 to 255.
    pub fn motors(&self) -> [[u8; 2]; 2] {
        self.core.frontend.motors.map(|pad| pad.map(|strength| (strength >> 8) as u8))
    }

    /// Video frames and sound samples a second.
    pub fn rates(&mut self) -> (f64, f64) {
        self.core.rates()
    }

    /// The display area of the last video frame.
    pub fn screenshot(&self) -> Screenshot {
        Screenshot::of(&self.core.frontend.picture)
    }

    /// The 2 MiB of main RAM.
    pub fn ram(&mut self) -> Result<&[u8]> {
        let hidden = || Error::file(&self.core_path, "this core shows no PlayStation RAM");
        if self.core.ram().is_some() {
            return self.core.ram().and_then(|ram| ram.get(..RAM_BYTES)).ok_or_else(hidden);
        }
        if !self.state_is_current && !self.core.save_state(&mut self.state) {
            return Err(hidden());
        }
        self.state_is_current = true;
        let start = RAM_LABELS.iter().find_map(|label| {
            memchr::memmem::find(&self.state, label).map(|at| at + label.len() + size_of::<u32>())
        });
        let ram = start.and_then(|start| self.state.get(start..start + RAM_BYTES));
        let ram = ram.ok_or_else(hidden)?;
        // A save state for every frame is slow. Once a game's RAM can be told from any other
        // memory, look for it inside the core.
        if !self.looked_for_ram
            && ram[host::ADDRESS as usize % RAM_BYTES..].starts_with(&host::MAGIC)
        {
            self.looked_for_ram = true;
            self.core.look_for_ram(ram);
        }
        Ok(ram)
    }

    /// The 128 KiB of the card in slot 1.
    pub fn card(&mut self) -> Result<&mut [u8]> {
        let card = self.core.card().filter(|card| card.len() == CARD_BYTES);
        card.ok_or_else(|| Error::file(&self.core_path, "this core shows no memory card"))
    }

    /// Takes the card out of slot 1 and puts this one in, between two frames.
    pub fn swap_card(&mut self, image: &[u8]) -> Result<()> {
        check_size(Path::new("the new card"), image, CARD_BYTES, "a raw memory card image")?;
        self.state_is_current = false;
        let saved = self.core.save_state(&mut self.state);
        let label = memchr::memmem::find(&self.state, NEW_CARD_LABEL).filter(|_| saved);
        let flag =
            label.and_then(|at| self.state.get_mut(at + NEW_CARD_LABEL.len() + size_of::<u32>()));
        if flag.map(|flag| *flag = 1).is_none() || !self.core.load_state(&self.state) {
            return Err(Error::file(&self.core_path, "this core cannot swap memory cards"));
        }
        self.card().map(|card| card.copy_from_slice(image))
    }

    /// Opens or closes the drive's lid.
    pub fn set_lid_open(&mut self, open: bool) -> Result<()> {
        let moved = self.core.set_lid_open(open).then_some(());
        moved.ok_or_else(|| Error::file(&self.core_path, "this core cannot move the lid"))
    }

    fn insert_card(&mut self, path: &Path) -> Result<()> {
        match fs::read(path) {
            Ok(card) => {
                check_size(path, &card, CARD_BYTES, "a raw memory card image")?;
                self.card()?.copy_from_slice(&card);
                Ok(())
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            Err(error) => Err(Error::file(path, error)),
        }
    }
}

fn check_size(path: &Path, bytes: &[u8], size: usize, what: &str) -> Result<()> {
    if bytes.len() == size {
        return Ok(());
    }
    Err(Error::file(path, format!("{what} has {size} bytes, but this has {}", bytes.len())))
}
