//! The core's classes: members, bases, fields and type codes.

use indexmap::IndexMap;
use pydm_wasm_runtime::abi::code;
use rustpython_parser::ast::{self, Expr, Ranged, Stmt};
use rustpython_parser::text_size::TextRange;

use super::markers::Builtin;
use super::{Core, Symbol};
use crate::Diagnostic;
use crate::front::syntax::{self, Def};

const VALUE_CLASSES: [&str; 9] = ["int", "float", "str", "bytes", "tuple", "list", "dict", "set", "frozenset"];
/// Lends its members to its subclasses, and is in no MRO but its own.
const MIXIN: &str = "BuiltinIterator";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Method,
    Static,
    Class,
    Getter,
}

#[derive(Clone)]
pub enum Member {
    /// By its key in `Core::functions`.
    Function(Role, String),
    Constant(usize, Box<Expr>),
}

pub struct Class {
    pub core_name: String,
    pub(super) marker: Builtin,
    file: usize,
    range: TextRange,
    base_names: Vec<Expr>,
    pub(super) bases: Vec<usize>,
    /// Empty until the class is laid out.
    pub(super) mro: Vec<usize>,
    /// The inherited ones first.
    pub fields: Vec<String>,
    pub(super) layout: usize,
    pub(super) code: u32,
    /// By the key in the class's dict.
    pub(super) members: IndexMap<String, Member>,
}

impl Class {
    pub(super) fn size(&self) -> usize {
        self.fields.len() + usize::from(self.marker.has_dict)
    }
}

/// `.name` for `_name`.
fn member_key(name: &str) -> String {
    Core::hidden(name).unwrap_or_else(|| name.into())
}

fn fixed_code(name: &str) -> Option<u32> {
    Some(match name {
        "NoneType" => code::NONE,
        "tuple" => code::TUPLE,
        "list" => code::LIST,
        "str" => code::STR,
        "bytes" => code::BYTES,
        "type" => code::TYPE,
        "dict" => code::DICT,
        "set" => code::SET,
        "frozenset" => code::FROZENSET,
        "function" => code::FUNCTION,
        "builtin_function_or_method" => code::BUILTIN_FUNCTION,
        "method_descriptor" => code::METHOD_DESCRIPTOR,
        "bool" => code::BOOL,
        "int" => code::INT,
        "float" => code::FLOAT,
        "object" => code::OBJECT,
        _ => return None,
    })
}

fn role(def: Def) -> Role {
    if def.name == "__new__" || def.has_decorator("staticmethod") {
        Role::Static
    } else if matches!(def.name, "__init_subclass__" | "__class_getitem__") || def.has_decorator("classmethod") {
        Role::Class
    } else if def.has_decorator("getter") {
        Role::Getter
    } else {
        Role::Method
    }
}

impl Core {
    /// The dict key of a hidden name.
    pub fn hidden(name: &str) -> Option<String> {
        name.strip_prefix('_').filter(|rest| !rest.starts_with('_')).map(|rest| format!(".{rest}"))
    }

    pub fn has_member(&self, key: &str) -> bool {
        self.classes.iter().any(|class| class.members.contains_key(key))
    }

    pub(super) fn add_class(&mut self, file: usize, node: ast::StmtClassDef) -> Result<usize, Diagnostic> {
        let (index, marker) = (self.classes.len(), Builtin::of(&node.name, &node.decorator_list));
        if self.classes.iter().any(|class| class.marker.name == marker.name) {
            return Err(self.error(file, node.range, format!("the core has two classes called `{}`", marker.name)));
        }
        let unchecked = VALUE_CLASSES.contains(&&*marker.name) || marker.name == "object" || &*node.name == MIXIN;
        let (mut fields, mut members) = (Vec::new(), IndexMap::new());
        for statement in node.body.into_iter().filter(|statement| !syntax::is_for_type_checker(statement)) {
            let range = statement.range();
            let (targets, value) = match statement {
                Stmt::FunctionDef(def) => {
                    let (role, key) = (role((&def).into()), format!("{}.{}", node.name, def.name));
                    let checks = matches!(role, Role::Method | Role::Getter) && Self::hidden(&def.name).is_none();
                    members.insert(member_key(&def.name), Member::Function(role, key.clone()));
                    self.add_function(file, key, def, Some((index, checks && !unchecked)))?;
                    continue;
                }
                Stmt::AnnAssign(ast::StmtAnnAssign { target, value: None, .. }) => {
                    let name = syntax::name_of(&target).filter(|name| Self::hidden(name).is_some());
                    fields.extend(name.map(String::from));
                    continue;
                }
                Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => (vec![*target], value),
                Stmt::Assign(assignment) => (assignment.targets, assignment.value),
                Stmt::If(block) if syntax::is_typing_name(&block.test, "TYPE_CHECKING") => continue,
                Stmt::Pass(_) | Stmt::Expr(_) => continue,
                _ => return Err(self.error(file, range, "a core class holds only fields, methods and constants")),
            };
            let earlier = syntax::name_of(&value).and_then(|name| members.get(&member_key(name))).cloned();
            let member = earlier.unwrap_or(Member::Constant(file, value));
            members.extend(targets.iter().filter_map(syntax::name_of).map(|name| (member_key(name), member.clone())));
        }
        if VALUE_CLASSES.contains(&&*marker.name) && fields.is_empty() {
            fields.push("_value".into());
        }
        self.classes.push(Class {
            core_name: node.name.into(),
            marker,
            file,
            range: node.range,
            base_names: node.bases,
            bases: Vec::new(),
            mro: Vec::new(),
            fields,
            layout: index,
            code: 0,
            members,
        });
        Ok(index)
    }

    pub(super) fn lay_out_classes(&mut self) -> Result<(), Diagnostic> {
        // A program's own classes take the codes after the last of these.
        let mut codes = (code::FIRST_BUILTIN..).filter(|&code| code != code::OBJECT);
        let mut waiting = Vec::new();
        for index in 0..self.classes.len() {
            let class = &self.classes[index];
            let code = fixed_code(&class.marker.name).or_else(|| codes.next()).unwrap_or(code::UNBOUND);
            (self.classes[index].code, self.classes[index].bases) = (code, self.bases(class)?);
            waiting.push(index);
        }
        while let Some(&first) = waiting.first() {
            let is_ready =
                |&index: &usize| self.classes[index].bases.iter().all(|&base| !self.classes[base].mro.is_empty());
            let Some(ready) = waiting.iter().position(is_ready) else {
                return Err(self.error(self.classes[first].file, self.classes[first].range, "its bases form a cycle"));
            };
            self.lay_out(waiting.remove(ready));
        }
        for (index, field) in self.classes.iter().flat_map(|class| (0..).zip(&class.fields)) {
            let known = self.fields.entry(field.clone()).or_insert(Some(index));
            *known = known.filter(|&known| known == index);
        }
        Ok(())
    }

    fn bases(&self, class: &Class) -> Result<Vec<usize>, Diagnostic> {
        let mut bases = Vec::new();
        for base in &class.base_names {
            let name = syntax::name_of(base.as_subscript_expr().map_or(base, |generic| &generic.value));
            match name.and_then(|name| self.lookup(class.file, name)) {
                Some((_, &Symbol::Class(index))) => bases.push(index),
                _ => return Err(self.error(class.file, base.range(), "this is not a core class")),
            }
        }
        if bases.is_empty() && class.marker.name != "object" {
            bases.extend(self.classes.iter().position(|class| class.marker.name == "object"));
        }
        Ok(bases)
    }

    /// Works out what a class inherits, once that is known for its bases.
    fn lay_out(&mut self, index: usize) {
        let declared = std::mem::take(&mut self.classes[index].bases);
        let mut members = std::mem::take(&mut self.classes[index].members);
        let (mut bases, mut mro, mut has_dict) = (Vec::new(), vec![index], false);
        for &at in &declared {
            let base = &self.classes[at];
            has_dict |= base.marker.has_dict;
            if base.core_name == MIXIN {
                for (key, member) in &base.members {
                    members.entry(key.clone()).or_insert_with(|| member.clone());
                }
                bases.extend(base.bases.iter().filter(|_| declared.len() == 1));
            } else {
                bases.push(at);
            }
        }
        // A shared ancestor keeps its last place, which for hierarchies this plain is the C3 order.
        for ancestor in bases.iter().flat_map(|&base| &self.classes[base].mro) {
            mro.retain(|earlier| earlier != ancestor);
            mro.push(*ancestor);
        }
        let widest = declared.iter().rev().map(|&base| &self.classes[base]).max_by_key(|base| base.fields.len());
        let (mut fields, layout) = widest.map_or((Vec::new(), index), |base| (base.fields.clone(), base.layout));
        let (class, inherited) = (&mut self.classes[index], fields.len());
        class.fields.retain(|field| !fields.contains(field));
        fields.append(&mut class.fields);
        class.layout = if fields.len() > inherited { index } else { layout };
        class.marker.has_dict |= has_dict;
        (class.fields, class.bases, class.mro, class.members) = (fields, bases, mro, members);
    }
}
