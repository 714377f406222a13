"""Pictures that a tool encodes, in a harness that can send them only as text."""

from ctxlint.code import ir
from ctxlint.code.scopes import Scope
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE

_PICTURE = lazy_pattern(rb"(?i)screenshot|png|jpe?g|savefig")
_PICTURE_PARTS = (
    b"image_url input_image inlineData inline_data toModelOutput ImageContent BinaryContent"
    b" ImageBlock"
).split()
# A web server's answers and uploads have these too, so they count only beside the type "image".
_MEDIA_TYPES = (b"media_type", b"mediaType", b"mimeType", b"mime_type")
_QUOTE = lazy_pattern(rb"[\"']")


def encodes_base64(call: ir.Call) -> bool:
    return call.name == "b64encode" or (
        call.name != "from" and "base64" in map(ir.text_of, call.args)
    )


def is_picture_as_text(call: ir.Call) -> bool:
    function = call.scope.named
    return (
        encodes_base64(call)
        and _PICTURE.search(call.file.data, function.start, function.end) is not None
        and not _is_marked_as_a_picture(function)
        and not _sends_pictures(call.project)
    )


def _is_marked_as_a_picture(function: Scope) -> bool:
    kinds = (node for node in function.facts.mentions.get("type", ()) if isinstance(node, ir.Field))
    return any(ir.text_of(kind.value) == "image" for kind in kinds)


@memo
def _sends_pictures(project: Project) -> bool:
    return any(project.holds(word, CODE) for word in _PICTURE_PARTS) or (
        any(project.holds(word, CODE) for word in _MEDIA_TYPES)
        and project.holds(b"image", CODE, (b'"', b"'"), _QUOTE)
    )
