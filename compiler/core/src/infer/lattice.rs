//! What inference knows of a value: the set of things that it may be.

use cranelift_entity::entity_impl;
use smallvec::SmallVec;

use crate::ir::{Const, FuncId, ObjId, Text};

/// A set holds this many distinct `str` constants before it holds any `str`.
const MAX_NAMES: usize = 8;

/// The objects that one place in the program makes. Sites of one shape that meet become one.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site(u32);
entity_impl!(Site, "site");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ShapeId(u32);
entity_impl!(ShapeId, "shape");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Class {
    Static(ObjId),
    /// Any class that is made at run time.
    Dynamic,
}

impl Class {
    pub fn as_static(self) -> Option<ObjId> {
        if let Self::Static(class) = self { Some(class) } else { None }
    }
}

/// What keeps objects of one class apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Plain,
    /// One object of the static heap.
    Identity(ObjId),
    /// `length` items that are typed one by one and, if `open`, any number more.
    Tuple {
        length: u32,
        open: bool,
    },
    /// Functions made at run time from this code object.
    Closure(ObjId),
    Generator(FuncId),
    /// Classes made at run time.
    NewClass,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub class: Class,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Atom {
    /// Never an object.
    Const(Const),
    Int,
    Float,
    Str,
    /// A `str` that starts like this, as the name does in `getattr(self, "visit_" + kind)`.
    Prefixed(Text),
    Bytes,
    /// Any number, text or escaped object. Only unbound stands beside it.
    Unknown,
    Obj(ShapeId, Site),
}

impl Atom {
    pub const UNBOUND: Self = Self::Const(Const::Unbound);
    pub const NONE: Self = Self::Const(Const::None);

    /// The atom for all values of a constant's type, if it has many.
    pub fn widened(self) -> Self {
        match self {
            Self::Const(Const::Int(_) | Const::Big(_) | Const::Func(_)) => Self::Int,
            Self::Const(Const::Float(_)) => Self::Float,
            Self::Const(Const::Str(_)) | Self::Prefixed(_) => Self::Str,
            Self::Const(Const::Bytes(_)) => Self::Bytes,
            other => other,
        }
    }
}

/// Sorted, with at most one site of each shape. Empty for a value that is never computed.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Ty(SmallVec<[Atom; 1]>);

impl Clone for Ty {
    /// The derived one copies atom by atom.
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}

impl From<Atom> for Ty {
    fn from(atom: Atom) -> Self {
        Self(SmallVec::from_buf([atom]))
    }
}

impl Ty {
    pub fn bool(can_be_true: bool, can_be_false: bool) -> Self {
        let outcomes = [(false, can_be_false), (true, can_be_true)].into_iter().filter(|outcome| outcome.1);
        Self(outcomes.map(|outcome| Atom::Const(Const::Bool(outcome.0))).collect())
    }

    pub fn unknown(may_be_unbound: bool) -> Self {
        Self(SmallVec::from_slice(&[Atom::UNBOUND, Atom::Unknown][usize::from(!may_be_unbound)..]))
    }

    pub fn is_unknown(&self) -> bool {
        self.contains(Atom::Unknown)
    }

    pub fn atoms(&self) -> &[Atom] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, atom: Atom) -> bool {
        self.0.binary_search(&atom).is_ok()
    }

    pub fn only(&self) -> Option<Atom> {
        if let [atom] = self.0[..] { Some(atom) } else { None }
    }

    /// The one number, text, bool or marker that this is.
    pub fn scalar(&self) -> Option<Const> {
        if let Some(Atom::Const(value)) = self.only() { Some(value) } else { None }
    }

    pub fn objects(&self) -> impl Iterator<Item = (ShapeId, Site)> {
        self.0.iter().filter_map(|&atom| if let Atom::Obj(shape, site) = atom { Some((shape, site)) } else { None })
    }

    pub fn filtered(&self, mut keep: impl FnMut(Atom) -> bool) -> Self {
        let mut kept = self.clone();
        kept.0.retain(|atom| keep(*atom));
        kept
    }

    pub fn without(mut self, atom: Atom) -> Self {
        self.0.retain(|other| *other != atom);
        self
    }

    /// Whether the set grew. Two sites that must become one are added to `meetings`.
    pub fn insert(&mut self, atom: Atom, meetings: &mut Vec<(Site, Site)>) -> bool {
        if let Atom::Obj(shape, site) = atom {
            let at = self.0.partition_point(|&other| !matches!(other, Atom::Obj(other, _) if other >= shape));
            match self.0.get(at) {
                Some(&Atom::Obj(other, known)) if other == shape => {
                    meetings.extend((known != site).then_some((known, site)))
                }
                _ => {
                    self.0.insert(at, atom);
                    return true;
                }
            }
            return false;
        }
        let wide = atom.widened();
        if self.contains(atom) || self.contains(wide) {
            return false;
        }
        let scalars = self.0.iter().take_while(|other| !matches!(other, Atom::Obj(..)));
        let alike = scalars.filter(|other| other.widened() == wide).count();
        let is_full = alike >= if wide == Atom::Str { MAX_NAMES } else { 1 };
        let atom = if is_full { wide } else { atom };
        if atom == wide {
            self.0.retain(|other| other.widened() != wide);
        }
        self.0.insert(self.0.partition_point(|&other| other < atom), atom);
        true
    }

    /// Like `insert` for each atom of `other`, in time that is linear in the number of objects.
    pub fn join(&mut self, other: &Self, meetings: &mut Vec<(Site, Site)>) -> bool {
        if let [atom] = other.0[..] {
            return self.insert(atom, meetings);
        }
        let (mut grew, mut at, known) = (false, 0, self.0.len());
        for (shape, site) in other.objects() {
            while at < known && !matches!(self.0[at], Atom::Obj(held, _) if held >= shape) {
                at += 1;
            }
            match self.0[..known].get(at) {
                Some(&Atom::Obj(held, same)) if held == shape => {
                    meetings.extend((same != site).then_some((same, site)))
                }
                _ => self.0.push(Atom::Obj(shape, site)),
            }
        }
        if self.0.len() > known {
            self.0.sort();
            grew = true;
        }
        let scalars = other.0.iter().take_while(|atom| !matches!(atom, Atom::Obj(..)));
        scalars.fold(grew, |grew, &atom| self.insert(atom, meetings) | grew)
    }

    /// Without constant numbers and text and, unless `keep_bools`, without knowing which bool.
    pub fn coarse(&self, keep_bools: bool) -> Self {
        let mut coarse = Self(self.0.iter().map(|atom| atom.widened()).collect());
        if !keep_bools && self.0.iter().any(|atom| matches!(atom, Atom::Const(Const::Bool(_)))) {
            coarse.0.extend(Self::bool(true, true).0);
        }
        coarse.0.sort();
        coarse.0.dedup();
        coarse
    }
}
