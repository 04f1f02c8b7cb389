//! Giving an object a sprite: the description is checked and packed, and the world stores it.

use crate::api::GameManager;
use crate::base::error::InvalidValue;
use crate::draw::{CompactSprite, Sprite, SpriteFlags};
use crate::world::ObjectId;

/// Sets the object's sprite, or warns of an invalid one. `kept` is what stays of its old flags.
pub(crate) fn set_sprite(game: &mut GameManager, id: ObjectId, sprite: &Sprite, kept: SpriteFlags) {
    if let Err(invalid) = try_set_sprite(game, id, sprite, kept) {
        game.sim.scene.world.warn_rejected(id, format_args!("a sprite: {invalid}"));
    }
}

pub(super) fn try_set_sprite(
    game: &mut GameManager,
    id: ObjectId,
    sprite: &Sprite,
    kept: SpriteFlags,
) -> Result<(), InvalidValue> {
    let mut sprite = CompactSprite::new(sprite, &game.assets.render.textures)?;
    sprite.flags |= kept;
    game.sim.scene.world.set_sprite(id, Some(sprite));
    Ok(())
}

/// The object's clip plays on unless `edit` changes the texture.
pub(crate) fn edit_sprite(game: &mut GameManager, id: ObjectId, edit: impl FnOnce(&mut Sprite)) {
    let flags = game.sim.scene.world.sprite(id).map(|stored| stored.flags);
    if let Some((mut sprite, flags)) = game.sprite(id).zip(flags) {
        let texture = sprite.texture;
        edit(&mut sprite);
        let kept = if sprite.texture == texture {
            flags & SpriteFlags::ANIMATED
        } else {
            SpriteFlags::empty()
        };
        set_sprite(game, id, &sprite, kept);
    }
}
