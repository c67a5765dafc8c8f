"""Libraries that would report their use to their makers are told not to."""

import os
import subprocess
import sys


def test_onnx_runtime_keeps_no_device_id_or_events_to_upload(tmp_path):
    inherited = ("ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME", "CI")
    environment = {name: value for name, value in os.environ.items() if name not in inherited}
    subprocess.run(
        [sys.executable, "-P", "-c", "import framekb.pipeline.parser.runtime"],
        env=environment | {"HOME": str(tmp_path)},
        check=True,
    )
    assert list(tmp_path.iterdir()) == []
