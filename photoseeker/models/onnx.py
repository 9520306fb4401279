"""ONNX Runtime, kept from reporting to its makers."""

import os


def silence_telemetry() -> None:
    """Must come before anything else imports onnxruntime."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
