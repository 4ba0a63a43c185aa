//! A boot ROM that starts a disc or a side-loaded EXE. It offers no BIOS functions.

#![no_std]
#![no_main]
#![feature(asm_experimental_arch)]

mod exe;
mod iso;

use core::fmt;
use greybox_hal::video::{Display, Standard};
use greybox_hal::{cd, fatal};

core::arch::global_asm!(include_str!("reset.s"));

greybox_hal::entry!(main);

/// What a disc without `SYSTEM.CNF` boots.
const DEFAULT_BOOT_FILE: &[u8] = b"PSX.EXE";

enum Error {
    Drive(cd::Error),
    NotIso9660,
    NoBootLine,
    NoBootFile,
    NotAnExe,
    ExeOutsideRam,
}

impl From<cd::Error> for Error {
    fn from(error: cd::Error) -> Self {
        Self::Drive(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Drive(error) => return error.fmt(f),
            Self::NotIso9660 => "the disc has no ISO 9660 file system",
            Self::NoBootLine => "SYSTEM.CNF has no BOOT line",
            Self::NoBootFile => "the boot file is not on the disc",
            Self::NotAnExe => "the boot file is not a whole PS-X EXE",
            Self::ExeOutsideRam => "the boot file does not fit between 0x80010000 and 0x80200000",
        })
    }
}

fn main() -> ! {
    match load() {
        Ok(program) => program.launch(),
        Err(error) => fatal(format_args!("Nothing to boot: {error}.")),
    }
}

fn load() -> Result<exe::Loaded, Error> {
    let root = iso::root()?;
    let mut sector = iso::Sector::new();
    let path = match root.find(b"SYSTEM.CNF")? {
        Some(file) => boot_path(file.read_start(&mut sector)?).ok_or(Error::NoBootLine)?,
        None => DEFAULT_BOOT_FILE,
    };
    // European serials start like SLES and SCED. A PAL set shows nothing of an NTSC picture.
    if matches!(path, [b'S', b'C' | b'I' | b'L', b'E', ..]) {
        Display::new(Standard::Pal);
    }
    exe::load(root.find(path)?.ok_or(Error::NoBootFile)?)
}

/// The path in a line such as `BOOT = cdrom:\SLUS_000.00;1`.
fn boot_path(configuration: &[u8]) -> Option<&[u8]> {
    configuration.split(|&byte| byte == b'\n' || byte == b'\r').find_map(|line| {
        let value = line.trim_ascii().strip_prefix(b"BOOT")?.trim_ascii().strip_prefix(b"=")?;
        let path = value.splitn(2, |&byte| byte == b':').last()?.trim_ascii();
        let path = path.strip_prefix(b"\\").unwrap_or(path);
        path.split(|&byte| byte == b';' || byte <= b' ').next()
    })
}
