package shuangsheng;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Just enough JSON for the self-test, since Android and the desktop share no parser. Numbers are Long or Double. */
final class Json {
    private static final int MAX_DEPTH = 64;

    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    static Map<?, ?> parseObject(String line) {
        Json json = new Json(line.startsWith("\uFEFF") ? line.substring(1) : line);
        Object value = json.value(0);
        json.expect(json.text.substring(json.at).trim().isEmpty());
        return as(Map.class, value, "the line");
    }

    /** The value, if it has the type. */
    static <T> T as(Class<T> type, Object value, String what) {
        Require.that(type.isInstance(Require.given(value, what)), "%s has the wrong type: %s", what, value);
        return type.cast(value);
    }

    static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char letter : text.toCharArray()) {
            boolean plain = ' ' <= letter && letter <= '~' && letter != '"' && letter != '\\';
            quoted.append(plain ? String.valueOf(letter) : String.format(Locale.US, "\\u%04x", (int) letter));
        }
        return quoted.append('"').toString();
    }

    private Object value(int depth) {
        expect(depth < MAX_DEPTH);
        if (skip('{')) {
            Map<String, Object> fields = new LinkedHashMap<>();
            while (!skip('}')) {
                expect((fields.isEmpty() || skip(',')) && skip('"'));
                String name = string();
                expect(skip(':'));
                fields.put(name, value(depth + 1));
            }
            return fields;
        }
        if (skip('[')) {
            List<Object> items = new ArrayList<>();
            while (!skip(']')) {
                expect(items.isEmpty() || skip(','));
                items.add(value(depth + 1));
            }
            return items;
        }
        return skip('"') ? string() : word();
    }

    private String string() {
        StringBuilder letters = new StringBuilder();
        for (char letter = next(); letter != '"'; letter = next()) {
            if (letter == '\\') {
                letter = next();
                if (letter == 'u') {
                    letter = (char) Integer.parseInt(new String(new char[] {next(), next(), next(), next()}), 16);
                } else if ("bfnrt".indexOf(letter) >= 0) {
                    letter = "\b\f\n\r\t".charAt("bfnrt".indexOf(letter));
                }
            }
            letters.append(letter);
        }
        return letters.toString();
    }

    private Object word() {
        int start = at;
        while (at < text.length() && text.charAt(at) > ' ' && ",]}".indexOf(text.charAt(at)) < 0) {
            at++;
        }
        String word = text.substring(start, at);
        if (word.equals("null")) {
            return null;
        }
        if (word.equals("true") || word.equals("false")) {
            return Boolean.valueOf(word);
        }
        try {
            boolean whole = word.indexOf('.') < 0 && word.indexOf('e') < 0 && word.indexOf('E') < 0;
            return whole ? (Object) Long.valueOf(word) : (Object) Double.valueOf(word);
        } catch (NumberFormatException notANumber) {
            throw fault();
        }
    }

    private char next() {
        expect(at < text.length());
        return text.charAt(at++);
    }

    /** Passes white space, and then the letter if it is next. */
    private boolean skip(char letter) {
        while (at < text.length() && text.charAt(at) <= ' ') {
            at++;
        }
        boolean found = at < text.length() && text.charAt(at) == letter;
        at += found ? 1 : 0;
        return found;
    }

    private void expect(boolean condition) {
        if (!condition) {
            throw fault();
        }
    }

    private IllegalArgumentException fault() {
        return new IllegalArgumentException("the line is not JSON, at column " + (at + 1));
    }
}
