/// The parser, the front end and inference recurse over the program.
const STACK_BYTES: usize = 32 << 20;

fn main() {
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        println!("cargo::rustc-link-arg=-zstack-size={STACK_BYTES}");
        // `www/scripts/names.js` reads where the linker put each crate's data. This puts the map beside the module.
        let out = std::env::var("OUT_DIR").unwrap_or_default();
        println!("cargo::rustc-link-arg=-Map={out}/../../../playground_compiler.map");
    }
}
