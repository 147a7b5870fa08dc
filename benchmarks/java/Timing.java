package shuangsheng;

import com.sun.management.ThreadMXBean;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Makes some calls for each view on standard input, and prints a line for each: what was asked, the milliseconds and
 * the MB allocated. Arguments: the weights, the seconds of warming up, and the calls. It compiles with any release.
 */
public final class Timing {
    private static final ThreadMXBean METER = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final long THREAD = Thread.currentThread().getId();

    private static long startTime;
    private static long startBytes;

    public static void main(String[] words) throws Exception {
        start();
        Bot bot = Bot.load(new FileInputStream(words[0]));
        report("load");
        System.gc();
        System.out.println("heap;0;" + (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory()) / 1e6);
        List<String> lines = new BufferedReader(new InputStreamReader(System.in, "UTF-8")).lines()
                .collect(Collectors.toList());
        long warm = METER.getCurrentThreadCpuTime() + (long) (1e9 * Double.parseDouble(words[1]));
        for (int index = 0; METER.getCurrentThreadCpuTime() < warm; index++) {
            call(bot, words[2 + index % (words.length - 2)], view(lines.get(index * 7 % lines.size())));
        }
        for (String line : lines) {
            for (int word = 2; word < words.length; word++) {
                View view = view(line);
                if (words[word].equals("interrupt")) {
                    interrupt(bot, view);
                } else {
                    start();
                    String note = call(bot, words[word], view);
                    report(words[word] + " " + view.ask().name().toLowerCase() + note);
                }
            }
        }
    }

    private static View view(String line) {
        return JsonViews.read(Json.parseObject(line));
    }

    /** Returns what to add to the call's name in the report. */
    private static String call(Bot bot, String name, View view) {
        if (name.equals("hintsFor")) {
            return Double.isNaN(bot.hintsFor(view, 3, Difficulty.HARD, 0, 300).get(0).winChance()) ? ", no figure" : "";
        }
        if (name.equals("hints")) {
            bot.hints(view, 3);
        } else if (!name.equals("interrupt")) {
            bot.choose(view, Difficulty.valueOf(name), 0);
        }
        return "";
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
            System.out.println("interrupt;" + (System.nanoTime() - start) / 1e6 + ";0");
        }
    }

    private static void start() {
        startBytes = METER.getThreadAllocatedBytes(THREAD);
        startTime = METER.getCurrentThreadCpuTime();
    }

    private static void report(String kind) {
        double millis = (METER.getCurrentThreadCpuTime() - startTime) / 1e6;
        System.out.println(kind + ";" + millis + ";" + (METER.getThreadAllocatedBytes(THREAD) - startBytes) / 1e6);
    }
}
