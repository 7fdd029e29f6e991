//! What cannot be simulated is refused by name, before any step.

use crate::process::Folder;

#[track_caller]
fn refuses(fields: &str, words: &[&str]) {
    let folder = Folder::new();
    folder.write("bad.ron", &format!("Scene(version: 1, {fields})"));
    folder.refuses("bad.ron --headless", 1, &[&["bad.ron"], words].concat());
}

#[track_caller]
fn refuses_entity(fields: &str, words: &[&str]) {
    refuses(&format!(r#"entities: [(name: "it", {fields})]"#), words);
}

#[test]
fn a_negative_mass() {
    refuses_entity("shape: Sphere(radius: 1), body: (mass: -2)", &["line 1", "`mass`", "`-2`"]);
    refuses_entity("cloth: (mass: 0)", &["line 1", "`mass`", "`0`"]);
}

#[test]
fn a_degenerate_collider() {
    for fields in [
        "body: (collider: Sphere(radius: 0))",
        "body: (collider: Box(size: (1, 0, 1)))",
        "body: (collider: Capsule(radius: 1, height: 0))",
        "body: (collider: Cylinder(radius: 1e6, height: 1))",
        "shape: Plane(size: (1, 1)), body: ()",
        "shape: Sphere(radius: 1), stretch: (1, 0.0001, 1), body: ()",
    ] {
        refuses_entity(fields, &["`it`", "`collider` is degenerate"]);
    }
    refuses_entity("cloth: (size: (1, 0.001))", &["`it`", "`cloth` is degenerate"]);
}

#[test]
fn a_count_past_its_limit() {
    let cube = "shape: Box(size: (1, 1, 1)), body: ()";
    let grid = |count: u32, step: u32| format!("copies: Grid(count: ({count}, 1, 1), step: ({step}, 0, 0))");
    refuses_entity(&format!("{cube}, {}", grid(20_001, 2)), &["20001 bodies", "20000"]);
    refuses_entity(&format!("{cube}, {}", grid(17, 0)), &["`it`", "inside each other", "16"]);
    refuses_entity(&format!("cloth: (nodes: (256, 256)), {}", grid(3, 2)), &["196608 cloth nodes", "131072"]);
    refuses_entity("cloth: (nodes: (257, 2))", &["`257`", "`nodes`", "2 to 256"]);
}

#[test]
fn fields_that_do_not_go_together() {
    for (fields, words) in [
        ("body: ()", ["`body`", "`shape`"]),
        ("shape: Sphere(radius: 1), body: (collider: Mesh)", ["`Mesh`", "`Hull`"]),
        ("shape: Sphere(radius: 1), body: (), motion: [Orbit(period: 1)]", ["`Kinematic`", "`motion`"]),
        ("shape: Sphere(radius: 1), cloth: ()", ["`cloth`", "`shape`"]),
        ("cloth: (), body: ()", ["`cloth`", "`body`"]),
        ("cloth: (pins: [Row(32)])", ["`Row(32)`", "`nodes`"]),
    ] {
        refuses_entity(fields, &[&["`it`"], &words[..]].concat());
    }
}

#[test]
fn an_action_or_a_walker_that_cannot_work() {
    let wall = r#"entities: [(name: "wall", shape: Sphere(radius: 1), body: (kind: Fixed))]"#;
    refuses(&format!(r#"{wall}, actions: [(on: [Touch("wal")], do: Set({{}}))]"#), &["`wal`", "`wall`"]);
    let shot = |entity: &str| format!("actions: [(on: [Click], do: Shoot(entity: ({entity}), speed: 1))]");
    refuses(&shot("shape: Sphere(radius: 1)"), &["`Shoot`", "`Dynamic`"]);
    refuses(&shot("shape: Disc(radius: 1), body: ()"), &["degenerate"]);
    refuses("walk: (radius: 1)", &["`walk`", "`height`", "`radius`"]);
    refuses("walk: (follows_path: true)", &["`follows_path`", "`camera`"]);
}

#[test]
fn a_time_that_would_take_minutes_to_reach() {
    Folder::new().refuses("--scene box-physics --headless --time 80000", 2, &["`80000`", "limit"]);
}
