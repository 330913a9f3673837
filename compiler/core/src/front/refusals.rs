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
    UserWarning ValueError Warning ZeroDivisionError __build_class__ __builtins__ __loader__ __spec__ abs aiter all \
    anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod complex copyright credits delattr \
    dict dir divmod enumerate exit filter float format frozenset getattr globals hasattr hash help hex id input int \
    isinstance issubclass iter len license list map max memoryview min next object oct open ord pow print property \
    quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip";

const NEEDS_COMPILER: &str = "needs a compiler while the program runs";

/// For a name that the library does not define: the refusal and its label, if CPython has the name.
pub fn missing_builtin(name: &str) -> Option<(Diagnostic, &'static str)> {
    let (label, help) = match name {
        "eval" => (NEEDS_COMPILER, "to read a number, use `int(text)` or `float(text)`"),
        "exec" | "compile" => (NEEDS_COMPILER, "put the code in a function, or in a module beside this file"),
        "locals" => ("reads the variables of a frame", "build a dict of the variables that you need"),
        "__import__" => ("chooses a module while the program runs", "use an `import` statement"),
        _ if BUILTINS.split(' ').any(|builtin| builtin == name) => {
            let refusal = Diagnostic::unsupported(format!("`{name}` is not supported yet"));
            return Some((refusal.help("docs/compatibility.md lists what is supported"), "not in the library"));
        }
        _ => return None,
    };
    Some((Diagnostic::unsupported(format!("`{name}` is not supported")).help(help), label))
}
