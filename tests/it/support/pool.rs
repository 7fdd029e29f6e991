//! Validated renderers that tests take turns on, since a device and its pipelines cost more than most tests' frames.
//!
//! A `Renderer` cannot move between threads, and each test has a thread of its own. So a renderer stays on a thread of
//! the pool, and calls are sent there.

use std::cell::RefCell;
use std::sync::Mutex;
use std::thread;

use ashlight::{Error, Pixels, Ray, RayHit, Renderer, RendererOptions, Scene, Stats};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// A renderer is then closed, which bounds the memory that its pipelines hold.
const MOST_TURNS: u32 = 32;

/// Never more than were in use at once.
static IDLE: Mutex<Vec<Home>> = Mutex::new(Vec::new());

thread_local! {
    static RENDERER: RefCell<Option<Renderer>> = const { RefCell::new(None) };
}

/// The first of its threads holds a renderer. The other takes the jobs that the renderer spawns and waits for.
struct Home {
    threads: ThreadPool,
    turns: u32,
}

impl Home {
    fn run<T: Send>(&self, job: impl FnOnce(&mut Option<Renderer>) -> T + Send) -> T {
        let job = Mutex::new(Some(job));
        // Only a broadcast reaches a chosen thread while it borrows from the caller.
        let mut results = self.threads.broadcast(|thread| {
            (thread.index() == 0).then(|| RENDERER.with_borrow_mut(job.lock().unwrap().take().unwrap()))
        });
        results.swap_remove(0).unwrap()
    }
}

/// It starts with no scene, no frame, no timings and no validation message.
pub struct PooledRenderer(Option<Home>);

/// Methods of `Renderer`, under their own names.
macro_rules! forward {
    ($($method:ident($($name:ident: $type:ty),*) -> $result:ty;)*) => {$(
        pub fn $method(&mut self, $($name: $type),*) -> $result {
            self.0.as_ref().unwrap().run(|renderer| renderer.as_mut().unwrap().$method($($name),*))
        }
    )*};
}

impl PooledRenderer {
    pub fn take() -> Self {
        let idle = IDLE.lock().unwrap().pop();
        idle.map_or_else(Self::new, |home| Self(Some(home)))
    }

    pub fn new() -> Self {
        let home = Home { threads: ThreadPoolBuilder::new().num_threads(2).build().unwrap(), turns: 0 };
        let mut options = RendererOptions::default();
        options.validate = true;
        home.run(|renderer| Renderer::new(&options).map(|new| *renderer = Some(new))).unwrap();
        Self(Some(home))
    }

    forward! {
        render(scene: &mut Scene, time: f64, size: [u32; 2]) -> Result<(), Error>;
        nearest_hits(scene: &mut Scene, time: f64, rays: &[Ray]) -> Result<Vec<Option<RayHit>>, Error>;
        transmittances(scene: &mut Scene, time: f64, rays: &[Ray]) -> Result<Vec<[f32; 3]>, Error>;
        picture() -> Result<Pixels<[u8; 3]>, Error>;
        radiance() -> Result<Pixels<[f32; 3]>, Error>;
        picture_with_alpha() -> Result<Pixels<[u8; 4]>, Error>;
        radiance_with_alpha() -> Result<Pixels<[f32; 4]>, Error>;
        draw_layers(are_wanted: bool) -> ();
        layers() -> Result<ashlight::Layers, Error>;
        buffer_names() -> Vec<String>;
        read_image(name: &str) -> Result<Pixels<[f32; 4]>, Error>;
        read_buffer(name: &str) -> Result<Vec<u8>, Error>;
        stats() -> Result<Stats, Error>;
        reset_timings() -> Result<(), Error>;
    }
}

impl Drop for PooledRenderer {
    /// A test that fails, as it does on any validation message, takes its renderer with it.
    fn drop(&mut self) {
        let mut home = self.0.take().unwrap();
        home.turns += 1;
        let is_fit = !thread::panicking() && home.turns < MOST_TURNS;
        if is_fit && home.run(|renderer| renderer.as_mut().unwrap().reset().is_ok()) {
            IDLE.lock().unwrap().push(home);
        } else {
            home.run(|renderer| *renderer = None);
        }
    }
}

#[test]
fn a_renderer_that_is_reset_has_forgotten_its_scene_and_its_frames() {
    let mut renderer = Renderer::new(&RendererOptions::default()).unwrap();
    let mut scene = super::scene_with("unlit: true", r#"(shape: Sphere(radius: 1), material: "it")"#);
    let mut first_frame = |renderer: &mut Renderer| {
        renderer.render(&mut scene, 0.0, [32, 18]).unwrap();
        let Stats { frames, upload_bytes, draw_calls, .. } = renderer.stats().unwrap();
        (frames, upload_bytes, draw_calls, renderer.picture().unwrap())
    };
    let when_new = first_frame(&mut renderer);
    renderer.reset().unwrap();
    assert!(renderer.picture().is_err());
    assert!(first_frame(&mut renderer) == when_new);
}
