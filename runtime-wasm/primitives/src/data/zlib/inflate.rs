//! Decodes a stream in steps, each of which either completes or consumes nothing, so it can pause anywhere.

use super::{
    DISTANCE_CODES, END_OF_BLOCK, LENGTH_CODES, LENGTH_ORDER, LITERAL_CODES, MIN_MATCH, assign_codes, code_range,
    fixed_length, length_range,
};
use crate::data::{new_state, state_of};
use crate::memory;
use crate::text::Str;
use crate::value::Value;

/// Why decoding stopped. `zlib` has a message for each fault, in this order.
#[derive(Clone, Copy, PartialEq)]
enum Stop {
    Finished,
    NeedsInput,
    NeedsRoom,
    BlockType,
    StoredLength,
    TooManySymbols,
    LengthCode,
    Repeat,
    NoEndOfBlock,
    LiteralSet,
    DistanceSet,
    LiteralSymbol,
    DistanceSymbol,
    TooFarBack,
}

#[derive(Clone, Copy)]
#[repr(u8)]
enum Stage {
    #[expect(dead_code, reason = "a new state is all zeros")]
    Start = 0,
    StoredLength,
    Stored,
    Counts,
    LengthCode,
    Lengths,
    Symbols,
    Copy,
    BlockEnd,
}

/// For each pattern of `bits` bits, the symbol above four bits of length; 0 if no code starts so.
struct Table<const SIZE: usize> {
    bits: u32,
    entries: [u16; SIZE],
}

#[derive(Clone, Copy)]
struct Bits {
    value: u64,
    count: u32,
}

impl Bits {
    #[inline(always)]
    fn take(&mut self, count: u32) -> Result<u32, Stop> {
        self.count = self.count.checked_sub(count).ok_or(Stop::NeedsInput)?;
        let taken = self.value & ((1 << count) - 1);
        self.value >>= count;
        Ok(taken as u32)
    }

    /// A pattern that is no code gives a symbol that is out of range.
    #[inline(always)]
    fn symbol<const SIZE: usize>(&mut self, table: &Table<SIZE>) -> Result<usize, Stop> {
        let entry = table.entries[self.value as usize & ((1 << table.bits) - 1) & (SIZE - 1)];
        self.take(u32::from(entry & 15).max(1))?;
        Ok(if entry == 0 { usize::MAX } else { usize::from(entry >> 4) })
    }
}

/// Gives the length of the longest code. Only a code of one bit may leave patterns unused.
#[inline(never)]
fn fill_table(entries: &mut [u16], lengths: &[u8], may_be_lone: bool) -> Option<u32> {
    let longest = lengths.iter().copied().max().unwrap_or(0);
    let space: u32 = lengths.iter().filter(|&&length| length != 0).map(|length| 1 << (15 - length)).sum();
    if space != 1 << 15 && space != 0 && !(may_be_lone && longest == 1 && space < 1 << 15) {
        return None;
    }
    let mut codes = [0; 288];
    assign_codes(lengths, &mut codes);
    let entries = &mut entries[..1 << longest];
    entries.fill(0);
    for (symbol, (&length, code)) in lengths.iter().zip(codes).enumerate().filter(|&(_, (&length, _))| length != 0) {
        for entry in entries.iter_mut().skip(code.into()).step_by(1 << length) {
            *entry = (symbol as u16) << 4 | u16::from(length);
        }
    }
    Some(longest.into())
}

/// `zlib` reads the first two words.
#[repr(C)]
struct Inflater {
    read: usize,
    written: usize,
    bits: Bits,
    stage: Stage,
    is_last: bool,
    /// Of a stored block or a match.
    remaining: usize,
    distance: usize,
    literal_count: usize,
    distance_count: usize,
    listed_count: usize,
    known: usize,
    lengths: [u8; 320],
    length_table: Table<{ 1 << 7 }>,
    literals: Table<{ 1 << 15 }>,
    distances: Table<{ 1 << 15 }>,
}

impl Inflater {
    fn start_symbols(&mut self) -> Result<Stage, Stop> {
        let (literals, rest) = self.lengths.split_at(self.literal_count);
        if literals[END_OF_BLOCK] == 0 {
            return Err(Stop::NoEndOfBlock);
        }
        self.literals.bits = fill_table(&mut self.literals.entries, literals, true).ok_or(Stop::LiteralSet)?;
        let distances = &rest[..self.distance_count];
        self.distances.bits = fill_table(&mut self.distances.entries, distances, true).ok_or(Stop::DistanceSet)?;
        Ok(Stage::Symbols)
    }

    #[inline(never)]
    fn header_step(&mut self, bits: &mut Bits) -> Result<Stage, Stop> {
        match self.stage {
            Stage::StoredLength => {
                bits.take(bits.count & 7)?;
                let both = bits.take(32)?;
                self.remaining = both as usize & 0xffff;
                if both >> 16 == !both & 0xffff { Ok(Stage::Stored) } else { Err(Stop::StoredLength) }
            }
            Stage::Counts => {
                let counts = bits.take(14)? as usize;
                (self.literal_count, self.distance_count) = ((counts & 31) + 257, (counts >> 5 & 31) + 1);
                (self.listed_count, self.known, self.lengths) = ((counts >> 10) + 4, 0, [0; _]);
                let fits = self.literal_count <= LITERAL_CODES && self.distance_count <= DISTANCE_CODES;
                if fits { Ok(Stage::LengthCode) } else { Err(Stop::TooManySymbols) }
            }
            Stage::LengthCode if self.known < self.listed_count => {
                self.lengths[usize::from(LENGTH_ORDER[self.known])] = bits.take(3)? as u8;
                self.known += 1;
                Ok(Stage::LengthCode)
            }
            Stage::LengthCode => {
                let table = &mut self.length_table;
                table.bits =
                    fill_table(&mut table.entries, &self.lengths[..LENGTH_CODES], false).ok_or(Stop::LengthCode)?;
                self.known = 0;
                Ok(Stage::Lengths)
            }
            Stage::Lengths if self.known == self.literal_count + self.distance_count => self.start_symbols(),
            Stage::Lengths => {
                let (count, length) = match bits.symbol(&self.length_table)? {
                    16 => (bits.take(2)? + 3, *self.lengths.get(self.known.wrapping_sub(1)).ok_or(Stop::Repeat)?),
                    17 => (bits.take(3)? + 3, 0),
                    18 => (bits.take(7)? + 11, 0),
                    usize::MAX => (1, 0),
                    length => (1, length as u8),
                };
                let unknown = &mut self.lengths[self.known..self.literal_count + self.distance_count];
                unknown.get_mut(..count as usize).ok_or(Stop::Repeat)?.fill(length);
                self.known += count as usize;
                Ok(Stage::Lengths)
            }
            _ if self.is_last => Err(Stop::Finished),
            _ => {
                let header = bits.take(3)?;
                self.is_last = header & 1 != 0;
                match header >> 1 {
                    0 => Ok(Stage::StoredLength),
                    1 => {
                        self.lengths =
                            core::array::from_fn(|symbol| if symbol < 288 { fixed_length(symbol) } else { 5 });
                        (self.literal_count, self.distance_count) = (288, 32);
                        self.start_symbols()
                    }
                    2 => Ok(Stage::Counts),
                    _ => Err(Stop::BlockType),
                }
            }
        }
    }

    #[inline(always)]
    fn step(&mut self, bits: &mut Bits, out: &mut [u8]) -> Result<Stage, Stop> {
        let byte = match self.stage {
            Stage::Symbols => match bits.symbol(&self.literals)? {
                literal @ ..END_OF_BLOCK => literal as u8,
                END_OF_BLOCK => return Ok(Stage::BlockEnd),
                LITERAL_CODES.. => return Err(Stop::LiteralSymbol),
                symbol => {
                    let (least, extra) = length_range((symbol - END_OF_BLOCK - 1) as u32);
                    self.remaining = (least + bits.take(extra)?) as usize + MIN_MATCH;
                    let code @ ..DISTANCE_CODES = bits.symbol(&self.distances)? else {
                        return Err(Stop::DistanceSymbol);
                    };
                    let (least, extra) = code_range(code as u32, 1);
                    self.distance = (least + bits.take(extra)?) as usize + 1;
                    return Ok(Stage::Copy);
                }
            },
            Stage::Copy => {
                let source = self.written.checked_sub(self.distance).ok_or(Stop::TooFarBack)?;
                let count = self.remaining.min(out.len() - self.written);
                (0..count).for_each(|offset| out[self.written + offset] = out[source + offset]);
                self.written += count;
                self.remaining -= count;
                return if self.remaining == 0 { Ok(Stage::Symbols) } else { Err(Stop::NeedsRoom) };
            }
            Stage::Stored if self.remaining == 0 => return Ok(Stage::BlockEnd),
            Stage::Stored => {
                let byte = bits.take(8)? as u8;
                self.remaining -= usize::from(self.written < out.len());
                byte
            }
            _ => return self.header_step(bits),
        };
        *out.get_mut(self.written).ok_or(Stop::NeedsRoom)? = byte;
        self.written += 1;
        Ok(self.stage)
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn inflate_new() -> Value {
    new_state::<Inflater>().map_or(Value::UNBOUND, Str::bytes_value)
}

#[unsafe(no_mangle)]
pub extern "C" fn inflate_run(store: Str, data: Str, start: i64, target: Str, written: i64, limit: i64) -> i64 {
    let state: &mut Inflater = state_of(store);
    let (input, out) = (data.raw(), memory::slice_mut(target.data(), limit as u32));
    let (mut read, mut held) = (start as usize, state.bits);
    state.written = written as usize;
    let stop = loop {
        // No step takes more than 48 bits.
        while held.count < 48
            && let Some(&byte) = input.get(read)
        {
            held = Bits { value: held.value | u64::from(byte) << held.count, count: held.count + 8 };
            read += 1;
        }
        let mut bits = held;
        match state.step(&mut bits, out) {
            Ok(stage) => (state.stage, held) = (stage, bits),
            Err(stop) => break stop,
        }
    };
    if stop != Stop::NeedsInput {
        let unused = (held.count as usize / 8).min(read - start as usize);
        read -= unused;
        held.count -= unused as u32 * 8;
        held.value &= (1 << held.count) - 1;
    }
    (state.read, state.bits) = (read, held);
    stop as i64
}
