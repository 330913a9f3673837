//! The tree as text.

use rustpython_parser::ast::Stmt;

const WIDTH: usize = 100;
/// Keeps the text linear in the size of the tree.
const MAX_INDENT: usize = 40;

/// The `Debug` form of each statement, with a line for each part of a group that is too long for one.
pub fn dump(body: &[Stmt]) -> String {
    let mut out = String::new();
    for statement in body {
        let flat = format!("{statement:?}");
        let marks = punctuation(&flat);
        let mut broken = vec![false; marks.len()];
        let mut open = Vec::new();
        for (index, &(at, mark)) in marks.iter().enumerate() {
            if matches!(mark, b'{' | b'[') {
                open.push(index);
            } else if let (b'}' | b']', Some(&start)) = (mark, open.last()) {
                open.pop();
                broken[start] = at - marks[start].0 > WIDTH;
            }
        }
        let (mut groups, mut written) = (Vec::new(), 0);
        for (&(at, mark), is_broken) in marks.iter().zip(broken) {
            let line_end = match mark {
                b'{' | b'[' => {
                    groups.push(is_broken);
                    is_broken.then_some(at + 1)
                }
                b',' => (groups.last() == Some(&true)).then_some(at + 1),
                _ => (groups.pop() == Some(true)).then_some(at),
            };
            if let Some(end) = line_end {
                out += flat[written..end].trim();
                out.push('\n');
                out += &"  ".repeat(groups.len().min(MAX_INDENT));
                written = end;
            }
        }
        out += flat[written..].trim();
        out.push('\n');
    }
    out
}

/// The braces, square brackets and commas outside quotes.
fn punctuation(text: &str) -> Vec<(usize, u8)> {
    let (mut quoted, mut escaped) = (false, false);
    let is_mark = |&(_, byte): &(usize, u8)| {
        quoted ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        !quoted && b"{}[],".contains(&byte)
    };
    text.bytes().enumerate().filter(is_mark).collect()
}
