//! The Lua tables for objects, scripts, time and input.

mod debug;
mod events;
mod game_object;
mod input;
mod script;
mod time;
mod transform;

pub use self::debug::{Debug, call_debug};
pub use self::events::{Events, call_events};
pub use self::game_object::{GameObject, call_game_object};
pub use self::input::{Input, call_input};
pub use self::script::{Script, call_script};
pub use self::time::{Coroutines, Time, call_coroutines, call_time};
pub use self::transform::{Applied, Transform, apply_vector, call_transform};
pub(crate) use time::seconds;
