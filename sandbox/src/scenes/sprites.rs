//! The sprite benchmarks: translucent 8x8 discs that bounce about a world.

use std::collections::VecDeque;

use quadrille::prelude::*;

/// The view that the scenes are laid out for.
const VIEW: Vec2 = vec2(1280.0, 720.0);
/// Pixels a second, along each axis.
const MAX_SPEED: f32 = 120.0;
/// Sprites in a view of a field.
const FIELD_IN_VIEW: f32 = 5000.0;

#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub(super) sprites: u32,
    /// The oldest this many move.
    moving: u32,
    /// Whether each velocity is a component, and not in a list of the scene's own.
    components: bool,
    textures: u32,
    y_sort: bool,
    /// The oldest this many are replaced in every step.
    churn: u32,
    /// The camera's pixels a step.
    pan: f32,
    world: Vec2,
}

impl Plan {
    pub(super) fn swarm(sprites: u32) -> Self {
        Self {
            sprites,
            moving: sprites,
            components: false,
            textures: 1,
            y_sort: false,
            churn: 0,
            pan: 0.0,
            world: VIEW,
        }
    }

    pub(super) fn mixed(sprites: u32) -> Self {
        Self { textures: 16, y_sort: true, ..Self::swarm(sprites) }
    }

    pub(super) fn churn(sprites: u32) -> Self {
        Self { churn: sprites.min(1000), ..Self::swarm(sprites) }
    }

    /// A square world, or where that would leave the camera no room to pan, a strip of the same area.
    pub(super) fn field(sprites: u32) -> Self {
        let area = sprites as f32 / FIELD_IN_VIEW * VIEW.x * VIEW.y;
        let (side, least_width) = (area.sqrt(), 3.0 * VIEW.x);
        let world = if side < least_width {
            vec2(least_width, area / least_width)
        } else {
            Vec2::splat(side)
        };
        Self { moving: sprites / 100, pan: 4.0, world, ..Self::swarm(sprites) }
    }

    pub(super) fn moving(self, moving: Option<u32>, components: bool) -> Self {
        Self { moving: moving.unwrap_or(self.moving), components, ..self }
    }

    pub(super) fn build(self, game: &mut GameManager) -> Result<Discs> {
        let textures =
            (0..self.textures).map(|index| game.add_texture(disc(index))).collect::<Result<_>>()?;
        let mut discs = Discs { plan: self, textures, tracked: VecDeque::new() };
        for index in 0..self.sprites {
            let disc = discs.spawn(game, index < self.moving);
            if index < self.moving && !self.components || self.churn > 0 {
                discs.tracked.push_back(disc);
            }
        }
        game.set_y_sorted(0, self.y_sort);
        game.set_camera(self.camera(0));
        Ok(discs)
    }

    /// From the left edge, to and fro at mid height.
    fn camera(&self, step: u64) -> Camera {
        let range = self.world.x - VIEW.x;
        let along = if range > 0.0 { (step as f32 * self.pan) % (2.0 * range) } else { 0.0 };
        Camera::at(vec2(VIEW.x / 2.0 + along.min(2.0 * range - along), self.world.y / 2.0))
    }
}

struct Disc {
    id: ObjectId,
    velocity: Vec2,
}

#[derive(Clone)]
struct Velocity(Vec2);

pub(super) struct Discs {
    plan: Plan,
    textures: Vec<Texture>,
    /// Those that will be moved or destroyed, oldest first.
    tracked: VecDeque<Disc>,
}

impl Discs {
    fn spawn(&self, game: &mut GameManager, moves: bool) -> Disc {
        let rng = game.rng();
        let position = rng.point_in(Rect::from_corners(Vec2::ZERO, self.plan.world));
        let velocity = (vec2(rng.unit(), rng.unit()) * 2.0 - 1.0) * MAX_SPEED;
        let texture = self.textures[rng.below(self.plan.textures) as usize];
        let disc = Object::at(position).sprite(texture);
        let id = match self.plan.components && moves {
            true => game.spawn(disc.with(Velocity(velocity))),
            false => game.spawn(disc),
        };
        Disc { id, velocity }
    }
}

impl Game for Discs {
    fn update(&mut self, game: &mut GameManager) -> Result {
        let (Plan { world, moving, churn, components, .. }, dt) = (self.plan, game.dt());
        if components {
            game.query::<&mut Velocity>(|Velocity(velocity), me, _| {
                me.set_position(bounce(me.position(), velocity, dt, world));
            });
        } else {
            for Disc { id, velocity } in self.tracked.iter_mut().take(moving as usize) {
                let Some(position) = game.position(*id) else { continue };
                game.set_position(*id, bounce(position, velocity, dt, world));
            }
        }
        for oldest in self.tracked.drain(..churn as usize) {
            game.destroy(oldest.id);
        }
        // Those that are now among the oldest begin to move.
        if components && churn > 0 {
            let oldest = self.tracked.iter().take(moving as usize);
            for disc in oldest.skip(moving.saturating_sub(churn) as usize) {
                game.insert(disc.id, Velocity(disc.velocity));
            }
        }
        for _ in 0..churn {
            self.tracked.push_back(self.spawn(game, self.tracked.len() < moving as usize));
        }
        game.set_camera(self.plan.camera(game.steps()));
        Ok(())
    }
}

/// Where a disc is after `dt`.
#[inline]
fn bounce(position: Vec2, velocity: &mut Vec2, dt: f32, world: Vec2) -> Vec2 {
    let mut next = position + *velocity * dt;
    reflect(&mut next.x, &mut velocity.x, world.x);
    reflect(&mut next.y, &mut velocity.y, world.y);
    next
}

#[inline]
fn reflect(position: &mut f32, velocity: &mut f32, extent: f32) {
    if *position < 0.0 {
        (*position, *velocity) = (-*position, -*velocity);
    } else if *position > extent {
        (*position, *velocity) = (2.0 * extent - *position, -*velocity);
    }
}

/// Still sprites that have no say in the game, its random numbers or its hash. They cover `area`,
/// and as far around it as keeps them no denser than the field.
pub(super) fn scatter_scenery(game: &mut GameManager, area: Rect, count: u32) -> Result {
    let (sprite, mut rng) = (Sprite::new(game.add_texture(disc(0))?).layer(-100), Rng::new(0));
    let area = area.union(Rect::from_center_size(area.center(), Plan::field(count).world));
    for _ in 0..count {
        game.spawn(Object::at(rng.point_in(area)).sprite(sprite).scenery());
    }
    Ok(())
}

/// A translucent disc, in a colour of its own for each index.
fn disc(index: u32) -> Image {
    let [r, g, b] =
        [255 - index * 13, 160 + index * 71, 40 + index * 113].map(|channel| channel as u8);
    Image::from_fn(8, 8, |x, y| {
        let inside = (vec2(x as f32, y as f32) - 3.5).length() <= 4.0;
        Color::rgba(r, g, b, if inside { 200 } else { 0 })
    })
}
