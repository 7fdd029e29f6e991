//! What the overlay shows when the window opens.

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum OverlayStart {
    Hidden,
    Objects,
    Scenes,
    Settings,
    Frame,
    Images,
    Keys,
    Console,
}
