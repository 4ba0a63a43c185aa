//! Fetches the development tools and builds and checks the console programs.

pub mod debian;
