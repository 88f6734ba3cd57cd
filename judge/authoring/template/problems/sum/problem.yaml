title: Sum
reference: add.py  # writes the missing answers
solutions:  # what each must get; AC when not listed
  "wrong_*": WA
