// Keep the best so far, and replace it only with a strictly greater value.
#include <iostream>

int main() {
    std::ios::sync_with_stdio(false);
    int count;
    std::cin >> count;
    int best = -1;
    int chosen = 0;
    for (int number = 1; number <= count; ++number) {
        int beauty;
        std::cin >> beauty;
        if (beauty > best) {
            best = beauty;
            chosen = number;
        }
    }
    std::cout << chosen << '\n';
}
