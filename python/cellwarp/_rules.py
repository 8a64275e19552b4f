"""Rules that come from files."""

from __future__ import annotations

import functools
import os
from collections.abc import Sequence
from ctypes import create_string_buffer
from pathlib import Path
from typing import TypeVar, Union

from . import _capi as c
from ._library import Handle, call, make, text

FilePath = Union[str, "os.PathLike[str]"]
RulePath = Union[FilePath, Sequence[FilePath], None]

_MAX_BUILT_IN = 1 << 16
_built_in: set[tuple[bytes, bytes]] = set()


_Spelt = TypeVar("_Spelt", bound="Spelt")


class Spelt(str):
    """A spelling that is known to be right, and to need no file."""

    # torch.compile of PyTorch 2.11 can read an attribute, but no subclass of str.
    _plain: str

    def __new__(cls: type[_Spelt], spelt: str) -> _Spelt:
        made = str.__new__(cls, spelt)
        made._plain = str(spelt)
        return made


def spelling(rule: FilePath) -> bytes:
    return text("rule", os.fsencode(rule) if isinstance(rule, os.PathLike) else rule)


def join_folders(rule_path: RulePath) -> bytes:
    """As the library takes them."""
    if rule_path is None:
        return b""
    folders = [rule_path] if isinstance(rule_path, (str, bytes, os.PathLike)) else rule_path
    for folder in folders:
        if not os.path.isdir(folder) or b":" in os.fsencode(folder):
            raise ValueError(f"rule_path takes folders with no colon in their path, not {folder!r}")
    return b":".join(map(os.fsencode, folders))


@functools.lru_cache(maxsize=64)
def read_table(rule: bytes, folders: bytes, content: bytes) -> str:
    """`content` is only there for the cache, which an edit thus misses."""
    world, info = Handle(c.cw_world_free), make(c.cw_world_info)
    plain = {"engine": c.CW_ENGINE_REFERENCE, "side": 2, "threads": 1}
    call(c.cw_world_create, make(c.cw_world_options, rule=rule, rule_path=folders, **plain), world)
    c.cw_world_describe(world, info)
    return str((info.tables or info.rule.rpartition(b":")[0]).decode("utf-8", "surrogateescape"))


def without_file(rule: FilePath, folders: bytes) -> str:
    """The rule as its file now stands, in a spelling that needs no file."""
    if isinstance(rule, Spelt):
        return str(rule)
    if isinstance(rule, str) and "/" in rule and rule[-5:].lower() != ".rule":
        return rule
    key = (spelling(rule), folders)
    if key in _built_in:
        return os.fsdecode(rule)
    path = create_string_buffer(c.CW_RULE_PATH_SIZE)
    if c.cw_rule_find_file(*key, path):
        if key[0].rpartition(b":")[0] and not key[0].lower().endswith(b".rule"):
            raise ValueError(
                f"rule {os.fspath(rule)!r} has a topology; give a size and edges instead"
            )
        return read_table(*key, Path(os.fsdecode(path.value)).read_bytes())
    call(c.cw_rule_describe_in, *key, make(c.cw_rule_info))
    if len(_built_in) < _MAX_BUILT_IN:
        _built_in.add(key)
    return os.fsdecode(rule)
