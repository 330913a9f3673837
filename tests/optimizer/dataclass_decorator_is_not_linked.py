from dataclasses import dataclass, field


@dataclass(order=True)
class Order:
    quantity: int
    notes: list[str] = field(default_factory=list)


print(Order(int(input())))

# reject optimized: _process_class
# reject optimized: _own_fields
# reject wat: _process_class
