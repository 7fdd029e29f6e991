//! An X server of the test's own, with the program's window on it.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use image::RgbImage;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{Atom, AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, ImageFormat, Window};
use x11rb::rust_connection::RustConnection;

use crate::process::{ASHLIGHT, Folder, succeed};

pub const SCALE: &str = "WINIT_X11_SCALE_FACTOR";

/// Only a failing test waits this long, so it can allow for a very busy machine.
const PATIENCE: Duration = Duration::from_secs(90);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Ends its process even when a test fails.
pub struct Running(Child);

impl Running {
    /// Returns once it has its socket.
    pub fn weston(folder: &Folder, mut command: Command) -> Self {
        let mut weston = Self(command.stderr(Stdio::null()).spawn().expect("Weston"));
        while !folder.path("wayland").exists() {
            assert_eq!(weston.0.try_wait().unwrap(), None, "Weston did not start");
            sleep(POLL_INTERVAL);
        }
        weston
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// Its socket is `wayland` in the folder.
pub fn weston(folder: &Folder, flags: &str) -> Command {
    folder.write("weston.ini", "[shell]\nnum-workspaces=2\npanel-position=none\nstartup-animation=none\n");
    let mut weston = folder.command("weston", &format!("--socket=wayland --idle-time=0 {flags}"));
    weston.arg("--config").arg(folder.path("weston.ini")).env("XDG_RUNTIME_DIR", folder.path(""));
    weston
}

pub struct Desktop {
    program: Running,
    pub compositor: Option<Running>,
    pub connection: RustConnection,
    _server: Running,
    display: String,
    pub window: Window,
    pub folder: Folder,
}

impl Desktop {
    /// Starts the program under validation, and returns once it has drawn a frame.
    pub fn open(args: &str) -> Self {
        Self::launch(args).with_first_frame()
    }

    pub fn open_under_renderdoc(args: &str) -> Self {
        let folder = Folder::new();
        let mut program = folder.command("renderdoccmd", "capture --wait-for-exit --working-dir .");
        program.arg(ASHLIGHT).args(args.split(' '));
        Self::start(folder, program, None).with_first_frame()
    }

    pub fn open_with(args: &str, variable: &str, value: &str) -> Self {
        let folder = Folder::new();
        let mut program = folder.command(ASHLIGHT, &format!("{args} --overlay hidden --validate"));
        program.env(variable, value);
        Self::start(folder, program, None).with_first_frame()
    }

    /// `window` is then Weston's screen, and the log has the protocol's messages.
    pub fn open_under_weston(args: &str) -> Self {
        let folder = Folder::new();
        let weston = weston(&folder, "-Bx11-backend.so --use-pixman --width=640 --height=480");
        let mut program = folder.command(ASHLIGHT, &format!("{args} --overlay hidden --validate"));
        program.env("WAYLAND_DISPLAY", folder.path("wayland")).env("WAYLAND_DEBUG", "1");
        Self::start(folder, program, Some(weston)).with_window("Weston")
    }

    /// The overlay is hidden, unless `args` ask for it.
    pub fn launch(args: &str) -> Self {
        let (folder, hidden) = (Folder::new(), if args.contains("--overlay") { "" } else { "--overlay hidden" });
        let program = folder.command(ASHLIGHT, &format!("{args} {hidden} --validate"));
        Self::start(folder, program, None)
    }

    fn with_first_frame(self) -> Self {
        self.with_window("Ashlight: ")
    }

    fn with_window(mut self, title: &str) -> Self {
        self.window = self.wait_for("the first frame", |desktop| {
            let windows = desktop.connection.query_tree(desktop.root()).ok()?.reply().ok()?.children;
            windows.into_iter().find(|&window| desktop.title_of(window).starts_with(title))
        });
        self
    }

    fn start(folder: Folder, mut program: Command, compositor: Option<Command>) -> Self {
        // The server picks a free display, and prints its number when it is ready.
        let mut server = folder.command("Xvfb", "-displayfd 1 -screen 0 640x480x24 -nolisten tcp -noreset");
        let mut server = Running(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().expect("Xvfb did not start");
        let display = format!(":{}", number.unwrap());
        let connection = RustConnection::connect(Some(&display)).unwrap().0;

        let compositor = compositor.map(|mut weston| {
            weston.env("DISPLAY", &display);
            Running::weston(&folder, weston)
        });

        if program.get_envs().all(|(variable, _)| variable != SCALE) {
            program.env(SCALE, "1");
        }
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| File::create(folder.path(name)).unwrap());
        let program = Running(program.env("DISPLAY", &display).stdout(stdout).stderr(stderr).spawn().unwrap());
        Self { program, compositor, connection, _server: server, display, window: x11rb::NONE, folder }
    }

    /// `WINDOW` stands for the program's window.
    pub fn xdotool(&self, commands: &str) {
        let commands = commands.replace("WINDOW", &self.window.to_string());
        succeed(self.folder.command("xdotool", &commands).env("DISPLAY", &self.display));
    }

    /// There is no window manager to give the window the focus.
    pub fn press(&self, key: &str) {
        self.xdotool(&format!("windowfocus --sync WINDOW key {key}"));
    }

    /// A line break is Enter.
    pub fn type_text(&self, text: &str) {
        self.xdotool("windowfocus --sync WINDOW");
        let mut xdotool = self.folder.command("xdotool", "type --delay 2 --");
        succeed(xdotool.arg(text.replace('\n', "\r")).env("DISPLAY", &self.display));
    }

    pub fn send(&self, message: &str, data: [u32; 5]) {
        let event = ClientMessageEvent::new(32, self.window, self.atom(message), data);
        self.connection.send_event(false, self.window, EventMask::NO_EVENT, event).unwrap().check().unwrap();
    }

    pub fn atom(&self, name: &str) -> Atom {
        self.connection.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    pub fn root(&self) -> Window {
        self.connection.setup().roots[0].root
    }

    pub fn title(&self) -> String {
        self.title_of(self.window)
    }

    pub fn wait_for<T>(&mut self, what: &str, found: impl Fn(&Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            let exit = self.program.0.try_wait().unwrap();
            if let Some(value) = found(self) {
                return value;
            }
            let is_hopeless = exit.is_some() || start.elapsed() > PATIENCE;
            assert!(!is_hopeless, "never saw {what}; title {:?}, exit {exit:?}\n{}", self.title(), self.log());
            sleep(POLL_INTERVAL);
        }
    }

    /// The title changes after the frame that it describes.
    pub fn wait_for_title(&mut self, ending: &str) {
        self.wait_for(&format!("the title {ending:?}"), |desktop| desktop.title().ends_with(ending).then_some(()));
    }

    pub fn wait_for_picture(&mut self, what: &str, is_right: impl Fn(&RgbImage) -> bool) -> RgbImage {
        self.wait_for(what, |desktop| desktop.picture().filter(&is_right))
    }

    /// Waits until the window holds exactly what a headless run with `args` writes.
    pub fn wait_until_it_shows(&mut self, args: &str) {
        let expected = self.folder.render(args);
        self.wait_for_picture(&format!("the picture of {args:?}"), |picture| *picture == expected);
    }

    /// Returns all of standard output.
    pub fn wait_for_output(&mut self, ending: &str) -> String {
        let what = format!("the output {ending:?}");
        self.wait_for(&what, |desktop| Some(desktop.folder.read("stdout")).filter(|text| text.ends_with(ending)))
    }

    pub fn quit(&mut self) {
        self.press("Escape");
        self.wait_for_clean_exit();
    }

    /// Any complaint of the validation layer fails here.
    pub fn wait_for_clean_exit(&mut self) {
        let start = Instant::now();
        while self.program.0.try_wait().unwrap().is_none() {
            assert!(start.elapsed() < PATIENCE, "the program is still running\n{}", self.log());
            sleep(POLL_INTERVAL);
        }
        assert_eq!(self.program.0.wait().unwrap().code(), Some(0), "{}", self.log());
    }

    pub fn process_id(&self) -> u32 {
        self.program.0.id()
    }

    pub fn log(&self) -> String {
        self.folder.read("stderr")
    }

    fn title_of(&self, window: Window) -> String {
        let title = self.connection.get_property(false, window, self.atom("_NET_WM_NAME"), AtomEnum::ANY, 0, 1024);
        title.unwrap().reply().map(|title| String::from_utf8_lossy(&title.value).into_owned()).unwrap_or_default()
    }

    /// `None` while the window is hidden or changing size.
    fn picture(&self) -> Option<RgbImage> {
        let size = self.connection.get_geometry(self.window).ok()?.reply().ok()?;
        let image = self.connection.get_image(ImageFormat::Z_PIXMAP, self.window, 0, 0, size.width, size.height, !0);
        let bytes = image.ok()?.reply().ok()?.data;
        let pixels = bytes.as_chunks().0.iter().flat_map(|&[blue, green, red, _]| [red, green, blue]).collect();
        RgbImage::from_raw(size.width.into(), size.height.into(), pixels)
    }
}
