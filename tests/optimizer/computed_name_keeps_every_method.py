class Shell:
    def greet(self):
        return "any method may be meant"


print(getattr(Shell(), input())())

# expect optimized: any method may be meant
