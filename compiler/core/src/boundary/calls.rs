//! Generates the Python that serves each export, and that makes each call of the host.

use pydm_wasm_runtime::boundary::{Function, Kind, Parameter, Role, Shape, Type, name, request, status};

use super::codecs::Codecs;
use super::source::{Code, quoted};
use crate::front::Boundary;

const PRELUDE: &str = "\
from pydmrtl.buffers import is_bytes_like
from pydmrtl.calls import has_special
from pydmrtl.intrinsics import UNBOUND, has_type, is_instance
from pydmrtl.intrinsics import register_get, register_get_float, register_set, register_set_float
from pydmrtl.raising import catch
import _wire as wire
import _wire_calls as calls
from _wire import Mismatch
";

/// The source of `_exports`, and each export's name with its Wasm signature. Export `i` runs `entry_i`.
pub fn generate(boundary: &Boundary, is_script: bool) -> (String, Vec<String>) {
    let (mut codecs, interface) = (Codecs::new(boundary), &boundary.interface);
    let started = Code::of(if is_script { "calls.end_script(None)" } else { "calls.finish(0, 0)" });
    let mut entries = vec![(format!("{}()", name::INITIALIZE), started)];
    for (function, home) in interface.functions.iter().zip(&boundary.function_homes) {
        let import = format!("from {} import {} as target", home.module, home.name);
        if function.plain {
            let parameters: Vec<_> = function.parameters.iter().filter_map(|it| it.ty.plain()).collect();
            let result = function.result.plain().unwrap_or_default();
            entries.push((format!("{}({}){result}", function.name, parameters.join(",")), plain(function, &import)));
        }
        if function.takes_message() {
            let body = framed(&mut codecs, &function.name, function, Code::of(import), "target");
            entries.push((format!("{}{}()i32", name::CALL_PREFIX, function.name), body));
        }
    }
    let mut release = Code::of("wire.seek(1)\nkind, handle = wire.read_count(), wire.read_count()");
    for (index, class) in interface.types.iter().enumerate() {
        for member in class.members() {
            let (own, path) = (Type::Named(class.name.clone()), class.path(member));
            let (mut opening, mut target) = (Code::default(), codecs.class(index));
            if member.has_receiver() {
                opening.add(format!("subject = {}", quoted(&format!("{path}() receiver"))));
                opening.add(format!("receiver = {}", codecs.get(&own)));
                target = "receiver".into();
            }
            if member.role != Role::Constructor {
                target = format!("{target}.{}", member.name);
            }
            let body = framed(&mut codecs, path.trim_end_matches('='), member, opening, &target);
            entries.push((format!("{}{path}()i32", name::CALL_PREFIX), body));
        }
        if matches!(class.shape, Shape::Class { .. }) {
            codecs.globals.add(format!("instances_{index} = {{}}"));
            release.when(
                format!("kind == {index} and handle in instances_{index}"),
                format!("del instances_{index}[handle]"),
            );
        }
    }
    if interface.callables().any(|found| found.1.takes_message()) || !interface.hosts.is_empty() {
        let body = "size = register_get(0)\ncalls.finish(0, 0 if size < 0 else wire.make_room(size))";
        entries.push((format!("{}(i32)i32", name::BUFFER), Code::of(body)));
    }
    if interface.types.iter().any(|class| !class.members().is_empty()) {
        release.add("calls.finish(0, 0)");
        entries.push((format!("{}()", name::RELEASE), release));
    }

    let mut code = Code::default();
    let failed = if is_script { "calls.end_script(catch())" } else { "calls.fail_plainly(catch())" };
    code.block("def start_failed()", &Code::of(failed));
    for (index, (_, body)) in entries.iter().enumerate() {
        code.block(format!("def entry_{index}()"), body);
    }
    let mut choose = Code::default();
    for (index, function) in interface.hosts.iter().enumerate() {
        code.block(format!("def host_{index}(declared)"), &host(&mut codecs, index, function));
        choose
            .when(format!("declared.__name__ == {}", quoted(&function.name)), format!("return host_{index}(declared)"));
    }
    let otherwise =
        if is_script { "return declared" } else { "raise TypeError('@host must mark a top-level function')" };
    code.block("def host_function(declared)", choose.add(otherwise));
    let source = [PRELUDE, codecs.finish().text(), code.text()].concat();
    (source, entries.into_iter().map(|entry| entry.0).collect())
}

/// Whether a default means the same in any module.
fn is_literal(text: &str) -> bool {
    let is_number = text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
        && text.trim_start_matches('-').chars().all(|c| c.is_ascii_hexdigit() || "._xX".contains(c));
    let is_text = ['"', '\''].into_iter().any(|quote| {
        let inner = text.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote));
        inner.is_some_and(|inner| !inner.contains([quote, '\\', '\n']))
    });
    matches!(text, "None" | "True" | "False" | "()") || is_number || is_text
}

/// Adds what comes before a call whose arguments are `a0`, `a1`..., and gives the call.
///
/// An argument that has a default may be unbound. The default is then used as if it had not been given.
pub(super) fn call(code: &mut Code, target: &str, parameters: &[Parameter]) -> String {
    let has_rest = parameters.iter().any(|parameter| parameter.kind == Kind::Rest);
    let positional = parameters.iter().filter(|it| matches!(it.kind, Kind::PositionalOnly | Kind::Ordinary)).count();
    let (mut arguments, mut is_named, mut has_table) = (Vec::new(), false, false);
    for (index, Parameter { name, kind, default, .. }) in parameters.iter().enumerate() {
        let (value, mut add_table) = (format!("a{index}"), |code: &mut Code| {
            code.add(if std::mem::replace(&mut has_table, true) { "" } else { "named = {}" });
        });
        match (kind, default) {
            (Kind::Computed, _) => continue,
            (Kind::Rest, _) => arguments.push(format!("*{value}")),
            (Kind::Keywords, _) => arguments.push(format!("**{value}")),
            (_, Some(default)) if is_literal(default) => {
                _ = code.when(format!("{value} is UNBOUND"), format!("{value} = {default}"))
            }
            (Kind::PositionalOnly | Kind::Ordinary, Some(_)) if has_rest || *kind == Kind::PositionalOnly => {
                let default = format!("{value} = {target}.__defaults__[-{}]", positional - index);
                code.when(format!("{value} is UNBOUND"), default);
            }
            (_, Some(_)) => {
                add_table(code);
                code.when(format!("{value} is not UNBOUND"), format!("named[{}] = {value}", quoted(name)));
                is_named = true;
                continue;
            }
            (_, None) => {}
        }
        match kind {
            Kind::KeywordOnly => is_named = true,
            Kind::Rest | Kind::Keywords => continue,
            _ => {}
        }
        arguments.push(if is_named { format!("{name}={value}") } else { value });
    }
    arguments.extend(has_table.then(|| "**named".into()));
    format!("{target}({})", arguments.join(", "))
}

/// The type of the value that travels for a parameter.
fn travelling(parameter: &Parameter) -> Type {
    let item = Box::new(parameter.ty.clone());
    match parameter.kind {
        Kind::Rest => Type::List(item),
        Kind::Keywords => Type::Dict(Box::new(Type::Str), item),
        _ => *item,
    }
}

fn about(path: &str, parameter: Option<&Parameter>) -> String {
    let part = parameter.map_or("result".into(), |parameter| format!("argument '{}'", parameter.name));
    format!("subject = {}", quoted(&format!("{path}() {part}")))
}

/// An export that reads a message and writes a reply. `opening` defines what `target` needs.
fn framed(codecs: &mut Codecs, path: &str, function: &Function, mut opening: Code, target: &str) -> Code {
    let body = &mut opening;
    for (index, parameter) in function.parameters.iter().enumerate() {
        let optional = if parameter.default.is_some() { "UNBOUND if wire.skips_absent() else " } else { "" };
        body.add(about(path, Some(parameter)))
            .add(format!("a{index} = {optional}{}", codecs.get(&travelling(parameter))));
    }
    let action = match function.role {
        Role::Getter => format!("result = {target}"),
        Role::Setter => format!("{target} = a0\nresult = None"),
        _ => format!("result = {}", call(body, target, &function.parameters)),
    };
    body.add(action).add(about(path, None)).add("calls.begin_reply()").add(codecs.put(&function.result, "result"));
    let mut checked = Code::default();
    checked.on_mismatch(body, "wire.name_the_value(subject, mismatch)");
    let mut code = Code::of("subject = ''\nwire.seek(0)");
    code.block("try", &checked).block("except BaseException as error", &Code::of("calls.fail_reply(error)"));
    code.block("else", &Code::of("calls.finish_reply()"));
    code
}

/// An export whose parameters and result are Wasm numbers. A number out of range fails with no more than a
/// status, so that a function which cannot raise needs no heap.
fn plain(function: &Function, import: &str) -> Code {
    let (mut code, mut register, mut arguments) = (Code::default(), 0, Vec::new());
    for (index, parameter) in function.parameters.iter().enumerate() {
        let (word, low) = (format!("register_get({register})"), format!("register_get({}) & 0xFFFFFFFF", register + 1));
        code.add(match parameter.ty {
            Type::Bool => format!("a{index} = {word} != 0"),
            Type::U32 => format!("a{index} = {word} & 0xFFFFFFFF"),
            Type::I64 => format!("a{index} = {word} << 32 | {low}"),
            Type::U64 => format!("a{index} = ({word} & 0xFFFFFFFF) << 32 | {low}"),
            Type::F32 | Type::F64 | Type::Float => format!("a{index} = register_get_float({register})"),
            _ => format!("a{index} = {word}"),
        });
        register += if parameter.ty.plain() == Some("i64") { 2 } else { 1 };
        if let Some((least, most @ ..=0xffff)) = parameter.ty.range() {
            code.when(
                format!("not {least} <= a{index} <= {most}"),
                format!("return calls.finish({}, 0)", status::BAD_ARGUMENT),
            );
        }
        let keyword = if parameter.kind == Kind::KeywordOnly { format!("{}=", parameter.name) } else { String::new() };
        arguments.push(format!("{keyword}a{index}"));
    }
    let result = &function.result;
    let (check, fits, give) = match (result, result.range()) {
        (_, Some((least, most))) => (
            format!("result = wire.checked_int(result, '{result}')"),
            format!("{least} <= result <= {most}"),
            if most > u32::MAX.into() {
                "register_set(2, result >> 32)\ncalls.finish(0, result & 0xFFFFFFFF)"
            } else {
                "calls.finish(0, result)"
            },
        ),
        (Type::None, _) => {
            ("if result is not None: wire.wrong_value('None', result)".into(), "True".into(), "calls.finish(0, 0)")
        }
        (Type::Bool, _) => {
            ("result = wire.checked_bool(result)".into(), "True".into(), "calls.finish(0, 1 if result else 0)")
        }
        _ => (
            "result = wire.checked_float(result)".into(),
            if *result == Type::F32 { "wire.fits_single(result)" } else { "True" }.into(),
            "register_set(0, 0)\nregister_set_float(1, result)",
        ),
    };
    let mut body = Code::of(import);
    body.add(format!("result = target({})", arguments.join(", ")));
    body.on_mismatch(
        &Code::of(check),
        format!("{}\nwire.name_the_value(subject, mismatch)", about(&function.name, None)),
    );
    code.block("try", &body).block("except BaseException as error", &Code::of("return calls.fail_plainly(error)"));
    code.when(fits, give).block("else", &Code::of(format!("calls.finish({}, 0)", status::BAD_RESULT)));
    code
}

/// The body of a function that sends its parameters to the host. `values` holds the name of each.
pub(super) fn request(codecs: &mut Codecs, function: &Function, values: &[String], kind: u8, target: &str) -> Code {
    let (mut count, mut body, mut named) = ("0".to_string(), Code::default(), Code::default());
    let mut named_count = String::new();
    for (parameter, value) in function.parameters.iter().zip(values) {
        let (subject, ty) = (about(&function.name, Some(parameter)), &parameter.ty);
        match parameter.kind {
            Kind::Rest => {
                count += &format!(" + len({value})");
                body.add(subject).block(format!("for _item in {value}"), &Code::of(codecs.put(ty, "_item")));
            }
            Kind::KeywordOnly => {
                named_count += " + 1";
                named.add(subject).add(format!("wire.put_str({})", quoted(&parameter.name))).add(codecs.put(ty, value));
            }
            Kind::Keywords => {
                named_count += &format!(" + len({value})");
                let entry = Code::of(format!("wire.put_str(_key)\n{}", codecs.put(ty, "_item")));
                named.add(subject).block(format!("for _key, _item in {value}.items()"), &entry);
            }
            _ => {
                count += " + 1";
                body.add(subject).add(codecs.put(ty, value));
            }
        }
    }
    if !named_count.is_empty() {
        count += " + 1";
        body.add(format!("wire.end_container(wire.begin_container(wire.RECORD), 0{named_count})")).add(named.text());
    }
    let wants_result = function.result != Type::None;
    let mut all = Code::of(format!(
        "calls.begin_request({kind}, {target}, {}, {count})",
        if wants_result { "True" } else { "False" }
    ));
    all.add(body.text()).add("calls.send_request()");
    if wants_result {
        all.add(about(&function.name, None)).add(format!("return {}", codecs.get(&function.result)));
    }
    let mut code = Code::of("subject = ''\nouter = wire.set_aside()");
    code.on_mismatch(&all, "wire.name_the_value(subject, mismatch)");
    let keep = if kind == request::CALLBACK { "calls.keep_callback(token)" } else { "" };
    code.block("finally", Code::of("wire.take_up(outer)").add(keep));
    code
}

/// Makes the function that stands for an `@host` declaration. It has the same parameters, and takes its defaults.
fn host(codecs: &mut Codecs, index: usize, function: &Function) -> Code {
    let (mut listed, mut defaults, mut previous) = (Vec::new(), 0.., Kind::Ordinary);
    for Parameter { name, kind, default, .. } in &function.parameters {
        listed.extend((previous == Kind::PositionalOnly && *kind != previous).then(|| "/".into()));
        listed.extend(
            (*kind == Kind::KeywordOnly && !matches!(previous, Kind::Rest | Kind::KeywordOnly)).then(|| "*".into()),
        );
        listed.push(match (kind, default) {
            (Kind::Rest, _) => format!("*{name}"),
            (Kind::Keywords, _) => format!("**{name}"),
            (_, None) => name.clone(),
            (Kind::KeywordOnly, _) => format!("{name}=declared.__kwdefaults__[{}]", quoted(name)),
            _ => format!("{name}=declared.__defaults__[{}]", defaults.next().unwrap_or(0)),
        });
        previous = *kind;
    }
    listed.extend((previous == Kind::PositionalOnly).then(|| "/".into()));
    // The parameters may have any names, so the work is done where they hide nothing.
    let values: Vec<String> = (0..function.parameters.len()).map(|index| format!("a{index}")).collect();
    let body = request(codecs, function, &values, request::HOST, &index.to_string());
    codecs.globals.block(format!("def _pydm_host_{index}({})", values.join(", ")), &body);
    let names: Vec<&str> = function.parameters.iter().map(|parameter| &*parameter.name).collect();
    let forward = Code::of(format!("return _pydm_host_{index}({})", names.join(", ")));
    let mut code = Code::default();
    code.block(format!("def function({})", listed.join(", ")), &forward);
    code.add("function.__name__ = function.__qualname__ = declared.__name__\nreturn function");
    code
}
