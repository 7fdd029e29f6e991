//! What changes a world as time passes: actions, the timeline, and its drags.

mod director;
mod dragging;

pub use director::{Director, Event, UserEdit};
pub use dragging::{Glide, way_to_rest};
