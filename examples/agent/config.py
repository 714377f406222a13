from dataclasses import dataclass


@dataclass
class Settings:
    max_steps: int = 60
    monitor_interval_seconds: int = 240
