use pydm_wasm::{CallError, Callback, Program, Settings, Value};

const SOURCE: &str = r#"
from pydm_wasm import export, host

@host
def rate(currency: str) -> float: ...

@export
def total(prices: list[float], currency: str = "EUR") -> float:
    if not prices:
        raise ValueError("the basket is empty")
    return sum(prices) * rate(currency)
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let library = Program::new("shop.py", SOURCE).compile()?;
    let mut settings = Settings::default();
    settings.host.push(("rate".into(), Callback::new(|_, _arguments| Ok(2.0.into()))));
    let mut shop = library.instantiate(settings)?;

    assert_eq!(shop.call("total", &[vec![1.5, 2.0].into()])?, Value::Float(7.0));
    if let Err(CallError::Raised(exception)) = shop.call("total", &[Value::List(Vec::new())]) {
        print!("{}", exception.traceback);
    }
    Ok(())
}
