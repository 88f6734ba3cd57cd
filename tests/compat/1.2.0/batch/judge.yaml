solutions: ["test/*.test.py"]
archives: [archive]
exclude: [solutions/add/draft.py]
