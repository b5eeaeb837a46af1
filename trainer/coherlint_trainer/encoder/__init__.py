"""The pipeline that makes the bundled model: one encoder, with small heads."""
