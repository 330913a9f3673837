"""The smallest program: pydm-wasm run examples/hello.py"""

print("Hello from WebAssembly!")
