fn main() {
    // Without this, `embed_assets!` would not notice a new file.
    println!("cargo::rerun-if-changed=assets");
}
