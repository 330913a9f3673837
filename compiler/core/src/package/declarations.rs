//! Writes a package's TypeScript declarations.

use pydm_wasm_runtime::boundary::{Definition, Function, Interface, Kind, Parameter, Role, Shape, Type};

use super::script::constant;
use super::{Layout, quoted};

/// The words that cannot name a declaration, and the global types that the declarations mention.
const TAKEN: &str = "any arguments await bigint boolean case catch const debugger default delete do enum eval export \
    extends false function implements infer instanceof interface keyof let never new null number object package \
    private protected public readonly static string super switch symbol this throw true typeof undefined unique \
    unknown var void Array ArrayBuffer BigInt64Array DataView Date Error Float32Array Float64Array Int16Array Int32Array \
    Map Partial ReadonlyArray ReadonlyMap ReadonlySet Record Set Symbol Uint16Array Uint32Array Uint8Array \
    Uint8ClampedArray";
const INT_ARRAYS: &str = "Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array | BigInt64Array";

const PREAMBLE: &str = r#"/// <reference lib="es2020" />
/// <reference lib="esnext.disposable" />
"#;
const ERROR: &str = r#"/** A Python exception. Python's `TypeError` is also an instance of JavaScript's. */
export declare class PythonError extends Error {
  private constructor();
  /** The name of its class, such as `"ValueError"`. */
  readonly type: string;
  readonly traceback: string;
}
"#;

/// Which way a value goes. More will do for one that enters the module than can come out of it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    In,
    Out,
}

struct Writer<'a>(&'a Interface);

pub fn write(interface: &Interface) -> String {
    let writer = Writer(interface);
    let mut parts = vec![PREAMBLE.to_string()];
    if !interface.doc.is_empty() {
        parts.push(comment(&interface.doc, "").replacen("/**", "/*", 1));
    }
    for function in &interface.functions {
        let rest = format!(
            "{}({}): {};",
            local(&function.name),
            writer.parameters(function),
            writer.result(function, Way::Out)
        );
        parts.push(comment(&function.doc, "") + &declare(&function.name, &format!("declare function {rest}")));
    }
    parts.extend(interface.types.iter().map(|definition| writer.definition(definition)));
    let hosts = interface.hosts.iter().map(|function| {
        let (parameters, result) = (writer.host_parameters(function), writer.result(function, Way::In));
        format!("{}  {}?: ({parameters}) => {result};\n", comment(&function.doc, "  "), function.name)
    });
    let host = local_with(interface, "Host");
    parts.push(format!(
        "/** The functions that are marked `@host`. */\nexport interface {host} {{\n{}}}\n",
        hosts.collect::<String>()
    ));
    parts.push(format!(
        "/** Supplies host functions, or replaces them. */\nexport declare function setHost(host: {host}): void;\n"
    ));
    parts.push(format!(
        "/** Starts the library from a `WebAssembly.Module` or its bytes. Only the `sync` entry point needs this. */\n\
         export declare function initSync(module: object, host?: {host}): void;\n"
    ));
    parts.push(ERROR.into());
    parts.join("\n")
}

fn local(name: &str) -> String {
    if TAKEN.split(' ').any(|word| word == name) { format!("{name}$") } else { name.into() }
}

/// A name for a type of our own, which gives way to the user's.
fn local_with(interface: &Interface, name: &str) -> String {
    if interface.definition(name).is_some() { format!("{name}$") } else { name.into() }
}

fn declare(name: &str, declaration: &str) -> String {
    match local(name) {
        local if local == name => format!("export {declaration}\n"),
        local => format!("{declaration}\nexport {{ {local} as {name} }};\n"),
    }
}

fn comment(doc: &str, indent: &str) -> String {
    let doc = doc.replace("*/", "*\\/");
    let lines: Vec<&str> = doc.split(['\n', '\r', '\u{2028}', '\u{2029}']).collect();
    match lines[..] {
        [""] => String::new(),
        [line] => format!("{indent}/** {line} */\n"),
        _ => {
            let lines = lines.iter().map(|line| format!("{indent} * {line}").trim_end().to_string() + "\n");
            format!("{indent}/**\n{}{indent} */\n", lines.collect::<String>())
        }
    }
}

fn key(name: &str) -> String {
    let is_word =
        name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') && name.starts_with(|c: char| !c.is_ascii_digit());
    if is_word && name != "new" { name.into() } else { quoted(name) }
}

impl Writer<'_> {
    fn ty(&self, ty: &Type, way: Way) -> String {
        let pick = |entering: &str, leaving: &str| if way == Way::In { entering.to_string() } else { leaving.into() };
        let of = |ty| self.ty(ty, way);
        let array = |item| match of(item) {
            word if word.chars().all(char::is_alphanumeric) => pick("readonly ", "") + &word + "[]",
            text => format!("{}<{text}>", pick("ReadonlyArray", "Array")),
        };
        match ty {
            Type::Any => pick("unknown", "any"),
            Type::None => pick("null | undefined", "null"),
            Type::Bool => "boolean".into(),
            Type::Int | Type::I64 | Type::U64 => "number | bigint".into(),
            Type::Str | Type::Decimal | Type::Time => "string".into(),
            Type::Bytes | Type::ByteArray => {
                pick("Uint8Array | Uint8ClampedArray | ArrayBuffer | DataView", "Uint8Array")
            }
            Type::Date | Type::DateTime => pick("Date | string", "Date"),
            Type::Literal(values) => values.iter().map(constant).collect::<Vec<_>>().join(" | "),
            Type::Union(members) => members.iter().map(of).collect::<Vec<_>>().join(" | "),
            Type::List(item) | Type::TupleOf(item) => match **item {
                Type::Float | Type::F32 | Type::F64 if way == Way::In => {
                    array(item) + " | Float64Array | Float32Array | " + INT_ARRAYS
                }
                Type::Int if way == Way::In => array(item) + " | " + INT_ARRAYS,
                _ => array(item),
            },
            Type::Set(item) | Type::FrozenSet(item) if way == Way::In => {
                format!("ReadonlySet<{}> | {}", of(item), array(item))
            }
            Type::Set(item) | Type::FrozenSet(item) => format!("Set<{}>", of(item)),
            Type::Tuple(items) => {
                format!("{}[{}]", pick("readonly ", ""), items.iter().map(of).collect::<Vec<_>>().join(", "))
            }
            Type::Dict(key, value) => {
                let map = format!("{}<{}, {}>", pick("ReadonlyMap", "Map"), of(key), of(value));
                let record = match **key {
                    Type::Str | Type::Any => format!("{{ [key: string]: {} }}", of(value)),
                    Type::Int if way == Way::In => format!("{{ [key: number]: {} }}", of(value)),
                    _ if self.0.has_text_keys(key) => format!("{{ [key in {}]?: {} }}", of(key), of(value)),
                    _ => return map,
                };
                if way == Way::In || **key == Type::Any { format!("{record} | {map}") } else { record }
            }
            Type::Callable(parameters, result) => {
                let listed =
                    parameters.iter().enumerate().map(|(index, it)| format!("arg{index}: {}", self.ty(it, Way::Out)));
                let result = if **result == Type::None { "void".into() } else { self.ty(result, Way::In) };
                format!("(({}) => {result})", listed.collect::<Vec<_>>().join(", "))
            }
            Type::Named(name) => match self.0.definition(name).map(|definition| &definition.shape) {
                Some(Shape::Alias(_) | Shape::Record(_)) if way == Way::In => {
                    local_with(self.0, &format!("{name}Input"))
                }
                _ => local(name),
            },
            _ => "number".into(),
        }
    }

    fn result(&self, function: &Function, way: Way) -> String {
        if function.result == Type::None { "void".into() } else { self.ty(&function.result, way) }
    }

    fn object(
        &self,
        fields: &[&Parameter],
        way: Way,
        separator: &str,
        is_optional: impl Fn(&Parameter) -> bool,
    ) -> String {
        let field = |field: &&Parameter| match field.kind {
            // An index signature must fit the named keys too.
            Kind::Keywords if fields.len() > 1 => format!("[key: string]: unknown;{separator}"),
            Kind::Keywords => format!("[key: string]: {};{separator}", self.ty(&field.ty, way)),
            _ => format!(
                "{}{}: {};{separator}",
                key(&field.name),
                if is_optional(field) { "?" } else { "" },
                self.ty(&field.ty, way)
            ),
        };
        let end = if separator == " " { " }" } else { "\n}" };
        format!("{{{separator}{}", fields.iter().map(field).collect::<String>()).trim_end().to_string() + end
    }

    fn parameters(&self, function: &Function) -> String {
        let Layout { positional, rest, keywords } = Layout::of(function);
        let may_be_left_out = |it: &Parameter| it.default.is_some() || matches!(it.kind, Kind::Rest | Kind::Keywords);
        let needs_options = !keywords.iter().all(|parameter| may_be_left_out(parameter));
        let items = |parameter: &Parameter| format!("Array<{}>", self.ty(&parameter.ty, Way::In));
        let mut listed = Vec::new();
        for parameter in &positional {
            let ty = if parameter.kind == Kind::Rest { items(parameter) } else { self.ty(&parameter.ty, Way::In) };
            listed.push(match may_be_left_out(parameter) {
                true if needs_options => format!("{}: {ty} | undefined", local(&parameter.name)),
                true => format!("{}?: {ty}", local(&parameter.name)),
                false => format!("{}: {ty}", local(&parameter.name)),
            });
        }
        listed.extend(rest.map(|parameter| format!("...{}: {}", local(&parameter.name), items(parameter))));
        if !keywords.is_empty() {
            let name =
                if positional.iter().any(|parameter| parameter.name == "options") { "options$" } else { "options" };
            let object = self.object(&keywords, Way::In, " ", may_be_left_out);
            listed.push(format!("{name}{}: {object}", if needs_options { "" } else { "?" }));
        }
        listed.join(", ")
    }

    /// The module has filled in the defaults, and spreads `*args` even before the keywords.
    fn host_parameters(&self, function: &Function) -> String {
        let Layout { positional, rest, keywords } = Layout::of(function);
        let mut listed = Vec::new();
        for parameter in positional.into_iter().chain(rest) {
            let (name, ty) = (local(&parameter.name), self.ty(&parameter.ty, Way::Out));
            if parameter.kind == Kind::Rest {
                listed.push(format!("...{name}: Array<{}>", if keywords.is_empty() { &ty } else { "any" }));
                return listed.join(", ");
            }
            listed.push(format!("{name}: {ty}"));
        }
        listed.extend(
            (!keywords.is_empty()).then(|| format!("options$: {}", self.object(&keywords, Way::Out, " ", |_| false))),
        );
        listed.join(", ")
    }

    fn definition(&self, definition: &Definition) -> String {
        let (name, doc, own) = (&definition.name, comment(&definition.doc, ""), local(&definition.name));
        let input = self.ty(&Type::Named(name.clone()), Way::In);
        let note = format!("\n/** What may be passed as {{@link {own}}}. */\n");
        doc + &match &definition.shape {
            Shape::Alias(ty) => {
                let leaving = declare(name, &format!("type {own} = {};", self.ty(ty, Way::Out)));
                format!("{leaving}{note}export type {input} = {};\n", self.ty(ty, Way::In))
            }
            Shape::Record(fields) => {
                let fields: Vec<&Parameter> = fields.iter().collect();
                // A dataclass has filled in its defaults, but a `TypedDict` may lack a key.
                let leaving =
                    self.object(&fields, Way::Out, "\n  ", |field| field.kind == Kind::Key && field.default.is_some());
                let entering =
                    self.object(&fields, Way::In, "\n  ", |it| it.default.is_some() || it.kind == Kind::Computed);
                format!(
                    "{}{note}export interface {input} {entering}\n",
                    declare(name, &format!("interface {own} {leaving}"))
                )
            }
            Shape::Enum(members) | Shape::Flag(members) => {
                let listed: String =
                    members.iter().map(|it| format!("  readonly {}: {};\n", it.0, constant(&it.1))).collect();
                let is_flag = matches!(definition.shape, Shape::Flag(_));
                let ty = if is_flag { "number".into() } else { format!("(typeof {own})[keyof typeof {own}]") };
                let export = if own == *name { "export " } else { "" };
                declare(name, &format!("declare const {own}: {{\n{listed}}};\n{export}type {own} = {ty};"))
            }
            Shape::Class { members, .. } => {
                let members: String =
                    members.iter().map(|member| comment(&member.doc, "  ") + &self.member(member)).collect();
                let dispose =
                    "  /** Frees the instance now, and not when it is collected. */\n  [Symbol.dispose](): void;\n";
                declare(name, &format!("declare class {own} {{\n{members}{dispose}}}"))
            }
        }
    }

    fn member(&self, member: &Function) -> String {
        let (name, parameters, result) = (&member.name, self.parameters(member), self.result(member, Way::Out));
        match member.role {
            Role::Constructor => format!("  constructor({parameters});\n"),
            Role::Function => format!("  static {name}({parameters}): {result};\n"),
            Role::Method => format!("  {name}({parameters}): {result};\n"),
            Role::Getter => format!("  get {name}(): {};\n", self.ty(&member.result, Way::Out)),
            Role::Setter => format!("  set {name}({parameters});\n"),
        }
    }
}
