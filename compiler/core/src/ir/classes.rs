//! The data model's view of the static heap: classes, their MROs, and functions' parameters.

use pydm_wasm_runtime::abi::{class, function, signature};

use super::{Const, FuncId, Heap, ObjId, Object, Text};

macro_rules! known_classes {
    ($($field:ident = $name:literal),* $(,)?) => {
        /// The built-in classes that the compiler itself refers to. Every linked module has them.
        #[derive(Clone, Copy, Debug)]
        pub struct Known { $(pub $field: ObjId),* }

        impl Known {
            /// The error names a class that is missing.
            pub fn find(heap: &Heap) -> Result<Self, &'static str> {
                Ok(Self { $($field: *heap.labels.get(concat!("class.", $name)).ok_or($name)?),* })
            }

            pub fn all(&self) -> impl Iterator<Item = ObjId> + use<> {
                [$(self.$field),*].into_iter()
            }
        }
    };
}

known_classes! {
    object = "object", type_ = "type", none = "NoneType", bool = "bool", int = "int", float = "float",
    str = "str", bytes = "bytes", tuple = "tuple", list = "list", dict = "dict", set = "set",
    frozenset = "frozenset", function = "function", builtin_function = "builtin_function_or_method",
    method_descriptor = "method_descriptor", code = "code", cell = "cell", module = "module",
    base_exception = "BaseException",
}

impl Known {
    /// `None` for `Unbound`.
    pub fn class_of(&self, heap: &Heap, value: Const) -> Option<ObjId> {
        Some(match value {
            Const::Unbound => return None,
            Const::None => self.none,
            Const::Bool(_) => self.bool,
            Const::Int(_) | Const::Big(_) | Const::Func(_) => self.int,
            Const::Float(_) => self.float,
            Const::Str(_) => self.str,
            Const::Bytes(_) => self.bytes,
            Const::Obj(object) => match heap.objects[object] {
                Object::Instance { class, .. } => class,
                Object::Tuple(_) => self.tuple,
                Object::List(..) => self.list,
                Object::Dict(_) => self.dict,
            },
        })
    }

    /// The words of an exact set or frozenset are its table: for each slot a hash and a key, or two unbound.
    pub fn is_set(&self, class: ObjId) -> bool {
        class == self.set || class == self.frozenset
    }

    pub fn is_function(&self, class: ObjId) -> bool {
        [self.function, self.builtin_function, self.method_descriptor].contains(&class)
    }
}

/// Word indices in a module; `pydmrtl/modules.py` declares the same fields.
pub mod module_word {
    pub const NAME: u32 = 0;
    pub const CELLS: u32 = 1;
    pub const BODY: u32 = 2;
    pub const STARTED: u32 = 3;
}

impl Heap {
    /// The value for a `str` key.
    pub fn entry(&self, dict: Const, name: Text) -> Option<Const> {
        self.entries(dict).iter().find(|entry| entry.key == Const::Str(name)).map(|entry| entry.value)
    }

    pub fn mro(&self, class: ObjId) -> impl Iterator<Item = ObjId> {
        self.items(self.word(class, class::MRO)).iter().filter_map(|base| base.as_obj())
    }

    pub fn is_subtype(&self, class: ObjId, base: ObjId) -> bool {
        class == base || self.mro(class).any(|above| above == base)
    }

    pub fn has_flag(&self, class: ObjId, flag: i64) -> bool {
        self.word(class, class::FLAGS).as_int().is_some_and(|flags| flags & flag != 0)
    }

    pub fn slot_index(&self, class: ObjId, name: Text) -> Option<u32> {
        self.entry(self.word(class, class::SLOTS), name)?.as_int().map(|index| index as u32)
    }

    /// An instance whose words after `first` are unbound.
    pub fn instance(&mut self, class: ObjId, first: &[Const]) -> Const {
        let size = self.word(class, class::SIZE).as_int().unwrap_or(0) as usize;
        let mut words = first.to_vec();
        words.resize(size.max(first.len()), Const::Unbound);
        self.add(Object::Instance { class, words })
    }

    /// The compiled function behind a function object.
    pub fn body(&self, function: Const) -> Option<FuncId> {
        Parameters::of(self, self.word(function.as_obj()?, function::CODE).as_obj()?).map(|found| found.func)
    }
}

/// What a code object says of its function's parameters.
pub struct Parameters {
    pub func: FuncId,
    pub positional: usize,
    pub positional_only: usize,
    /// The positional parameters, then the keyword-only ones.
    pub names: Vec<Text>,
    pub var_positional: bool,
    pub var_keyword: bool,
    pub captures: bool,
}

/// Where a parameter's value comes from, if the call has no such default as it needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Argument(usize),
    /// Counted from the end of the defaults, starting at 1.
    Default(usize),
    KeywordDefault(Text),
    Rest(std::ops::Range<usize>),
    Keywords(Vec<(Text, usize)>),
    Callee,
}

impl Parameters {
    pub fn of(heap: &Heap, code: ObjId) -> Option<Self> {
        let number = |index| heap.word(code, index).as_int();
        let Const::Func(func) = heap.word(code, signature::ENTRY) else { return None };
        let (positional, flags) = (number(signature::POSITIONAL)? as usize, number(signature::FLAGS)?);
        let named = positional + number(signature::KEYWORD_ONLY)? as usize;
        let names = heap.items(heap.word(code, signature::PARAMETERS)).get(..named)?;
        Some(Self {
            func,
            positional,
            positional_only: number(signature::POSITIONAL_ONLY)? as usize,
            names: names.iter().map(|name| name.as_str()).collect::<Option<_>>()?,
            var_positional: flags & signature::VAR_POSITIONAL != 0,
            var_keyword: flags & signature::VAR_KEYWORD != 0,
            captures: flags & signature::CAPTURES != 0,
        })
    }

    /// Matches `count` arguments, of which the last have these keywords. `None` if they cannot fit.
    pub fn bind(&self, count: usize, keywords: &[Text]) -> Option<Vec<Origin>> {
        let given = count.checked_sub(keywords.len())?;
        if given > self.positional && !self.var_positional {
            return None;
        }
        let origin = |(index, &name): (usize, &Text)| match index {
            _ if index >= self.positional => Origin::KeywordDefault(name),
            _ if index < given => Origin::Argument(index),
            _ => Origin::Default(self.positional - index),
        };
        let mut origins: Vec<Origin> = self.names.iter().enumerate().map(origin).collect();
        let mut extra = Vec::new();
        for (argument, keyword) in (given..).zip(keywords) {
            match self.names.iter().position(|name| name == keyword).filter(|&index| index >= self.positional_only) {
                Some(index) if matches!(origins[index], Origin::Argument(_)) => return None,
                Some(index) => origins[index] = Origin::Argument(argument),
                None if self.var_keyword => extra.push((*keyword, argument)),
                None => return None,
            }
        }
        origins.extend(self.var_positional.then(|| Origin::Rest(self.positional.min(given)..given)));
        origins.extend(self.var_keyword.then_some(Origin::Keywords(extra)));
        origins.extend(self.captures.then_some(Origin::Callee));
        Some(origins)
    }
}
