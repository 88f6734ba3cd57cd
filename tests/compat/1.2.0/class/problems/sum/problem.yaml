languages: [python]
