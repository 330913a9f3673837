import inflection

WORDS = """search switch category query ability agency movie archive index wife half salesperson spokesman woman basis
diagnosis datum medium analysis node_child child experience day comment newsletter old_news news series species quiz
perspective ox photo buffalo tomato dwarf elf information equipment bus status mouse louse house octopus virus alias
portfolio vertex matrix axis testis crisis rice shoe horse prize edge cow database Person MAN passerby zombie""".split()

for word in WORDS:
    plural = inflection.pluralize(word)
    print(plural, inflection.singularize(plural), inflection.tableize(inflection.camelize(word)))
for text in "HTMLTidyGenerator", "device_type", "author_id", "x-men: the last stand", "david's Code", "Área51Controller":
    print(inflection.underscore(text), inflection.camelize(text, False), inflection.humanize(text), sep=" | ")
    print(inflection.titleize(text), inflection.dasherize(text), inflection.parameterize(text), sep=" | ")
for text in "Donald E. Knuth", "  Malmö & Garçons!! ", "Ærøskøbing", "日本語 text", "a--b__c":
    print(inflection.transliterate(text), inflection.parameterize(text, "_"), inflection.parameterize(text, ""), sep="|")
print([inflection.ordinalize(number) for number in (*range(-2, 25), 101, 111, 1002, 10**20 + 3)])
