package shuangsheng;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;

/** Reads the weights asset, whose format is in PORTING.md. Nothing is used before the checksum is right. */
final class WeightsReader {
    /** The letters "SHSHWGTS". */
    private static final long MAGIC = 0x5348534857475453L;
    private static final int LATEST_FORMAT = 5;
    private static final String CURE = "; copy the sources and the asset from one export";

    /** The kinds of policy, by their number in the file. The first is run by an {@link Evaluator}. */
    enum Model { OUTSIDE, SUITS, RECALL, PLAYOUT }

    /** The CRC-32 of all that follows the header. */
    final int checksum;
    final int format;
    final Model model;
    /** The version that the critic reads. Before format 4, the policy reads it too. */
    final int observationVersion;
    /** The groups that the policy reads. */
    final List<Part.Group> groups;
    /** Whether the critic was trained. The next two say the same of the belief and the outcome. */
    final boolean hasCritic;
    final boolean hasBelief;
    final boolean hasOutcome;
    final boolean hasGuesser;
    final boolean hasPlayout;

    private final DataInputStream body;
    private final boolean int8;

    WeightsReader(InputStream stream) throws IOException {
        DataInputStream file = new DataInputStream(stream);
        try {
            check(file.readLong() == MAGIC, "this is not a file of shuangsheng weights");
            format = file.readInt();
            checkVersion("format", format, LATEST_FORMAT);
            observationVersion = file.readInt();
            checkVersion("observation", observationVersion, Part.VERSION);
            checkSizes(format > 0 && (format == 1) == (observationVersion == 0));
            int length = file.readInt();
            checksum = file.readInt();
            body = new DataInputStream(checkedBody(file, length));
        } catch (EOFException early) {
            throw new IOException("the weights are cut off" + CURE);
        }
        body.readUTF(); // the checkpoint's checksum, which only people need
        int kind = body.readByte();
        int8 = (kind & 1) != 0;
        hasCritic = format > 1 && (kind & 2) == 0;
        hasGuesser = (kind & 4) != 0;
        hasBelief = format > 2 ? (kind & 8) == 0 : hasCritic;
        hasOutcome = (kind & 16) != 0;
        hasPlayout = (kind & 32) != 0;
        int number = format > 4 ? body.readUnsignedByte() : format == 4 ? 0 : Math.min(format, 2);
        checkSizes(number < Model.values().length);
        model = Model.values()[number];
        groups = format >= 4 ? listedGroups() : Part.groupsOf(observationVersion);
    }

    List<Part.Group> listedGroups() throws IOException {
        List<Part.Group> listed = new ArrayList<>();
        for (int left = count(); left > 0; left--) {
            int group = body.readUnsignedByte();
            checkSizes(group < Part.Group.values().length);
            listed.add(Part.Group.values()[group]);
        }
        checkSizes(!listed.isEmpty());
        return listed;
    }

    private Pieces checkedBody(DataInputStream file, int length) throws IOException {
        Pieces bytes = new Pieces();
        CRC32 crc = new CRC32();
        for (int left = length; left > 0; left -= Pieces.SIZE) {
            byte[] piece = new byte[Math.min(left, Pieces.SIZE)];
            file.readFully(piece, 0, piece.length);
            crc.update(piece, 0, piece.length);
            bytes.add(piece);
        }
        check((int) crc.getValue() == checksum && file.read() < 0, "the weights are damaged: their checksum is wrong");
        return bytes;
    }

    /** Reads a count, and refuses one that the rest of the file has no room for. */
    int count() throws IOException {
        int count = body.readInt();
        checkSizes(0 <= count && count <= body.available());
        return count;
    }

    /** What each row of a group of the observation is multiplied by. */
    float[] scales(Part.Group group) throws IOException {
        int rows = 0;
        for (Part part : Part.values()) {
            rows += part.group == group ? part.rows : 0;
        }
        checkSizes(count() == rows);
        return floats(rows);
    }

    Layer layer(int inputs) throws IOException {
        int outputs = count();
        checkSizes(body.readInt() == inputs && (long) inputs * outputs <= body.available());
        float[] scales = int8 ? floats(outputs) : null;
        float[][] weights = new float[inputs][outputs];
        byte[] steps = new byte[int8 ? inputs : 0];
        for (int output = 0; output < outputs; output++) {
            body.readFully(steps, 0, steps.length);
            float[] row = int8 ? null : floats(inputs);
            for (int input = 0; input < inputs; input++) {
                weights[input][output] = int8 ? steps[input] * scales[output] : row[input];
            }
        }
        return new Layer(weights, floats(outputs));
    }

    Layer layer(int inputs, int outputs) throws IOException {
        Layer layer = layer(inputs);
        checkSizes(layer.outputs() == outputs);
        return layer;
    }

    /** Reads a layer whose inputs are bytes of the observation. Their scales come before it in the file. */
    Layer scaledLayer(int inputs) throws IOException {
        checkSizes(count() == inputs);
        float[] scales = floats(inputs);
        return layer(inputs).scaledBy(scales);
    }

    Layer[] residualLayers(int count, int width) throws IOException {
        Layer[] layers = new Layer[count];
        for (int index = 0; index < count; index++) {
            layers[index] = layer(width, width);
        }
        return layers;
    }

    void end() throws IOException {
        checkSizes(body.available() == 0);
    }

    private float[] floats(int count) throws IOException {
        byte[] bytes = new byte[4 * count];
        body.readFully(bytes, 0, bytes.length);
        float[] values = new float[count];
        ByteBuffer.wrap(bytes).asFloatBuffer().get(values);
        return values;
    }

    private static void checkVersion(String kind, int found, int known) throws IOException {
        check(0 <= found && found <= known,
                "the weights have " + kind + " version " + found + ", and this library reads up to " + known);
    }

    static void checkSizes(boolean fit) throws IOException {
        check(fit, "the weights are for another network than this library's");
    }

    private static void check(boolean condition, String cause) throws IOException {
        if (!condition) {
            throw new IOException(cause + CURE);
        }
    }

    /**
     * The file's bytes in small pieces, each of which is let go once it is read. So a damaged length cannot exhaust the
     * heap, and loading needs little more room than the loaded network.
     */
    private static final class Pieces extends InputStream {
        static final int SIZE = 8192;

        private final List<byte[]> pieces = new ArrayList<>();
        private int position;
        private int length;

        void add(byte[] piece) {
            pieces.add(piece);
            length += piece.length;
        }

        @Override
        public int available() {
            return length - position;
        }

        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int start, int most) {
            if (position == length) {
                return -1;
            }
            byte[] piece = pieces.get(position / SIZE);
            int count = Math.min(most, piece.length - position % SIZE);
            System.arraycopy(piece, position % SIZE, into, start, count);
            if (position % SIZE + count == piece.length) {
                pieces.set(position / SIZE, null);
            }
            position += count;
            return count;
        }
    }
}
