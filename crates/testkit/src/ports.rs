//! Ports for a test that needs one to stay free, as for another program to listen on.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::atomic::{AtomicU32, Ordering};

/// Below those that a daemon pairs on, and those that the system lends to whoever asks for any.
const FIRST: u32 = 10_000;
const COUNT: u32 = 10_000;
const FOR_EACH_PROCESS: u32 = 8;

pub fn free_port() -> u16 {
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    loop {
        let place = std::process::id().wrapping_mul(FOR_EACH_PROCESS) + TAKEN.fetch_add(1, Ordering::Relaxed);
        let port = (FIRST + place % COUNT) as u16;
        if TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok() {
            return port;
        }
    }
}
