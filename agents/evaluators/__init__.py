"""What runs a network on a batch: ONNX Runtime, or torch."""
