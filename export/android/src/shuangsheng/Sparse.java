package shuangsheng;

/**
 * A layer's inputs without their zeros. Most bytes of an observation are 0, and so are most units after a ReLU, so a
 * {@link Layer} that reads only the others does a fraction of the work.
 *
 * <p>The loops over units write each value and then decide whether to count it. A branch would be slower with a
 * JIT compiler, since the processor cannot predict it.
 */
final class Sparse {
    /** The first {@link #count} entries say which inputs are not 0, in rising order. */
    final int[] indexes;
    final float[] values;
    int count;
    /** The number of inputs so far, with the zeros. */
    private int length;

    Sparse(int inputs) {
        indexes = new int[inputs + Layer.PADDING];
        values = new float[indexes.length];
    }

    Sparse clear() {
        count = length = 0;
        return this;
    }

    /** Appends one column of some rows of an observation. {@code rows} comes from {@link Part#rowsOf}. */
    Sparse appendColumn(byte[] bytes, int[] rows, int column) {
        int[] indexes = this.indexes;
        float[] values = this.values;
        int next = count;
        for (int row = 0, start = length, end = rows.length; row < end; row++) {
            int value = bytes[rows[row] + column] & 0xFF;
            if (value != 0) {
                indexes[next] = start + row;
                values[next++] = value;
            }
        }
        count = next;
        length += rows.length;
        return this;
    }

    /** Appends units as a ReLU leaves them. */
    Sparse appendPositive(float[] units) {
        int[] indexes = this.indexes;
        float[] values = this.values;
        int next = count;
        for (int unit = 0, start = length, end = units.length; unit < end; unit++) {
            indexes[next] = start + unit;
            next += (values[next] = units[unit]) > 0 ? 1 : 0;
        }
        count = next;
        length += units.length;
        return this;
    }

    /** Becomes the ReLU of the sum of two vectors. */
    Sparse setPositiveSum(float[] first, float[] second) {
        int[] indexes = this.indexes;
        float[] values = this.values;
        int next = 0;
        for (int unit = 0, end = first.length; unit < end; unit++) {
            indexes[next] = unit;
            next += (values[next] = first[unit] + second[unit]) > 0 ? 1 : 0;
        }
        count = next;
        length = first.length;
        return this;
    }

    /** Becomes a vector whose values may be negative too. */
    Sparse set(float[] inputs) {
        count = 0;
        for (length = 0; length < inputs.length; length++) {
            indexes[count] = length;
            values[count] = inputs[length];
            count += inputs[length] != 0 ? 1 : 0;
        }
        return this;
    }

    /** Becomes a vector whose only input is a 1. */
    Sparse setOneHot(int index, int inputs) {
        indexes[0] = index;
        values[0] = count = 1;
        length = inputs;
        return this;
    }

    /** Takes another's values, and says whether that changed any. */
    boolean changeTo(Sparse other) {
        boolean isSame = count == other.count && length == other.length;
        for (int at = 0; isSame && at < count; at++) {
            isSame = values[at] == other.values[at] && indexes[at] == other.indexes[at];
        }
        if (!isSame) {
            count = other.count;
            length = other.length;
            System.arraycopy(other.indexes, 0, indexes, 0, count);
            System.arraycopy(other.values, 0, values, 0, count);
        }
        return !isSame;
    }

    /** Adds the values to {@code sums}, from {@code start} on. */
    void addTo(float[] sums, int start) {
        int[] indexes = this.indexes;
        float[] values = this.values;
        for (int at = 0, end = count; at < end; at++) {
            sums[start + indexes[at]] += values[at];
        }
    }

    float[] dense() {
        float[] all = new float[length];
        addTo(all, 0);
        return all;
    }
}
