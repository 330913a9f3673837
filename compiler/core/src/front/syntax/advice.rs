//! Names the cause of a syntax error that comes from Python 2, a word processor or pasting.

use crate::Diagnostic;

pub fn added_to(diagnostic: Diagnostic) -> Diagnostic {
    let advice = diagnostic.excerpt.as_ref().filter(|_| diagnostic.help.is_none()).and_then(|excerpt| {
        let (before, after) = excerpt.source.split_at(excerpt.bytes.start);
        let line = excerpt.source[before.rfind('\n').map_or(0, |end| end + 1)..].lines().next()?.trim_start();
        pasted(line, after).map(String::from).or_else(|| {
            let modern = python_2(&diagnostic.title, line, before, after)?;
            Some(format!("this looks like Python 2; in Python 3, write {modern}"))
        })
    });
    Diagnostic { help: diagnostic.help.or(advice), ..diagnostic }
}

fn pasted(line: &str, after: &str) -> Option<&'static str> {
    Some(match after.chars().next() {
        Some('“' | '”' | '„' | '‘' | '’' | '‚' | '«' | '»') => {
            "this is a typographic quote; use a plain \" or '"
        }
        Some('–' | '—' | '−') => "this is a typographic dash; use a plain -",
        Some('\u{a0}') => "this is a no-break space; use a plain one",
        Some('\u{feff}') => "this byte order mark may come from joining files; remove it",
        _ if line.starts_with(">>>") => "remove the interactive prompts, `>>>` and `...`",
        _ if line.starts_with("```") => "remove the Markdown fence",
        _ => return None,
    })
}

fn python_2(title: &str, line: &str, before: &str, after: &str) -> Option<&'static str> {
    let is_number = after.starts_with(|c: char| c.is_ascii_digit());
    Some(match () {
        () if title.starts_with("Missing parentheses in call to 'print'") => "`print(x)`",
        () if before.ends_with('<') && after.starts_with('>') => "`!=` for `<>`",
        () if after.starts_with('`') => "`repr(x)` for backquotes",
        () if line.starts_with("raise ") && after.starts_with(',') => "`raise Error(message)`",
        () if before.ends_with("ur") && after.starts_with(['"', '\'']) => "the prefix `r` for `ur`",
        () if is_number && after[1..].starts_with(['L', 'l']) => "the number without its `L`",
        () => return None,
    })
}
