// Bug: a float keeps 24 bits, so close values near 10^9 compare as equal.
#include <iostream>

int main() {
    std::ios::sync_with_stdio(false);
    int count;
    std::cin >> count;
    float best = -1;
    int chosen = 0;
    for (int number = 1; number <= count; ++number) {
        float beauty;
        std::cin >> beauty;
        if (beauty > best) {
            best = beauty;
            chosen = number;
        }
    }
    std::cout << chosen << '\n';
}
