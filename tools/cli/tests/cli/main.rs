//! The real `greybox` program, as a user or a script meets it.

#[cfg(target_os = "linux")]
mod blend;
#[cfg(target_os = "linux")]
mod cards;
mod commands;
#[cfg(unix)]
mod duckstation;
#[cfg(target_os = "linux")]
mod files;
mod limits;
#[cfg(target_os = "linux")]
mod play;
mod projects;
mod work_folder;
