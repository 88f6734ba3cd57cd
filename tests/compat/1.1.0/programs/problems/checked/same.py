from pathlib import Path


def are_same(*paths):
    output, answer, slack = (int(Path(path).read_text()) for path in paths)
    return abs(output - answer) <= slack
