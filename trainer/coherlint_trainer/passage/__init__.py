"""The passage model, which names the fault in each sentence. The bundled model is one."""
