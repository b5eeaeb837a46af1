"""Choose the device and the precision that train fastest on this machine."""

import torch


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    """bf16 where the hardware has it. Emulated, it is slower than fp32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


def prefers_int8(device: torch.device) -> bool:
    """Whether int8 products are the fastest that it has."""
    has_vnni = device.type == "cpu" and torch.cpu._is_vnni_supported()
    return has_vnni and not torch.cpu._is_avx512_bf16_supported()
