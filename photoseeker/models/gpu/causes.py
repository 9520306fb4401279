"""Why a graphics card could not be used, from what its libraries said."""

import re

CAUSES = {
    r"no kernel image|no device code|not compatible with the current PyTorch": (
        "this build has no code for that card"
    ),
    r"(libcudart|libcublas)[\w.]*: cannot open": "the CUDA runtime is missing",
    r"libcuda\.so[\w.]*: cannot open|no NVIDIA driver|driver version is insufficient"
    r"|driver on your system is too old": "NVIDIA's driver is missing or too old",
    r"libvulkan[\w.]*: cannot open|ErrorIncompatibleDriver": "no Vulkan driver is installed",
    r"Could not find module": "its driver or a runtime library is missing",
    r"out of memory|OutOfDeviceMemory|failed to allocate": "the card ran out of memory",
    r"DeviceLost|launch timed out": "the card's driver stopped responding",
    r"Illegal instruction": "this build is for another kind of processor",
}
LONGEST_QUOTE = 120


def cause_of(error: Exception, last_words: str = "") -> str:
    """A clause. `last_words` are what the process printed before the error."""
    said = f"{error}\n{last_words}"
    for pattern, cause in CAUSES.items():
        if re.search(pattern, said, re.IGNORECASE):
            return cause
    if str(error):
        return str(error).partition("\n")[0][:LONGEST_QUOTE].rstrip(".")
    quote = re.search(r"(?:CUDA error|Fatal Python error|fatal exception): ([^\n]+)", said)
    return f"it crashed ({quote[1][:LONGEST_QUOTE].strip()})" if quote else "it crashed"
