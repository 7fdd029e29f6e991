//! What the keyboard and the mouse do.

use glam::{Vec2, Vec3};
use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, KeyCode, NamedKey, PhysicalKey};

use super::{Grip, Viewer};
use crate::app::console::{Arrangement, Command};
use crate::app::controls;
use crate::app::picking::{self, Pointer};
use crate::error::Result;
use crate::render::Renderer;
use crate::scene::{Camera, Stride};

/// In window heights. A press that moves less is a click.
const CLICK_SLACK: f32 = 0.005;

const PIXELS_PER_LINE: f64 = 40.0;
const HURRY_FACTOR: f32 = 4.0;
const RUNNING_FACTOR: f32 = 2.0;

/// It is the one that rises when flying.
const JUMP: KeyCode = KeyCode::KeyE;

/// By place on the keyboard, whatever its layout.
const MOVES: [(KeyCode, Vec3); 6] = [
    (KeyCode::KeyW, Vec3::NEG_Z),
    (KeyCode::KeyS, Vec3::Z),
    (KeyCode::KeyA, Vec3::NEG_X),
    (KeyCode::KeyD, Vec3::X),
    (KeyCode::KeyQ, Vec3::NEG_Y),
    (KeyCode::KeyE, Vec3::Y),
];

impl Viewer {
    pub fn handle(&mut self, event: WindowEvent, renderer: &mut Renderer) {
        let outcome = match event {
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.key(event, renderer),
            WindowEvent::DroppedFile(path) => self.open(None, Some(path)),
            WindowEvent::MouseInput { state, button, .. } => self.button(state, button),
            other => return self.watch(other),
        };
        self.report(outcome);
    }

    fn watch(&mut self, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => self.ask_to_quit(),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Focused(false) => self.held.clear(),
            WindowEvent::CursorMoved { position, .. } => {
                self.move_pointer(Vec2::new(position.x as f32, position.y as f32))
            }
            WindowEvent::MouseWheel { delta, .. } if !self.keys_walk() => {
                let lines = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines,
                    MouseScrollDelta::PixelDelta(pixels) => (pixels.y / PIXELS_PER_LINE) as f32,
                };
                self.steer(|camera| controls::zoom(camera, lines));
            }
            _ => {}
        }
    }

    fn key(&mut self, event: KeyEvent, renderer: &mut Renderer) -> Result<()> {
        let is_shortcut = event.state.is_pressed() && (self.modifiers.control_key() || self.modifiers.super_key());
        if let Some((_, frames)) =
            [(",", -1.0), (".", 1.0)].iter().find(|it| event.state.is_pressed() && event.logical_key == it.0)
        {
            self.jump_to(self.time + frames * self.frame_seconds);
        }
        if let Some(command) = self.command_on(&event, is_shortcut) {
            self.commands.push_back(command);
            return Ok(());
        }
        if is_shortcut {
            return Ok(());
        }
        if let PhysicalKey::Code(code) = event.physical_key {
            self.held.retain(|held| *held != code);
            self.held.extend(event.state.is_pressed().then_some(code));
        }
        if !event.state.is_pressed() || event.repeat {
            return Ok(());
        }
        // A tap can come and go between two frames.
        if event.physical_key == JUMP && self.keys_walk() {
            self.scene.walk(Stride { jump: true, ..Stride::default() }, self.aspect());
        }
        match event.logical_key.as_ref() {
            Key::Named(NamedKey::Escape) if self.pending.is_some() => self.pending = None,
            Key::Named(NamedKey::Escape) => self.ask_to_quit(),
            Key::Named(NamedKey::ArrowRight | NamedKey::PageDown) => self.switch(1)?,
            Key::Named(NamedKey::ArrowLeft | NamedKey::PageUp) => self.switch(-1)?,
            Key::Named(NamedKey::F2) => self.screenshot(None, renderer)?,
            Key::Named(NamedKey::F3) => {
                let aspect = self.aspect();
                self.scene.toggle_frozen_culling(aspect);
            }
            Key::Named(NamedKey::F4) => self.print_command_line()?,
            Key::Named(NamedKey::F9) => self.ask_for_capture(None)?,
            Key::Character("p" | "P") => self.paused = !self.paused,
            Key::Character("f" | "F") => self.toggle_flying(),
            Key::Character("r" | "R") => {
                self.scene.release_walker();
                self.scene.look_from(self.request.camera);
            }
            Key::Character(text) => self.press(text)?,
            Key::Named(name) => self.press(&format!("{name:?}"))?,
            _ => {}
        }
        Ok(())
    }

    /// At once, since a hidden window runs no commands, unless some are waiting that may be edits.
    fn ask_to_quit(&mut self) {
        if self.commands.is_empty() { self.quit() } else { self.commands.push_back(Command::Quit) }
    }

    fn command_on(&self, event: &KeyEvent, is_shortcut: bool) -> Option<Command> {
        Some(match event.logical_key.as_ref() {
            _ if !event.state.is_pressed() => return None,
            Key::Character("z" | "Z") if is_shortcut && !self.modifiers.shift_key() => Command::Undo,
            Key::Character("z" | "Z" | "y" | "Y") if is_shortcut => Command::Redo,

            _ if event.repeat => return None,
            Key::Character("s" | "S") if is_shortcut => Command::Save(None),
            Key::Named(NamedKey::Enter) if self.pending.is_some() => Command::Save(None),
            Key::Character("d" | "D") if self.pending.is_some() => Command::Discard,
            Key::Named(NamedKey::F5) => Command::Compare(None),
            Key::Named(NamedKey::Home) => Command::Arrange(Arrangement::Frame),
            Key::Character("/") => Command::Arrange(Arrangement::Isolate),
            Key::Named(NamedKey::Delete) => {
                let selected = self.scene.selected()?;
                Command::Arrange(if self.scene.can_remove(selected) {
                    Arrangement::Remove
                } else {
                    Arrangement::Hide(selected, true)
                })
            }
            _ => return None,
        })
    }

    fn keys_walk(&self) -> bool {
        self.scene.can_walk() && !self.flying
    }

    fn toggle_flying(&mut self) {
        self.flying = !self.flying;
        if self.flying {
            self.scene.stop_walking(self.aspect());
        } else {
            self.scene.walk(Stride::default(), self.aspect());
        }
    }

    fn button(&mut self, state: ElementState, button: MouseButton) -> Result<()> {
        let pointer = Pointer::new(self.pointer, self.size);
        let released = self.hand.release(&mut self.scene);
        self.follow_grip();
        let had_grip = self.grip.take().is_some();
        if state.is_pressed() && button == MouseButton::Left {
            let from = self.pointer;
            self.grip = self.gizmo().and_then(|gizmo| Some(Grip { gizmo, handle: gizmo.handle_at(from)?, from }));
            if self.grip.is_none() {
                self.hand.press(&self.scene, pointer);
            }
        }
        match std::mem::replace(&mut self.drag, state.is_pressed().then_some((button, 0.0))) {
            Some((MouseButton::Left, travel)) if !state.is_pressed() && travel < CLICK_SLACK && !had_grip => {
                let with_shift = self.held.iter().any(|key| matches!(key, KeyCode::ShiftLeft | KeyCode::ShiftRight));
                picking::click(&mut self.scene, pointer, with_shift, self.is_inspecting)
            }
            _ => released,
        }
    }

    fn move_pointer(&mut self, pointer: Vec2) {
        let step = (pointer - std::mem::replace(&mut self.pointer, pointer)) / self.size.y;
        let on_the_spot = self.flying || self.scene.can_walk();
        let Some((button, travel)) = &mut self.drag else { return };
        *travel += step.length();
        match *button {
            _ if *travel < CLICK_SLACK || self.grip.is_some() => {}
            MouseButton::Left if self.hand.is_holding() => self.hand.aim(Pointer::new(pointer, self.size)),
            MouseButton::Left => self.steer(|camera| controls::turn(camera, step, on_the_spot)),
            _ => self.steer(|camera| controls::pan(camera, step)),
        }
    }

    fn steer(&mut self, change: impl FnOnce(Camera) -> Camera) {
        if self.keys_walk() && !self.scene.is_walking() {
            self.scene.walk(Stride::default(), self.aspect());
        }
        self.scene.steer(change(self.scene.camera(self.aspect())));
    }

    pub(super) fn move_by_keys(&mut self, seconds: f32) {
        let direction: Vec3 =
            MOVES.iter().filter(|(key, _)| self.held.contains(key)).map(|(_, direction)| direction).sum();
        let hurry = |factor| if self.held.contains(&KeyCode::ShiftLeft) { factor } else { 1.0 };
        if self.scene.is_walking() || (self.keys_walk() && direction != Vec3::ZERO) {
            let heading = controls::heading(self.scene.camera(self.aspect()), direction) * hurry(RUNNING_FACTOR);
            self.scene.walk(Stride { heading, jump: self.held.contains(&JUMP) }, self.aspect());
        } else if direction != Vec3::ZERO {
            let direction = direction * hurry(HURRY_FACTOR);
            self.steer(|camera| controls::fly(camera, direction, seconds));
        }
    }
}
