//! What surface techniques and nature cost, as ratios within one run.

use std::time::Instant;

use ashlight::Scene;

use crate::frames::Player;
use crate::rivals::{ROUNDS, SIZE, frame_ms, player};

const SCENES: [&str; 15] = [
    "phong",
    "parallax",
    "relief",
    "bump-shadows",
    "noise-materials",
    "decals",
    "dither",
    "glass",
    "soap-bubbles",
    "gpu-terrain",
    "paper-strips",
    "grass",
    "ocean",
    "clouds",
    "pool-water",
];

const SUN: &str = "(position: (-2, 3, 2), look_at: (0, 0, 0), light: Directional(lux: 3, shadows: false))";

/// Each scene's frame beside one of `deferred`, and the time to open it, which is when its assets are generated.
pub fn compare_scenes() {
    println!("scene             frame ms  x deferred (at most 3)  open ms (under 1000)");
    // Bounced light would hide what each technique costs.
    let fast = |name| {
        let mut scene = Scene::builtin(name).unwrap();
        scene.set("quality", "fast").unwrap();
        scene
    };
    let mut deferred = Player::new(fast("deferred"), SIZE);
    for name in SCENES {
        let start = Instant::now();
        let scene = fast(name);
        let open = start.elapsed().as_secs_f64() * 1e3;
        let [base, frame] = frame_ms([&mut deferred, &mut Player::new(scene, SIZE)]);
        println!("{name:<16}{frame:>10.0}{:>24.2}{open:>22.0}", frame / base);
    }
    println!();
}

pub fn compare_scales() {
    near_and_far();
    grass();
    decals();
}

/// A floor fills the view from both distances, so only the work for each pixel differs.
fn near_and_far() {
    println!("material    near ms   far ms  far / near  (each also as a multiple of the plain map)");
    let relief = "pattern: Cobbles(), height: (depth: 0.05, mode: Relief)";
    for (name, material) in [("relief", relief), ("noise", "solid: (kind: Marble, octaves: 8, bump: 0.01)")] {
        let floor = |material: &str, height: f64| {
            let camera = format!("camera: (eye: (0, {height}, {height}), target: (0, 0, 0))");
            let floor = r#"(shape: Plane(size: (2000, 2000)), material: "it")"#;
            player(&format!(r#"{camera}, materials: {{"it": ({material})}}, entities: [{floor}, {SUN}]"#), SIZE)
        };
        let mut players = [floor(material, 1.0), floor(material, 100.0), floor("pattern: Cobbles()", 1.0)];
        let [near, far, plain] = frame_ms(players.each_mut());
        println!("{name:<10}{near:>9.0}{far:>9.0}{:>12.2}  ({:.2} and {:.2})", far / near, near / plain, far / plain);
    }
    println!();
}

fn grass() {
    const CARDS_IN_A_TUFT: u32 = 10;
    let field = |cards: u32, thin: &str, size| {
        let fields = format!(
            r#"camera: (eye: (0, 1.6, 0), target: (0, 0.5, -10)),
            materials: {{"it": (pattern: Blades(), cutoff: 0.5)}},
            entities: [{SUN}, (
                shape: Tuft(size: (0.4, 0.4), radius: 0.4, cards: {CARDS_IN_A_TUFT}), material: "it", {thin}
                copies: Scatter(count: {}, radius: (1, 100)),
                deform: Sway(offset: (0.1, 0, 0), length: 0.4, period: 3, wavelength: 9),
            )]"#,
            cards / CARDS_IN_A_TUFT
        );
        player(&fields, size)
    };
    // The CPU's time does not depend on the picture's size.
    let [few, many] = [10_000, 1_000_000].map(|cards| {
        let mut player = field(cards, "", [160, 90]);
        player.play(ROUNDS as u64);
        player.renderer.stats().unwrap().cpu_ms.median
    });
    println!("grass, CPU: {few:.2} ms for 10,000 cards, {many:.2} ms for 1,000,000; {:.2} times", many / few);

    let mut players = ["", "thin: 10,"].map(|thin| field(1_000_000, thin, SIZE));
    let [all, thinned] = frame_ms(players.each_mut());
    let [with_all, with_thin] = players.each_mut().map(|player| player.renderer.stats().unwrap());
    println!(
        "grass, 1,000,000 cards: {all:.0} ms and {} triangles; with `thin: 10`, {thinned:.0} ms and {}; {:.2} times",
        with_all.triangles,
        with_thin.triangles,
        thinned / all
    );
    println!("grass, CPU: {:.2} ms, and {:.2} ms with `thin`\n", with_all.cpu_ms.median, with_thin.cpu_ms.median);
}

fn decals() {
    let floor = |decals: &str| {
        let camera = "camera: (eye: (0, 30, 10), target: (0, 0, 0))";
        let entities = format!("entities: [{SUN}, (shape: Plane(size: (200, 200))), {decals}]");
        player(&format!(r#"{camera}, materials: {{"it": (pattern: Splat())}}, {entities}"#), SIZE)
    };
    let thousand = r#"(decal: (0.7, 0.3, 0.7), material: "it", copies: Grid(count: (40, 1, 25), step: (0.8, 0, 0.8)))"#;
    let mut players = ["", thousand].map(floor);
    let [bare, covered] = frame_ms(players.each_mut());
    let [without, with] = players.each_mut().map(|player| player.renderer.stats().unwrap().draw_calls);
    println!(
        "1,000 decals: {with} draws, and {without} without them; the frame takes {:.2} times as long",
        covered / bare
    );
}
