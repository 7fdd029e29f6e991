//! What frames cost: the plot, and the page of counts and passes.

use egui::{Align, Mesh, Rect, Ui, pos2};

use super::style::{self, ACCENT, BODY, BRIGHT, CODE, DIM_ACCENT, FAINT, ROUNDING, SMALL, TEXT, WELL};
use crate::render::{PLOTTED_FRAMES, Readings};

const LINE: f32 = 16.0;

/// A bar for each frame, the newest on the right.
pub fn plot(ui: &Ui, place: Rect, milliseconds: &[f64]) {
    ui.painter().rect_filled(place, ROUNDING, WELL);
    let top = round_above(milliseconds.iter().copied().fold(0.0, f64::max));
    let (inside, mut bars) = (place.shrink(2.0), Mesh::default());
    let step = inside.width() / PLOTTED_FRAMES as f32;
    for (age, time) in milliseconds.iter().rev().enumerate() {
        let right = inside.right() - age as f32 * step;
        let crest = inside.bottom() - inside.height() * (time / top) as f32;
        let bar = Rect::from_min_max(pos2(right - step, crest), pos2(right, inside.bottom()));
        bars.add_colored_rect(bar, DIM_ACCENT);
        bars.add_colored_rect(bar.with_max_y(crest + 1.0), ACCENT);
    }
    ui.painter().add(bars);
    let corner = style::inset(place).with_max_y(place.top() + LINE);
    style::text(ui, corner, Align::Min, format!("{top} ms"), SMALL, FAINT);
}

pub fn show(ui: &mut Ui, readings: &Readings) {
    let (times, counts) = (&readings.times, readings.counts.unwrap_or_default());
    let gpu = times.passes.iter().map(|pass| pass.gpu_ms).sum::<f64>();
    let slowest = times.passes.iter().map(|pass| pass.gpu_ms).fold(f64::MIN_POSITIVE, f64::max);
    let figures = [
        [("GPU", format!("{gpu:.2} ms")), ("Triangles", grouped(counts.triangles))],
        [("CPU", format!("{:.2} ms", times.cpu)), ("Instances", grouped(counts.instances))],
        [("Overlay", format!("{:.2} ms", times.overlay_cpu)), ("Particles", grouped(counts.particles_alive))],
        [("Memory", bytes(readings.gpu_memory_bytes)), ("Draws", grouped(counts.draw_calls))],
        [("Uploads", bytes(counts.upload_bytes)), ("Passes", times.passes.len().to_string())],
    ];
    for pair in figures {
        let (left, right) = style::strip(ui, LINE).split_left_right_at_fraction(0.5);
        for (place, (name, value)) in [left, right].map(style::inset).into_iter().zip(pair) {
            style::text(ui, place, Align::Min, name, BODY, FAINT);
            style::text(ui, place, Align::Max, value, CODE, BRIGHT);
        }
    }
    style::heading(ui, &format!("Milliseconds on {}", readings.device));
    style::list(ui, "passes", LINE, &times.passes, |ui, pass| {
        let place = style::strip(ui, LINE);
        let bar = place.with_max_x(place.left() + place.width() * (pass.gpu_ms / slowest) as f32);
        ui.painter().rect_filled(bar, 0, DIM_ACCENT);
        style::text(ui, style::inset(place), Align::Min, &pass.name, CODE, TEXT);
        style::text(ui, style::inset(place), Align::Max, format!("{:.2}", pass.gpu_ms), CODE, BRIGHT);
    });
}

/// The first of 1, 2, 5, 10, 20 and so on that is not less.
fn round_above(value: f64) -> f64 {
    let decade = 10f64.powf(value.max(1.0).log10().floor());
    [1.0, 2.0, 5.0].map(|step| step * decade).into_iter().find(|round| *round >= value).unwrap_or(10.0 * decade)
}

fn grouped(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

fn bytes(count: u64) -> String {
    let (unit, size) = if count < 1 << 20 { ("KiB", 1 << 10) } else { ("MiB", 1 << 20) };
    format!("{:.1} {unit}", count as f64 / f64::from(size))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_easy_to_read() {
        assert_eq!([0.0, 1.0, 16.7, 20.0, 51.0].map(round_above), [1.0, 1.0, 20.0, 20.0, 100.0]);
        assert_eq!([999, 1000, 12_003_040].map(grouped), ["999", "1,000", "12,003,040"]);
        assert_eq!([512, 3 << 19].map(bytes), ["0.5 KiB", "1.5 MiB"]);
    }
}
