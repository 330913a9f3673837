__all__ = ["cart"]
print("shop", __package__, len(__path__))
