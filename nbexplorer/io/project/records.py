"""Values in a project's JSON. On the way out, each is checked against the type annotation that it should have."""

from dataclasses import fields, is_dataclass
from enum import StrEnum
from fractions import Fraction
from types import NoneType, UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import exact_text, parse_count

T = TypeVar("T")
Record = dict[str, Any]  # a JSON object


class DamageError(InputError):
    """A project holds something that saving could not have written."""

    def __init__(self, key: str) -> None:
        super().__init__(f"“{key}” is missing or wrong")


def required(record: object, key: str, kind: type[T]) -> T:
    """Return `record[key]` as a `kind`, such as `str`, `tuple[int, ...]`, an enum or a dataclass of settings."""
    if not isinstance(record, dict) or key not in record:
        raise DamageError(key)
    return cast(T, _convert(record[key], kind, key))


def optional(record: object, key: str, kind: type[T]) -> T | None:
    """Return what `required` does, or None if the key is absent or null."""
    if isinstance(record, dict) and record.get(key) is None:
        return None
    return required(record, key, kind)


def as_json(value: Any) -> Any:
    """Return a value as `required` reads it back."""
    if isinstance(value, Fraction):
        return exact_text(value)
    if isinstance(value, frozenset):
        return sorted(value)
    if is_dataclass(value):
        return {field.name: as_json(getattr(value, field.name)) for field in fields(value)}
    return value


def check(is_right: object, key: str) -> None:
    """Raise DamageError about `key` unless `is_right` is true."""
    if not is_right:
        raise DamageError(key)


def _convert(value: Any, kind: Any, key: str) -> Any:
    if kind is str:
        check(isinstance(value, str) and _is_unicode(value), key)
        return value
    if kind in (bool, int, list, dict, NoneType):
        check(type(value) is kind, key)  # isinstance would take true for an int
        return value
    if kind is float:
        check(type(value) in (int, float), key)
        return value
    if kind is Fraction:
        return parse_count(_convert(value, str, key))
    if get_origin(kind) is tuple:
        return _convert_tuple(value, get_args(kind), key)
    if get_origin(kind) is frozenset:
        return frozenset(_convert_tuple(value, (*get_args(kind), ...), key))
    if get_origin(kind) is UnionType:
        return _convert_union(value, get_args(kind), key)
    if is_dataclass(kind):
        return _convert_dataclass(value, kind, key)
    if isinstance(kind, type) and issubclass(kind, StrEnum):
        check(value in list(kind), key)
        return kind(value)
    raise NotImplementedError(f"a project can't hold a {kind}")


def _convert_tuple(value: Any, kinds: tuple[Any, ...], key: str) -> tuple[Any, ...]:
    check(isinstance(value, list | tuple), key)
    if kinds[-1] is Ellipsis:
        return tuple(_convert(item, kinds[0], key) for item in value)
    check(len(value) == len(kinds), key)
    return tuple(_convert(item, kind, key) for item, kind in zip(value, kinds, strict=True))


def _convert_union(value: Any, kinds: tuple[Any, ...], key: str) -> Any:
    for kind in kinds:
        try:
            return _convert(value, kind, key)
        except DamageError:
            continue
    raise DamageError(key)


def _convert_dataclass(value: Any, kind: Any, key: str) -> Any:
    """A field that is absent keeps its default, so a project from before a setting existed still opens."""
    check(isinstance(value, dict), key)
    annotations = get_type_hints(kind)
    present = [field.name for field in fields(kind) if field.name in value]
    check(present, key)
    return kind(**{name: _convert(value[name], annotations[name], name) for name in present})


def _is_unicode(text: str) -> bool:
    """Return False for half of a surrogate pair, which JSON can spell but no file can hold."""
    return text.isascii() or text == text.encode(errors="replace").decode()
