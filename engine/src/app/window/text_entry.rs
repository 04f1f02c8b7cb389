//! The clipboard and input methods, for as long as a game wants text.

use winit::event::{Ime, KeyEvent, WindowEvent};
use winit::keyboard::{Key as LogicalKey, KeyCode, NamedKey, PhysicalKey};
use winit::window::Window;

use super::input::is_shortcut;
use super::system::TextServices;
use crate::app::runner::{InputFeed, KeyboardEvent, Runner};
use crate::base::math::Rect;
use crate::input::{Key, TextCommand};

#[derive(Default)]
pub(super) struct TextEntry {
    services: TextServices,
    /// In physical pixels. It is `None` while no text is wanted.
    caret: Option<Rect>,
}

impl TextEntry {
    /// Call it before each frame.
    pub(super) fn update(&mut self, window: &Window, runner: &mut Runner) {
        let (display, fit) = (&mut runner.game.host.display, runner.fit);
        display.copied.take().into_iter().for_each(|text| self.services.copy(&text));
        let area = display.text_field.unwrap_or_default();
        let caret = display
            .wants_text()
            .then(|| Rect { min: fit.to_physical(area.min), max: fit.to_physical(area.max) });
        let feed = &mut runner.input_feed();
        if caret != self.caret {
            self.services.set_caret(window, self.caret.is_some(), caret);
            if caret.is_none() {
                feed.push(KeyboardEvent::Composed(String::new()));
            }
            self.caret = caret;
        }
        self.services.poll(feed);
    }

    /// Call it after the event's key has been applied.
    pub(super) fn handle_event(&mut self, event: &WindowEvent, feed: &mut InputFeed<'_>) {
        match event {
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.state.is_pressed() && self.caret.is_some() =>
            {
                let letter = letter_of(event).filter(|_| is_shortcut(feed));
                match letter {
                    Some('a') => feed.push(KeyboardEvent::Command(TextCommand::SelectAll)),
                    Some('c') => feed.push(KeyboardEvent::Command(TextCommand::Copy)),
                    Some('x') => feed.push(KeyboardEvent::Command(TextCommand::Cut)),
                    _ if letter == Some('v')
                        || event.logical_key == NamedKey::Insert
                            && feed.is_any_down(&[Key::LeftShift, Key::RightShift]) =>
                    {
                        self.services.paste(feed)
                    }
                    _ => {}
                }
            }
            WindowEvent::Ime(event) => apply_ime_event(event, feed),
            _ => {}
        }
    }
}

fn apply_ime_event(event: &Ime, feed: &mut InputFeed<'_>) {
    let unfinished = if let Ime::Preedit(text, _) = event { text.clone() } else { String::new() };
    feed.push(KeyboardEvent::Composed(unfinished));
    if let Ime::Commit(text) = event {
        feed.push(KeyboardEvent::Typed(text.clone()));
    }
}

/// A layout with no Latin letters has its shortcuts where a US keyboard has them.
fn letter_of(event: &KeyEvent) -> Option<char> {
    let typed = if let LogicalKey::Character(text) = &event.logical_key {
        text.chars().next()
    } else {
        None
    };
    let places =
        [(KeyCode::KeyA, 'a'), (KeyCode::KeyC, 'c'), (KeyCode::KeyV, 'v'), (KeyCode::KeyX, 'x')];
    let by_place = || {
        places
            .into_iter()
            .find(|&(code, _)| event.physical_key == PhysicalKey::Code(code))
            .map(|(_, letter)| letter)
    };
    typed.filter(char::is_ascii_graphic).map(|own| own.to_ascii_lowercase()).or_else(by_place)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::GameManager;
    use crate::input::Input;
    use crate::ui::Layout;

    #[test]
    fn an_input_methods_events_compose_in_a_field_and_then_commit_or_come_to_nothing() {
        let (mut game, mut input, mut name) =
            (GameManager::new(), Input::default(), String::from("a"));
        let preedit = |text: &str| Ime::Preedit(text.into(), None);
        let events = [
            Ime::Enabled,
            preedit("に"),
            preedit("にほ"),
            Ime::Commit("日本".into()),
            preedit("ご"),
            Ime::Disabled,
        ];
        let seen = events.map(|event| {
            input.next_step();
            InputFeed::on(&mut input, |feed| apply_ime_event(&event, feed));
            let mut rules = |game: &mut GameManager| {
                game.ui().layout(Layout::row(), |ui| ui.text_field("", &mut name));
                Ok(())
            };
            game.step_with(&mut rules, &input).unwrap();
            let shown =
                game.canvas().commands.iter().find_map(|command| match &command.primitive {
                    crate::draw::Primitive::Text(_, text) => Some(text.string.clone()),
                    _ => None,
                });
            format!("{name}/{}", shown.unwrap())
        });
        assert_eq!(
            seen,
            ["a/a", "a/aに", "a/aにほ", "a日本/a日本", "a日本/a日本ご", "a日本/a日本"]
        );
        assert!(game.is_text_entry_on());
    }
}
