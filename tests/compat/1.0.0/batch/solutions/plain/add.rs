fn main() {
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    println!("{}", line.split(" ").map(|n| n.parse::<i32>().unwrap()).sum::<i32>());
}
