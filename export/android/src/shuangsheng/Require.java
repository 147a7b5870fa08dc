package shuangsheng;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** Checks of what a caller gives. Each throws {@link IllegalArgumentException} with the cause. */
final class Require {
    private Require() {}

    static void that(boolean condition, String cause, Object... values) {
        if (!condition) {
            throw new IllegalArgumentException(String.format(Locale.US, cause, values));
        }
    }

    static <T> T given(T value, String what) {
        that(value != null, "%s is missing", what);
        return value;
    }

    static int between(int low, int high, Integer value, String what) {
        that(low <= given(value, what) && value <= high, "%s must be from %d to %d, not %d", what, low, high, value);
        return value;
    }

    static <T> List<T> copyOf(Collection<T> values, String what) {
        List<T> copy = new ArrayList<>(given(values, what));
        that(!copy.contains(null), "%s holds null", what);
        return copy;
    }
}
