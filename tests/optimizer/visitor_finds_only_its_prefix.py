class Visitor:
    def visit_word(self):
        return "a word was visited"

    def unrelated(self):
        return "this is out of reach"


print(getattr(Visitor(), "visit_" + input())())

# expect optimized: a word was visited
# reject optimized: this is out of reach
