//! The playground's images, and how they are laid out.

use quadrille::prelude::*;

pub(super) const SEA: Color = Color::hex(0x429fd1);

/// Layers, from the ground up. The ground takes one for each kind of terrain.
pub(super) const GROUND: i16 = 0;
pub(super) const STANDING: i16 = 10;
pub(super) const LIGHT: i16 = 11;
pub(super) const SKY: i16 = 12;

/// The side of a tile, a prop and a creature, in pixels.
pub(super) const CELL: u32 = 16;

macro_rules! images {
    ($($name:ident),*) => {
        #[derive(Clone, Copy)]
        pub(super) struct Art {
            $(pub(super) $name: Texture,)*
        }

        impl Art {
            pub(super) fn load(game: &mut GameManager) -> Result<Self> {
                game.set_asset_source(crate::assets::embedded());
                Ok(Self { $($name: game.load_texture(concat!("playground/", stringify!($name), ".png"))?,)* })
            }
        }
    };
}

images!(
    terrain, waves, trees, props, cottage, slimes, chick, bunny, crab, bee, butterfly, glow, cloud
);

pub(super) fn cell(sheet: Texture, column: u32, row: u32) -> Sprite {
    Sprite::new(sheet).frame(Frame::cell(column, row, CELL, CELL))
}

/// A prop or a creature, with its feet at the object's position.
pub(super) fn standing(sheet: Texture, column: u32, row: u32) -> Sprite {
    cell(sheet, column, row).pivot(vec2(0.5, 14.0 / 16.0)).layer(STANDING)
}

impl Art {
    pub(super) fn tree(&self, column: u32) -> Sprite {
        Sprite::new(self.trees)
            .frame(Frame::cell(column, 0, 32, 48))
            .pivot(vec2(0.5, 44.0 / 48.0))
            .layer(STANDING)
    }

    pub(super) fn cottage(&self) -> Sprite {
        Sprite::new(self.cottage).pivot(vec2(0.5, 45.0 / 48.0)).layer(STANDING)
    }

    pub(super) fn glow(&self, color: Color) -> Sprite {
        Sprite::new(self.glow)
            .tint(color)
            .blend(Blend::Additive)
            .sampling(Sampling::Linear)
            .layer(LIGHT)
    }

    pub(super) fn cloud_shadow(&self) -> Sprite {
        Sprite::new(self.cloud)
            .tint(Color::rgba(20, 40, 90, 34))
            .sampling(Sampling::Linear)
            .layer(SKY)
    }
}
