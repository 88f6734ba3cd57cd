import sys

import same

sys.exit(0 if same.are_same(*sys.argv[2:4], "slack.txt") else 1)
