from dataclasses import dataclass


@dataclass
class Settings:
    max_steps: int = 60
    monitor: bool = False
    monitor_interval_seconds: int = 240
