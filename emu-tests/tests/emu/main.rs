//! One program for all emulator tests, since each further program costs a link.

mod animation;
mod disc;
mod harness;
mod mednafen;
mod navigation;
mod probe;
mod render;
mod samples;
mod script;
mod session;
mod sound;
mod steps;
mod storage;
mod ui;
