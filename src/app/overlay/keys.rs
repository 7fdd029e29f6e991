//! The window's own keys.

use egui::Ui;

use super::style::{self, ROW};

const CAP_WIDTH: f32 = 92.0;

const KEYS: [(&str, &str); 24] = [
    ("Left drag", "Orbits, or looks around"),
    ("Right drag", "Pans"),
    ("Wheel", "Zooms"),
    ("W A S D", "Moves"),
    ("Q E", "Sinks; rises or jumps"),
    ("Shift", "Moves faster"),
    ("F", "Flies, or stops flying"),
    ("R", "Gives the camera back to the scene"),
    ("← →", "The previous and the next scene"),
    ("P", "Pauses"),
    (", .", "A frame back and on"),
    ("Home", "Frames the selection"),
    ("/", "Isolates it, or shows all"),
    ("Delete", "Removes a light, or hides"),
    ("Ctrl+Z", "Undoes; with Shift, redoes"),
    ("Ctrl+S", "Saves the scene"),
    ("`", "Opens the console and the log"),
    ("F1", "Hides the overlay"),
    ("F2", "Saves a screenshot"),
    ("F3", "Freezes culling"),
    ("F4", "Prints the view as a command line"),
    ("F5", "Compares cost and error"),
    ("F9", "Captures a frame with RenderDoc"),
    ("Escape", "Quits"),
];

pub fn show(ui: &mut Ui) {
    style::list(ui, "keys", ROW, &KEYS, |ui, (name, meaning)| {
        let place = style::strip(ui, ROW);
        style::key(ui, place, name, CAP_WIDTH, meaning);
    });
}
