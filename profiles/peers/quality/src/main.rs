//! Runs each scene in each engine, and prints the table of docs/physics.md. See README.md.

mod box2d;
mod engine;
mod ours;
mod scenes;

use box2d::Box2d;
use engine::NewEngine;
use ours::Quadrille;

const ENGINES: [(&str, NewEngine); 3] = [
    ("Quadrille", |gravity| Box::new(Quadrille::new(gravity))),
    ("Box2D, 16 px to a metre", |gravity| Box::new(Box2d::new(gravity, 16.0))),
    ("Box2D, 100 px to a metre", |gravity| Box::new(Box2d::new(gravity, 100.0))),
];

fn main() {
    let wanted = std::env::args().nth(1).unwrap_or_default();
    println!("| Scene | {} |", ENGINES.map(|(name, _)| name).join(" | "));
    println!("|---|{}", "---|".repeat(ENGINES.len()));
    for (title, scene) in scenes::ALL.iter().filter(|(title, _)| title.contains(&wanted)) {
        println!("| {title} | {} |", ENGINES.map(|(_, new)| scene(new)).join(" | "));
    }
}
