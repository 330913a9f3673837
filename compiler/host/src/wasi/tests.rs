use std::io;

use wasmtime::StoreLimits;

use super::errno::Errno;
use super::{Call, Memory, State, Streams};
use crate::Options;

fn with_call(bytes: &mut [u8], test: impl FnOnce(&mut Call)) {
    let streams = Streams { stdin: Box::new(&b"abc"[..]), stdout: Box::new(io::sink()), stderr: Box::new(io::sink()) };
    let options = Options { arguments: vec![b"ab".to_vec(), Vec::new()], ..Options::default() };
    let mut state = State::new(&options, streams, StoreLimits::default()).unwrap();
    test(&mut Call { memory: Memory(bytes), state: &mut state });
}

#[test]
fn buffers_outside_memory_are_faults() {
    with_call(&mut [0; 32], |call| {
        call.memory.store(0, &[30, 0, 0, 0, 3, 0, 0, 0]).unwrap();
        for vectors in [0, 28, u32::MAX] {
            assert_eq!(call.fd_write(1, vectors, 1, 8), Err(Errno::Fault));
            assert_eq!(call.fd_read(0, vectors, 1, 8), Err(Errno::Fault));
        }
        assert_eq!(call.args_get(0, 30), Err(Errno::Fault));
    });
}

#[test]
fn without_grants_only_the_standard_streams_are_open() {
    with_call(&mut [0; 8], |call| {
        assert_eq!(call.fd_write(3, 0, 0, 0), Err(Errno::BadDescriptor));
        assert_eq!(call.fd_read(1, 0, 0, 0), Err(Errno::BadDescriptor));
        assert_eq!(call.fd_prestat_get(3, 0), Err(Errno::BadDescriptor));
        assert_eq!(call.path_unlink_file(0, 0, 1), Err(Errno::NotDirectory));
        assert!(call.state.environment.is_empty());
    });
}

#[test]
fn a_read_fills_the_first_buffer_that_has_room() {
    let mut bytes = [0; 24];
    bytes[8..16].copy_from_slice(&[20, 0, 0, 0, 4, 0, 0, 0]);
    with_call(&mut bytes, |call| call.fd_read(0, 0, 2, 16).unwrap());
    assert_eq!(&bytes[16..], b"\x03\0\0\0abc\0");
}

#[test]
fn arguments_end_in_zero_bytes() {
    let mut bytes = [0xff; 12];
    with_call(&mut bytes, |call| call.args_get(0, 8).unwrap());
    assert_eq!(&bytes, b"\x08\0\0\0\x0b\0\0\0ab\0\0");
}
