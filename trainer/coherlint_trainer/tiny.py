"""An untrained miniature encoder, with which the smoke recipes need no download."""

from collections.abc import Iterable
from pathlib import Path

TINY = "tiny"


def resolve_base(base: str, texts: Iterable[str], out: Path) -> str:
    """Return `base`, unless it is `tiny`: that one is built in `out`, from the words of `texts`."""
    if base != TINY:
        return base
    folder = out / TINY
    if not (folder / "model.safetensors").exists():
        import torch
        from transformers import BertConfig, BertModel, BertTokenizerFast

        marks = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "vocab.txt").write_text("\n".join(marks), encoding="utf-8")
        tokenizer = BertTokenizerFast(str(folder / "vocab.txt")).train_new_from_iterator(
            list(texts), 1500, show_progress=False
        )
        tokenizer.save_pretrained(folder)
        torch.manual_seed(0)
        sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
        BertModel(BertConfig(len(tokenizer), num_hidden_layers=2, **sizes)).save_pretrained(folder)
    return str(folder)
