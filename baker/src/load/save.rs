//! The game's files on a memory card.

use greybox_pack::save::MOST_BLOCKS;

use super::json::{record, within};
use super::{FilePath, Spanned};

record! {
    /// How saves appear on a memory card.
    pub struct Save as "save" {
        /// What card managers show, before the slot's name: up to 32 ASCII characters or kana.
        /// The game's title by default.
        title: Option<Spanned<String>>;
        /// A square image, or two or three squares in a row for an animated icon. Each becomes
        /// 16×16 in 16 colours.
        icon: Option<Spanned<FilePath>>;
        /// The card's blocks, of 15, that each save takes. One holds 3,712 bytes and two 7,808.
        blocks: u32 = 1, within(1.0, MOST_BLOCKS as f64);
        /// Kept with each save and handed back by `Save.Read`, so that a game can upgrade old saves.
        version: u32 = 1, within(0.0, 65_535.0);
    }
}
