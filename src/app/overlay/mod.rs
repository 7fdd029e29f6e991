//! The panel and the console over the window's picture, and which input is theirs.

mod console;
mod curtain;
mod fields;
mod figures;
mod handles;
mod images;
mod keys;
mod objects;
mod panel;
mod probe;
mod question;
mod scenes;
mod settings;
mod start;
mod style;
mod timeline;
mod toolkit;
mod tree;
mod wipe;

use std::collections::VecDeque;
use std::time::Instant;

use egui::{Rect, pos2};
use winit::dpi::PhysicalPosition;
use winit::event::{KeyEvent, WindowEvent};
use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey};
use winit::window::Window;

use super::console::Command;
use super::viewer::Viewer;
use crate::error::Result;
use crate::render::{Drawing, WindowRenderer};
use console::Console;
pub use curtain::Curtain;
use panel::{Page, Panel};
use probe::Probe;
pub use start::OverlayStart;
use style::GAP;
use timeline::Timeline;
use toolkit::Toolkit;

const PANEL_WIDTH: f32 = 340.0;

/// As a share of the window, for framing.
const LEAST_ROOM: f32 = 0.25;
/// Of the window's height.
const CONSOLE_SHARE: f32 = 0.42;

pub struct Overlay {
    shows_panel: bool,
    panel: Panel,
    console: Console,
    timeline: Timeline,
    probe: Probe,
    /// Made when there is first something to show.
    toolkit: Option<Toolkit>,
    pointer: PhysicalPosition<f64>,
    /// Whether the last button went down on the overlay.
    holds_pointer: bool,
    modifiers: ModifiersState,
}

impl Overlay {
    pub fn new(start: OverlayStart) -> Self {
        let page = match start {
            OverlayStart::Hidden | OverlayStart::Scenes | OverlayStart::Console => Page::Scenes,
            OverlayStart::Objects => Page::Objects,
            OverlayStart::Settings => Page::Settings,
            OverlayStart::Frame => Page::Frame,
            OverlayStart::Images => Page::Images,
            OverlayStart::Keys => Page::Keys,
        };
        Self {
            shows_panel: start != OverlayStart::Hidden,
            panel: Panel::on(page),
            console: Console::new(start == OverlayStart::Console),
            timeline: Timeline::default(),
            probe: Probe::default(),
            toolkit: None,
            pointer: PhysicalPosition::default(),
            holds_pointer: false,
            modifiers: ModifiersState::empty(),
        }
    }

    /// Whether the event is the overlay's, and so not the scene's.
    pub fn takes(&mut self, window: &Window, event: &WindowEvent, viewer: &mut Viewer) -> bool {
        let is_shown = self.has_panes(viewer);
        let is_under_pointer =
            |overlay: &Self| is_shown && overlay.toolkit.as_ref().is_some_and(|it| it.claims(overlay.pointer));
        // egui always hears of a release, so that nothing stays held while it is hidden.
        let (is_taken, is_heard) = match event {
            WindowEvent::KeyboardInput { event: key, is_synthetic: false, .. } if key.state.is_pressed() => {
                let is_editing = is_shown && self.toolkit.as_ref().is_some_and(Toolkit::wants_keys);
                let is_taken = self.takes_key(key, is_editing, &mut viewer.commands);
                (is_taken, is_taken && is_editing)
            }
            WindowEvent::KeyboardInput { .. } => (false, is_shown),
            WindowEvent::MouseInput { state, .. } => {
                if state.is_pressed() {
                    self.holds_pointer = is_under_pointer(self);
                }
                (self.holds_pointer, is_shown || self.holds_pointer)
            }
            WindowEvent::MouseWheel { .. } => (is_under_pointer(self), is_shown),
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = *position;
                (false, is_shown)
            }
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = modifiers.state();
                (false, is_shown)
            }
            _ => (false, is_shown),
        };
        if let Some(toolkit) = self.toolkit.as_mut().filter(|_| is_heard) {
            toolkit.hear(window, event);
        }
        is_taken
    }

    /// `None` while it is hidden. What its controls ask for goes into the viewer's commands.
    pub fn draw(&mut self, window: &Window, viewer: &mut Viewer, renderer: &WindowRenderer) -> Option<Drawing> {
        viewer.is_inspecting = self.shows_panel && self.panel.page == Page::Objects;
        (viewer.is_adjusting, viewer.room) = (false, glam::Vec2::ONE);
        let has_choices = self.timeline.follow(viewer);
        if !self.has_panes(viewer) {
            return None;
        }
        let start = Instant::now();
        let (mut inspection, mut command) = (None, None);
        let mut drawing = self.toolkit.get_or_insert_with(|| Toolkit::new(window)).run(window, |context| {
            let mut free = context.content_rect().shrink(GAP);
            if self.shows_panel {
                let (rest, place) = free.split_left_right_at_x(free.right() - PANEL_WIDTH);
                command = self.panel.show(context, place, viewer, renderer).or(command.take());
                free = rest.with_max_x(rest.right() - GAP);
            }
            if self.shows_panel && (has_choices || viewer.is_inspecting) {
                free = self.timeline.show(context, free, viewer);
            }
            if self.console.is_open {
                let top = (free.bottom() - CONSOLE_SHARE * free.height()).round();
                self.console.show(context, free.with_min_y(top));
                free = Rect::from_min_max(free.min, pos2(free.right(), top - GAP));
            } else {
                console::show_notice(context, free, &viewer.notice);
            }
            let share = (free.max.to_vec2() / context.content_rect().size()).max(egui::Vec2::splat(LEAST_ROOM));
            viewer.room = glam::Vec2::new(share.x, share.y);
            wipe::show(context, free, viewer);
            if viewer.is_inspecting {
                handles::show(context, free, viewer, &self.panel.objects.tree.lights);
            }
            if self.shows_panel && self.panel.page == Page::Images {
                let chosen = self.panel.images.show_chosen(context, free);
                self.probe.aim(context, chosen.as_ref().map(|(image, place)| (image, *place)));
                self.probe.show(context, free);
                inspection = chosen.map(|(image, _)| image);
            }
            if viewer.pending.is_some() {
                question::show(context, viewer);
            }
            viewer.is_adjusting = context.input(|input| input.pointer.any_down());
        });
        viewer.commands.extend(command);
        (drawing.inspection, drawing.cpu_time) = (inspection, start.elapsed());
        Some(drawing)
    }

    /// After the frame that it was drawn for.
    pub fn probe(&mut self, viewer: &Viewer, renderer: &mut WindowRenderer) -> Result<()> {
        self.probe.read(viewer, renderer)
    }

    /// A wipe and a question show even when the rest is hidden.
    fn has_panes(&self, viewer: &Viewer) -> bool {
        self.is_shown() || viewer.wipe.is_some() || viewer.pending.is_some()
    }

    fn is_shown(&self) -> bool {
        self.shows_panel || self.console.is_open
    }

    fn takes_key(&mut self, key: &KeyEvent, is_editing: bool, commands: &mut VecDeque<Command>) -> bool {
        // Where the backquote's place has a letter of its own, that can still be typed.
        let is_typing = is_editing || self.console.is_open;
        let is_backquote = key.logical_key == "`" || (key.physical_key == KeyCode::Backquote && !is_typing);
        match &key.logical_key {
            Key::Named(NamedKey::F1) if key.repeat => {}
            Key::Named(NamedKey::F1) => (self.shows_panel, self.console.is_open) = (!self.is_shown(), false),
            Key::Named(NamedKey::F2 | NamedKey::F3 | NamedKey::F4 | NamedKey::F5 | NamedKey::F9) => return false,
            _ if is_editing => {}
            _ if is_backquote => self.console.is_open ^= !key.repeat,
            _ if !self.console.is_open => return false,
            Key::Named(NamedKey::Escape) => self.console.is_open = false,
            Key::Named(name) => commands.extend(self.console.prompt.edit(*name).map(Command::Typed)),
            // With Alt as well, it is how Windows reports AltGr.
            _ if self.modifiers.control_key() && !self.modifiers.alt_key() => {}
            _ => self.console.prompt.insert(key.text.as_deref().unwrap_or_default()),
        }
        true
    }
}
