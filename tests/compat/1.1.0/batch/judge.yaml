libraries: [lib]
problems: ["contest/*"]
