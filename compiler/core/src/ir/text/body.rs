//! Parses a function's blocks, with one syntax for all the ops in the table.

use std::ops::Range;
use std::sync::LazyLock;

use cranelift_entity::{EntityRef, PrimaryMap};
use rustc_hash::FxHashMap;

use super::cursor::Parsed;
use super::literals::Results;
use super::parse::Parser;
use super::words;
use crate::ir::{Attr, AttrKind, Block, BlockId, Function, Inst, Loc, Op, Target, Term, Type, Value, Values};

static OPS: LazyLock<FxHashMap<&str, Op>> = LazyLock::new(|| Op::ALL.iter().map(|&op| (op.name(), op)).collect());

/// A value's name, and its place in a group of results such as `%slots:2`.
pub type Name<'a> = (&'a str, u32);

/// A function while it is read. Values and blocks may be used before they are defined.
pub struct Body<'a> {
    pub function: Function,
    values: FxHashMap<Name<'a>, Value>,
    /// Where each value was first used, until it is defined.
    awaited: PrimaryMap<Value, Option<Range<usize>>>,
    /// Until the function ends, a target holds an index into this list of labels and their offsets.
    targets: Vec<(&'a str, usize)>,
    labels: FxHashMap<&'a str, BlockId>,
    /// The types that the text gives for operands, with the offset of the op.
    claims: Vec<(Value, Type, usize)>,
}

impl<'a> Body<'a> {
    pub fn new(name: &str) -> Self {
        Self {
            function: Function::new(name),
            values: FxHashMap::default(),
            awaited: PrimaryMap::new(),
            targets: Vec::new(),
            labels: FxHashMap::default(),
            claims: Vec::new(),
        }
    }

    /// A value that the text does not name.
    pub fn temporary(&mut self, ty: Type) -> Value {
        self.awaited.push(None);
        self.function.values.push(ty)
    }

    fn mention(&mut self, name: Name<'a>, span: Range<usize>) -> Value {
        *self.values.entry(name).or_insert_with(|| {
            self.awaited.push(Some(span));
            self.function.values.push(Type::OBJECT)
        })
    }
}

/// An op as it is written.
pub struct Line<'a> {
    pub span: Range<usize>,
    pub names: Vec<Name<'a>>,
    /// A last result that the text does not mention.
    pub unnamed: Option<Value>,
    pub op: Op,
    pub attr: Attr,
    pub args: Values,
    /// The types after the colon.
    pub written: Vec<Type>,
    pub results: Option<Results>,
    pub loc: Loc,
}

impl<'a> Parser<'a> {
    fn define(&self, body: &mut Body<'a>, name: Name<'a>, ty: Type, start: usize) -> Parsed<Value> {
        let value = body.mention(name, start..start);
        if body.awaited[value].take().is_none() {
            return Err(self.cursor.error(self.cursor.since(start), format!("`{}` is defined twice", name.0)));
        }
        body.function.values[value] = ty;
        Ok(value)
    }

    /// What follows the opening parenthesis.
    pub fn parameters(&mut self, body: &mut Body<'a>) -> Parsed<Values> {
        let params = self.list(")", |parser| {
            let (start, name) = (parser.cursor.at, parser.cursor.name(b'%', "a parameter, such as `%arg0`")?);
            parser.cursor.expect(":")?;
            let ty = parser.ty()?;
            parser.location()?;
            parser.define(body, (name, 0), ty, start)
        });
        params.map(Values::from_vec)
    }

    /// What follows the opening brace.
    pub fn blocks(&mut self, body: &mut Body<'a>, params: Values) -> Parsed<()> {
        loop {
            let is_entry = body.function.blocks.is_empty();
            let mut block = Block::default();
            if !is_entry || self.cursor.sees("^") {
                self.block_header(body, &mut block)?;
            }
            if is_entry {
                block.params.insert_from_slice(0, &params);
            }
            block.term = loop {
                match self.terminator(body)? {
                    Some(term) => break term,
                    None => self.statement(body, &mut block.insts)?,
                }
            };
            block.term_loc = self.location()?;
            body.function.blocks.push(block);
            if self.cursor.eat("}") {
                break;
            }
        }
        self.resolve(body)?;
        if self.is_pydm {
            super::pydm::normalize(&mut body.function);
        }
        Ok(())
    }

    fn block_header(&mut self, body: &mut Body<'a>, block: &mut Block) -> Parsed<()> {
        let (start, label) = (self.cursor.at, self.cursor.name(b'^', "a block's label or `}`")?);
        if body.labels.insert(label, body.function.blocks.next_key()).is_some() {
            return Err(self.cursor.error(self.cursor.since(start), format!("`{label}` is defined twice")));
        }
        if self.cursor.eat("(") {
            block.params = self.parameters(body)?;
        }
        block.cold = self.cursor.eat_word("cold");
        self.cursor.expect(":")
    }

    fn resolve(&self, body: &mut Body) -> Parsed<()> {
        if let Some(span) = body.awaited.values().flatten().next() {
            return Err(self.cursor.error(span.clone(), "this value is never defined"));
        }
        for target in body.function.blocks.values_mut().flat_map(|block| block.term.targets_mut()) {
            let (label, start) = body.targets[target.block.index()];
            let missing = || self.cursor.error(start..start + label.len(), format!("there is no block `{label}`"));
            target.block = body.labels.get(label).copied().ok_or_else(missing)?;
        }
        let types = &body.function.values;
        let Some(&(value, claimed, start)) = body.claims.iter().find(|claim| types[claim.0] != claim.1) else {
            return Ok(());
        };
        let mut line = self.cursor.clone();
        line.seek(start);
        line.skip_line();
        let (claimed, actual) = (words::type_name(claimed), words::type_name(types[value]));
        Err(line.error(line.since(start), format!("an operand is written as `{claimed}` but defined as `{actual}`")))
    }

    fn operand(&mut self, body: &mut Body<'a>) -> Parsed<Value> {
        let (start, name) = (self.cursor.at, self.cursor.name(b'%', "a value, such as `%0`")?);
        let has_place = self.cursor.continues_with(b'#') && self.cursor.eat("#");
        let place = if has_place { self.cursor.integer()? } else { 0 };
        Ok(body.mention((name, place), self.cursor.since(start)))
    }

    /// `%a, %b`, `%variable = %b`, `%list[%index], %b`, `(%a, %b)`, or nothing.
    fn operands(&mut self, body: &mut Body<'a>) -> Parsed<Values> {
        if self.cursor.eat("(") {
            return self.list(")", |parser| parser.operand(body)).map(Values::from_vec);
        }
        let mut args = Values::new();
        let mut has_more = self.cursor.continues_with(b'%');
        while has_more {
            args.push(self.operand(body)?);
            if self.cursor.eat("[") {
                args.push(self.operand(body)?);
                self.cursor.expect("]")?;
            }
            has_more = self.cursor.eat(",") || self.cursor.eat("=");
        }
        Ok(args)
    }

    /// The types after a colon, which are optional. They are checked if there is one for each operand.
    fn operand_types(&mut self, body: &mut Body, args: &[Value], start: usize) -> Parsed<Vec<Type>> {
        let types = if self.cursor.eat(":") { self.types()? } else { Vec::new() };
        if types.len() == args.len() {
            body.claims.extend(args.iter().zip(&types).map(|(&arg, &ty)| (arg, ty, start)));
        }
        Ok(types)
    }

    fn typed_operands(&mut self, body: &mut Body<'a>) -> Parsed<Values> {
        let (start, args) = (self.cursor.at, self.operands(body)?);
        self.operand_types(body, &args, start)?;
        Ok(args)
    }

    fn target(&mut self, body: &mut Body<'a>) -> Parsed<Target> {
        let block = BlockId::new(body.targets.len());
        let (start, label) = (self.cursor.at, self.cursor.name(b'^', "a block, such as `^bb1`")?);
        body.targets.push((label, start));
        if !self.cursor.eat("(") {
            return Ok(block.into());
        }
        let args = self.typed_operands(body)?;
        self.cursor.expect(")")?;
        Ok(Target { block, args })
    }

    fn two_targets(&mut self, body: &mut Body<'a>) -> Parsed<[Target; 2]> {
        let first = self.target(body)?;
        self.cursor.expect(",")?;
        Ok([first, self.target(body)?])
    }

    fn terminator(&mut self, body: &mut Body<'a>) -> Parsed<Option<Term>> {
        let before = self.cursor.clone();
        let word = self.cursor.word();
        Ok(Some(match word.strip_prefix("std.").unwrap_or(word) {
            "unreachable" => Term::Unreachable,
            "return" => Term::Return(self.typed_operands(body)?),
            "br" => Term::Jump(self.target(body)?),
            "try" => Term::Try(self.two_targets(body)?),
            "cond_br" => {
                let condition = self.operand(body)?;
                self.cursor.expect(",")?;
                Term::Branch(condition, self.two_targets(body)?)
            }
            "switch" => {
                let index = self.operand(body)?;
                let mut targets = Vec::new();
                while self.cursor.eat(",") {
                    targets.push(self.target(body)?);
                }
                Term::Switch(index, targets)
            }
            _ => {
                self.cursor = before;
                return Ok(None);
            }
        }))
    }

    fn statement(&mut self, body: &mut Body<'a>, insts: &mut Vec<Inst>) -> Parsed<()> {
        let mut line = self.line(body)?;
        if self.is_pydm {
            self.adapt(&mut line, body, insts)?;
        }
        let Line { span, names, unnamed, op, mut attr, args, written, results, loc } = line;
        let implied = |index| words::implied_type(op, index, written.last().copied());
        let types = match results {
            Some(Results { has_status: true, .. }) => return Err(self.cursor.error(span, "ops have no status result")),
            Some(results) => results.types,
            None => (0..names.len()).map_while(implied).collect(),
        };
        if types.len() != names.len() {
            let title = format!("this op names {} results, but has types for {}", names.len(), types.len());
            return Err(self.cursor.error(span, title));
        }
        if let (Attr::Const(literal), [Type::Py(_)]) = (&mut attr, &types[..]) {
            *literal = self.python_value(*literal);
        }
        let results = names.into_iter().zip(types).map(|(name, ty)| self.define(body, name, ty, span.start));
        insts.push(Inst { op, attr, args, results: results.chain(unnamed.map(Ok)).collect::<Parsed<_>>()?, loc });
        Ok(())
    }

    fn result_names(&mut self) -> Parsed<Vec<Name<'a>>> {
        let mut names = Vec::new();
        if self.cursor.sees("%") {
            loop {
                let name = self.cursor.name(b'%', "a result's name")?;
                let count: u8 = if self.cursor.eat(":") { self.cursor.integer()? } else { 1 };
                names.extend((0..count.into()).map(|place| (name, place)));
                if !self.cursor.eat(",") {
                    break;
                }
            }
            self.cursor.expect("=")?;
        }
        Ok(names)
    }

    fn line(&mut self, body: &mut Body<'a>) -> Parsed<Line<'a>> {
        let start = self.cursor.at;
        let names = self.result_names()?;
        let (name_start, name) = (self.cursor.at, self.cursor.word());
        let (op, attr) = match OPS.get(name.strip_prefix("std.").unwrap_or(name)) {
            Some(&op) => (op, self.attr(op.info().attr)?),
            None if name.is_empty() => return Err(self.cursor.expected("an op or a terminator")),
            None => self.pydm_op(name, self.cursor.since(name_start))?,
        };
        if attr != Attr::None {
            self.cursor.eat(",");
        }
        let args = self.operands(body)?;
        // PyDM's `iree.list.create %capacity : T` gives the type of the result.
        let written = self.operand_types(body, if op == Op::VariantListCreate { &[] } else { &args }, start)?;
        let results = if self.cursor.eat("->") { Some(self.results()?) } else { None };
        let loc = self.location()?;
        Ok(Line { span: self.cursor.since(start), names, unnamed: None, op, attr, args, written, results, loc })
    }

    fn attr(&mut self, kind: AttrKind) -> Parsed<Attr> {
        Ok(match kind {
            AttrKind::Const => Attr::Const(self.literal()?),
            AttrKind::Name => Attr::Name(self.text()?),
            AttrKind::Index => Attr::Index(self.cursor.integer()?),
            AttrKind::Field => Attr::Field { index: self.cursor.integer()?, name: self.text()? },
            AttrKind::Func => Attr::Func(self.func()?),
            AttrKind::MaybeFunc if self.cursor.sees("@") => Attr::Func(self.func()?),
            AttrKind::Shape if self.cursor.sees("[") => Attr::Shape(self.bracketed(Self::text)?.into()),
            AttrKind::Shape => Attr::Shape([].into()),
            AttrKind::Storage if words::meaning(words::STORAGES, self.cursor.next_word()).is_some() => {
                Attr::Storage(self.cursor.one_of(words::STORAGES)?)
            }
            AttrKind::Predicate => Attr::Predicate(self.cursor.one_of(words::PREDICATES)?),
            AttrKind::Memory => {
                ["<", "bytes", "="].into_iter().try_for_each(|token| self.cursor.expect(token))?;
                let bytes = self.cursor.integer()?;
                [",", "offset", "="].into_iter().try_for_each(|token| self.cursor.expect(token))?;
                let offset = self.cursor.integer()?;
                self.cursor.expect(">")?;
                Attr::Memory { bytes, offset }
            }
            AttrKind::Refinement => {
                Attr::Refinement(self.cursor.one_of(words::TESTS)?, self.cursor.one_of(words::TRUTHS)?)
            }
            AttrKind::None | AttrKind::MaybeFunc | AttrKind::Storage => Attr::None,
        })
    }
}
