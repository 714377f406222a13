"""The JSON copies of the YAML files that ship with ctxlint."""

import json

import pytest
import yaml

from ctxlint.project.yaml_copies import COPIES, parse_yaml, sources
from ctxlint.scanning import digest


def test_the_copies_are_those_of_the_present_files():
    texts = [path.read_bytes() for path in sources()]
    expected = {str(digest(text)): yaml.safe_load(text) for text in texts}
    is_current = json.loads(COPIES.read_bytes()) == expected
    assert is_current, "run `python -m ctxlint.project.yaml_copies`"


def test_a_file_that_was_edited_is_read_as_it_stands():
    text = sources()[0].read_bytes()
    assert parse_yaml(text) == yaml.safe_load(text)
    assert parse_yaml(text + b"\nadded: 1\n") == yaml.safe_load(text) | {"added": 1}


def test_an_error_is_one_line():
    with pytest.raises(ValueError, match=r"\Awhile parsing a flow .* line 2, column 1\Z"):
        parse_yaml(b"a: [1\n")
