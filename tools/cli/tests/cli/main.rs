//! The real `greybox` program, as a user or a script meets it.

mod commands;
mod desk;
#[cfg(unix)]
mod duckstation;
#[cfg(target_os = "linux")]
mod play;
mod projects;
