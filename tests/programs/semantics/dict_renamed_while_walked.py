# What such a loop visits depends on when the table closes its gaps.
def rename(table):
    seen = []
    try:
        for key in table:
            seen.append(key)
            table[key + 1000] = table.pop(key)
    except RuntimeError as error:
        seen.append(str(error))
    print(len(table), seen, sum(table))


rename({1: 1, 2: 2})
rename({1: 1, 2: 2, 3: 3})
rename({1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, 7: 7})
for size in range(1, 48):
    grown = {number: number for number in range(size)}
    rename(grown.copy())
    rename(grown)
for size in range(1, 12):
    for churn in range(1, 7):
        worn = {number: number for number in range(size)}
        for _ in range(churn):
            worn[500] = 0
            del worn[500]
            del worn[size - 1]
            worn[size - 1] = 0
        rename(worn)
