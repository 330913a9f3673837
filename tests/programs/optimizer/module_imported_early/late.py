import config

print("late")
VALUE = config.LEVEL


class Thing:
    level = VALUE * 10
