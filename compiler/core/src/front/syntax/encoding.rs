//! A source file's bytes to its text, as PEP 263 has it.

use super::File;
use crate::{Diagnostic, Source};

/// The characters that Windows-1252 has where Latin-1 has controls, from 0x80.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
const MAX_MEBIBYTES: usize = 16;
const BOM: &[u8] = "\u{feff}".as_bytes();
const SAVE_AS_UTF_8: &str = "save the file as UTF-8";

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Utf8,
    Ascii,
    Latin1,
    Windows1252,
    Other,
}

impl Encoding {
    fn named(name: &str) -> Self {
        // Emacs adds the kind of line ending, as in `latin-1-unix`.
        let is = |stem| name.strip_prefix(stem).is_some_and(|rest: &str| rest.is_empty() || rest.starts_with('-'));
        match name {
            "utf8" | "utf" | "u8" | "cp65001" => Self::Utf8,
            "ascii" | "us-ascii" => Self::Ascii,
            "latin" | "latin1" | "l1" | "iso8859-1" | "8859" | "cp819" => Self::Latin1,
            "cp1252" | "windows-1252" | "1252" => Self::Windows1252,
            _ if is("utf-8") => Self::Utf8,
            _ if is("latin-1") || is("iso-8859-1") || is("iso-latin-1") => Self::Latin1,
            _ => Self::Other,
        }
    }
}

pub fn decode(Source { name, bytes }: &Source) -> Result<File, Diagnostic> {
    if bytes.len() > MAX_MEBIBYTES << 20 {
        let title = format!("{name} is larger than {MAX_MEBIBYTES} MiB, the limit for a source file");
        return Err(Diagnostic::unsupported(title).help("keep data in a file that the program reads"));
    }
    match bytes[..] {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => return Err(wide(name, "UTF-32")),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..0x80, 0, 1..0x80, 0, ..] | [0, 1..0x80, 0, 1..0x80, ..] => {
            return Err(wide(name, "UTF-16"));
        }
        [_, _, b'\r', b'\n', 0..4, 0, 0, 0, ..] => {
            return Err(Diagnostic::invalid(format!("{name} holds bytecode")).help("give the .py file instead"));
        }
        _ => {}
    }
    // Marks a byte, in a copy of the file that can be shown.
    let refuse = |at: usize, diagnostic: Diagnostic| {
        let at = File::new(name, &String::from_utf8_lossy(&bytes[..at])).text.len();
        Err(File::new(name, &String::from_utf8_lossy(bytes)).mark(diagnostic, at..at + 1).help(SAVE_AS_UTF_8))
    };
    let declared = declared_encoding(bytes.strip_prefix(BOM).unwrap_or(bytes)).unwrap_or("utf-8".into());
    let text = match (Encoding::named(&declared), bytes.iter().position(|byte| !byte.is_ascii())) {
        (Encoding::Utf8, _) | (_, None) => match str::from_utf8(bytes) {
            Ok(text) => text.into(),
            Err(error) => {
                let title = "the file is not valid UTF-8, and declares no other encoding";
                return refuse(error.valid_up_to(), Diagnostic::invalid(title));
            }
        },
        _ if bytes.starts_with(BOM) => {
            return refuse(0, Diagnostic::invalid(format!("encoding problem: {declared} with BOM")));
        }
        (Encoding::Latin1, _) => bytes.iter().copied().map(char::from).collect(),
        (Encoding::Windows1252, _) => {
            let special = |byte: u8| WINDOWS_1252.chars().nth(byte.checked_sub(0x80)?.into());
            bytes.iter().map(|&byte| special(byte).unwrap_or(byte.into())).collect::<String>()
        }
        (Encoding::Ascii, Some(at)) => {
            return refuse(at, Diagnostic::invalid("the file declares that it is ASCII, but is not"));
        }
        (Encoding::Other, Some(at)) => {
            return refuse(at, Diagnostic::unsupported(format!("the source encoding `{declared}` is not supported")));
        }
    };
    Ok(File::new(name, &text))
}

fn wide(name: &str, encoding: &str) -> Diagnostic {
    Diagnostic::invalid(format!("{name} is {encoding} text, which Python cannot read")).help(SAVE_AS_UTF_8)
}

/// The name in a `# coding: name` comment on one of the first two lines.
fn declared_encoding(bytes: &[u8]) -> Option<String> {
    let lines = bytes.split(|&byte| byte == b'\n');
    let lines = lines.flat_map(|line| line.strip_suffix(b"\r").unwrap_or(line).split(|&byte| byte == b'\r'));
    let lines = lines.take(2).map(String::from_utf8_lossy);
    lines.take_while(|line| line.trim().is_empty() || line.trim_start().starts_with('#')).find_map(|line| {
        line.split("coding").skip(1).find_map(|rest| {
            let rest = rest.strip_prefix([':', '='])?.trim_start();
            let name = rest.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c)).next()?;
            Some(name.to_ascii_lowercase().replace('_', "-")).filter(|name| !name.is_empty())
        })
    })
}
