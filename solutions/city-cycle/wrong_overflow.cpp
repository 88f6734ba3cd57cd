// Bug: the running sum reaches 2 * 10^10, which does not fit in an int.
#include <iostream>

int main() {
    std::ios::sync_with_stdio(false);
    int count;
    std::cin >> count;
    int amount = 0, lowest = 0;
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
