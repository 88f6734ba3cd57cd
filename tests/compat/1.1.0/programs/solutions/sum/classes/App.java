public class App {
    public static void main(String[] args) {
        var in = new java.util.Scanner(System.in);
        System.out.println(Adder.add(in.nextInt(), in.nextInt()));
    }
}
