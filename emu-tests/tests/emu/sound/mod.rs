//! Sound files, effects and music, judged by ear: ffmpeg's, or the emulator's output.

mod convert;
mod effects;
mod files;
mod joined;
mod loops;
mod music;
mod speakers;
