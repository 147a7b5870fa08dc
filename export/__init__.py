"""A policy as files that run without this package: ONNX, TorchScript and a Java library for Android."""

from .bundle import export_policy

__all__ = ["export_policy"]
