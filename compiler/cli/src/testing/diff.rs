//! Shows where the two sides of a failed `==` differ. As in pytest, `-` is the right side and `+` the left.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

const CONTEXT_LINES: usize = 3;
const MAX_LINES: usize = 60;
/// Of a changed line, this much is shown on each side of its first difference.
const MARGIN: usize = 60;
/// Reprs this short can be compared by eye.
const SHORT_REPR: usize = 30;
/// After this, the diff is valid but longer than it need be.
const PATIENCE: Duration = Duration::from_secs(1);

pub fn of_texts(left: &str, right: &str) -> String {
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(right, left);
    let mut lines = Vec::new();
    for group in diff.grouped_ops(CONTEXT_LINES) {
        lines.extend(group.first().filter(|op| op.old_range().start > 0).map(|_| "  ...".to_string()));
        for op in group {
            let changes: Vec<_> = diff.iter_changes(&op).map(|change| (change.tag(), change.value())).collect();
            if let [(ChangeTag::Delete, old), (ChangeTag::Insert, new)] = changes[..] {
                lines.extend(changed_line(old, new));
            } else {
                lines.extend(changes.iter().map(|(tag, line)| format!("{tag} {}", excerpt(&visible(line, false), 0))));
            }
        }
    }
    if lines.len() > MAX_LINES {
        let left_out = lines.split_off(MAX_LINES).len();
        lines.push(format!("... and {left_out} more lines"));
    }
    lines.iter().fold(String::new(), |text, line| text + "\n" + line)
}

fn visible(line: &str, with_end: bool) -> Vec<char> {
    let line = if with_end { line } else { line.trim_end_matches('\n') };
    line.chars().flat_map(|c| if c.is_control() { c.escape_default().collect() } else { vec![c] }).collect()
}

fn excerpt(line: &[char], start: usize) -> String {
    let shown: String = line.iter().skip(start).take(2 * MARGIN).collect();
    format!("{}{shown}{}", if start > 0 { "..." } else { "" }, if line.len() > start + 2 * MARGIN { "..." } else { "" })
}

/// Both versions of a line, and a mark under the first difference.
fn changed_line(old: &str, new: &str) -> [String; 3] {
    let with_end = old.ends_with('\n') != new.ends_with('\n');
    let (old, new) = (visible(old, with_end), visible(new, with_end));
    let same = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let start = same.saturating_sub(MARGIN);
    let column = same - start + if start > 0 { "...".len() } else { 0 };
    [format!("- {}", excerpt(&old, start)), format!("+ {}", excerpt(&new, start)), format!("? {:column$}^", "")]
}

pub fn of_reprs(left: &str, right: &str) -> String {
    let (left_lines, right_lines) = (one_item_a_line(left), one_item_a_line(right));
    if left.len().max(right.len()) <= SHORT_REPR || (left_lines == left && right_lines == right) {
        return String::new();
    }
    format!("\nFull diff:{}", of_texts(&left_lines, &right_lines))
}

fn one_item_a_line(repr: &str) -> String {
    let (mut text, mut depth, mut quote) = (String::new(), 0_usize, None);
    let new_line = |text: &mut String, depth: usize| text.extend(["\n", &"    ".repeat(depth.min(MAX_LINES))]);
    let mut chars = repr.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\\' if quote.is_some() => text.extend([Some(c), chars.next()].into_iter().flatten()),
            '"' | '\'' if quote.is_none_or(|open| open == c) => {
                quote = quote.xor(Some(c));
                text.push(c);
            }
            _ if quote.is_some() => text.push(c),
            '(' | '[' | '{' => {
                text.push(c);
                match chars.next_if(|next| ")]}".contains(*next)) {
                    Some(close) => text.push(close),
                    None => {
                        depth += 1;
                        new_line(&mut text, depth);
                    }
                }
            }
            ')' | ']' | '}' if depth > 0 => {
                depth -= 1;
                text.extend((!text.ends_with(',')).then_some(','));
                new_line(&mut text, depth);
                text.push(c);
            }
            ',' if depth > 0 && chars.next_if_eq(&' ').is_some() => {
                text.push(c);
                new_line(&mut text, depth);
            }
            _ => text.push(c),
        }
    }
    text
}
