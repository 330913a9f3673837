//! The built-in names that a program cannot use.

use crate::Diagnostic;

/// The names in CPython 3.14's `builtins`, less the keywords and those that every module has.
const BUILTINS: &str = "ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup \
    BlockingIOError BrokenPipeError BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError \
    ConnectionRefusedError ConnectionResetError DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError \
    Exception ExceptionGroup FileExistsError FileNotFoundError FloatingPointError FutureWarning GeneratorExit IOError \
    ImportError ImportWarning IndentationError IndexError InterruptedError IsADirectoryError KeyError \
    KeyboardInterrupt LookupError MemoryError ModuleNotFoundError NameError NotADirectoryError NotImplemented \
    NotImplementedError OSError OverflowError PendingDeprecationWarning PermissionError ProcessLookupError \
    PythonFinalizationError RecursionError ReferenceError ResourceWarning RuntimeError RuntimeWarning \
    StopAsyncIteration StopIteration SyntaxError SyntaxWarning SystemError SystemExit TabError TimeoutError TypeError \
    UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError UnicodeTranslateError UnicodeWarning \
    UserWarning ValueError Warning ZeroDivisionError __build_class__ __builtins__ abs aiter all \
    anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod complex copyright credits delattr \
    dict dir divmod enumerate exit filter float format frozenset getattr globals hasattr hash help hex id input int \
    isinstance issubclass iter len license list map max memoryview min next object oct open ord pow print property \
    quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip";

const NEEDS_COMPILER: &str = "needs a compiler while the program runs";

pub const READS_FRAME: &str = "reads the variables of a frame";
pub const NAME_THE_VARIABLES: &str = "build a dict of the variables that you need";
pub const CHOOSES_MODULE: &str = "chooses a module while the program runs";
pub const NAME_THE_MODULE: &str = "use an `import` statement, or give the name as a string literal";

/// The refusal of a name that CPython has, and its label. `is_defined` says that the core has it.
pub fn of_builtin(name: &str, is_defined: bool) -> Option<(Diagnostic, &'static str)> {
    let (label, help) = match name {
        "eval" => (NEEDS_COMPILER, "to read a number, use `int(text)` or `float(text)`"),
        "exec" | "compile" => (NEEDS_COMPILER, "put the code in a function, or in a module beside this file"),
        "locals" => (READS_FRAME, NAME_THE_VARIABLES),
        "__import__" => (CHOOSES_MODULE, NAME_THE_MODULE),
        _ if !is_defined && BUILTINS.split(' ').any(|builtin| builtin == name) => {
            let refusal = Diagnostic::unsupported(format!("`{name}` is not supported yet"));
            return Some((refusal.help("docs/compatibility.md lists what is supported"), "not in the library"));
        }
        _ => return None,
    };
    Some((Diagnostic::unsupported(format!("`{name}` is not supported")).help(help), label))
}
