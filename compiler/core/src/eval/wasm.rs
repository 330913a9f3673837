//! Interprets the primitives' own Wasm, so that build time and run time cannot disagree.
//!
//! It knows only what Rust compiles them to: at most one result, and no block parameters. An engine from a crate
//! would add a tenth to what the playground downloads.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;
use wasmparser::{
    BlockType, ConstExpr, DataKind, ElementItems, ElementKind, ExternalKind, FunctionBody, MemArg, Operator, Parser,
    Payload,
};

const PAGE: usize = 1 << 16;
const MAX_PAGES: usize = 512;
const MAX_DEPTH: usize = 64;

type Ops = Vec<(Operator<'static>, usize)>;

struct Func {
    params: usize,
    results: usize,
    /// An import has none.
    body: Option<FunctionBody<'static>>,
    /// The number of locals, and each operator. One that opens a block has the index of its end.
    decoded: OnceLock<Option<(usize, Ops)>>,
}

#[derive(Default)]
struct Program {
    funcs: Vec<Func>,
    exports: FxHashMap<&'static str, u32>,
    table: FxHashMap<u32, u32>,
    globals: Vec<u64>,
    segments: Vec<(usize, &'static [u8])>,
}

static PROGRAM: LazyLock<Option<Program>> = LazyLock::new(Program::read);

fn constant(expression: &ConstExpr) -> Option<u32> {
    if let Ok(Operator::I32Const { value }) = expression.get_operators_reader().read() {
        Some(value as u32)
    } else {
        None
    }
}

impl Program {
    fn read() -> Option<Self> {
        let (mut program, mut types, mut next_body) = (Self::default(), Vec::new(), 0);
        let declare =
            |&(params, results): &(usize, usize)| Func { params, results, body: None, decoded: OnceLock::new() };
        for payload in Parser::new(0).parse_all(pydm_wasm_runtime::primitives()) {
            match payload.ok()? {
                Payload::TypeSection(section) => {
                    types.extend(
                        section.into_iter_err_on_gc_types().flatten().map(|ty| (ty.params().len(), ty.results().len())),
                    );
                }
                Payload::ImportSection(section) => {
                    program.funcs.extend(section.into_imports().map(|_| declare(&(0, 0))));
                    next_body = program.funcs.len();
                }
                Payload::FunctionSection(section) => {
                    program.funcs.extend(section.into_iter().flatten().map(|ty| declare(&types[ty as usize])));
                }
                Payload::GlobalSection(section) => {
                    for global in section {
                        program.globals.push(constant(&global.ok()?.init_expr)?.into());
                    }
                }
                Payload::ExportSection(section) => {
                    let funcs = section.into_iter().flatten().filter(|export| export.kind == ExternalKind::Func);
                    program.exports.extend(funcs.map(|export| (export.name, export.index)));
                }
                Payload::ElementSection(section) => {
                    for element in section.into_iter().flatten() {
                        if let (ElementKind::Active { offset_expr, .. }, ElementItems::Functions(funcs)) =
                            (element.kind, element.items)
                        {
                            program.table.extend((constant(&offset_expr)?..).zip(funcs.into_iter().flatten()));
                        }
                    }
                }
                Payload::CodeSectionEntry(body) => {
                    program.funcs.get_mut(next_body)?.body = Some(body);
                    next_body += 1;
                }
                Payload::DataSection(section) => {
                    for segment in section.into_iter().flatten() {
                        let DataKind::Active { offset_expr, .. } = segment.kind else { return None };
                        program.segments.push((constant(&offset_expr)? as usize, segment.data));
                    }
                }
                _ => {}
            }
        }
        Some(program)
    }
}

fn decode(body: &FunctionBody<'static>) -> Option<(usize, Ops)> {
    let locals = body.get_locals_reader().ok()?.into_iter().flatten().map(|group| group.0 as usize).sum();
    let (mut ops, mut open) = (Ops::new(), Vec::new());
    for op in body.get_operators_reader().ok()? {
        let (op, index) = (op.ok()?, ops.len());
        match op {
            Operator::Block { .. } | Operator::Loop { .. } => open.push(index),
            Operator::End => open.pop().into_iter().for_each(|start| ops[start].1 = index),
            _ => {}
        }
        ops.push((op, 0));
    }
    Some((locals, ops))
}

/// An instance of the primitives. An `i32` is kept zero-extended, and a float as its bits.
pub struct Instance {
    program: &'static Program,
    pub memory: Vec<u8>,
    globals: Vec<u64>,
    stack: Vec<u64>,
    pub fuel: u64,
}

/// Where a branch goes, the height of the stack there, and how many values it takes along.
type Label = (usize, usize, usize);

impl Instance {
    pub fn new(pages: usize) -> Option<Self> {
        let program = PROGRAM.as_ref()?;
        let mut memory = vec![0; pages * PAGE];
        for &(address, data) in &program.segments {
            memory.get_mut(address..address + data.len())?.copy_from_slice(data);
        }
        Some(Self { program, memory, globals: program.globals.clone(), stack: Vec::new(), fuel: 0 })
    }

    /// `None` for a trap, a call of the host or the end of the fuel, after which the instance is of no use.
    pub fn call(&mut self, export: &str, args: &[u64]) -> Option<u64> {
        self.stack.extend(args);
        self.run(*self.program.exports.get(export)?, MAX_DEPTH)?;
        Some(self.stack.pop().unwrap_or(0))
    }

    fn run(&mut self, index: u32, depth: usize) -> Option<()> {
        use Operator::*;
        let func = self.program.funcs.get(index as usize)?;
        let (locals, ops) = func.decoded.get_or_init(|| decode(func.body.as_ref()?)).as_ref()?;
        let base = self.stack.len().checked_sub(func.params)?;
        self.stack.resize(self.stack.len() + locals, 0);
        let (mut labels, mut next): (Vec<Label>, _) = (vec![(ops.len(), base, func.results)], 0);
        while let Some((op, end)) = ops.get(next) {
            next += 1;
            self.fuel = self.fuel.checked_sub(1)?;
            let mut leaves = None;
            match *op {
                Block { blockty } => labels.push((end + 1, self.stack.len(), usize::from(blockty != BlockType::Empty))),
                Loop { .. } => labels.push((next - 1, self.stack.len(), 0)),
                End if labels.len() > 1 => _ = labels.pop(),
                End | Return => leaves = Some(labels.len() as u32 - 1),
                Br { relative_depth } => leaves = Some(relative_depth),
                BrIf { relative_depth } => leaves = (self.stack.pop()? != 0).then_some(relative_depth),
                BrTable { ref targets } => {
                    let chosen = targets.targets().nth(self.stack.pop()? as usize);
                    leaves = Some(chosen.unwrap_or(Ok(targets.default())).ok()?);
                }
                Call { function_index } => self.run(function_index, depth.checked_sub(1)?)?,
                CallIndirect { .. } => {
                    let callee = *self.program.table.get(&(self.stack.pop()? as u32))?;
                    self.run(callee, depth.checked_sub(1)?)?;
                }
                LocalGet { local_index } => self.stack.push(self.stack[base + local_index as usize]),
                LocalSet { local_index } => self.stack[base + local_index as usize] = self.stack.pop()?,
                LocalTee { local_index } => self.stack[base + local_index as usize] = *self.stack.last()?,
                GlobalGet { global_index } => self.stack.push(self.globals[global_index as usize]),
                GlobalSet { global_index } => self.globals[global_index as usize] = self.stack.pop()?,
                Drop => _ = self.stack.pop(),
                _ => self.compute(op)?,
            }
            if let Some(count) = leaves {
                let outermost = labels.len() - 1 - count as usize;
                let (target, height, kept) = labels[outermost];
                labels.truncate(outermost);
                self.stack.drain(height..self.stack.len() - kept);
                next = target;
            }
        }
        Some(())
    }

    fn bytes(&mut self, access: MemArg, count: usize) -> Option<&mut [u8]> {
        let address = usize::try_from(self.stack.pop()? + access.offset).ok()?;
        self.memory.get_mut(address..address.checked_add(count)?)
    }

    fn load(&mut self, access: MemArg, count: usize) -> Option<u64> {
        let mut word = [0; 8];
        word[..count].copy_from_slice(self.bytes(access, count)?);
        Some(u64::from_le_bytes(word))
    }

    fn store(&mut self, access: MemArg, count: usize) -> Option<()> {
        let word = self.stack.pop()?.to_le_bytes();
        self.bytes(access, count)?.copy_from_slice(&word[..count]);
        Some(())
    }

    fn bulk(&mut self, is_copy: bool) -> Option<()> {
        let [count, source, target] =
            [self.stack.pop()?, self.stack.pop()?, self.stack.pop()?].map(|word| word as usize);
        self.fuel = self.fuel.checked_sub(count as u64 / 32)?;
        let filled = self.memory.get_mut(target..target.checked_add(count)?)?;
        if is_copy {
            self.memory.get(source..source.checked_add(count)?)?;
            self.memory.copy_within(source..source + count, target);
        } else {
            filled.fill(source as u8);
        }
        Some(())
    }

    fn compute(&mut self, op: &Operator) -> Option<()> {
        use Operator::*;
        let pages = self.memory.len() / PAGE;
        let result = match *op {
            I32Const { value } => (value as u32).into(),
            I64Const { value } => value as u64,
            F32Const { value } => value.bits().into(),
            F64Const { value } => value.bits(),
            I64Load { memarg } | F64Load { memarg } => self.load(memarg, 8)?,
            I32Load { memarg } | F32Load { memarg } | I64Load32U { memarg } => self.load(memarg, 4)?,
            I32Load16U { memarg } | I64Load16U { memarg } => self.load(memarg, 2)?,
            I32Load8U { memarg } | I64Load8U { memarg } => self.load(memarg, 1)?,
            I32Load8S { memarg } => (self.load(memarg, 1)? as i8 as u32).into(),
            I32Load16S { memarg } => (self.load(memarg, 2)? as i16 as u32).into(),
            I64Load8S { memarg } => self.load(memarg, 1)? as i8 as u64,
            I64Load16S { memarg } => self.load(memarg, 2)? as i16 as u64,
            I64Load32S { memarg } => self.load(memarg, 4)? as i32 as u64,
            I64Store { memarg } | F64Store { memarg } => return self.store(memarg, 8),
            I32Store { memarg } | F32Store { memarg } | I64Store32 { memarg } => return self.store(memarg, 4),
            I32Store16 { memarg } | I64Store16 { memarg } => return self.store(memarg, 2),
            I32Store8 { memarg } | I64Store8 { memarg } => return self.store(memarg, 1),
            MemoryCopy { .. } => return self.bulk(true),
            MemoryFill { .. } => return self.bulk(false),
            MemorySize { .. } => pages as u64,
            MemoryGrow { .. } => {
                let wanted = pages.checked_add(self.stack.pop()? as usize).filter(|&wanted| wanted <= MAX_PAGES)?;
                self.memory.resize(wanted * PAGE, 0);
                pages as u64
            }
            Select => {
                let [condition, second, first] = [self.stack.pop()?, self.stack.pop()?, self.stack.pop()?];
                if condition != 0 { first } else { second }
            }
            _ => {
                let last = self.stack.pop()?;
                super::numeric::unary(op, last).or_else(|| super::numeric::binary(op, self.stack.pop()?, last))?
            }
        };
        self.stack.push(result);
        Some(())
    }
}
