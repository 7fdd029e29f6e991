//! Plays a file manager's part in XDND, the protocol for drag and drop.

use x11rb::CURRENT_TIME;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ConnectionExt, EventMask, PropMode, SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, SelectionRequestEvent,
    WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use super::desktop::Desktop;

const XDND_VERSION: u32 = 5;

pub fn drop_file(desktop: &mut Desktop, name: &str) {
    let (connection, source) = (&desktop.connection, desktop.connection.generate_id().unwrap());
    let (class, attributes) = (WindowClass::INPUT_ONLY, Default::default());
    connection.create_window(0, source, desktop.root(), 0, 0, 1, 1, 0, class, 0, &attributes).unwrap();
    connection.set_selection_owner(source, desktop.atom("XdndSelection"), CURRENT_TIME).unwrap();
    desktop.send("XdndEnter", [source, XDND_VERSION << 24, desktop.atom("text/uri-list"), 0, 0]);
    desktop.send("XdndPosition", [source, 0, 0, CURRENT_TIME, desktop.atom("XdndActionCopy")]);

    let SelectionRequestEvent { time, requestor, selection, target, property, .. } =
        desktop.wait_for("a request for the file's name", |desktop| match desktop.connection.poll_for_event() {
            Ok(Some(Event::SelectionRequest(request))) => Some(request),
            _ => None,
        });
    let uri = format!("file://{}\r\n", desktop.folder.path(name).display());
    let response_type = SELECTION_NOTIFY_EVENT;
    let answer = SelectionNotifyEvent { response_type, sequence: 0, time, requestor, selection, target, property };
    desktop.connection.change_property8(PropMode::REPLACE, requestor, property, target, uri.as_bytes()).unwrap();
    desktop.connection.send_event(false, requestor, EventMask::NO_EVENT, answer).unwrap();
    desktop.send("XdndDrop", [source, 0, CURRENT_TIME, 0, 0]);
}
