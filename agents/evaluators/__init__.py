"""What runs a network on a batch: torch, our compiled kernels, or ONNX Runtime."""
