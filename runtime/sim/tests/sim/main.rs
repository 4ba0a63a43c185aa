//! Host tests of the game logic.

mod math;
mod save;
mod state;
