//! Compiles Python's regular expressions. It neither allocates nor recurses.

mod groups;
mod guards;
pub mod program;
mod repeats;
mod sets;
mod tokens;

use program::{header, op};

/// The values of `re.RegexFlag`, and one of our own.
pub mod flag {
    pub const IGNORECASE: u32 = 2;
    pub const LOCALE: u32 = 4;
    pub const MULTILINE: u32 = 8;
    pub const DOTALL: u32 = 16;
    pub const UNICODE: u32 = 32;
    pub const VERBOSE: u32 = 64;
    pub const ASCII: u32 = 256;
    /// The pattern is a `bytes`.
    pub const BYTES: u32 = 512;
    pub(super) const ALPHABETS: u32 = ASCII | LOCALE | UNICODE;
}

/// What the caller should raise. `re/_compiling.py` has the same numbers.
#[derive(Clone, Copy)]
pub enum Fault {
    Syntax = 1,
    /// A `PatternError` that has no position.
    Unplaced,
    Value,
    Overflow,
    /// A `\N{name}` for which `Source::named` has no character left.
    Name,
    /// Compile again with a longer `Workspace::code`.
    Full,
}

#[derive(Clone, Copy)]
pub struct Error {
    pub fault: Fault,
    /// `%s` stands for the quoted part of the pattern, `%r` for its `repr`, `%d` for its value as a number,
    /// `%1` and `%2` for the numbers, and `%t` for the part of the pattern between them.
    pub message: &'static str,
    pub position: u32,
    pub quoted: Span,
    pub numbers: [u32; 2],
}

#[derive(Clone, Copy, Default)]
pub struct Span {
    pub start: u32,
    pub stop: u32,
}

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub pattern: &'a [u32],
    pub flags: u32,
    /// The characters that the `\N{name}` escapes stand for, in order.
    pub named: &'a [u32],
}

/// `levels` and `captures` need `Source::most_groups` items each.
pub struct Workspace<'a> {
    pub code: &'a mut [u32],
    pub levels: &'a mut [Level],
    pub captures: &'a mut [Capture],
}

/// How many characters something can match.
#[derive(Clone, Copy, Default)]
struct Width {
    least: u64,
    most: u64,
}

impl Width {
    const ZERO: Self = Self { least: 0, most: 0 };
    const ONE: Self = Self { least: 1, most: 1 };

    fn then(self, other: Self) -> Self {
        Self { least: self.least.saturating_add(other.least), most: self.most.saturating_add(other.most) }
    }

    fn or(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Capture {
    name: Span,
    width: Width,
    is_closed: bool,
}

/// The whole pattern, or a parenthesis that is open.
#[derive(Clone, Copy, Default)]
pub struct Level {
    kind: groups::Kind,
    flags: u32,
    /// In the pattern.
    opened_at: u32,
    /// A capture's number, or an assertion's register.
    number: u32,
    /// In the code: where the group starts, and where its current alternative does.
    start: usize,
    branch: usize,
    /// The last `JUMP` that ends an alternative, or 0. Each holds the place of the one before.
    exits: usize,
    /// Of the alternatives before the current one.
    earlier: Width,
    /// Of the current alternative, without `Compiler::item`.
    width: Width,
}

/// The last thing parsed, to which a quantifier would apply.
#[derive(Clone, Copy, PartialEq)]
enum Item {
    Nothing,
    Anchor,
    Repeatable,
    Repeated,
}

/// Details are in `Compiler::error`, which keeps results in registers.
struct Failed;

type Step<T = ()> = Result<T, Failed>;

struct Compiler<'a> {
    source: Source<'a>,
    at: u32,
    code: &'a mut [u32],
    length: usize,
    level: Level,
    outer: &'a mut [Level],
    depth: usize,
    captures: &'a mut [Capture],
    /// The number of groups so far, with group 0.
    groups: u32,
    /// Loops and assertions count their registers from the end of the groups'.
    registers: u32,
    item: Item,
    item_start: usize,
    item_width: Width,
    /// `groups` when the outermost look-behind that is open began, or 0.
    groups_before_behind: u32,
    has_references: bool,
    /// Reported only if the syntax is right.
    behind_error: Option<&'static str>,
    /// The number of groups in the whole pattern, once a first pass has found a condition that exceeds it.
    known_groups: u32,
    highest_condition: u32,
    error: Error,
}

/// No token adds more words than this.
const TOKEN_WORDS: usize = 32;

impl Source<'_> {
    pub fn most_groups(&self) -> usize {
        self.pattern.iter().filter(|&&point| point == u32::from(b'(')).count() + 1
    }

    /// A length for `Workspace::code` that is usually enough.
    pub fn likely_words(&self) -> usize {
        self.pattern.len().saturating_mul(6).saturating_add(4 * TOKEN_WORDS)
    }
}

/// Gives the length of the program, which is at the start of `work.code`.
pub fn compile(mut source: Source, work: &mut Workspace) -> Result<usize, Error> {
    let backslashes = source.pattern.iter().rev().take_while(|&&point| point == u32::from(b'\\')).count();
    let is_cut_short = backslashes % 2 == 1;
    source.pattern = &source.pattern[..source.pattern.len() - usize::from(is_cut_short)];
    let mut known_groups = u32::MAX;
    loop {
        let mut compiler = Compiler::new(source, work, known_groups);
        let parsed = compiler.parse();
        // CPython reads one token ahead, so it meets a last backslash before it judges the token before.
        if is_cut_short && compiler.peek() == tokens::END {
            compiler.fail("bad escape (end of pattern)", compiler.at);
        } else if parsed.is_ok() && compiler.highest_condition >= compiler.groups {
            known_groups = compiler.groups;
            continue;
        } else if parsed.is_ok() && compiler.finish().is_ok() {
            return Ok(compiler.length);
        }
        return Err(compiler.error);
    }
}

impl<'a> Compiler<'a> {
    fn new(source: Source<'a>, work: &'a mut Workspace, known_groups: u32) -> Self {
        let start = header::SIZE;
        Self {
            source,
            at: 0,
            code: work.code,
            length: start,
            level: Level { flags: source.flags, start, branch: start, ..Level::default() },
            outer: work.levels,
            depth: 0,
            captures: work.captures,
            groups: 1,
            registers: 2 * source.most_groups() as u32,
            item: Item::Nothing,
            item_start: start,
            item_width: Width::ZERO,
            groups_before_behind: 0,
            has_references: false,
            behind_error: None,
            known_groups,
            highest_condition: 0,
            error: Error { fault: Fault::Syntax, message: "", position: 0, quoted: Span::default(), numbers: [0; 2] },
        }
    }

    fn parse(&mut self) -> Step {
        loop {
            self.reserve()?;
            let start = self.at;
            let token = self.peek();
            if token == tokens::END || token == u32::from(b')') && self.depth == 0 {
                break;
            }
            self.advance();
            let is_verbose = self.has(flag::VERBOSE);
            match u8::try_from(token).unwrap_or(0) {
                b' ' | b'\t'..=b'\r' if is_verbose => {}
                b'#' if is_verbose => while !matches!(self.advance(), tokens::END | 0x0a) {},
                b'|' => self.next_alternative(start)?,
                b'(' => self.open_group(start)?,
                b')' => self.close_group(),
                b'[' => self.bracketed_set(start)?,
                b'.' => self.any_character(),
                b'^' => self.anchor(if self.has(flag::MULTILINE) { op::LINE_START } else { op::TEXT_START }),
                b'$' => self.anchor(if self.has(flag::MULTILINE) { op::LINE_END } else { op::LAST_LINE_END }),
                b'?' => self.repeat(start, 0, 1)?,
                b'*' => self.repeat(start, 0, program::UNLIMITED)?,
                b'+' => self.repeat(start, 1, program::UNLIMITED)?,
                b'{' => self.counted_repeat(start)?,
                _ if token & tokens::ESCAPED != 0 => self.escape(token ^ tokens::ESCAPED, start)?,
                _ => self.literal(token),
            }
        }
        if self.depth != 0 {
            return Err(self.fail("missing ), unterminated subpattern", self.level.opened_at));
        }
        self.check_alphabet()?;
        if self.peek() != tokens::END {
            return Err(self.fail("unbalanced parenthesis", self.at));
        }
        Ok(())
    }

    fn check_alphabet(&mut self) -> Step {
        let message = match (self.has(flag::BYTES), self.has(flag::LOCALE), self.has(flag::UNICODE)) {
            (false, true, _) => "cannot use LOCALE flag with a str pattern",
            (false, _, true) if self.has(flag::ASCII) => "ASCII and UNICODE flags are incompatible",
            (true, _, true) => "cannot use UNICODE flag with a bytes pattern",
            (true, true, _) if self.has(flag::ASCII) => "ASCII and LOCALE flags are incompatible",
            _ => return Ok(()),
        };
        Err(self.fail_as(Fault::Value, message))
    }

    fn finish(&mut self) -> Step {
        if let Some(message) = self.behind_error {
            return Err(self.fail_as(Fault::Unplaced, message));
        }
        self.join_alternatives();
        self.emit(op::MATCH, 0);
        self.code[header::STATUS] = 0;
        self.code[header::FLAGS] = self.level.flags & !flag::BYTES | if self.is_unicode() { flag::UNICODE } else { 0 };
        self.code[header::GROUPS] = self.groups - 1;
        self.code[header::REGISTERS] = self.registers;
        self.code[header::NAMES] = self.length as u32;
        guards::fill(&mut self.code[..self.length], self.has_references);
        for number in 1..self.groups {
            let name = self.captures[number as usize].name;
            if name.stop != 0 {
                self.reserve()?;
                self.extend(&[number, name.start, name.stop]);
            }
        }
        Ok(())
    }

    fn has(&self, flag: u32) -> bool {
        self.level.flags & flag != 0
    }

    fn is_unicode(&self) -> bool {
        !self.has(flag::BYTES | flag::ASCII)
    }

    #[inline(never)]
    fn fail(&mut self, message: &'static str, position: u32) -> Failed {
        self.error.position = position;
        self.fail_as(Fault::Syntax, message)
    }

    /// The message quotes the pattern from `start` to the cursor.
    #[inline(never)]
    fn fail_quoting(&mut self, message: &'static str, start: u32) -> Failed {
        self.error.quoted = Span { start, stop: self.at };
        self.fail(message, start)
    }

    fn fail_as(&mut self, fault: Fault, message: &'static str) -> Failed {
        (self.error.fault, self.error.message) = (fault, message);
        Failed
    }

    fn reserve(&mut self) -> Step {
        if self.length.max(self.registers as usize) > program::MOST_WORDS {
            return Err(self.fail_as(Fault::Overflow, "regular expression code size limit exceeded"));
        }
        if self.length + TOKEN_WORDS > self.code.len() { Err(self.fail_as(Fault::Full, "")) } else { Ok(()) }
    }

    #[inline(never)]
    fn insert(&mut self, place: usize, words: &[u32]) {
        self.code.copy_within(place..self.length, place + words.len());
        self.code[place..place + words.len()].copy_from_slice(words);
        self.length += words.len();
    }

    fn extend(&mut self, words: &[u32]) {
        self.insert(self.length, words);
    }

    #[inline(never)]
    fn emit(&mut self, op: u32, argument: u32) {
        self.extend(&[program::word(op, argument)]);
    }

    /// Makes the op at `place` lead to `target`.
    #[inline(never)]
    fn aim(&mut self, place: usize, target: usize) {
        self.code[place] = program::word(program::op_of(self.code[place]), target.wrapping_sub(place) as u32);
    }

    fn new_registers(&mut self) -> u32 {
        self.registers += 2;
        self.registers - 2
    }

    /// Call this before emitting an item's code.
    #[inline(never)]
    fn begin_item(&mut self, item: Item, width: Width) {
        self.level.width = self.level.width.then(self.item_width);
        (self.item, self.item_start, self.item_width) = (item, self.length, width);
    }

    fn anchor(&mut self, op: u32) {
        self.begin_item(Item::Anchor, Width::ZERO);
        self.emit(op, self.is_unicode().into());
    }
}
