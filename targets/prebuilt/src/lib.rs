//! Greybox's built console runtime and boot ROM.
