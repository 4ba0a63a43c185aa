//! What outlasts a scene: the change to the next, the game state, and saves.

mod card;
mod released_card;
mod save_names;
mod saves;
mod scenes;
mod state;
