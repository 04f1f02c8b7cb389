//! Quadrille's sandbox: three games, scenes to play with and to measure, and a file viewer.

mod assets;
mod chart;
mod cli;
mod compare;
mod controls;
mod display;
mod games;
mod load;
mod output;
mod palette;
mod report;
mod run;
mod scenes;
mod view;

use std::process::ExitCode;

use cli::{Cli, Command};
use run::Program;

fn main() -> ExitCode {
    let cli = Cli::parse_or_exit();
    let ran = match &cli.command {
        None => run::main(Program::Scene(cli.scene), &cli.run),
        Some(Command::Play(args)) => run::main(Program::Game(args), &args.run),
        Some(Command::Compare(args)) => compare::main(args),
        Some(Command::Load(args)) => load::main(args),
        Some(Command::View(args)) => view::main(args),
    };
    match ran {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::remark(&format!("error: {error}\n"));
            ExitCode::FAILURE
        }
    }
}
