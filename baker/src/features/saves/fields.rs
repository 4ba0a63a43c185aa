//! The game's files on a memory card.

use greybox_saves::records::MOST_BLOCKS;

use crate::diagnostic::Spanned;
use crate::document::FilePath;
use crate::document::json::{record, within};

record! {
    /// How saves appear on a memory card.
    pub struct Save as "save" {
        /// What card managers show, before the slot's name: up to 32 characters that Shift-JIS
        /// has, such as ASCII, kana and kanji. The game's title by default.
        title: Option<Spanned<String>>;
        /// A square image, or two or three squares in a row for an animated icon. Each becomes
        /// 16×16 in 16 colours.
        icon: Option<Spanned<FilePath>>;
        /// The fewest of the card's 15 blocks that a new file takes. A save that needs more gets
        /// them, so this only reserves room for it to grow.
        blocks: u32 = 1, within(1.0, MOST_BLOCKS as f64);
        /// Kept with each save and handed back by `Save.Read`, so that a game can upgrade old saves.
        version: u32 = 1, within(0.0, 65_535.0);
    }
}
