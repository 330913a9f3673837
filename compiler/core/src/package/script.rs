//! Writes a package's JavaScript.
//!
//! Whatever is named after the user's code starts with `$` or `_`, which nothing in the fixed part does.

use pydm_wasm_runtime::boundary::{Constant, Definition, Function, Interface, Kind, Role, Shape, Type, name};
use wasmparser::{Parser, Payload};

use super::{Layout, quoted};

const WASI: &str = "wasi_snapshot_preview1";

/// The entry point that loads the module by itself.
pub fn loader(name: &str) -> String {
    format!(
        "import {{ initSync }} from \"./{name}.sync.js\";\n\nexport * from \"./{name}.sync.js\";\n\n{}\n\
         initSync(await WebAssembly.compile(await load(new URL(\"./{name}.wasm\", import.meta.url))));\n",
        include_str!("load.js")
    )
}

fn wasi_imports(wasm: &[u8]) -> Vec<String> {
    let sections = Parser::new(0).parse_all(wasm).map_while(Result::ok);
    let mut imports = sections.filter_map(|it| if let Payload::ImportSection(all) = it { Some(all) } else { None });
    let imports = imports.next().into_iter().flat_map(|section| section.into_imports().flatten());
    imports.filter(|import| import.module == WASI).map(|import| quoted(import.name)).collect()
}

pub fn write(interface: &Interface, wasm: &[u8]) -> String {
    let hosts: Vec<_> = interface.hosts.iter().map(|function| quoted(&function.name)).collect();
    let mut parts = vec![format!("const HOST_NAMES = [{}];\n", hosts.join(", ")), include_str!("instance.js").into()];
    let mut imports = Vec::new();
    if !hosts.is_empty() || interface.callables().any(|found| found.1.takes_message()) {
        parts.push(include_str!("wire.js").into());
        imports.push(format!("{}: {{ {}: callHost }}", name::HOST_MODULE, name::CALL_HOST));
    }
    let calls = wasi_imports(wasm);
    if !calls.is_empty() {
        parts.push(include_str!("wasi.js").into());
        imports.push(format!("{WASI}: wasi([{}])", calls.join(", ")));
    }
    parts.push(format!("function imports() {{\n  return {{ {} }};\n}}\n", imports.join(", ")));

    let mut exported = Vec::new();
    for function in &interface.functions {
        let body = if function.takes_message() { framed(function, &function.name) } else { plain(function) };
        parts.extend((!function.takes_message()).then(|| format!("let ${}$;", function.name)));
        parts.push(format!("function ${}({}) {{\n{}}}\n", function.name, parameters(function), indented(&body)));
        exported.push(&function.name);
    }
    for (index, definition) in interface.types.iter().enumerate() {
        parts.push(match &definition.shape {
            Shape::Enum(members) | Shape::Flag(members) => {
                let members = members.iter().map(|(name, value)| format!("  {name}: {},\n", constant(value)));
                format!("const ${} = Object.freeze({{\n{}}});\n", definition.name, members.collect::<String>())
            }
            Shape::Class { .. } => class(index, definition),
            Shape::Alias(_) | Shape::Record(_) => continue,
        });
        exported.push(&definition.name);
    }
    for definition in &interface.types {
        if let Shape::Class { ancestors, .. } = &definition.shape {
            let link = |base| format!("Object.setPrototypeOf(${}.prototype, ${base}.prototype);\n", definition.name);
            parts.extend(ancestors.first().map(link));
        }
    }
    parts.push(format!(
        "export {{\n{}}};\n",
        exported.iter().map(|it| format!("  ${it} as {it},\n")).collect::<String>()
    ));
    parts.join("\n")
}

pub fn constant(value: &Constant) -> String {
    match value {
        Constant::Bool(truth) => truth.to_string(),
        Constant::Int(number) => number.to_string(),
        Constant::Str(text) => quoted(text),
    }
}

fn indented(lines: &str) -> String {
    lines.lines().map(|line| format!("  {line}\n")).collect()
}

fn parameters(function: &Function) -> String {
    let layout = Layout::of(function);
    let positional =
        layout.positional.iter().map(|it| format!("_{}{}", it.name, if it.kind == Kind::Rest { " = []" } else { "" }));
    let rest = layout.rest.map(|parameter| format!("..._{}", parameter.name));
    positional.chain(rest).chain((!layout.keywords.is_empty()).then(|| "options".into())).collect::<Vec<_>>().join(", ")
}

fn framed(function: &Function, path: &str) -> String {
    let layout = Layout::of(function);
    let mut values = Vec::from_iter(function.has_receiver().then(|| "this".to_string()));
    values.extend(layout.positional.iter().chain(&layout.rest).map(|parameter| format!("_{}", parameter.name)));
    if let Some(last) = layout.keywords.last() {
        let names = layout.keywords.iter().filter(|it| it.kind == Kind::KeywordOnly).map(|it| quoted(&it.name));
        let (names, takes_others) = (names.collect::<Vec<_>>().join(", "), last.kind == Kind::Keywords);
        values.push(format!("...keywords({}, options, [{names}], {takes_others})", quoted(path)));
    }
    let call = format!("call({}, [{}])", quoted(&format!("{}{path}", name::CALL_PREFIX)), values.join(", "));
    match function.role {
        // A subclass in JavaScript has its own prototype.
        Role::Constructor => format!("return Object.setPrototypeOf({call}, new.target.prototype);"),
        _ if function.result == Type::None => format!("{call};"),
        _ => format!("return {call};"),
    }
}

fn plain(function: &Function) -> String {
    let mut lines = String::new();
    for parameter in &function.parameters {
        let (name, ty) = (&parameter.name, &parameter.ty);
        let given = format!("_{name}, {}, \"{ty}\"", quoted(&format!("{}() argument '{name}'", function.name)));
        lines += &match (ty.range(), ty.plain()) {
            (Some((least, most)), Some("i64")) => format!("_{name} = wideArgument({given}, {least}n, {most}n);\n"),
            (Some((least, most)), _) => format!("_{name} = narrowArgument({given}, {least}, {most});\n"),
            _ if *ty == Type::Bool => format!("_{name} = boolArgument({given});\n"),
            _ => format!("_{name} = realArgument({given});\n"),
        };
    }
    let call = format!("${}$({})", function.name, parameters(function));
    let result = match function.result {
        Type::Bool => format!("{call} !== 0"),
        Type::U32 => format!("{call} >>> 0"),
        Type::I64 => format!("exactInt({call})"),
        Type::U64 => format!("exactInt(BigInt.asUintN(64, {call}))"),
        _ => call,
    };
    let name = &function.name;
    let overflow = quoted(&format!("{}() result does not fit {}", function.name, function.result));
    format!(
        "{lines}if (wasm === undefined) start();\n${name}$ ??= wasm.{name};\ntry {{\n  return {result};\n}} catch (error) {{\n  \
         throw explained(error, {overflow});\n}}"
    )
}

fn class(index: usize, definition: &Definition) -> String {
    let members = definition.members().iter().map(|member| {
        let head = match member.role {
            Role::Constructor => "constructor".into(),
            Role::Function => format!("static {}", member.name),
            Role::Method => member.name.clone(),
            Role::Getter => format!("get {}", member.name),
            Role::Setter => format!("set {}", member.name),
        };
        indented(&format!(
            "{head}({}) {{\n{}}}",
            parameters(member),
            indented(&framed(member, &definition.path(member)))
        ))
    });
    let (name, members) = (&definition.name, members.collect::<String>());
    format!("class ${name} {{\n{members}}}\nregister({index}, ${name}, {});\n", quoted(name))
}
