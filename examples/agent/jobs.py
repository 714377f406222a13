import subprocess
import time

from config import Settings


def build(settings: Settings) -> int:
    job = subprocess.Popen(["make", "release"])
    if settings.monitor:
        while job.poll() is None:
            print("still building")
            time.sleep(settings.monitor_interval_seconds)
    return job.wait()
