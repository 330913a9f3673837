//! Parses the `{key = value}` lists of modules, units, entries and functions.

use super::VERSION;
use super::cursor::Parsed;
use super::parse::Parser;
use super::words;
use crate::Diagnostic;
use crate::ir::{Effects, Entry, Function, Signature, Unit};

impl<'a> Parser<'a> {
    /// `read` takes each key, parses its value if it has one, and says whether it knows the key.
    fn attributes(&mut self, mut read: impl FnMut(&mut Self, &'a str) -> Parsed<bool>) -> Parsed<()> {
        self.cursor.expect("{")?;
        self.list("}", |parser| {
            let (start, key) = (parser.cursor.at, parser.cursor.word());
            if key.is_empty() {
                return Err(parser.cursor.expected("an attribute"));
            }
            parser.cursor.eat("=");
            let is_known = read(parser, key)?;
            is_known
                .then_some(())
                .ok_or_else(|| parser.cursor.error(start..start + key.len(), format!("unknown attribute `{key}`")))
        })?;
        Ok(())
    }

    fn strings(&mut self) -> Parsed<Vec<String>> {
        self.bracketed(|parser| parser.cursor.string())
    }

    pub fn module_attributes(&mut self) -> Parsed<()> {
        let start = self.cursor.at;
        let mut has_version = false;
        self.attributes(|parser, key| {
            let start = parser.cursor.at;
            match key {
                "stage" => {
                    let stage = parser.cursor.string()?;
                    parser.module.phase = words::meaning(words::PHASES, &stage).ok_or_else(|| {
                        let error = parser.cursor.error(parser.cursor.since(start), format!("unknown stage `{stage}`"));
                        error.help(format!("the stages are {}", words::choices(words::PHASES)))
                    })?;
                    parser.is_pydm = false;
                }
                "version" => {
                    let version: i64 = parser.cursor.integer()?;
                    if version != VERSION {
                        let error = Diagnostic::unsupported(format!("IR version {version} is not supported"))
                            .help(format!("this compiler reads version {VERSION}; emit the IR again from the source"));
                        return Err(parser.cursor.locate(error, parser.cursor.since(start)));
                    }
                    has_version = true;
                }
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        if !self.is_pydm && !has_version {
            let error = self.cursor.error(self.cursor.since(start), "the module has a `stage` but no `version`");
            return Err(error.help(format!("add `version = {VERSION}`")));
        }
        Ok(())
    }

    pub fn unit(&mut self) -> Parsed<Unit> {
        let start = self.cursor.at;
        let (mut name, mut file, mut is_package, mut body) = (None, String::new(), false, None);
        self.attributes(|parser, key| {
            match key {
                "name" => name = Some(parser.cursor.string()?),
                "file" => file = parser.cursor.string()?,
                "package" => is_package = true,
                "body" => body = Some(parser.func()?),
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        let unit = name.zip(body).map(|(name, body)| Unit { name, file, is_package, body });
        unit.ok_or_else(|| self.cursor.error(self.cursor.since(start), "a unit needs a `name` and a `body`"))
    }

    pub fn entry(&mut self) -> Parsed<Entry> {
        let start = self.cursor.at;
        let (mut name, mut names, mut annotations, mut required) = (None, Vec::new(), Vec::new(), 0);
        self.attributes(|parser, key| {
            match key {
                "name" => name = Some(parser.cursor.string()?),
                "arg_names" => names = parser.strings()?,
                "annotations" => annotations = parser.strings()?,
                "required" => required = parser.cursor.integer()?,
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        let name = name.ok_or_else(|| self.cursor.error(self.cursor.since(start), "an entry needs a `name`"))?;
        annotations.resize(names.len(), String::new());
        Ok(Entry { name, parameters: names.into_iter().zip(annotations).collect(), required })
    }

    /// Returns the names of the parameters, which PyDM gives without a signature.
    pub fn function_attributes(&mut self, function: &mut Function) -> Parsed<Vec<String>> {
        let mut names = Vec::new();
        self.attributes(|parser, key| {
            match key {
                "arg_names" => names = parser.strings()?,
                "cell_vars" | "free_vars" if parser.is_pydm => drop(parser.strings()?),
                "signature" => function.signature = Some(parser.signature()?),
                "unit" => function.unit = Some(parser.cursor.string()?),
                "effects" => {
                    let effects = parser.bracketed(|parser| parser.cursor.one_of(words::EFFECTS))?;
                    function.effects = effects.into_iter().fold(Effects::PURE, |all, one| all | one);
                }
                "library" => function.traits.library = true,
                "counted" => function.traits.counted = true,
                "generator" => function.traits.generator = true,
                "generic" => function.traits.generic = true,
                "fresh" => function.traits.fresh = true,
                "shared" => function.traits.shared = true,
                "variadic" => function.traits.variadic = true,
                "split" => function.traits.split = parser.cursor.integer()?,
                "keyed" => function.traits.keyed = parser.cursor.integer()?,
                "inline" => function.traits.inline = parser.cursor.one_of(words::INLINING)?,
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        if let Some(signature) = &mut function.signature {
            signature.parameters.clone_from(&names);
        }
        Ok(names)
    }

    fn signature(&mut self) -> Parsed<Signature> {
        let mut signature = Signature::default();
        self.attributes(|parser, key| {
            match key {
                "name" => signature.name = parser.cursor.string()?,
                "qualname" => signature.qualname = parser.cursor.string()?,
                "doc" => signature.doc = Some(parser.text()?),
                "positional" => signature.positional = parser.cursor.integer()?,
                "positional_only" => signature.positional_only = parser.cursor.integer()?,
                "keyword_only" => signature.keyword_only = parser.cursor.integer()?,
                "var_positional" => signature.var_positional = true,
                "var_keyword" => signature.var_keyword = true,
                "captures" => signature.captures = true,
                "yields" => signature.yields = true,
                "async" => signature.is_async = true,
                "line" => signature.line = parser.cursor.integer()?,
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        Ok(signature)
    }
}
