//! The user's classes at a library's boundary: records and enums, which are copied, and classes with handles.

use indexmap::IndexMap;
use pydm_wasm_runtime::boundary::{Constant, Function, Kind, Parameter, Role, Shape, Type};
use rustpython_parser::ast::{self, Expr, Operator, Ranged, Stmt};

use super::annotations::{constant, has_flag};
use super::names::{Symbol, Unit};
use super::{Flavor, Home, Place, Reader, Result, def_of, documentation, home};
use crate::front::syntax::{self, Def};

const ENUMS: [&str; 5] = ["Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"];
/// Bases can form a cycle, when a class takes the name of its base.
const MOST_ANCESTORS: usize = 64;

type Class<'a> = (&'a Unit, &'a ast::StmtClassDef);

fn annotated(body: &[Stmt]) -> impl Iterator<Item = (&str, &ast::StmtAnnAssign)> {
    body.iter().filter_map(Stmt::as_ann_assign_stmt).filter_map(|node| Some((syntax::annotated_name(node)?, node)))
}

impl<'a> Reader<'a> {
    /// The class and those of the user's that it derives from, each before its own bases.
    fn lineage(&self, unit: &'a Unit, class: &'a ast::StmtClassDef) -> Vec<Class<'a>> {
        let (mut pending, mut found) = (vec![(unit, class)], Vec::<Class>::new());
        for _ in 0..MOST_ANCESTORS {
            let Some((unit, class)) = pending.pop() else { break };
            found.retain(|other| !std::ptr::eq(other.1, class));
            found.push((unit, class));
            for base in class.bases.iter().rev() {
                let base = base.as_subscript_expr().map_or(base, |generic| &generic.value);
                match self.units.symbol(unit, base) {
                    Some(Symbol::Class(home, base)) if !std::ptr::eq(base, class) => pending.push((home, base)),
                    _ => {}
                }
            }
        }
        found
    }

    /// The library's classes that it derives from.
    fn roots(&self, lineage: &[Class]) -> Vec<String> {
        lineage
            .iter()
            .flat_map(|(unit, class)| class.bases.iter().filter_map(|it| self.units.known(unit, it)))
            .collect()
    }

    fn is_dataclass(&self, (unit, class): Class) -> bool {
        self.units.any_is(unit, &class.decorator_list, "dataclass")
    }

    pub(super) fn is_data_class(&self, unit: &'a Unit, class: &'a ast::StmtClassDef) -> bool {
        let is_data = |root: &String| ENUMS.contains(&&**root) || root == "TypedDict" || root == "NamedTuple";
        let lineage = self.lineage(unit, class);
        self.roots(&lineage).iter().any(is_data)
            || self.is_dataclass((unit, class)) && !self.units.any_is(unit, &class.decorator_list, "export")
    }

    pub(super) fn can_cross(&self, unit: &'a Unit, class: &'a ast::StmtClassDef) -> bool {
        let is_protocol = self.units.any_is(unit, &class.bases, "Protocol");
        self.exports_all && !is_protocol
            || self.is_data_class(unit, class)
            || self.units.any_is(unit, &class.decorator_list, "export")
    }

    /// Whether an unmarked class looks meant for use from outside: it has methods, and all have annotations.
    pub(super) fn is_annotated_class(&self, unit: &'a Unit, class: &'a ast::StmtClassDef) -> bool {
        let lineage = self.lineage(unit, class);
        let defs = lineage.iter().flat_map(|class| class.1.body.iter().filter_map(def_of));
        let mut defs = defs.filter(|def| !def.name.starts_with('_') || def.name == "__init__").peekable();
        let is_annotated = |def: Def| {
            def.parameters().skip(1).all(|it| it.annotation.is_some())
                && (def.returns.is_some() || def.name == "__init__")
        };
        self.roots(&lineage).iter().all(|root| matches!(&**root, "object" | "ABC" | "Generic"))
            && !self.is_data_class(unit, class)
            && defs.peek().is_some()
            && defs.all(is_annotated)
    }

    pub(super) fn class(&mut self, unit: &'a Unit, class: &'a ast::StmtClassDef) -> Result<Type> {
        if let Some(index) = self.declared(unit, &class.name) {
            return Ok(self.named(index));
        }
        let lineage = self.lineage(unit, class);
        let roots = self.roots(&lineage);
        let has_root = |names: &[&str]| roots.iter().any(|root| names.contains(&&**root));
        let flavors = [("TypedDict", Flavor::TypedDict), ("NamedTuple", Flavor::NamedTuple)];
        let flavor = flavors.into_iter().find(|it| has_root(&[it.0])).map_or(Flavor::Ordinary, |it| it.1);
        let index = self.declare(Home { flavor, ..home(unit, &class.name) }, documentation(&class.body));
        let own = self.named(index);
        // The interface refers to a class by name, so its parts add nothing to the depth of a type.
        let depth = std::mem::take(&mut self.depth);
        let shape = if has_root(&ENUMS) {
            Ok(self.enumeration(unit, class, has_root(&["Flag", "IntFlag"]), has_root(&["StrEnum"])))
        } else if self.is_data_class(unit, class) {
            self.fields(&lineage, &own, flavor).map(Shape::Record)
        } else {
            self.members(&lineage, &own)
        };
        self.depth = depth;
        self.found.interface.types[index].shape = shape?;
        Ok(own)
    }

    /// Members cross as their values if the source spells all of those out, and otherwise as their names.
    fn enumeration(&self, unit: &Unit, class: &ast::StmtClassDef, is_flag: bool, is_text: bool) -> Shape {
        let mut members: Vec<(String, Option<Constant>)> = Vec::new();
        let counts = !class.body.iter().filter_map(def_of).any(|def| def.name == "_generate_next_value_");
        for statement in &class.body {
            let (target, value) = match statement {
                Stmt::Assign(node) => (&node.targets[0], &*node.value),
                Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => (&**target, &**value),
                _ => continue,
            };
            let called = value.is_call_expr().then(|| self.units.known(unit, value)).flatten();
            let is_member = !matches!(called.as_deref(), Some("nonmember" | "property")) && !value.is_lambda_expr();
            let Some(name) = syntax::name_of(target).filter(|name| !name.starts_with('_') && is_member) else {
                continue;
            };
            let ints =
                members.iter().filter_map(|it| if let Some(Constant::Int(int)) = it.1 { Some(int) } else { None });
            let value = match (called.as_deref(), ints.max().unwrap_or(0)) {
                (Some("auto"), _) if !counts => None,
                (Some("auto"), _) if is_text => Some(Constant::Str(name.to_lowercase())),
                (Some("auto"), last) if is_flag => {
                    Some(Constant::Int((last.max(0) as u64 + 1).next_power_of_two() as i64))
                }
                (Some("auto"), last) => Some(Constant::Int(last + 1)),
                _ => member_value(value, &members),
            };
            members.push((name.into(), value));
        }
        match members.iter().map(|(name, value)| Some((name.clone(), value.clone()?))).collect() {
            Some(members) if is_flag => Shape::Flag(members),
            Some(members) => Shape::Enum(members),
            None => Shape::Enum(members.into_iter().map(|(name, _)| (name.clone(), Constant::Str(name))).collect()),
        }
    }

    fn place(&self, (unit, class): Class<'a>, own: &Type) -> Place<'a> {
        Place { class: Some(own.clone()), ..Place::new(unit) }.with_parameters(&class.type_params)
    }

    fn fields(&mut self, lineage: &[Class<'a>], own: &Type, flavor: Flavor) -> Result<Vec<Parameter>> {
        let mut fields = IndexMap::new();
        for &(unit, class) in lineage.iter().rev() {
            if flavor == Flavor::Ordinary && !self.is_dataclass((unit, class)) {
                continue;
            }
            let place = self.place((unit, class), own);
            let mut options = class.decorator_list.iter().filter_map(Expr::as_call_expr);
            let mut is_named = options.any(|call| has_flag(&call.keywords, "kw_only", true));
            for (name, node) in annotated(&class.body) {
                let marker = self.units.known(unit, &node.annotation);
                is_named |= marker.as_deref() == Some("KW_ONLY");
                let field = match marker.as_deref() {
                    Some("ClassVar" | "KW_ONLY") => continue,
                    _ if flavor == Flavor::TypedDict => {
                        self.key(&place, name.into(), &node.annotation, &class.keywords)
                    }
                    _ => self.field(&place, name, node, is_named),
                };
                fields.insert(name, field?);
            }
        }
        Ok(fields.into_values().collect())
    }

    fn field(&mut self, place: &Place<'a>, name: &str, node: &ast::StmtAnnAssign, is_named: bool) -> Result<Parameter> {
        let mut kind = if is_named { Kind::KeywordOnly } else { Kind::Ordinary };
        let mut default = node.value.as_deref().map(|value| place.unit.file.slice(value.range()).to_string());
        if let Some(value @ Expr::Call(call)) = node.value.as_deref()
            && self.units.known(place.unit, value).as_deref() == Some("field")
        {
            let has_default =
                call.keywords.iter().any(|it| it.arg.as_deref().is_some_and(|it| it.starts_with("default")));
            default = has_default.then(|| "...".into());
            if has_flag(&call.keywords, "init", false) {
                kind = Kind::Computed;
            } else if has_flag(&call.keywords, "kw_only", true) {
                kind = Kind::KeywordOnly;
            }
        }
        Ok(Parameter { name: name.into(), ty: self.annotation(place, &node.annotation)?, kind, default })
    }

    fn members(&mut self, lineage: &[Class<'a>], own: &Type) -> Result<Shape> {
        let mut members = vec![self.constructor(lineage, own)?];
        let mut seen = vec!["constructor", "prototype"];
        for &class in lineage {
            let place = self.place(class, own);
            let defs: Vec<Def> =
                class.1.body.iter().filter_map(def_of).filter(|def| !seen.contains(&def.name)).collect();
            for &def in defs.iter().filter(|def| !def.name.starts_with('_')) {
                if let Some(member) = self.method(&place, def)? {
                    members.retain(|other| other.name != member.name || other.role != member.role);
                    members.push(member);
                }
            }
            seen.extend(defs.iter().map(|def| def.name));
        }
        for &class in lineage {
            let place = self.place(class, own);
            let mut options = class.1.decorator_list.iter().filter_map(Expr::as_call_expr);
            let is_frozen = options.any(|call| has_flag(&call.keywords, "frozen", true));
            for (name, annotation) in attributes(class.1) {
                let is_unseen = !name.starts_with('_') && !seen.contains(&name);
                // An attribute is no part of a signature, so one that cannot cross just stays inside.
                let ty = is_unseen.then(|| self.attempt(|reader| reader.crossing(&place, Some(annotation), true)));
                let Some(ty) = ty.flatten() else { continue };
                seen.push(name);
                let getter =
                    Function { name: name.into(), result: ty.clone(), role: Role::Getter, ..Function::default() };
                let parameters = vec![Parameter { name: "value".into(), ty, ..Parameter::default() }];
                let setter = Function { parameters, result: Type::None, role: Role::Setter, ..getter.clone() };
                let is_final = is_frozen || self.units.known(class.0, annotation).as_deref() == Some("Final");
                members.extend([Some(getter), (!is_final).then_some(setter)].into_iter().flatten());
            }
        }
        let mut ancestors = Vec::new();
        for &(unit, class) in &lineage[1..] {
            if self.can_cross(unit, class) && !self.is_data_class(unit, class) {
                let ancestor = self.attempt(|reader| reader.class(unit, class));
                ancestors.extend(ancestor.map(|ancestor| ancestor.to_string()));
            }
        }
        Ok(Shape::Class { members, ancestors })
    }

    fn constructor(&mut self, lineage: &[Class<'a>], own: &Type) -> Result<Function> {
        let mut made = Function::default();
        for (index, &class) in lineage.iter().enumerate() {
            let named = |name| class.1.body.iter().filter_map(def_of).rfind(|def: &Def| def.name == name);
            if let Some(def) = named("__init__").or_else(|| named("__new__")) {
                made = self.signature(&self.place(class, own), Def { returns: None, ..def }, true, false)?;
                break;
            }
            if self.is_dataclass(class) {
                let fields = self.fields(&lineage[index..], own, Flavor::Ordinary)?;
                made.parameters = fields.into_iter().filter(|it| it.kind != Kind::Computed).collect();
                made.parameters.sort_by_key(|parameter| parameter.kind == Kind::KeywordOnly);
                break;
            }
        }
        Ok(Function { name: "__init__".into(), result: own.clone(), role: Role::Constructor, ..made })
    }

    fn method(&mut self, place: &Place<'a>, def: Def) -> Result<Option<Function>> {
        let has = |name| self.units.any_is(place.unit, def.decorators, name);
        let accessor = def.decorators.iter().find_map(|decorator| Some(&*decorator.as_attribute_expr()?.attr));
        let (role, is_bound) = match accessor {
            Some("deleter") => return Ok(None),
            Some("setter") => (Role::Setter, true),
            _ if has("property") || has("cached_property") => (Role::Getter, true),
            _ if has("staticmethod") => (Role::Function, false),
            _ if has("classmethod") => (Role::Function, true),
            _ => (Role::Method, true),
        };
        let mut method = Function { role, ..self.signature(place, def, is_bound, false)? };
        match role {
            Role::Getter => method.parameters.clear(),
            Role::Setter if method.parameters.len() != 1 => return Ok(None),
            Role::Setter => method.result = Type::None,
            _ => {}
        }
        Ok(Some(method))
    }
}

/// The attributes that the class annotates, or that `__init__` annotates or takes from an annotated parameter.
fn attributes(class: &ast::StmtClassDef) -> Vec<(&str, &Expr)> {
    let mut found: Vec<_> = annotated(&class.body).map(|(name, node)| (name, &*node.annotation)).collect();
    for init in class.body.iter().filter_map(Stmt::as_function_def_stmt).filter(|def| &*def.name == "__init__") {
        let def = Def::from(init);
        let receiver = def.positional().next().map(|parameter| &*parameter.def.arg);
        for statement in &init.body {
            let (target, annotation) = match statement {
                Stmt::AnnAssign(node) => (&*node.target, Some(&*node.annotation)),
                Stmt::Assign(node) => {
                    let given = def.named().find(|it| syntax::name_of(&node.value) == Some(&*it.def.arg));
                    (&node.targets[0], given.and_then(|parameter| parameter.def.annotation.as_deref()))
                }
                _ => continue,
            };
            let attribute = target.as_attribute_expr().filter(|node| syntax::name_of(&node.value) == receiver);
            found.extend(attribute.map(|node| &*node.attr).zip(annotation));
        }
    }
    found
}

/// A constant, an earlier member, or those joined by `|` or `<<`.
fn member_value(value: &Expr, earlier: &[(String, Option<Constant>)]) -> Option<Constant> {
    let Expr::BinOp(node) = value else {
        let member = earlier.iter().find(|member| syntax::name_of(value) == Some(&member.0));
        return member.map_or_else(|| constant(value), |member| member.1.clone());
    };
    let int = |value| if let Constant::Int(int) = member_value(value, earlier)? { Some(int) } else { None };
    let (first, chain) = syntax::operator_chain(node);
    let total = chain.into_iter().try_fold(int(first)?, |left, link| match (link.op, int(&link.right)?) {
        (Operator::BitOr, right) => Some(left | right),
        (Operator::LShift, right @ 0..53) => left.checked_mul(1 << right).filter(|shifted| shifted.abs() < 1 << 53),
        _ => None,
    });
    total.map(Constant::Int)
}
