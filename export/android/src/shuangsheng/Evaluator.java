package shuangsheng;

/** The app's own way to run an export's network, such as policy.onnx in ONNX Runtime. See {@link Bot#load}. */
public interface Evaluator {
    /**
     * Runs the network for one position. It is called on the thread that asked the bot.
     *
     * @param observation the graph's input {@code observation}, as unsigned bytes
     * @param mask the graph's input {@code action_mask}
     * @return each of the graph's outputs, flat: the logits, and then the belief and the outcome if it has them
     * @throws Exception which reaches the bot's caller as the cause of an {@link IllegalStateException}. After an
     *     {@link InterruptedException} the call is made once more
     */
    float[][] evaluate(byte[] observation, byte[] mask) throws Exception;
}
