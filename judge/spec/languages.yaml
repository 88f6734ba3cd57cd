# The built-in languages. docs/languages.md explains each key and placeholder.
# A self-test reads two numbers and prints their sum.

python: &python
  extensions: [.py, .py3]
  shebang: python3
  build: >-
    {tool} -I -S -c "import sys; sys.tracebacklimit = 0;
    [compile(open(name, 'rb').read(), name, 'exec') for name in sys.argv[1:]]" {sources}
  run: python3 {main}
  env: {PYTHONHASHSEED: "0", PYTHONUTF8: "1", PYTHONDONTWRITEBYTECODE: "1"}
  probe: >-
    {tool} -I -c "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep=chr(10))"
  reads: [pyvenv.cfg, lib_pypy, lib-python, site-packages, /etc/python3*]
  install: Python 3 (apt install python3)
  exception_pattern: '^([A-Za-z_][\w.]*(?:Error|Exception|Interrupt|Iteration)\b.*)'
  out_of_memory_pattern: '^(\w+\.)*\w*MemoryError\b|^OSError: \[Errno 12\]'
  self_test: |
    print(sum(map(int, input().split())))

pypy:
  <<: *python
  extensions: [.pypy, .pypy3]
  shebang: pypy
  run: pypy3 {main}
  # PyPy sizes its nursery by the processor's cache, which on a server exceeds the memory limit.
  env: {PYTHONHASHSEED: "0", PYTHONUTF8: "1", PYTHONDONTWRITEBYTECODE: "1", PYPY_GC_NURSERY: 4MB}
  install: PyPy (apt install pypy3)

c:
  extensions: [.c]
  headers: [.h, .inc]
  build: gcc -O2 -pipe -std=gnu17 -DONLINE_JUDGE -I. -o {binary} {sources} -lm -pthread
  run: "{binary}"
  probe: "{tool} --version"
  install: GCC (apt install gcc)
  self_test: |
    #include <stdio.h>
    int main(void) { int a, b; return scanf("%d %d", &a, &b) != 2 || printf("%d\n", a + b) < 0; }

cpp:
  extensions: [.cpp, .cc, .cxx, .c++, .C]
  headers: [.h, .hh, .hpp, .hxx, .inc, .ipp, .tcc]
  build: g++ -O2 -pipe -std=gnu++20 -DONLINE_JUDGE -I. -o {binary} {sources} -pthread
  run: "{binary}"
  probe: "{tool} --version"
  install: G++ (apt install g++)
  exception_pattern: "throwing an instance of '(.*)'"
  out_of_memory_pattern: "throwing an instance of 'std::bad_alloc'"
  self_test: |
    #include <iostream>
    int main() { int a, b; std::cin >> a >> b; std::cout << a + b << '\n'; }

java:
  extensions: [.java]
  rename: "{class}.java"
  build: >-
    javac -J-XX:+UseSerialGC -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 -J-Xmx1g
    -encoding UTF-8 -proc:none -d . {sources}
  # A small young generation leaves room for one array as large as most of the limit.
  run: >-
    java -XX:+UseSerialGC -XX:-UsePerfData -XX:NewRatio=7 -Xmx{heap_mib}m -Xss{stack_kib}k
    -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -DONLINE_JUDGE=true -cp {folder} {class}
  runtime_mib: 40
  probe: "{tool} -XshowSettings:properties -version"
  probe_pattern: 'java\.home = (.*)'
  reads: [conf, release, jre, /etc/java*]
  install: a JDK (apt install default-jdk-headless)
  exception_pattern: '^Exception in thread "[^"]*" (.*)'
  out_of_memory_pattern: 'java\.lang\.OutOfMemoryError'
  self_test: |
    public class Main {
        public static void main(String[] args) {
            java.util.Scanner in = new java.util.Scanner(System.in);
            System.out.println(in.nextInt() + in.nextInt());
        }
    }

rust:
  extensions: [.rs]
  build: rustc -O --edition 2021 --crate-name solution -C strip=debuginfo -o {binary} {main}
  run: "{binary}"
  probe: "{tool} --print sysroot"
  install: Rust (rustup, or apt install rustc)
  exception_pattern: '(panicked at .*\n.*)'
  out_of_memory_pattern: '^memory allocation of \d+ bytes failed'
  self_test: |
    fn main() {
        let mut line = String::new();
        std::io::stdin().read_line(&mut line).unwrap();
        println!("{}", line.split_whitespace().map(|n| n.parse::<i32>().unwrap()).sum::<i32>());
    }

go:
  extensions: [.go]
  rename: main.go
  build: go build -o {binary} {sources}
  run: "{binary}"
  env: {CGO_ENABLED: "0", GOTOOLCHAIN: local, GOFLAGS: -buildvcs=false, GOMEMLIMIT: "{heap_mib}MiB"}
  runtime_mib: 16
  probe: "{tool} env GOROOT GOVERSION"
  reads: [src, pkg, go.env, VERSION]
  install: Go (apt install golang-go)
  exception_pattern: '^((?:panic|fatal error): .*)'
  out_of_memory_pattern: '^fatal error: (runtime: )?(out of memory|cannot allocate memory)'
  self_test: |
    package main
    import "fmt"
    func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }

javascript:
  extensions: [.js, .mjs, .cjs]
  build: "{tool} --check {main}"
  run: node --max-old-space-size={heap_mib} --stack-size={stack_kib} {main}
  runtime_mib: 32
  probe: "{tool} -p process.execPath"
  install: Node.js (apt install nodejs)
  exception_pattern: '^(\w*Error\b.*)'
  out_of_memory_pattern: 'heap out of memory|Array buffer allocation failed|Fatal (JavaScript|process) (OOM|out of memory)'
  self_test: |
    const [a, b] = require("fs").readFileSync(0, "utf8").split(" ").map(Number);
    console.log(a + b);

bash:
  extensions: [.sh, .bash]
  build: "{tool} -O extglob -n {main}"
  run: bash {main}
  install: Bash (apt install bash)
  out_of_memory_pattern: 'cannot allocate \d+ bytes'
  self_test: |
    read -r a b
    echo $((a + b))
