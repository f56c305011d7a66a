"""The pydantic models of sources.yml. `python -m vouch.catalogue.schema` prints their JSON Schema."""

import ipaddress
import json
import re
from collections.abc import Callable
from datetime import date
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from vouch.catalogue.entries import EVERYONE, LISTED_KINDS, Frequency, Kind, Source
from vouch.catalogue.places import bucket_url, repository_url, space_of
from vouch.catalogue.selection import patterns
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
        return (bucket_url(text) or folder_url(text, info.context["home"])) if "kind" in info.data else text
    if info.data["kind"] == Kind.GIT:
        return repository_url(text, info.context["home"])
    url = normal(text)
    if url is None or url.startswith("file:"):
        raise ValueError(f"{text!r} is not an address that starts with https:// or http://; paths need `kind: folder`")
    if "@" in urlsplit(text).netloc:
        raise ValueError("it holds a user name or password, which belongs under `auth:`")
    if info.data["kind"] == Kind.CONFLUENCE and info.field_name == "url" and not space_of(url):
        raise ValueError("a space's address has /spaces/KEY or /display/KEY in it")
    return url


def _selector(text: str) -> str:
    from cssselect import HTMLTranslator, SelectorError

    try:
        HTMLTranslator().css_to_xpath(text)
    except SelectorError:
        raise ValueError(f"{text!r} is not a CSS selector that Vouch can use") from None
    return text


def _pattern(text: str) -> str:
    try:
        patterns((text,))
    except ValueError:
        raise ValueError(f"{text!r} is not a pattern as in .gitignore") from None
    return text


def _ref(text: str | None) -> str | None:
    if text is not None and (not re.fullmatch(r"\w[\w./+@-]{0,199}", text) or ".." in text):
        raise ValueError(f"{text!r} is not the name of a branch or a tag")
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


class Login(BaseModel):
    """Credentials, which go only to the source's own origin."""

    model_config = ConfigDict(extra="forbid")

    kind: Annotated[Literal["bearer", "basic", "header"], _LOWER]
    secret: Annotated[str, _LOWER] = Field(
        pattern=r"^[a-z][a-z0-9_-]{0,29}$", description="`wiki` is VOUCH_SECRET_WIKI."
    )
    user: str | None = Field(None, pattern=r"^[^:\n]+$", description="For `basic`.")
    name: str | None = Field(None, pattern=r"^[A-Za-z][A-Za-z0-9_-]*$", description="For `header`: the header's.")

    @model_validator(mode="after")
    def _complete(self) -> "Login":
        if (self.kind == "basic") != bool(self.user) or (self.kind == "header") != bool(self.name):
            raise ValueError("`user` goes with the kind `basic`, and `name` with `header`")
        return self


_Patterns = Annotated[tuple[Annotated[_Item, AfterValidator(_pattern)], ...], _ONE_OR_MANY]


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
        (), description=f"The users and groups that may read it, or `{EVERYONE}`."
    )
    auth: Login | None = None
    include: _Patterns = Field((), description="The only paths to read, as in .gitignore.")
    exclude: _Patterns = Field((), description="Paths to leave out, as in .gitignore.")
    ref: Annotated[_Label, AfterValidator(_ref)] = Field(None, description="A repository's branch or tag.")
    render: bool = Field(False, description="Draw its pages in a browser first.")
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

    @field_validator("auth")
    @classmethod
    def _has_somewhere_to_go(cls, auth: Login | None, info: ValidationInfo) -> Login | None:
        if auth and not info.data.get("url", "http").startswith("http"):
            raise ValueError("it is for https:// addresses; SSH and object stores use this machine's own credentials")
        return auth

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
