import gc
import weakref

from ctxlint_server.garbage import Collector


class Model:
    """Stands for what a check builds: it is in cycles, and it lasts until the next check."""

    def __init__(self):
        self.parts = [[self] for _ in range(20_000)]


def test_typing_without_a_pause_does_not_pile_up_garbage():
    collector, alive, most = Collector(), weakref.WeakSet(), 0
    gc.disable()
    try:
        collector.free_all()
        room = collector._in_use // 40_000 + 2  # models that would double the heap
        for _ in range(3 * room):
            model = Model()
            alive.add(model)
            collector.after_a_check()
            most = max(most, len(alive))
    finally:
        gc.enable()
    assert 1 < most <= room
