//! One program for all emulator tests, since each further program costs a link.

mod animation;
mod disc;
mod fields;
mod fit;
mod harness;
mod host_tick;
mod instruments;
mod level;
mod lifetime;
mod linking;
mod mednafen;
mod navigation;
mod probe;
mod render;
mod report;
mod robustness;
mod samples;
mod script;
mod session;
mod shared_scripts;
mod sleep;
mod sound;
mod steps;
mod storage;
mod ui;
mod workloads;
