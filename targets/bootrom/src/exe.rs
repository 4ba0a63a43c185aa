//! Loads a PS-X EXE from the disc.

use crate::Error;
use crate::iso::{self, File, Sector};
use greybox_hal::cd::{self, SECTOR_BYTES};
use greybox_hal::{memory, start};

const DEFAULT_STACK: u32 = 0x801F_FFF0;
const PHYSICAL: u32 = 0x1FFF_FFFF;

pub(crate) struct Loaded {
    entry: u32,
    global_pointer: u32,
    stack_pointer: u32,
}

pub(crate) fn load(file: File) -> Result<Loaded, Error> {
    let mut sector = Sector::new();
    let header = file.read_start(&mut sector)?;
    let field = |offset| iso::word(header, offset).ok_or(Error::NotAnExe);
    let (entry, global_pointer) = (field(0x10)?, field(0x14)?);
    let (text_address, text_bytes) = (field(0x18)?, field(0x1C)?);
    let (zeroed_address, zeroed_bytes) = (field(0x28)?, field(0x2C)?);
    let (stack_base, stack_offset) = (field(0x30)?, field(0x34)?);
    if !header.starts_with(b"PS-X EXE")
        || text_bytes > file.bytes.saturating_sub(SECTOR_BYTES as u32)
    {
        return Err(Error::NotAnExe);
    }
    let ram = bytemuck::cast_slice_mut(memory::arena());
    region(ram, entry, 4)?;
    cd::read(file.sector + 1, region(ram, text_address, text_bytes)?)?;
    if zeroed_bytes > 0 {
        region(ram, zeroed_address, zeroed_bytes)?.fill(0);
    }
    let stack_pointer =
        if stack_base == 0 { DEFAULT_STACK } else { stack_base.wrapping_add(stack_offset) };
    Ok(Loaded { entry, global_pointer, stack_pointer })
}

fn region(ram: &mut [u32], address: u32, bytes: u32) -> Result<&mut [u32], Error> {
    let offset = (address & PHYSICAL).checked_sub(ram.as_ptr() as u32 & PHYSICAL);
    offset
        .filter(|offset| offset.is_multiple_of(4))
        .and_then(|offset| {
            ram.get_mut(offset as usize / 4..)?.get_mut(..bytes.div_ceil(4) as usize)
        })
        .ok_or(Error::ExeOutsideRam)
}

impl Loaded {
    pub(crate) fn launch(self) -> ! {
        // SAFETY: `load` put the program where its header asks, and took these from the header.
        unsafe { start::launch(self.entry, self.global_pointer, self.stack_pointer) }
    }
}
