"""Model folders, and the networks in them. The only home of onnxruntime and tokenizers."""
