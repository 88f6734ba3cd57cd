languages:
  bash: {time_factor: 1.5, env: {GREETING: hello}}
  c:
    build: gcc -O1 -o {binary} {sources}
  shell:
    extensions: [.dash]
    run: sh {main}
