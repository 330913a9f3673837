//! Functions: blocks of instructions in SSA form, with block parameters for phis.

use std::rc::Rc;

use cranelift_entity::{PrimaryMap, entity_impl};
use smallvec::{SmallVec, smallvec};

use super::{Const, Effects, FuncId, Loc, Op, Storage, Text, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "%");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(u32);
entity_impl!(BlockId, "^bb");

pub type Values = SmallVec<[Value; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    Eq,
    Ne,
    Slt,
    Sle,
    Sgt,
    Sge,
    Ult,
    Ule,
    Ugt,
    Uge,
}

/// The test whose outcome a `refine` records. The test's other operands follow the refined value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    Is,
    HasType,
    IsInstance,
    IsFunction,
    Truth,
    /// `callee(value, class)`, which tells something if the callee turns out to be `isinstance`.
    Call,
}

/// The part of an instruction that is fixed at build time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attr {
    None,
    Const(Const),
    Name(Text),
    Index(u32),
    /// The name is only for the reader.
    Field {
        index: u32,
        name: Text,
    },
    Func(FuncId),
    /// The keywords of a call's last arguments.
    Shape(Rc<[Text]>),
    Storage(Storage),
    Predicate(Predicate),
    Memory {
        bytes: u8,
        offset: u32,
    },
    Refinement(Test, bool),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inst {
    pub op: Op,
    pub attr: Attr,
    pub args: Values,
    pub results: Values,
    pub loc: Loc,
}

impl Inst {
    pub fn result(&self) -> Value {
        self.results[0]
    }

    /// The function that this instruction names, whether it calls it or not.
    pub fn func(&self) -> Option<FuncId> {
        if let Attr::Func(func) = self.attr { Some(func) } else { None }
    }

    pub fn constant(&self) -> Option<Const> {
        if let Attr::Const(value) = self.attr { Some(value) } else { None }
    }

    pub fn name(&self) -> Option<Text> {
        if let Attr::Name(name) = self.attr { Some(name) } else { None }
    }

    pub fn index(&self) -> Option<u32> {
        if let Attr::Index(index) | Attr::Field { index, .. } = self.attr { Some(index) } else { None }
    }

    pub fn keywords(&self) -> &[Text] {
        if let Attr::Shape(keywords) = &self.attr { keywords } else { &[] }
    }

    pub fn storage(&self) -> Storage {
        if let Attr::Storage(storage) = self.attr { storage } else { Storage::Variants }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub block: BlockId,
    pub args: Values,
}

impl From<BlockId> for Target {
    fn from(block: BlockId) -> Self {
        Self { block, args: Values::new() }
    }
}

/// How a block ends.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Term {
    #[default]
    Unreachable,
    Return(Values),
    Jump(Target),
    /// To the first target if the condition (a bool, or an `i32`) holds.
    Branch(Value, [Target; 2]),
    /// To the target that an `i32` indexes; the last one serves for any larger index.
    Switch(Value, Vec<Target>),
    /// To the first target, or to the second if the block's last instruction raises; no other
    /// instruction of the block can. In a block that ends any other way, raising leaves the function.
    ///
    /// The handler belongs to the frame of the terminator's location, so the traceback gains the lines
    /// from the instruction's location out to that frame.
    Try([Target; 2]),
}

impl Term {
    pub fn targets(&self) -> &[Target] {
        match self {
            Self::Unreachable | Self::Return(_) => &[],
            Self::Jump(target) => std::slice::from_ref(target),
            Self::Branch(_, targets) | Self::Try(targets) => targets,
            Self::Switch(_, targets) => targets,
        }
    }

    pub fn targets_mut(&mut self) -> &mut [Target] {
        self.parts_mut().1
    }

    /// The operands other than the targets' arguments.
    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Return(values) => values,
            Self::Branch(value, _) | Self::Switch(value, _) => std::slice::from_ref(value),
            Self::Unreachable | Self::Jump(_) | Self::Try(_) => &[],
        }
    }

    fn parts_mut(&mut self) -> (&mut [Value], &mut [Target]) {
        match self {
            Self::Unreachable => (&mut [], &mut []),
            Self::Return(values) => (values, &mut []),
            Self::Jump(target) => (&mut [], std::slice::from_mut(target)),
            Self::Branch(value, targets) => (std::slice::from_mut(value), targets),
            Self::Switch(value, targets) => (std::slice::from_mut(value), targets),
            Self::Try(targets) => (&mut [], targets),
        }
    }

    pub fn uses(&self) -> impl Iterator<Item = Value> {
        self.operands().iter().chain(self.targets().iter().flat_map(|target| &target.args)).copied()
    }

    pub fn uses_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let (operands, targets) = self.parts_mut();
        operands.iter_mut().chain(targets.iter_mut().flat_map(|target| &mut target.args))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    pub params: Values,
    pub insts: Vec<Inst>,
    pub term: Term,
    pub term_loc: Loc,
    /// Rarely runs: a slow path or an error.
    pub cold: bool,
}

impl Block {
    pub fn uses(&self) -> impl Iterator<Item = Value> {
        self.insts.iter().flat_map(|inst| inst.args.iter().copied()).chain(self.term.uses())
    }

    pub fn uses_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.insts.iter_mut().flat_map(|inst| &mut inst.args).chain(self.term.uses_mut())
    }

    pub fn definitions(&self) -> impl Iterator<Item = Value> {
        self.params.iter().chain(self.insts.iter().flat_map(|inst| &inst.results)).copied()
    }
}

/// What `make_function` needs to know of a `def`. Linking turns it into a code object.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    pub name: String,
    pub qualname: String,
    pub doc: Option<Text>,
    /// In the order of `abi::signature`, which is also that of the function's parameters.
    pub parameters: Vec<String>,
    /// Includes the positional-only ones.
    pub positional: u32,
    pub positional_only: u32,
    pub keyword_only: u32,
    pub var_positional: bool,
    pub var_keyword: bool,
    /// The function takes its own function object as an extra, last parameter.
    pub captures: bool,
    pub yields: bool,
    pub is_async: bool,
    /// Of the `def` or its first decorator; 0 if there is none.
    pub line: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Inline {
    #[default]
    Auto,
    Always,
    Never,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Traits {
    /// Part of the library rather than of the user's program.
    pub library: bool,
    /// A Python frame, which counts toward the recursion limit.
    pub counted: bool,
    /// The body of a generator, which only `generator.new` starts.
    pub generator: bool,
    pub inline: Inline,
    /// A bit for each parameter: inference makes a clone for each class that arrives there.
    pub split: u32,
    /// A bit for each parameter: inference makes a clone for each constant that arrives there.
    pub keyed: u32,
    /// Inference makes a clone for each call that constructs a library container through it.
    pub fresh: bool,
    /// Inference left it as it was linked, and the later passes do too.
    pub generic: bool,
    /// Inference never clones it.
    pub shared: bool,
    /// Its last parameter stands for the arguments of a call; linking makes a copy for each shape.
    pub variadic: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    pub name: String,
    /// The first block is the entry: it has the function's parameters and no predecessor.
    /// A function without blocks is only declared, for linking to supply.
    pub blocks: PrimaryMap<BlockId, Block>,
    pub values: PrimaryMap<Value, Type>,
    /// Before lowering these leave out the status.
    pub results: Vec<Type>,
    /// The most that a call can do. Passes tighten it; without `RAISES` there is no status.
    pub effects: Effects,
    pub traits: Traits,
    /// In `parsed`: the module whose globals it uses.
    pub unit: Option<String>,
    /// In `parsed`: present if `make_function` can name it.
    pub signature: Option<Signature>,
}

impl Function {
    pub const ENTRY: BlockId = BlockId(0);

    /// A declaration that returns one object.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            blocks: PrimaryMap::new(),
            values: PrimaryMap::new(),
            results: vec![Type::OBJECT],
            effects: Effects::ANYTHING,
            traits: Traits::default(),
            unit: None,
            signature: None,
        }
    }

    pub fn is_declaration(&self) -> bool {
        self.blocks.is_empty()
    }

    pub fn params(&self) -> &[Value] {
        self.blocks.get(Self::ENTRY).map_or(&[], |entry| &entry.params)
    }

    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.values().flat_map(|block| &block.insts)
    }

    pub fn insts_mut(&mut self) -> impl Iterator<Item = &mut Inst> {
        self.blocks.values_mut().flat_map(|block| &mut block.insts)
    }

    pub fn add_block(&mut self) -> BlockId {
        self.blocks.push(Block::default())
    }

    pub fn add_param(&mut self, block: BlockId, ty: Type) -> Value {
        let value = self.values.push(ty);
        self.blocks[block].params.push(value);
        value
    }

    /// Appends an instruction with results of these types.
    pub fn push(&mut self, block: BlockId, op: Op, attr: Attr, args: &[Value], results: &[Type], loc: Loc) -> Values {
        let results: Values = results.iter().map(|&ty| self.values.push(ty)).collect();
        self.blocks[block].insts.push(Inst { op, attr, args: args.into(), results: results.clone(), loc });
        results
    }

    /// Appends an instruction with one result.
    pub fn push1(&mut self, block: BlockId, op: Op, attr: Attr, args: &[Value], result: Type, loc: Loc) -> Value {
        let result = self.values.push(result);
        self.blocks[block].insts.push(Inst { op, attr, args: args.into(), results: smallvec![result], loc });
        result
    }
}
