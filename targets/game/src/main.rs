//! The executable that every Greybox game runs.

#![no_std]
#![no_main]

greybox_hal::entry!(greybox_engine::run);
