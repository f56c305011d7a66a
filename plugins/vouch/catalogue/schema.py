"""The pydantic models of sources.yml. `python -m vouch.catalogue.schema` prints their JSON Schema."""

import ipaddress
import json
import re
from collections.abc import Callable
from datetime import date
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, field_validator

from vouch.catalogue.entries import EVERYONE, LISTED_KINDS, Frequency, Kind, Source
from vouch.catalogue.urls import folder_url, host_of, normal, normal_host
from vouch.records import Tier


def _id(text: str) -> str:
    if not re.fullmatch(r"\w[\w.+-]{0,99}", text):
        raise ValueError("use up to 100 letters, digits, dots and dashes, without spaces")
    if text.lower() == Kind.ADDED:
        raise ValueError(f"{text!r} is the built-in source of what `vouch add` brings; choose another")
    return text


def _address(text: str, info: ValidationInfo) -> str:
    assert info.context
    if info.data.get("kind", Kind.FOLDER) == Kind.FOLDER:  # A wrong `kind` has its own error.
        return folder_url(text, info.context["home"]) if "kind" in info.data else text
    url = normal(text)
    if url is None or url.startswith("file:"):
        raise ValueError(f"{text!r} is not an address that starts with https:// or http://; paths need `kind: folder`")
    if "@" in urlsplit(text).netloc:
        raise ValueError("it holds a user name or password, which Vouch neither sends nor stores")
    return url


def _selector(text: str) -> str:
    from cssselect import HTMLTranslator, SelectorError

    try:
        HTMLTranslator().css_to_xpath(text)
    except SelectorError:
        raise ValueError(f"{text!r} is not a CSS selector that Vouch can use") from None
    return text


def _language(code: str) -> str:
    if not (found := re.fullmatch(r"([A-Za-z]{2,3})(?:[-_]\w{2,8}){0,3}", code)):
        raise ValueError(f"{code!r} is not a language code, such as `en` or `de`")
    return found[1].lower()


def blocked_host(text: str) -> str:
    """The normalised host of an item under `blocked:`. Raises ValueError."""
    url = normal(text if "://" in text else f"https://{text.lstrip('*.')}")
    if url and url.startswith("http") and urlsplit(url).path != "/":
        raise ValueError(f"`blocked` takes hosts; to block only {text!r}, add a source with `tier: blocked`")
    if not (host := (url and host_of(url)) or normal_host(text)):
        raise ValueError(f"{text!r} under `blocked` is not a host name")
    return host


def _is_private(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host.strip("[]")).is_global
    except ValueError:
        return host == "localhost"


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _accepts(json_type: Any, convert: Callable[[Any], Any] = lambda value: value) -> BeforeValidator:
    return BeforeValidator(convert, json_schema_input_type=json_type)


# Vouch reads `007` as text, but an editor's YAML parser hands the JSON Schema a number.
_Scalar = str | float
_LOWER = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
_ONE_OR_MANY = _accepts(_Scalar | list[_Scalar], _as_list)
_UNIQUE = AfterValidator(lambda items: tuple(dict.fromkeys(items)))
_Item = Annotated[str, Field(min_length=1)]
_Label = Annotated[str | None, _accepts(_Scalar | None)]


class Entry(BaseModel):
    """A source that Vouch may read."""

    model_config = ConfigDict(extra="forbid")

    id: Annotated[str, AfterValidator(_id), _accepts(_Scalar)]
    # Validators see only the fields above their own, and `url` depends on these two.
    kind: Annotated[Literal[*map(str, LISTED_KINDS)], _LOWER]  # type: ignore[valid-type]
    tier: Annotated[Tier, _LOWER]
    url: Annotated[str, AfterValidator(_address)] = Field(description="A web address, or a folder's path.")
    name: _Label = None
    pillar: Annotated[_Label, _LOWER] = None
    category: Annotated[_Label, _LOWER] = None
    product: _Label = Field(None, description="With `version`, keeps several versions of one manual apart.")
    version: _Label = None
    frequency: Annotated[Frequency, _LOWER] = Source.frequency
    enabled: bool | None = Field(None, description="By default true, unless the tier is untrusted.")
    allow: Annotated[tuple[Annotated[_Item, AfterValidator(_address)], ...], _UNIQUE, _ONE_OR_MANY] = Field(
        (), description="URL prefixes that replace the default scope."
    )
    authors: Annotated[tuple[_Item, ...], _UNIQUE, _ONE_OR_MANY] = Field(
        (), description="Only text by one of these gets the tier."
    )
    readers: Annotated[tuple[_Item, ...], _UNIQUE] = Field(
        (), description=f"The users who may read it, or `{EVERYONE}`."
    )
    ignore: Annotated[tuple[Annotated[_Item, AfterValidator(_selector)], ...], _UNIQUE, _ONE_OR_MANY] = Field(
        (), description="CSS selectors to drop from pages."
    )
    languages: Annotated[tuple[Annotated[_Item, AfterValidator(_language)], ...], _UNIQUE, _ONE_OR_MANY] = (
        Source.languages
    )
    max_documents: int = Field(Source.max_documents, gt=0, lt=10**12, description="The most new documents in a run.")
    probation_until: date | None = None

    @field_validator("url")
    @classmethod
    def _verified_uses_https(cls, url: str, info: ValidationInfo) -> str:
        assert info.context
        plain = "kind" in info.data and info.data.get("tier") is Tier.VERIFIED and url.startswith("http:")
        if plain and not (info.context["allow_private_hosts"] or _is_private(host_of(url))):
            raise ValueError("a verified source must use HTTPS; change the URL, or lower the tier")
        return url

    @field_validator(
        "readers", mode="before", json_schema_input_type=_Scalar | Annotated[list[_Scalar], Field(min_length=1)]
    )
    @classmethod
    def _names_or_everyone(cls, value: Any) -> list[Any]:
        if not any(names := _as_list(value)):
            raise ValueError(f"it names nobody; name at least one user, or say `{EVERYONE}` to open the source to all")
        if not any(isinstance(name, str) and name.lower() == EVERYONE for name in names):
            return names
        if len(names) > 1:
            raise ValueError(f"`{EVERYONE}` opens the source to all, so it cannot stand beside names")
        return []

    def source(self) -> Source:
        enabled = self.tier is not Tier.UNTRUSTED if self.enabled is None else self.enabled
        return Source.from_entry(self.model_dump(mode="json") | {"enabled": enabled})


class CatalogueFile(BaseModel):
    """The sources that Vouch may read."""

    model_config = ConfigDict(extra="forbid", title="sources.yml")

    sources: list[Entry] | None = None
    blocked: list[str] | str | None = Field(None, description="Hosts never to request, with their subdomains.")


def json_schema() -> str:
    """The text of sources.schema.json."""
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | CatalogueFile.model_json_schema(), indent=2)


if __name__ == "__main__":
    print(json_schema())
