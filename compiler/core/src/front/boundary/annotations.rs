//! Annotations, as the types that cross a library's boundary.

use num_traits::ToPrimitive;
use pydm_wasm_runtime::boundary::{Constant, Kind, Parameter, Shape, Type};
use rustpython_parser::ast::{self, Expr, Operator, Ranged};

use super::names::{Symbol, Unit};
use super::{Flavor, Home, Place, Reader, Result, home};
use crate::Diagnostic;
use crate::front::literal::Literal;
use crate::front::syntax::{self, File};

/// JSON readers limit nesting, and aliases can make a type exponentially larger than its text.
const MOST_DEPTH: usize = 40;
const MOST_STEPS: usize = 200_000;
/// JavaScript's numbers are exact up to this.
const MOST_EXACT: i64 = (1 << 53) - 1;
const ADVICE: &str = "use None, bool, int, float, str, bytes, Decimal, dates, enums, Literal, unions, lists, tuples, \
    sets, dicts, TypedDicts, dataclasses, exported classes or Any; docs/libraries.md has the table";

pub(super) fn union(members: Vec<Type>) -> Type {
    let mut flat = Vec::new();
    for member in members {
        for part in if let Type::Union(parts) = member { parts } else { vec![member] } {
            if !flat.contains(&part) {
                flat.push(part);
            }
        }
    }
    match flat.len() {
        _ if flat.contains(&Type::Any) => Type::Any,
        1 => flat.remove(0),
        _ => Type::Union(flat),
    }
}

pub(super) fn constant(expression: &Expr) -> Option<Constant> {
    match Literal::of(expression)? {
        Literal::Bool(value) => Some(Constant::Bool(value)),
        Literal::Int(value) => value.to_i64().filter(|it| (-MOST_EXACT..=MOST_EXACT).contains(it)).map(Constant::Int),
        Literal::Str(points) => points.into_iter().map(char::from_u32).collect::<Option<_>>().map(Constant::Str),
        _ => None,
    }
}

pub(super) fn arguments(subscript: &ast::ExprSubscript) -> &[Expr] {
    subscript.slice.as_tuple_expr().map_or(std::slice::from_ref(&*subscript.slice), |tuple| &tuple.elts)
}

fn is_ellipsis(expression: &Expr) -> bool {
    expression.as_constant_expr().is_some_and(|node| node.value.is_ellipsis())
}

fn is_none(expression: &Expr) -> bool {
    expression.as_constant_expr().is_some_and(|node| node.value.is_none())
}

fn simple(name: &str) -> Option<Type> {
    Some(match name {
        "Any" => Type::Any,
        "NoReturn" | "Never" => Type::None,
        "bool" => Type::Bool,
        "int" => Type::Int,
        "float" => Type::Float,
        "str" | "LiteralString" => Type::Str,
        "bytes" | "Buffer" => Type::Bytes,
        "bytearray" => Type::ByteArray,
        "Decimal" => Type::Decimal,
        "date" => Type::Date,
        "datetime" => Type::DateTime,
        "time" => Type::Time,
        "timedelta" => Type::TimeDelta,
        "i8" => Type::I8,
        "i16" => Type::I16,
        "i32" => Type::I32,
        "i64" => Type::I64,
        "u8" => Type::U8,
        "u16" => Type::U16,
        "u32" => Type::U32,
        "u64" => Type::U64,
        "f32" => Type::F32,
        "f64" => Type::F64,
        _ => return None,
    })
}

impl<'a> Reader<'a> {
    pub(super) fn annotation(&mut self, place: &Place<'a>, expression: &Expr) -> Result<Type> {
        self.steps += 1;
        if self.depth >= MOST_DEPTH || self.steps > MOST_STEPS {
            return Err(place.refuse(
                expression,
                "this type is too large".into(),
                "give its parts classes of their own",
            ));
        }
        self.depth += 1;
        let ty = self.expression(place, expression);
        self.depth -= 1;
        ty?.ok_or_else(|| cannot_cross(place, expression))
    }

    fn all(&mut self, place: &Place<'a>, expressions: &[Expr]) -> Result<Vec<Type>> {
        expressions.iter().map(|expression| self.annotation(place, expression)).collect()
    }

    fn expression(&mut self, place: &Place<'a>, expression: &Expr) -> Result<Option<Type>> {
        if let Some(text) = syntax::string_of(expression) {
            let body = File::new("", &format!("({text}\n)")).parse().unwrap_or_default();
            let [ast::Stmt::Expr(inner)] = &body[..] else { return Ok(None) };
            let quoted = place.quoted.clone().or(Some(expression.range().into()));
            return self.annotation(&Place { quoted, ..place.clone() }, &inner.value).map(Some);
        }
        let (head, arguments) = match expression {
            _ if is_none(expression) => return Ok(Some(Type::None)),
            Expr::Name(node) if place.type_parameters.iter().any(|name| name == &*node.id) => {
                return Ok(Some(Type::Any));
            }
            Expr::BinOp(node) => {
                let (first, chain) = syntax::operator_chain(node);
                if chain.iter().any(|link| link.op != Operator::BitOr) {
                    return Ok(None);
                }
                let members = std::iter::once(first).chain(chain.iter().map(|link| &*link.right));
                return Ok(Some(union(members.map(|it| self.annotation(place, it)).collect::<Result<_>>()?)));
            }
            Expr::Subscript(node) => (&*node.value, Some(arguments(node))),
            _ => (expression, None),
        };
        match self.units.symbol(place.unit, head) {
            Some(Symbol::Known(name)) => self.known(place, &name, arguments),
            Some(Symbol::Class(unit, class)) if self.can_cross(unit, class) => self.class(unit, class).map(Some),
            Some(Symbol::Class(_, class)) => {
                let help = format!("mark `{}` with `@export` to pass handles, or make it a dataclass", class.name);
                Err(cannot_cross(place, expression).help(help))
            }
            Some(Symbol::Alias(unit, name, value)) => self.alias(unit, name, value),
            Some(Symbol::Foreign(_) | Symbol::Function) | None => Ok(None),
        }
    }

    fn known(&mut self, place: &Place<'a>, name: &str, arguments: Option<&[Expr]>) -> Result<Option<Type>> {
        let mut item = |index: usize, count: usize| match arguments {
            None => Ok(Some(Box::new(Type::Any))),
            Some(given) if given.len() == count => self.annotation(place, &given[index]).map(|it| Some(Box::new(it))),
            Some(_) => Ok(None),
        };
        Ok(match (name, arguments) {
            ("list" | "List" | "Sequence" | "MutableSequence" | "Iterable" | "Collection", _) => {
                item(0, 1)?.map(Type::List)
            }
            ("set" | "Set" | "AbstractSet" | "MutableSet", _) => item(0, 1)?.map(Type::Set),
            ("frozenset" | "FrozenSet", _) => item(0, 1)?.map(Type::FrozenSet),
            ("dict" | "Dict" | "Mapping" | "MutableMapping", _) => {
                item(0, 2)?.zip(item(1, 2)?).map(|(key, value)| Type::Dict(key, value))
            }
            ("tuple" | "Tuple", None) => item(0, 2)?.map(Type::TupleOf),
            ("tuple" | "Tuple", Some([_, last])) if is_ellipsis(last) => item(0, 2)?.map(Type::TupleOf),
            ("tuple" | "Tuple", Some(items)) => Some(Type::Tuple(self.all(place, items)?)),
            ("Optional", Some([inner])) => Some(union(vec![self.annotation(place, inner)?, Type::None])),
            ("Union", Some(members @ [_, ..])) => Some(union(self.all(place, members)?)),
            ("Annotated" | "Final" | "Required" | "NotRequired" | "ReadOnly", Some([inner, ..])) => {
                Some(self.annotation(place, inner)?)
            }
            ("Literal", Some(values @ [_, ..])) => {
                let constants = values.iter().filter(|value| !is_none(value)).map(constant).collect::<Option<Vec<_>>>();
                let none = values.iter().any(is_none).then_some(Type::None);
                constants
                    .map(|all| union((!all.is_empty()).then_some(Type::Literal(all)).into_iter().chain(none).collect()))
            }
            ("Callable", Some([Expr::List(parameters), result])) => {
                Some(Type::Callable(self.all(place, &parameters.elts)?, Box::new(self.annotation(place, result)?)))
            }
            ("Self", None) => place.class.clone(),
            (_, None) => simple(name),
            (_, Some(_)) => None,
        })
    }

    /// An alias is written out, unless it refers to itself.
    fn alias(&mut self, unit: &'a Unit, name: &str, value: &Expr) -> Result<Option<Type>> {
        let (place, home) = (Place::new(unit), home(unit, name));
        if let Some(index) = self.declared(unit, name) {
            return Ok(Some(self.named(index)));
        }
        if self.expanding.contains(&home) {
            let index = self.declare(home, String::new());
            return Ok(Some(self.named(index)));
        }
        let value = match (value, self.units.known(unit, value).as_deref()) {
            (Expr::Call(_), Some("TypeVar")) => return Ok(Some(Type::Any)),
            (Expr::Call(call), Some("NewType")) if call.args.len() == 2 => &call.args[1],
            (Expr::Call(call), Some("TypedDict")) => return self.typed_dict_call(&place, home, call),
            (Expr::Call(_), _) => return Ok(None),
            _ => value,
        };
        let aliases = unit.statements().into_iter().filter_map(ast::Stmt::as_type_alias_stmt);
        let own = aliases.filter(|alias| syntax::name_of(&alias.name) == Some(name));
        let place = own.fold(place, |place, alias| place.with_parameters(&alias.type_params));
        self.expanding.push(home);
        let ty = self.annotation(&place, value);
        self.expanding.pop();
        let ty = ty?;
        let Some(index) = self.declared(unit, name) else { return Ok(Some(ty)) };
        let mut pending = vec![&ty];
        while let Some(part) = pending.pop() {
            match part {
                _ if *part == self.named(index) => return Ok(None),
                Type::Union(members) => pending.extend(members),
                Type::Named(other) => {
                    if let Some(Shape::Alias(meaning)) = self.found.interface.definition(other).map(|it| &it.shape) {
                        pending.push(meaning);
                    }
                }
                _ => {}
            }
        }
        self.found.interface.types[index].shape = Shape::Alias(ty);
        Ok(Some(self.named(index)))
    }

    /// `TypedDict("Name", {"key": T}, total=False)`
    fn typed_dict_call(&mut self, place: &Place<'a>, home: Home, call: &ast::ExprCall) -> Result<Option<Type>> {
        let [_, Expr::Dict(table)] = &call.args[..] else { return Ok(None) };
        let index = self.declare(Home { flavor: Flavor::TypedDict, ..home }, String::new());
        let mut fields = Vec::new();
        for (key, value) in table.keys.iter().zip(&table.values) {
            let Some(Constant::Str(name)) = key.as_ref().and_then(constant) else { return Ok(None) };
            fields.push(self.key(place, name, value, &call.keywords)?);
        }
        self.found.interface.types[index].shape = Shape::Record(fields);
        Ok(Some(self.named(index)))
    }

    /// A key of a `TypedDict` that is defined with these keywords.
    pub(super) fn key(
        &mut self,
        place: &Place<'a>,
        name: String,
        annotation: &Expr,
        keywords: &[ast::Keyword],
    ) -> Result<Parameter> {
        let is_optional = match self.units.known(place.unit, annotation).as_deref() {
            Some("Required") => false,
            Some("NotRequired") => true,
            _ => has_flag(keywords, "total", false),
        };
        let ty = self.annotation(place, annotation)?;
        Ok(Parameter { name, ty, kind: Kind::Key, default: is_optional.then(|| "...".into()) })
    }
}

pub(super) fn has_flag(keywords: &[ast::Keyword], name: &str, value: bool) -> bool {
    let is_set =
        |it: &ast::Keyword| it.arg.as_deref() == Some(name) && constant(&it.value) == Some(Constant::Bool(value));
    keywords.iter().any(is_set)
}

fn cannot_cross(place: &Place, expression: &Expr) -> Diagnostic {
    let text = place.unit.file.slice(place.quoted.clone().unwrap_or_else(|| expression.range().into()));
    let help = if text.ends_with("Callable") || text.contains("Callable[...") {
        "list the callback's parameters, as in `Callable[[int, str], float]`"
    } else {
        ADVICE
    };
    place.refuse(expression, format!("`{text}` cannot cross a library's boundary"), help)
}
