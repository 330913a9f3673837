//! The `pydm-wasm` command.

/// The compiler makes many small allocations: the system's allocator took a quarter of its time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    pydm_wasm::command(std::env::args_os()).into()
}
