//! Host tests of the game logic.

mod math;
