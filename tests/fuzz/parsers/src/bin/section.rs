//! The custom section that describes a library.

#![no_main]

use pydm_wasm_runtime::boundary::{Interface, SECTION, seal};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Random damage never keeps the checksum, so the same bytes are also tried with a right one.
    for contents in [bytes, &seal(bytes)] {
        match Interface::decode(contents) {
            Err(reason) => assert!(reason.contains(SECTION), "{reason}"),
            Ok(interface) => {
                let again = Interface::decode(&interface.encode()).expect("what was read can be written");
                assert_eq!(again.to_string().lines().count(), interface.to_string().lines().count());
            }
        }
    }
});
