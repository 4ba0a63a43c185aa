//! From baked scenes to the files that a console boots.

mod budget;
mod catalog;
mod code;
mod disc;
mod exe;
mod folder;
mod game;
mod iso;
mod iso_reader;
mod license;
mod music;
mod save;
mod save_title;
mod sector;
mod stand_alone;
mod stored;

pub(crate) use self::game::ram_cure;
pub use budget::Budget;
pub use catalog::read_catalog;
pub use code::Code;
pub use disc::bootable;
pub use exe::{ExeHeader, Program};
pub use folder::GameFile;
pub use game::{BakedScene, Choice, Game, arena_bytes, assemble};
pub use iso_reader::{DiscFile, DiscListing};
pub use license::License;
pub use music::Music;
pub(crate) use music::xa_file;
pub(crate) use save_title::SaveTitle;
pub(crate) use sector::RAW_BYTES as RAW_SECTOR_BYTES;
pub use stored::unpack;
