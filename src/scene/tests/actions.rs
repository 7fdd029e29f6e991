//! The order of the timeline, and what actions find by a name or a ray.

use super::*;

fn height_under(scene: &Scene, x: f32, z: f32) -> Option<f32> {
    raycast::nearest_hit(&scene.world, scene.assets(), vec3(x, 9.0, z), Vec3::NEG_Y).map(|hit| hit.point.y)
}

/// A floor at y = 0 under the camera, and a click that stamps a slab 0.5 m high.
fn building_site(actions: &str) -> Scene {
    scene(&format!(
        r#"camera: (eye: (0, 9, 0), target: (0, 0, 0), fov: 1), entities: [(shape: Plane(size: (20, 20)))],
        actions: [
            (on: [Click, Time(at: 1)],
                do: Stamp((name: "slab", position: (0, 0.25, 0), shape: Box(size: (2, 0.5, 2))))),
            {actions}
        ]"#
    ))
}

#[test]
fn a_ray_meets_stamps_where_they_are_after_a_move_and_not_while_hidden() {
    let scene = &mut building_site("");
    (0..3).for_each(|_| scene.click(Vec2::ZERO, 1.0).unwrap());
    scene.seek(0.0).unwrap();
    assert_eq!([height_under(scene, 0.0, 0.0), height_under(scene, 5.0, 0.0)], [Some(1.5), Some(0.0)]);

    let slab = |arrival| Address { arrival, entity: 1, ..Address::default() };
    let placed = scene.placed(slab(3)).unwrap();
    let translation = placed.parent.inverse().transform_point3(vec3(5.0, 2.0, 0.0));
    scene.place(slab(3), crate::asset::Transform { translation, ..placed.transform });
    scene.hide(slab(2), true);
    scene.seek(0.0).unwrap();
    let found = [0.0, 5.0].map(|x| height_under(scene, x, 0.0).unwrap());
    assert!(Vec2::from(found).abs_diff_eq(vec2(0.5, 2.25), 1e-4), "{found:?}");
}

#[test]
fn a_ray_meets_a_stamp_where_the_timeline_has_dragged_it() {
    let scene = &mut building_site(
        r#"(on: [Time(at: 2)], do: Select("slab")), (on: [Time(at: 3)], do: Drag(over: (5, 9, 0), seconds: 1))"#,
    );
    scene.seek(5.0).unwrap();
    let found = [0.0, 5.0].map(|x| height_under(scene, x, 0.0).unwrap());
    assert!(Vec2::from(found).abs_diff_eq(vec2(0.0, 0.5), 0.01), "{found:?}");
}

#[test]
fn a_stamp_lands_on_what_moves_as_it_is_at_that_moment() {
    let scene = &mut scene(
        "camera: (eye: (0, 9, 0), target: (0, 0, 0)),
        actions: [
            (on: [Time(at: 0.5)],
                do: Spawn((motion: [Sway(offset: (0, 2, 0), period: 4)], shape: Plane(size: (40, 40))))),
            (on: [Time(at: 1, every: 1)], do: Stamp((decal: (1, 1, 1)))),
        ]",
    );
    scene.seek(3.5).unwrap();
    let [_, first, second, third] = places(scene)[..] else { panic!("{:?}", places(scene)) };
    assert_close(vec3(first.y, second.y, third.y), vec3(2.0, 0.0, -2.0));
}

#[test]
fn select_takes_the_first_of_a_name_with_its_children_once_it_is_there() {
    let disc = "shape: Disc(radius: 1)";
    let scene = &mut scene(&format!(
        r#"entities: [
            ({disc}),
            (name: "twin", {disc}, copies: Ring(count: 2, radius: 3), children: [({disc}), (children: [({disc})])]),
            (name: "twin", {disc}),
        ],
        actions: [
            (on: [Time(at: 1)], do: Select("twin")),
            (on: [Time(at: 2, every: 2)], do: Select("late")),
            (on: [Time(at: 3, every: 0.5)], do: Spawn((name: "late", {disc}))),
        ]"#
    ));
    for (time, expected) in [(1.0, &[1, 2, 3][..]), (2.0, &[]), (4.0, &[8])] {
        scene.seek(time).unwrap();
        let slots = scene.world.selected().iter().map(|&it| scene.world.ecs.get::<&Drawable>(it).unwrap().slot);
        assert_eq!(Vec::from_iter(slots), expected, "at {time} s");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn actions_come_in_the_order_of_their_times_and_then_of_the_file(
        cues in vec((0..12_u32, proptest::option::of(1..5_u32), 0..12_u32), 1..8),
    ) {
        const END: u32 = 20;
        let (mut text, mut expected) = (String::new(), Vec::new());
        for (action, &(at, every, span)) in cues.iter().enumerate() {
            let repeats = every.map(|every| format!(", every: {every}, until: {}", at + span));
            text += &format!("(on: [Time(at: {at}{})], do: Set({{}})),", repeats.unwrap_or_default());
            let times = (at..=END.min(at + span)).step_by(every.unwrap_or(u32::MAX) as usize);
            expected.extend(times.map(|time| (time, action)));
        }
        expected.sort_unstable();
        let mut director = Director::new(&scene(&format!("actions: [{text}]")).description);
        let foreseen: u64 = director.forecast(END.into()).map(|(.., count)| count).sum();
        let found = std::iter::from_fn(|| director.next_due(END.into())).map(|(action, time)| (time as u32, action));
        prop_assert_eq!(foreseen as usize, expected.len());
        prop_assert_eq!(Vec::from_iter(found), expected);
    }

    /// What is there from the start is tested one by one, and what is spawned through a tree.
    #[test]
    fn a_ray_meets_what_was_spawned_as_it_meets_what_was_always_there(
        seed in 0..1000,
        shape in select(&["Box(size: (1, 0.4, 0.7))", "Plane(size: (1, 1))"][..]),
        points in vec((-3.0..3.0_f32, -3.0..3.0_f32), 20),
    ) {
        let heap = format!("(shape: {shape}, copies: Scatter(count: 60, radius: (0, 3), height: 4, seed: {seed}))");
        let lid = "(position: (0, 2, 0), shape: Disc(radius: 2))";
        let from_the_start = scene(&format!("entities: [{lid}, {heap}]"));
        let spawned = scene(&format!("entities: [{lid}], actions: [(on: [Time(at: 0)], do: Spawn({heap}))]"));
        for (x, z) in points {
            prop_assert_eq!(height_under(&spawned, x, z), height_under(&from_the_start, x, z));
        }
    }
}
