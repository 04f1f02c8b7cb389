//! The gamepads that are plugged in: reading them, and shaking them.

mod events;

use events::{GamepadSeats, PadQuirks};
use gilrs::ev::filter::axis_dpad_to_button;
use gilrs::{EventType, Filter, GamepadId, Gilrs, GilrsBuilder};

use crate::host::Rumble;
use crate::input::{Input, Seat};

pub(super) struct Gamepads {
    gilrs: Gilrs,
    seats: GamepadSeats,
    /// For each seat, its last rumble, which stops when it is dropped.
    #[cfg(not(target_arch = "wasm32"))]
    effects: [Option<gilrs::ff::Effect>; Seat::ALL.len()],
}

impl Gamepads {
    /// Warns and returns `None` on a system that cannot list them.
    pub(super) fn open(input: &mut Input) -> Option<Self> {
        #[cfg(target_arch = "wasm32")]
        if !crate::platform::page::can_read_gamepads() {
            log::warn!("gamepads will not work: the browser keeps them from this page");
            return None;
        }
        // Its own filters would apply a second dead zone.
        let built = GilrsBuilder::new().with_default_filters(false).build();
        let gilrs =
            built.inspect_err(|cause| log::warn!("gamepads will not work: {cause}")).ok()?;
        let mut seats = GamepadSeats::default();
        for (id, _) in gilrs.gamepads() {
            seats.route_event(input, id.into(), PadQuirks::default(), EventType::Connected);
        }
        Some(Self {
            gilrs,
            seats,
            #[cfg(not(target_arch = "wasm32"))]
            effects: Default::default(),
        })
    }

    /// Applies the pending events. Unless the game `is_played`, only connections and disconnections apply.
    pub(super) fn poll(&mut self, input: &mut Input, is_played: bool) {
        while let Some(event) =
            self.gilrs.next_event().filter_ev(&axis_dpad_to_button, &mut self.gilrs)
        {
            // The filter releases only a button that gilrs has been told is down.
            self.gilrs.update(&event);
            if is_played || matches!(event.event, EventType::Connected | EventType::Disconnected) {
                let quirks = PadQuirks::of(&self.gilrs.gamepad(event.id));
                self.seats.route_event(input, event.id.into(), quirks, event.event);
            }
        }
    }

    /// Takes the rumbles that wait, by seat.
    pub(super) fn start_rumbles(&mut self, rumbles: &mut [Option<Rumble>; Seat::ALL.len()]) {
        for (seat, rumble) in rumbles.iter_mut().enumerate() {
            let Some(rumble) = rumble.take() else { continue };
            let seated = self
                .gilrs
                .gamepads()
                .map(|(id, _)| id)
                .find(|&id| Some(id.into()) == self.seats.0[seat]);
            seated.into_iter().for_each(|id| self.rumble(seat, id, rumble));
        }
    }

    /// A gamepad with no motors refuses, and that is no fault.
    #[cfg(not(target_arch = "wasm32"))]
    fn rumble(&mut self, seat: usize, id: GamepadId, Rumble { strength, duration }: Rumble) {
        use gilrs::ff::{BaseEffect, BaseEffectType, EffectBuilder, Repeat, Ticks};
        let (magnitude, mut builder) =
            ((strength * f32::from(u16::MAX)) as u16, EffectBuilder::new());
        for kind in [BaseEffectType::Strong { magnitude }, BaseEffectType::Weak { magnitude }] {
            builder.add_effect(BaseEffect { kind, ..BaseEffect::default() });
        }
        builder.gamepads(&[id]).repeat(Repeat::For(Ticks::from_ms(duration.as_millis() as u32)));
        self.effects[seat] =
            builder.finish(&mut self.gilrs).ok().filter(|effect| effect.play().is_ok());
    }

    /// gilrs has no force feedback in a browser, and does not tell the browser's number for a gamepad.
    #[cfg(target_arch = "wasm32")]
    fn rumble(&mut self, _: usize, id: GamepadId, Rumble { strength, duration }: Rumble) {
        let pad = self.gilrs.gamepad(id);
        let alike = self.gilrs.gamepads().filter(|(_, other)| other.os_name() == pad.os_name());
        let nth = alike.take_while(|&(other, _)| other != id).count();
        crate::platform::page::rumble(
            pad.os_name(),
            nth,
            strength,
            duration.as_secs_f32() * 1000.0,
        );
    }
}
