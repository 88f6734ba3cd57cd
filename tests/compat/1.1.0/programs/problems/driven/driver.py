import reading
import solution

print(solution.add(*reading.numbers()))
