//! The line that is being typed. It takes keys as they come and not once a frame, so that slow frames keep their order.

use winit::keyboard::NamedKey;

use super::completion::{candidates, common_start};

#[derive(Default)]
pub struct Prompt {
    pub before_caret: String,
    pub after_caret: String,
    /// What the last Tab could not decide between.
    pub choices: Vec<String>,
    history: Vec<String>,
    /// How many lines back the history has been walked, and the line that was left for it.
    recalled: Option<(usize, String)>,
}

impl Prompt {
    pub fn insert(&mut self, text: &str) {
        self.before_caret.extend(text.chars().filter(|character| !character.is_control()));
    }

    /// Returns the line that Enter finishes.
    pub fn edit(&mut self, key: NamedKey) -> Option<String> {
        let (before, after) = (&mut self.before_caret, &mut self.after_caret);
        match key {
            NamedKey::Space => before.push(' '),
            NamedKey::Backspace => drop(before.pop()),
            NamedKey::Delete if !after.is_empty() => drop(after.remove(0)),
            NamedKey::ArrowLeft => after.insert(0, before.pop()?),
            NamedKey::ArrowRight if !after.is_empty() => before.push(after.remove(0)),
            NamedKey::Home => after.insert_str(0, &std::mem::take(before)),
            NamedKey::End => before.push_str(&std::mem::take(after)),
            NamedKey::ArrowUp => self.recall(1),
            NamedKey::ArrowDown => self.recall(-1),
            NamedKey::Tab => self.complete(),
            NamedKey::Enter => return self.finish(),
            _ => {}
        }
        None
    }

    fn take_line(&mut self) -> String {
        self.choices.clear();
        std::mem::take(&mut self.before_caret) + &std::mem::take(&mut self.after_caret)
    }

    fn finish(&mut self) -> Option<String> {
        self.recalled = None;
        let line = Some(self.take_line().trim().to_owned()).filter(|line| !line.is_empty())?;
        if self.history.last() != Some(&line) {
            self.history.push(line.clone());
        }
        Some(line)
    }

    fn recall(&mut self, step: isize) {
        let line = self.take_line();
        let (depth, draft) = self.recalled.take().unwrap_or((0, line));
        match depth.saturating_add_signed(step).min(self.history.len()) {
            0 => self.before_caret = draft,
            depth => {
                self.before_caret = self.history[self.history.len() - depth].clone();
                self.recalled = Some((depth, draft));
            }
        }
    }

    fn complete(&mut self) {
        let (typed, mut found) = candidates(&self.before_caret);
        let addition = common_start(&found).map_or("", |common| &common[typed.len()..]);
        self.before_caret.push_str(addition);
        if found.len() == 1 {
            found.clear();
        }
        self.choices = found;
    }
}
