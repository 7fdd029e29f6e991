//! The scene's tree. Only the rows in sight are laid out, and the list of open rows is made only when it changes.

use std::collections::HashSet;

use egui::{Align, Color32, Id, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::style::{self, ACCENT, BODY, BRIGHT, FAINT, ROW, TEXT, WARNING};
use crate::app::console::Arrangement;
use crate::scene::{Address, Row, RowKind, Scene};

const INDENT: f32 = 12.0;
const DEEPEST_INDENT: u32 = 12;
/// A scene with no more rows than this starts with all of them open.
const FEW_ROWS: usize = 16;

#[derive(Default)]
pub struct Tree {
    rows: Vec<Row>,
    made_for: Option<(u64, usize)>,
    /// Those that the user has opened or closed.
    toggled: HashSet<(Address, bool)>,
    /// The indices of the rows in the list, and the search that they were found by.
    listed: Option<(String, Vec<usize>)>,
    /// The selection that has been brought into sight.
    revealed: Option<Address>,
    pub lights: Vec<Address>,
}

impl Tree {
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, wanted: &str, height: f32) -> Option<Arrangement> {
        if self.made_for.replace(scene.outline_revision()) != self.made_for {
            (self.rows, self.listed) = (scene.outline(), None);
            self.lights = self.rows.iter().filter(|row| row.kind == RowKind::Light).map(|row| row.address).collect();
        }
        let (selected, mut list) = (scene.selected(), style::scrolling("tree").max_height(height));
        let is_new = !ui.is_sizing_pass() && std::mem::replace(&mut self.revealed, selected) != selected;
        let revealed = selected.filter(|_| is_new).and_then(|address| self.open_down_to(address));
        let listed = self.listed.take().filter(|(search, _)| search == wanted);
        let (search, listed) = listed.unwrap_or_else(|| (wanted.into(), self.list(scene, wanted)));
        ui.spacing_mut().item_spacing.y = 0.0;
        if let Some(place) = revealed.and_then(|index| listed.binary_search(&index).ok()) {
            list = list.vertical_scroll_offset((place as f32 * ROW - height / 2.0).max(0.0));
        }
        let (mut asked, mut toggled) = (None, None);
        list.show_rows(ui, ROW, listed.len(), |ui, places| {
            for &index in &listed[places] {
                match self.show_row(ui, scene, index, !wanted.is_empty()) {
                    Some(Click::Fold) => toggled = Some(index),
                    Some(Click::Ask(arrangement)) => asked = Some(arrangement),
                    None => {}
                }
            }
        });
        self.listed = Some((search, listed));
        toggled.into_iter().for_each(|index| self.toggle(index));
        // What is clicked is in sight already.
        if let Some(Arrangement::Select(address)) = asked {
            self.revealed = address;
        }
        asked
    }

    fn key(&self, index: usize) -> (Address, bool) {
        (self.rows[index].address, self.rows[index].kind == RowKind::Copies)
    }

    fn is_open(&self, index: usize) -> bool {
        let is_only_root =
            index == 0 && self.rows[0].kind != RowKind::Copies && self.rows[0].end + FEW_ROWS > self.rows.len();
        (self.rows.len() <= FEW_ROWS || is_only_root) != self.toggled.contains(&self.key(index))
    }

    fn toggle(&mut self, index: usize) {
        if !self.toggled.remove(&self.key(index)) {
            self.toggled.insert(self.key(index));
        }
        self.listed = None;
    }

    /// Returns its row.
    fn open_down_to(&mut self, address: Address) -> Option<usize> {
        let found = self.rows.iter().position(|row| row.address == address && row.kind != RowKind::Copies)?;
        for above in 0..found {
            if self.rows[above].end > found && !self.is_open(above) {
                self.toggle(above);
            }
        }
        Some(found)
    }

    /// A search shows what it finds, with the rows that hold those.
    fn list(&self, scene: &Scene, wanted: &str) -> Vec<usize> {
        if wanted.is_empty() {
            let next = |&index: &usize| Some(if self.is_open(index) { index + 1 } else { self.rows[index].end });
            let is_row = |index: &usize| *index < self.rows.len();
            return std::iter::successors(Some(0).filter(is_row), |index| next(index).filter(is_row)).collect();
        }
        let mut listed = Vec::new();
        for (index, row) in self.rows.iter().enumerate().rev() {
            let holds_one = listed.last().is_some_and(|&inner| inner < row.end);
            listed.extend((holds_one || scene.row_name(*row).to_lowercase().contains(wanted)).then_some(index));
        }
        listed.reverse();
        listed
    }

    fn show_row(&self, ui: &mut Ui, scene: &Scene, index: usize, is_searching: bool) -> Option<Click> {
        let row @ Row { address, kind, depth, end } = self.rows[index];
        let (is_object, has_rows) = (kind != RowKind::Copies, end > index + 1);
        let (is_selected, is_hidden) =
            (is_object && scene.selected() == Some(address), is_object && scene.is_hidden(address));
        let response = style::choice(ui, ROW, is_selected);
        let square = |left: f32| Rect::from_min_size(pos2(left, response.rect.top()), vec2(ROW, ROW));
        let fold = square(response.rect.left() + INDENT * depth.min(DEEPEST_INDENT) as f32);
        let (mark, eye) = (square(fold.right() - 6.0), square(response.rect.right() - ROW - 8.0));
        if has_rows {
            let tips = if is_searching || self.is_open(index) {
                [(-4.0, -2.0), (4.0, -2.0), (0.0, 3.0)]
            } else {
                [(-2.0, -4.0), (3.0, 0.0), (-2.0, 4.0)]
            };
            ui.painter().add(Shape::convex_polygon(
                tips.map(|it| fold.center() + it.into()).into(),
                FAINT,
                Stroke::NONE,
            ));
        }
        paint_kind(ui, mark, kind);
        let color = if is_hidden {
            FAINT
        } else if is_selected {
            BRIGHT
        } else {
            TEXT
        };
        style::text(
            ui,
            response.rect.with_min_x(mark.right()).with_max_x(eye.left()),
            Align::Min,
            scene.row_name(row),
            BODY,
            color,
        );
        let is_clicked = |place: Rect, name: &str| ui.interact(place, Id::new((name, index)), Sense::CLICK).clicked();
        if is_object {
            paint_eye(ui, eye, is_hidden);
        }
        match () {
            _ if has_rows && (is_clicked(fold, "fold") || (!is_object && response.clicked())) => Some(Click::Fold),
            _ if is_object && is_clicked(eye, "eye") => Some(Click::Ask(Arrangement::Hide(address, !is_hidden))),
            _ if is_selected && response.double_clicked() => Some(Click::Ask(Arrangement::Frame)),
            _ => response.clicked().then_some(Click::Ask(Arrangement::Select(Some(address)))),
        }
    }
}

enum Click {
    Fold,
    Ask(Arrangement),
}

fn paint_kind(ui: &Ui, place: Rect, kind: RowKind) {
    let (painter, middle) = (ui.painter(), place.center());
    let square = Rect::from_center_size(middle, vec2(7.0, 7.0));
    match kind {
        RowKind::Light => painter.circle_filled(middle, 4.0, WARNING),
        RowKind::Camera => painter.circle_stroke(middle, 3.5, Stroke::new(1.5, Color32::LIGHT_BLUE)),
        RowKind::Mesh => painter.rect_filled(square, 1, ACCENT),
        RowKind::Group | RowKind::Copies => {
            painter.rect_stroke(square, 1, Stroke::new(1.0, FAINT), egui::StrokeKind::Inside)
        }
    };
}

fn paint_eye(ui: &Ui, place: Rect, is_shut: bool) {
    let (painter, middle, stroke) = (ui.painter(), place.center(), Stroke::new(1.0, FAINT));
    painter.add(Shape::ellipse_stroke(middle, vec2(6.0, 3.5), stroke));
    match is_shut {
        true => painter.line_segment([middle + vec2(-6.0, 5.0), middle + vec2(6.0, -5.0)], Stroke::new(1.5, ACCENT)),
        false => painter.circle_filled(middle, 1.8, TEXT),
    };
}
