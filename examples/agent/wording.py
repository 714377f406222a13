from datetime import datetime


def system_prompt() -> str:
    return f"You maintain this repository. The time is {datetime.now()}."
