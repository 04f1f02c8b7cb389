//! The README's program is the example that CI compiles.

#[test]
fn the_readmes_program_is_the_slime_example() {
    let example = include_str!("../../../engine/examples/slime.rs").replace('\r', "");
    let program = &example[example.find("use ").unwrap()..];
    assert!(
        include_str!("../../../README.md")
            .replace('\r', "")
            .contains(&format!("```rust\n{program}```"))
    );
}
