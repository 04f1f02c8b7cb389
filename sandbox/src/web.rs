//! The sandbox in a browser, where `args` in the page's address is the command line.

use clap::ValueEnum;
use quadrille::App;
use wasm_bindgen::prelude::*;

use crate::cli::{Cli, Command};
use crate::games::Title;
use crate::run::{Program, run};
use crate::scenes::Scene;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = log)]
    pub(crate) fn print(text: &str);
    #[wasm_bindgen(js_namespace = console)]
    pub(crate) fn warn(text: &str);
    // These two are in `web/index.html`.
    #[wasm_bindgen(js_name = addLink)]
    fn add_link(list: &str, arguments: &str, description: &str);
    #[wasm_bindgen(js_name = showText)]
    fn show_text(text: &str);
}

pub(crate) async fn main() {
    if App::arguments().is_empty() {
        add_links::<Title>("games", "play ");
        return add_links::<Scene>("scenes", "");
    }
    let cli = match Cli::from_arguments() {
        Ok(cli) => cli,
        Err(error) => return show_text(&error.to_string()),
    };
    let (program, args) = match &cli.command {
        None => (Program::Scene(cli.scene), &cli.run),
        Some(Command::Play(args)) => (Program::Game(args), &args.run),
        Some(_) => return show_text("error: a browser has only the scenes and `play`"),
    };
    match run(program, args, args.is_headless(), args.screenshot.clone()).await {
        Err(error) => show_text(&format!("error: {error}")),
        // The player has quit.
        Ok(()) if args.shared.frames.is_none() && args.replay.is_none() && !args.is_headless() => {
            show_text("")
        }
        Ok(()) => {}
    }
}

fn add_links<T: ValueEnum>(list: &str, command: &str) {
    for value in T::value_variants().iter().filter_map(T::to_possible_value) {
        let description = value.get_help().map(ToString::to_string).unwrap_or_default();
        add_link(list, &format!("{command}{}", value.get_name()), &description);
    }
}
