"""Turning text into vectors: sentence-transformers defines a model, and onnxruntime runs it without torch."""
