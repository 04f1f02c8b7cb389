//! Damage numbers: texts that all change in every step.

use quadrille::prelude::*;

#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub(super) numbers: u32,
    pub(super) changing: u32,
}

impl Plan {
    pub(super) fn build(self, game: &mut GameManager) -> Result<impl Game + use<>> {
        let style = Text::new(0).font(Font::BOLD).color(Color::hex(0xffe87f)).centered();
        let area = game.camera_bounds();
        let spawn = |_| {
            let at = game.rng().point_in(area);
            game.spawn(Object::at(at).text(style.clone()))
        };
        let ids: Vec<_> = (0..self.numbers).map(spawn).collect();
        Ok(move |game: &mut GameManager| {
            for &id in &ids[..self.changing as usize] {
                let string = game.rng().below(100_000).to_string();
                game.edit_text(id, |text| text.string = string);
            }
            Ok(())
        })
    }
}
