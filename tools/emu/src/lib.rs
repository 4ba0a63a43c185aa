//! Runs Greybox games in a libretro core.
