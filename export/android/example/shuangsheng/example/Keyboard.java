package shuangsheng.example;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Reads the console on a thread of its own, so that the game goes on while nothing is typed. */
final class Keyboard extends Thread {
    /** The typed lines, and "quit" at the end of the input. */
    final BlockingQueue<String> lines = new LinkedBlockingQueue<>();

    @Override
    public void run() {
        try {
            BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
            for (String line = input.readLine(); line != null; line = input.readLine()) {
                lines.add(line.trim());
            }
        } catch (IOException failure) {
            System.err.println("error: cannot read the console: " + failure.getMessage());
        }
        lines.add("quit");
    }
}
