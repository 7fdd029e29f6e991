//! Refuses a scene file that parses, but says two things at once.

use std::collections::HashMap;

use super::syntax::DEEPEST_CHILD;
use super::{Node, Source, mistake};
use crate::asset::AssetError;

/// The place in the text, and the cause.
type Finding = Result<(), (usize, String)>;

impl Source {
    pub(super) fn check_contradictions(&self) -> Result<(), AssetError> {
        let root = Node::parse(&self.text);
        visit(&root, &root, 0).map_err(|(offset, cause)| self.error_at_offset(offset, &cause))
    }
}

fn visit(root: &Node, node: &Node, generations: usize) -> Finding {
    let refuse = |node: &Node, cause| Err((node.value_start(), cause));
    let generations = generations + usize::from(node.key == "children");
    if generations > DEEPEST_CHILD {
        return refuse(node, mistake::too_deep());
    }
    if node.source().starts_with('{') {
        check_names(root, node)?;
    } else if let Some(cone) = node.field("cone")
        && let [inner, outer] = numbers(cone)[..]
        && inner > outer
    {
        return refuse(cone, format!("`cone`: the inner angle comes first, as in `cone: ({outer}, {inner})`"));
    } else if let Some(point) = node.field("look_at").map(Node::content)
        && numbers(point) == node.field("position").map_or(vec![0.0; 3], numbers)
    {
        let cause = format!("`look_at: {}` is the entity's own `position`, so it gives no direction", point.source());
        match node.field("light").map(|light| light.content().head) {
            Some("Directional" | "Spot" | "Rectangle" | "Disc") => return refuse(point, cause),
            _ if numbers(point).is_empty() => {}
            _ => tracing::warn!("{cause}"),
        }
    } else if let Some((eye, target)) = node.field("eye").zip(node.field("target"))
        && numbers(eye) == numbers(target)
    {
        tracing::warn!("the camera's `target: {}` is its own `eye`, so it looks along -Z", target.source());
    }
    warn_of_likely_slips(node);
    node.items.iter().try_for_each(|item| visit(root, item, generations))
}

/// These are valid, and a stored file may mean them.
fn warn_of_likely_slips(node: &Node) {
    let number = |key| ron::from_str::<f64>(node.field(key)?.content().source()).ok();
    if node.head == "Time" && number("until").zip(number("at")).is_some_and(|(until, at)| until < at) {
        tracing::warn!("line {}: `{}` ends before it starts", node.line(), node.source());
    }
    let is_light = ["Directional", "Point", "Spot", "Rectangle", "Disc", "Sphere"].contains(&node.head);
    if let Some(color) = node.field(if is_light { "color" } else { "emissive" })
        && let Ok((red, green, blue)) = ron::from_str::<(u8, u8, u8)>(color.source())
        && red.max(green).max(blue) >= 100
    {
        let (line, key, value) = (color.line(), &color.key, color.source());
        let hex = format!("#{red:02x}{green:02x}{blue:02x}");
        tracing::warn!("line {line}: `{key}: {value}` is linear, with white at 1; for sRGB write {hex:?}");
    }
}

/// Saying the same twice does no harm, and nor do materials that nothing uses.
fn check_names(root: &Node, map: &Node) -> Finding {
    let mut known = HashMap::new();
    for item in &map.items {
        let Some(earlier) = known.insert(&item.key, item).filter(|earlier| !earlier.says_the_same(item)) else {
            continue;
        };
        let kind = if map.key == "materials" { "material" } else { "setting" };
        let cause = format!("the {kind} `{}` is given twice, first on line {}", item.key, earlier.line());
        if kind == "setting" || uses_material(root, &item.key) {
            return Err((item.value_start(), cause));
        }
        tracing::warn!("{cause}");
    }
    Ok(())
}

fn uses_material(node: &Node, name: &str) -> bool {
    let is_use = node.key == "material" && node.content().string().is_some_and(|it| it == name);
    is_use || node.items.iter().any(|item| uses_material(item, name))
}

fn numbers(node: &Node) -> Vec<f32> {
    node.items.iter().flat_map(|item| ron::from_str(item.source())).collect()
}
