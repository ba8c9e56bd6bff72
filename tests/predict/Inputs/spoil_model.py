"""Write broken copies of a model, which has the given number of features, into this folder."""

import sys
from pathlib import Path

model = Path(sys.argv[1]).read_bytes()
key = b"weft.feature_version"


def varint(number):
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number >> 7)


def field(number, *parts):
    """A protobuf field that holds a number, or else bytes."""
    if isinstance(parts[0], int):
        return varint(number << 3) + varint(parts[0])
    return varint(number << 3 | 2) + varint(len(b"".join(parts))) + b"".join(parts)


def echoing_model(columns):
    """A valid model whose output is its input."""
    shape = field(2, field(1, field(2, b"rows")), field(1, field(1, columns)))
    tensor = field(2, field(1, field(1, 1), shape))
    node = field(1, field(1, b"x"), field(2, b"y"), field(4, b"Identity"))
    graph = field(7, node, field(11, field(1, b"x"), tensor), field(12, field(1, b"y"), tensor))
    return field(1, 7) + graph + field(8, field(2, 13)) + field(14, field(1, key), field(2, b"1"))


spoiled = {
    "empty": b"",
    "cut": model[: len(model) // 2],
    "newer": model.replace(key + b"\x12\x011", key + b"\x12\x019"),
    "foreign": model.replace(key, key.upper()),
    "narrow": echoing_model(3),
    "chatty": echoing_model(int(sys.argv[2])),
    "unbounded": model.replace(b"\x22\x07Sigmoid", b"\x22\x03Neg\x1a\x02no"),
}
for name, contents in spoiled.items():
    assert contents != model, name
    Path(f"{name}.onnx").write_bytes(contents)
