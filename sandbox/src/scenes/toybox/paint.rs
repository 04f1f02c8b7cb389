//! Pictures of colliders, painted from the shapes themselves.

use quadrille::prelude::*;

pub(super) const SKY: Color = Color::hex(0xa8dcf0);
pub(super) const NIGHT: Color = Color::hex(0x1c1833);
pub(super) const EARTH: Color = Color::hex(0x9a6b4a);
pub(super) const SKIN: Color = Color::hex(0xf7c9a0);
pub(super) const GRASS: Color = Color::hex(0x82c25a);
pub(super) const STONE: Color = Color::hex(0x8791b0);
pub(super) const WOOD: Color = Color::hex(0xd39a5c);
pub(super) const RED: Color = Color::hex(0xe85d4a);
pub(super) const GOLD: Color = Color::hex(0xffcf55);
pub(super) const PINK: Color = Color::hex(0xf59ac0);
pub(super) const BLUE: Color = Color::hex(0x429fd1);
pub(super) const SHADE: Color = Color::hex(0x3a2f55);

/// Texels to a pixel of the world, which is about what the window shows.
const DETAIL: f32 = 2.0;

/// An object with `collider`, and a sprite of it that has a dark rim and a bevel inside that.
/// The shape must lie within `bounds`.
pub(super) fn painted(
    game: &mut GameManager,
    collider: Collider,
    bounds: Rect,
    color: Color,
) -> Result<Object> {
    // A game of its own answers where the shape is.
    let mut model = GameManager::new();
    model.spawn(Object::new().collider(collider.clone()));
    let size = (bounds.size() * DETAIL).ceil().as_uvec2();
    let mask = Image::from_fn(size.x, size.y, |x, y| {
        let point = bounds.min + (vec2(x as f32, y as f32) + 0.5) / DETAIL;
        if model.nearest(point, 0.0, Filter::SOLID).is_some() { color } else { Color::CLEAR }
    });
    let image = Image::from_fn(size.x, size.y, |x, y| {
        let inside = |dx, dy| {
            mask.pixel(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)) == Some(color)
        };
        if !inside(0, 0) {
            Color::CLEAR
        } else if !(inside(-2, 0) && inside(2, 0) && inside(0, -2) && inside(0, 2)) {
            color.lerp(SHADE, 0.65)
        } else if !(inside(0, -5) && inside(-4, 0)) {
            color.lerp(Color::WHITE, 0.4)
        } else if !(inside(0, 6) && inside(4, 0)) {
            color.lerp(SHADE, 0.2)
        } else {
            color
        }
    });
    let sprite = Sprite::new(game.add_texture(image)?)
        .size(size.as_vec2() / DETAIL)
        .sampling(Sampling::Linear);
    Ok(Object::new().sprite(sprite.pivot(-bounds.min * DETAIL / size.as_vec2())).collider(collider))
}

pub(super) fn slab(game: &mut GameManager, size: Vec2, color: Color) -> Result<Object> {
    painted(game, Collider::rect(size), around(size), color)
}

pub(super) fn polygon(game: &mut GameManager, corners: &[Vec2], color: Color) -> Result<Object> {
    let bounds =
        corners.iter().fold(Rect::from_corners(corners[0], corners[0]), |bounds, &corner| {
            bounds.union(Rect::from_corners(corner, corner))
        });
    painted(game, Collider::polygon(corners.iter().copied()), bounds, color)
}

pub(super) fn around(size: Vec2) -> Rect {
    Rect::from_center_size(Vec2::ZERO, size)
}
