//! Answers requests from JavaScript, which writes each into a buffer and reads the reply from the same one.

use std::cell::RefCell;

use bygones::{Project, Session};

thread_local! {
    static SESSION: RefCell<Session> = RefCell::new(Session::new(Project::default()));
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
}

/// Gives the buffer this length, and returns its address.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|bytes| {
        bytes.resize(length, 0);
        bytes.as_mut_ptr()
    })
}

/// Replaces the request in the buffer with its reply, and returns that length.
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> usize {
    let reply = SESSION.with_borrow_mut(|session| session.answer(BUFFER.take()));
    let length = reply.len();
    BUFFER.set(reply.into_bytes());
    length
}
