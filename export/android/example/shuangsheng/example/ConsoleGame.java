package shuangsheng.example;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import shuangsheng.*;

/** A whole live match in the console: you are seat 0, and your partner is seat 2. */
public final class ConsoleGame {
    private static final int YOU = 0;
    private static final String ASSET = "assets/shuangsheng.weights";

    private final Keyboard keyboard = new Keyboard();
    /** What other threads hand to this one, as an app's main thread gets it from runOnUiThread. */
    private final BlockingQueue<Runnable> posted = new LinkedBlockingQueue<>();
    private final Thinker thinker = new Thinker(new Executor() {
        @Override
        public void execute(Runnable task) {
            posted.add(task);
        }
    });
    private final Bot bot;
    private final Difficulty difficulty;
    private final long seed;
    private final Match match;
    private final Announcer announcer;
    private boolean isThinking;
    private boolean hasQuit;

    private ConsoleGame(Bot bot, long seed, Difficulty difficulty) {
        this.bot = bot;
        this.seed = seed;
        this.difficulty = difficulty;
        match = Match.live(Rules.APP, seed);
        announcer = new Announcer(match, YOU);
    }

    /**
     * Plays until the match is over, or the person quits.
     *
     * @param args the weights' file, by default the asset or the jar's; a seed, by default the time; and the bots'
     *     difficulty, by default EXPERT
     * @throws InterruptedException if the main thread is interrupted
     */
    public static void main(String[] args) throws InterruptedException {
        ConsoleGame game = null;
        try {
            boolean hasFile = args.length > 0 || new File(ASSET).exists();
            Bot bot = hasFile ? Bot.load(new FileInputStream(args.length > 0 ? args[0] : ASSET)) : Bot.load();
            game = new ConsoleGame(bot, args.length > 1 ? Long.parseLong(args[1]) : System.nanoTime(),
                    args.length > 2 ? Difficulty.valueOf(args[2]) : Difficulty.EXPERT);
        } catch (IOException | IllegalArgumentException failure) {
            System.err.println("error: " + failure.getMessage() + "; give the weights' file, a number, and a difficulty");
            System.exit(1);
        }
        game.play();
    }

    private void play() throws InterruptedException {
        System.out.println("Type cards such as S3 S3, or: pass, hint, undo, quit. Enter alone takes the first hint.");
        keyboard.setDaemon(true);
        keyboard.start();
        Dealing dealing = new Dealing();
        while (match.phase() != Match.Phase.MATCH_OVER && !hasQuit) {
            if (match.phase() == Match.Phase.DEAL_OVER) {
                match.nextDeal();
                dealing = new Dealing();
            } else if (match.isOpen()) {
                obey(keyboard.lines.poll(Dealing.TICK_MILLIS, TimeUnit.MILLISECONDS));
                dealing.tick(match, bot);
            } else if (match.seatToAct() == YOU) {
                announcer.prompt();
                obey(keyboard.lines.take());
            } else {
                waitForBot();
            }
            announcer.tellNews();
        }
        thinker.cancel();
    }

    /** Starts a bot's thinking, and waits a moment for its move. The person may undo or quit meanwhile. */
    private void waitForBot() throws InterruptedException {
        if (!isThinking) {
            isThinking = true;
            thinker.think(match, bot, difficulty, seed, new Runnable() {
                @Override
                public void run() {
                    isThinking = false;
                }
            });
        }
        String typed = keyboard.lines.peek();
        if ("undo".equalsIgnoreCase(typed) || "quit".equalsIgnoreCase(typed)) {
            obey(keyboard.lines.take());
            return;
        }
        Runnable task = posted.poll(Dealing.TICK_MILLIS, TimeUnit.MILLISECONDS);
        if (task != null) {
            task.run();
        }
    }

    /** Does what the person typed. {@code line} is null if they typed nothing. */
    private void obey(String line) {
        if ("quit".equalsIgnoreCase(line)) {
            hasQuit = true;
        } else if ("undo".equalsIgnoreCase(line)) {
            thinker.cancel();
            isThinking = false;
            System.out.println(match.takeBack(YOU) ? "Taken back." : "You have made no move in this deal.");
        } else if ("hint".equalsIgnoreCase(line)) {
            announcer.tell(bot.hints(match.view(YOU), 3));
        } else if (line != null) {
            try {
                List<Card> typed = Card.list(line.equalsIgnoreCase("pass") ? "" : line);
                match.move(YOU, line.isEmpty() ? bot.choose(match.view(YOU)) : typed);
            } catch (IllegalMoveException refused) {
                List<Card> pickable = match.view(YOU).pickable(Card.list(""));
                System.out.println(refused.reason().english() + " You may pick " + pickable);
            } catch (IllegalArgumentException unknownCard) {
                System.out.println(unknownCard.getMessage());
            }
        }
    }
}
