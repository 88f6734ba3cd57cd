"""Keep the guess inside the range, and so never reach the largest number."""

low, high = 1, int(input())
while True:
    guess = (low + high) // 2
    print(guess, flush=True)
    reply = input()
    if reply == "correct":
        break
    low, high = (guess, high) if reply == "higher" else (low, guess - 1)
