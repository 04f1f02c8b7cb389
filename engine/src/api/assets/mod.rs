//! Loading, reloading and unloading.

mod fonts;
mod loading;
mod maps;
mod materials;
mod renames;
mod sheets;
mod sounds;
mod textures;
