package shuangsheng;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Map;

/** Prints a kind and a figure on each line: milliseconds for each view on standard input, and the heap in MB. */
public final class Timing {
    private static final ThreadMXBean CLOCK = ManagementFactory.getThreadMXBean();

    public static void main(String[] words) throws Exception {
        long start = CLOCK.getCurrentThreadCpuTime();
        Bot bot = Bot.load(new FileInputStream(words[0]));
        report("load", start);
        Difficulty difficulty = Difficulty.valueOf(words[1]);
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            Map<?, ?> json = Json.parseObject(line);
            start = CLOCK.getCurrentThreadCpuTime();
            bot.choose(JsonViews.read(json), difficulty, 0);
            report(json.get("ask"), start);
            if (difficulty == Difficulty.HARD) {
                start = CLOCK.getCurrentThreadCpuTime();
                bot.hints(JsonViews.read(json), 3);
                report("hints-" + json.get("ask"), start);
            } else {
                interrupt(bot, JsonViews.read(json));
            }
        }
        System.gc();
        System.out.println("heap " + (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory()) / 1e6);
        java.lang.ref.Reference.reachabilityFence(bot);
    }

    /** By the clock on the wall, from an interrupt to the end of hints that were still running. */
    private static void interrupt(Bot bot, View view) throws InterruptedException {
        Thread thinking = new Thread(() -> bot.hints(view, 3, Difficulty.EXPERT, 0));
        thinking.start();
        thinking.join(1 + view.hand().size());
        if (thinking.isAlive()) {
            long start = System.nanoTime();
            thinking.interrupt();
            thinking.join();
            System.out.println("interrupt " + (System.nanoTime() - start) / 1e6);
        }
    }

    private static void report(Object kind, long start) {
        long nanoseconds = CLOCK.getCurrentThreadCpuTime() - start;
        System.out.println(kind + " " + nanoseconds / 1e6);
    }
}
