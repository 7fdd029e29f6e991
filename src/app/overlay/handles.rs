//! What the inspector draws in the picture: the gizmo, and a mark to click on for each light.

use egui::{Area, Color32, Context, Id, LayerId, Painter, Pos2, Rect, Sense, Shape, Stroke, pos2, vec2};

use super::style::{BRIGHT, WARNING};
use crate::app::console::{Arrangement, Command};
use crate::app::gizmo::{CENTRE, Tool};
use crate::app::viewer::Viewer;
use crate::scene::Address;

const AXIS_COLORS: [Color32; 4] =
    [Color32::from_rgb(240, 84, 84), Color32::from_rgb(130, 214, 80), Color32::from_rgb(80, 150, 250), BRIGHT];
const SHADE: Color32 = Color32::from_black_alpha(150);
/// With more, the marks would hide the scene.
const MOST_MARKS: usize = 64;
const MARK_SIZE: f32 = 18.0;

pub fn show(context: &Context, room: Rect, viewer: &mut Viewer, lights: &[Address]) {
    let in_points = |pixel: glam::Vec2| pos2(pixel.x, pixel.y) / context.pixels_per_point();
    let (viewport, selected) = (viewer.viewport(), viewer.scene.selected());
    for &address in lights.iter().filter(|&&it| lights.len() <= MOST_MARKS && Some(it) != selected) {
        let place = viewer.scene.placed(address).and_then(|it| viewport.project(it.own.translation.into()));
        let place = place.map(|it| Rect::from_center_size(in_points(it), vec2(MARK_SIZE, MARK_SIZE)));
        if place.is_some_and(|place| room.contains_rect(place) && mark(context, place, address)) {
            viewer.commands.push_back(Command::Arrange(Arrangement::Select(Some(address))));
        }
    }
    let Some(gizmo) = viewer.gizmo() else { return };
    let painter = context.layer_painter(LayerId::background());
    let active = viewer.grip.as_ref().map(|grip| grip.handle).or_else(|| gizmo.handle_at(viewer.pointer));
    for (index, points) in gizmo.handles() {
        let points = Vec::from_iter(points.into_iter().map(in_points));
        let color = if active == Some(index) { WARNING } else { AXIS_COLORS[index] };
        if index == CENTRE {
            painter.circle(points[0], 5.0, color, Stroke::new(1.5, SHADE));
            continue;
        }
        painter.line(points.clone(), Stroke::new(5.0, SHADE));
        painter.line(points.clone(), Stroke::new(2.5, color));
        tip(&painter, gizmo.tool, [points[0], points[1]], color);
    }
}

fn tip(painter: &Painter, tool: Tool, [start, end]: [Pos2; 2], color: Color32) {
    let along = (end - start).normalized();
    let corners = match tool {
        Tool::Move => {
            vec![end + 9.0 * along, end - 4.0 * along - 5.5 * along.rot90(), end - 4.0 * along + 5.5 * along.rot90()]
        }
        Tool::Scale => [(-5.0, -5.0), (5.0, -5.0), (5.0, 5.0), (-5.0, 5.0)].map(|corner| end + corner.into()).into(),
        Tool::Rotate => return,
    };
    painter.add(Shape::convex_polygon(corners, color, Stroke::new(1.0, SHADE)));
}

/// Returns whether it was clicked.
fn mark(context: &Context, place: Rect, address: Address) -> bool {
    let shown = Area::new(Id::new(("light", address))).fixed_pos(place.min).fade_in(false).show(context, |ui| {
        let response = ui.allocate_response(place.size(), Sense::CLICK);
        ui.painter().circle(
            place.center(),
            7.0,
            SHADE,
            Stroke::new(1.0, if response.hovered() { BRIGHT } else { WARNING }),
        );
        ui.painter().circle_filled(place.center(), 3.0, WARNING);
        response.clicked()
    });
    shown.inner
}
