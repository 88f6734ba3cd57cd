libraries: [lib]
