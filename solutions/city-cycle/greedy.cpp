// Start just after the first lowest running sum; that works unless the total is negative.
#include <iostream>

int main() {
    std::ios::sync_with_stdio(false);
    int count;
    std::cin >> count;
    long long amount = 0, lowest = 0;
    int start = 1;
    for (int city = 1; city <= count; ++city) {
        int change;
        std::cin >> change;
        amount += change;
        if (amount < lowest) {
            lowest = amount;
            start = city + 1;
        }
    }
    std::cout << (amount >= 0 ? start : 0) << '\n';
}
