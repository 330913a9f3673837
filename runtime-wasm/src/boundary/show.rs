//! An interface in the syntax of a Python stub.

use std::fmt::{Display, Formatter, Result};

use super::{Constant, Definition, Function, Interface, Kind, Parameter, Role, Shape, Type};

fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

impl Display for Constant {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::Bool(value) => out.write_str(if *value { "True" } else { "False" }),
            Self::Int(value) => write!(out, "{value}"),
            Self::Str(text) => {
                let escape = |c: char| match c {
                    '\'' | '\\' => format!("\\{c}"),
                    _ if c.is_control() => format!("\\x{:02x}", u32::from(c)),
                    _ => c.into(),
                };
                write!(out, "'{}'", text.chars().map(escape).collect::<String>())
            }
        }
    }
}

impl Display for Type {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::Any | Self::None | Self::Decimal => write!(out, "{self:?}"),
            Self::Literal(values) => write!(out, "Literal[{}]", joined(values, ", ")),
            Self::Union(members) => out.write_str(&joined(members, " | ")),
            Self::List(item) => write!(out, "list[{item}]"),
            Self::Set(item) => write!(out, "set[{item}]"),
            Self::FrozenSet(item) => write!(out, "frozenset[{item}]"),
            Self::Tuple(items) if items.is_empty() => out.write_str("tuple[()]"),
            Self::Tuple(items) => write!(out, "tuple[{}]", joined(items, ", ")),
            Self::TupleOf(item) => write!(out, "tuple[{item}, ...]"),
            Self::Dict(key, value) => write!(out, "dict[{key}, {value}]"),
            Self::Callable(parameters, result) => write!(out, "Callable[[{}], {result}]", joined(parameters, ", ")),
            Self::Named(name) => out.write_str(name),
            _ => out.write_str(&format!("{self:?}").to_lowercase()),
        }
    }
}

impl Display for Parameter {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let stars = match self.kind {
            Kind::Rest => "*",
            Kind::Keywords => "**",
            _ => "",
        };
        write!(out, "{stars}{}: {}", self.name, self.ty)?;
        self.default.iter().try_for_each(|default| write!(out, " = {default}"))
    }
}

impl Display for Function {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let mut parts = Vec::from_iter((self.role != Role::Function).then(|| "self".to_string()));
        let mut previous = Kind::Ordinary;
        for parameter in &self.parameters {
            if previous == Kind::PositionalOnly && parameter.kind != previous {
                parts.push("/".into());
            }
            if parameter.kind == Kind::KeywordOnly && !matches!(previous, Kind::Rest | Kind::KeywordOnly) {
                parts.push("*".into());
            }
            parts.push(parameter.to_string());
            previous = parameter.kind;
        }
        parts.extend((previous == Kind::PositionalOnly).then(|| "/".into()));
        let result = if self.role == Role::Constructor { &Type::None } else { &self.result };
        write!(out, "def {}({}) -> {result}", self.name, parts.join(", "))
    }
}

impl Display for Definition {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let name = &self.name;
        match &self.shape {
            Shape::Alias(ty) => write!(out, "type {name} = {ty}"),
            Shape::Record(fields) => write!(out, "record {name}({})", joined(fields, ", ")),
            Shape::Enum(members) | Shape::Flag(members) => {
                let word = if matches!(self.shape, Shape::Enum(_)) { "enum" } else { "flag" };
                write!(out, "{word} {name}({})", joined(members.iter().map(|it| format!("{} = {}", it.0, it.1)), ", "))
            }
            Shape::Class { members, ancestors } => {
                write!(out, "class {name}")?;
                if !ancestors.is_empty() {
                    write!(out, "({})", ancestors.join(", "))?;
                }
                members.iter().try_for_each(|member| match member.role {
                    Role::Getter => write!(out, "\n    {}: {}", member.name, member.result),
                    Role::Setter => Ok(()),
                    _ => write!(out, "\n    {member}"),
                })
            }
        }
    }
}

impl Display for Interface {
    fn fmt(&self, out: &mut Formatter) -> Result {
        self.functions.iter().try_for_each(|function| writeln!(out, "{function}"))?;
        self.hosts.iter().try_for_each(|function| writeln!(out, "@host {function}"))?;
        self.types.iter().try_for_each(|definition| writeln!(out, "{definition}"))
    }
}
