//! Lets a window go on answering while its thread waits for a load, a compiler or the device.

use std::cell::RefCell;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

pub const INTERVAL: Duration = Duration::from_millis(40);
/// As much as a main thread has, since loaders recurse.
const STACK_BYTES: usize = 8 << 20;

#[derive(Clone, Copy)]
pub enum Wait<'a> {
    /// With how many of how many steps are done, if that is known. The device is free to draw meanwhile.
    Work(&'a str, Option<[usize; 2]>),
    /// Work has been done, and the device may take long to follow, without being free to draw.
    HandingOver,
    Device,
}

pub type Watcher = Box<dyn FnMut(Wait)>;

thread_local! {
    static WATCHER: RefCell<Option<Watcher>> = const { RefCell::new(None) };
}

/// It hears of this thread's waits, but for its own.
pub fn watch(watcher: Option<Watcher>) {
    WATCHER.set(watcher);
}

pub fn report(wait: Wait) {
    if let Some(mut watcher) = WATCHER.take() {
        watcher(wait);
        WATCHER.set(Some(watcher));
    }
}

pub fn new_thread() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

/// The result of work on another thread.
pub fn receive<T>(receiver: &Receiver<T>, what: &str, steps: impl Fn() -> Option<[usize; 2]>) -> T {
    loop {
        match receiver.recv_timeout(INTERVAL) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) => report(Wait::Work(what, steps())),
            Err(RecvTimeoutError::Disconnected) => panic!("{what}: its thread has panicked"),
        }
    }
}

/// Does `work`, on another thread if this one is watched.
pub fn aside<T: Send>(what: &str, work: impl FnOnce() -> T + Send) -> T {
    in_steps(what, || None, work)
}

pub fn in_steps<T: Send>(what: &str, steps: impl Fn() -> Option<[usize; 2]>, work: impl FnOnce() -> T + Send) -> T {
    if WATCHER.with_borrow(Option::is_none) {
        return work();
    }
    let (sender, receiver) = channel();
    thread::scope(|scope| {
        new_thread().spawn_scoped(scope, move || drop(sender.send(work()))).expect("a thread");
        receive(&receiver, what, steps)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_watcher_is_heard_while_the_work_goes_on_and_not_for_its_own_waits() {
        let (sender, heard) = channel();
        watch(Some(Box::new(move |wait| {
            report(Wait::Device);
            _ = sender.send(matches!(wait, Wait::Work("It", Some([1, 2]))));
        })));
        let first_three =
            in_steps("It", || Some([1, 2]), move || [(); 3].map(|()| heard.recv_timeout(1000 * INTERVAL)));
        assert_eq!(first_three, [Ok(true); 3]);
    }
}
