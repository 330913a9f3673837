import argparse


def mean(count):
    total = 0.0
    for i in range(count):
        total += i * 0.5
    return total


parser = argparse.ArgumentParser()
parser.add_argument("count", type=int)
print(mean(parser.parse_args().count))

# expect optimized: generic
# expect optimized: @mean(%arg0: !iree_pydm.object<bound>) -> (!iree_pydm.exception_result, !iree_pydm.real)
