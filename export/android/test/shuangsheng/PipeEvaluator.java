package shuangsheng;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;

/** Has the parent program run the network: a line of JSON goes to standard output, and one comes back. */
final class PipeEvaluator implements Evaluator {
    static final BufferedReader INPUT = new BufferedReader(new InputStreamReader(System.in, Charset.forName("UTF-8")));

    static Bot bot(String weights, boolean isPiped) throws IOException {
        FileInputStream stream = new FileInputStream(weights);
        return isPiped ? Bot.load(stream, new PipeEvaluator()) : Bot.load(stream);
    }

    @Override
    public float[][] evaluate(byte[] observation, byte[] mask) throws IOException {
        System.out.println("{\"evaluate\": [" + Arrays.toString(observation) + ", " + Arrays.toString(mask) + "]}");
        System.out.flush();
        List<?> heads = JsonViews.list(Json.parseObject(Require.given(INPUT.readLine(), "the answer")), "outputs");
        float[][] outputs = new float[heads.size()][];
        for (int head = 0; head < outputs.length; head++) {
            List<?> values = Json.as(List.class, heads.get(head), "an output");
            outputs[head] = new float[values.size()];
            for (int index = 0; index < values.size(); index++) {
                outputs[head][index] = Json.as(Number.class, values.get(index), "a value").floatValue();
            }
        }
        return outputs;
    }
}
