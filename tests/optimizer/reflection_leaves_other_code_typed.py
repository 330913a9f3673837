import pickle


def mean_square(count):
    total = 0.0
    for i in range(count):
        total += i * 0.5
    return total / count


print(mean_square(pickle.loads(input().encode())))

# expect optimized: generic
# expect optimized: @mean_square(%arg0: object<bound>) -> (exception_result, 
