//! The window and its events, which go on being answered while a frame is held up.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use glam::UVec2;
use winit::application::ApplicationHandler;
use winit::dpi::{PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::window::{Window, WindowId};

use super::overlay::Curtain;
use crate::error::{Error, Result};
use crate::render::Screen;
use crate::waiting::{Wait, Watcher};

/// A shorter wait goes unremarked.
pub const PATIENCE: Duration = Duration::from_millis(400);
/// A CPU's frames can take long without anything being the matter.
const PATIENCE_WITH_DEVICE: Duration = Duration::from_secs(2);
const FOR_THE_DRIVER: &str = "Waiting for the driver";
const CURTAIN_INTERVAL: Duration = Duration::from_millis(120);
/// For an event, while no frame is due.
const IDLE_WAIT: Duration = Duration::from_millis(200);

pub struct Desk {
    pub window: Rc<Window>,
    event_loop: EventLoop<()>,
    inbox: Inbox,
    title: String,
    /// When the frame began, and when its wait was last shown.
    began: Instant,
    remarked: Option<Instant>,
    /// Whether closing the window may end the program on the spot.
    pub has_nothing_to_lose: bool,
    /// The compositor has gone.
    pub is_cut_off: bool,
}

struct Inbox {
    events: Vec<WindowEvent>,
    size: Size,
    asked_pixels: Option<PhysicalSize<u32>>,
    opened: Option<std::result::Result<Rc<Window>, String>>,
    has_command_key: bool,
    /// Wayland tells of a hidden window only by asking for no more frames.
    awaits_redraw: bool,
}

impl ApplicationHandler for Inbox {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let attributes = Window::default_attributes().with_title("Ashlight").with_inner_size(self.size);
        self.opened
            .get_or_insert_with(|| event_loop.create_window(attributes).map(Rc::new).map_err(|it| it.to_string()));
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, mut event: WindowEvent) {
        match &mut event {
            WindowEvent::RedrawRequested => return self.awaits_redraw = false,
            WindowEvent::ModifiersChanged(modifiers) => self.has_command_key = modifiers.state().super_key(),
            WindowEvent::KeyboardInput { event: key, is_synthetic: false, .. }
                if self.has_command_key && key.state.is_pressed() && key.logical_key == "q" =>
            {
                return self.events.push(WindowEvent::CloseRequested);
            }
            // Wayland gives the scale only once the window shows. Later changes are the user's, and keep its points.
            WindowEvent::ScaleFactorChanged { inner_size_writer, .. } => {
                _ = self.asked_pixels.take().map(|pixels| inner_size_writer.request_inner_size(pixels));
            }
            WindowEvent::Resized(pixels) => _ = self.asked_pixels.take_if(|asked| asked != pixels),
            _ => {}
        }
        self.events.push(event);
    }
}

/// Fails without a display.
pub fn event_loop() -> Option<EventLoop<()>> {
    let mut builder = EventLoop::builder();
    // The menu's Cmd+Q would end the process on the spot.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder.build().ok()
}

impl Desk {
    pub fn open(mut event_loop: EventLoop<()>, size: Size) -> Result<Self> {
        let mut inbox = Inbox {
            events: Vec::new(),
            size,
            asked_pixels: if let Size::Physical(pixels) = size { Some(pixels) } else { None },
            opened: None,
            has_command_key: false,
            awaits_redraw: false,
        };
        let window = loop {
            event_loop.pump_app_events(Some(Duration::ZERO), &mut inbox);
            if let Some(opened) = inbox.opened.clone() {
                break opened.map_err(Error::failure)?;
            }
        };
        let title = "Ashlight".into();
        Ok(Self {
            window,
            event_loop,
            inbox,
            title,
            began: Instant::now(),
            remarked: None,
            has_nothing_to_lose: true,
            is_cut_off: false,
        })
    }

    /// Those since the last call. While no frame is due, it waits a little for one.
    pub fn begin_frame(&mut self) -> Vec<WindowEvent> {
        let timeout = if self.size_if_due().is_some() { Duration::ZERO } else { IDLE_WAIT };
        self.pump(timeout);
        self.began = Instant::now();
        std::mem::take(&mut self.inbox.events)
    }

    fn pump(&mut self, timeout: Duration) {
        self.is_cut_off |=
            matches!(self.event_loop.pump_app_events(Some(timeout), &mut self.inbox), PumpStatus::Exit(_));
    }

    /// After a frame has been presented.
    pub fn await_redraw(&mut self) {
        self.inbox.awaits_redraw = true;
        self.window.request_redraw();
    }

    /// `None` while the window needs no frame.
    pub fn size_if_due(&self) -> Option<UVec2> {
        self.size().filter(|_| !self.inbox.awaits_redraw)
    }

    /// `None` while it is known to be hidden.
    fn size(&self) -> Option<UVec2> {
        let size = UVec2::from(<[u32; 2]>::from(self.window.inner_size()));
        (size.min_element() > 0 && self.window.is_minimized() != Some(true)).then_some(size)
    }

    pub fn set_title(&mut self, title: String) {
        if self.remarked.take().is_some() | (self.title != title) {
            self.window.set_title(&title);
            self.title = title;
        }
    }

    pub fn watcher(desk: &Rc<RefCell<Self>>, screen: &Rc<RefCell<Screen>>) -> Watcher {
        let (desk, screen, mut curtain) = (desk.clone(), screen.clone(), None);
        Box::new(move |wait| {
            let desk = &mut *desk.borrow_mut();
            if !desk.answer(wait) {
                return;
            }
            let (what, steps, waited) = match wait {
                Wait::Work(what, steps) => (what, steps, Some(desk.began.elapsed())),
                Wait::HandingOver => (FOR_THE_DRIVER, Some([1, 1]), None),
                Wait::Device => return,
            };
            // The screen is taken while the frame's own image is being drawn.
            if let (Some(size), Ok(mut screen)) = (desk.size(), screen.try_borrow_mut()) {
                let curtain = curtain.get_or_insert_with(|| Curtain::new(&desk.window));
                // The frame itself will meet whatever is wrong with the device.
                _ = screen.show_meanwhile(size, &curtain.draw(&desk.window, what, steps, waited));
            }
        })
    }

    /// Takes events for later, and returns whether it is time to show the wait.
    fn answer(&mut self, wait: Wait) -> bool {
        let (what, patience) = match wait {
            Wait::Work(what, Some([done, all])) => (format!("{what}, {done} of {all}"), PATIENCE),
            Wait::Work(what, None) => (what.into(), PATIENCE),
            Wait::HandingOver => return self.began.elapsed() > PATIENCE,
            Wait::Device => (FOR_THE_DRIVER.into(), PATIENCE_WITH_DEVICE),
        };
        if self.began.elapsed() < patience || self.remarked.is_some_and(|then| then.elapsed() < CURTAIN_INTERVAL) {
            return false;
        }
        self.pump(Duration::ZERO);
        if self.has_nothing_to_lose && self.inbox.events.contains(&WindowEvent::CloseRequested) {
            // Other threads are inside the driver, so its handlers for an ordinary exit must not run.
            signal_hook::low_level::exit(0);
        }
        let title = format!("{} | {what}, {} s", self.title, self.began.elapsed().as_secs());
        self.window.set_title(&title.replace(char::is_control, " "));
        self.remarked = Some(Instant::now());
        true
    }
}
