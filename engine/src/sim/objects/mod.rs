//! What the simulation does to one object, where that takes assets, timers or the game's own code besides the world.

mod animation;
mod description;
mod for_each;
mod reload;
mod spawn;
mod sprites;

pub use animation::AnimationEnded;
pub(crate) use animation::{check_clip_end, schedule_clip_end, start_clip};
pub use description::Object;
pub(crate) use for_each::for_each;
pub(crate) use reload::{refresh_objects, refresh_scenes};
pub(crate) use spawn::spawn;
pub(crate) use sprites::{edit_sprite, set_sprite};
