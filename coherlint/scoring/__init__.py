"""Sentences in, scores out. The only home of onnxruntime, tokenizers and the cache."""
