"""Regular expressions that are compiled on first use, since most runs need few of them."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, Any, AnyStr

if TYPE_CHECKING:

    def lazy_pattern(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
        """Stand in for `re.compile` at module level."""

    def name_pattern(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
        """A lazy pattern that remembers its matches, for the same few names over and over."""

else:

    class lazy_pattern:
        def __init__(self, source: AnyStr, flags: int = 0) -> None:
            self.pattern = source
            self._flags = flags

        def __getattr__(self, name: str) -> Any:
            method = self._prepared(name, getattr(re.compile(self.pattern, self._flags), name))
            setattr(self, name, method)
            return method

        def _prepared(self, name: str, method: Any) -> Any:
            return method

    class name_pattern(lazy_pattern):
        def _prepared(self, name: str, method: Any) -> Any:
            return lru_cache(4096)(method) if name in ("search", "match", "fullmatch") else method
