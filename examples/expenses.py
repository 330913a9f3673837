# Every tab is a file that the program can open. What it writes lasts until the run ends.
import csv
import json

totals: dict[str, float] = {}
with open("expenses.csv", newline="") as table:
    for row in csv.DictReader(table):
        category = row["category"]
        totals[category] = round(totals.get(category, 0.0) + float(row["amount"]), 2)

print(json.dumps(totals, indent=2, sort_keys=True))
