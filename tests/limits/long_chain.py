# The collector runs many times while the chain grows, and must not recurse along it.
class Node:
    def __init__(self, value, following):
        self.value = value
        self.following = following


head = None
for value in range(10_000_000):
    head = Node(value, head)
total = 0
while head is not None:
    total += head.value
    head = head.following
print(total)
