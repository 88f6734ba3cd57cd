from numbers_read import numbers

print(sum(numbers()))
