import pytest

from ctxlint.api import CODE, check


def test_a_check_with_an_unknown_topic_is_refused():
    with pytest.raises(ValueError, match="Topic"):
        check("some-rule", CODE, "tools")(lambda file: ())
