"""`connect`. The configuration alone goes to standard output, so that it can be saved as it is."""

import os
import sys
from typing import Annotated
from urllib.parse import urlsplit

import typer

from vouch.cli.common import As, asker, emit, operator, say, workspace
from vouch.errors import UsageError
from vouch.json_form import to_json
from vouch.launch.addresses import LOOPBACK, Address

# A desktop program does not inherit the shell's variables, and without these the code or the models are not found.
_CARRIED = ("PYTHONPATH", "XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_ENDPOINT")
# Open WebUI would send each of these chores as a question, with the whole conversation in it.
_CHORES = ("TITLE", "TAGS", "FOLLOW_UP", "AUTOCOMPLETE", "SEARCH_QUERY", "RETRIEVAL_QUERY", "IMAGE_PROMPT")
_STDIO = {"type": "stdio"}
_CLAUDE_FILES = {
    "darwin": "~/Library/Application Support/Claude/claude_desktop_config.json",
    "win32": r"%APPDATA%\Claude\claude_desktop_config.json",
}


def register(app: typer.Typer) -> None:
    connect = typer.Typer(help="Print a configuration for an assistant.", no_args_is_help=True)
    connect.command("claude-desktop")(claude_desktop)
    connect.command("claude-code")(claude_code)
    connect.command("cursor")(cursor)
    connect.command("vscode")(vscode)
    connect.command("open-webui")(open_webui)
    app.add_typer(connect, name="connect")


def claude_desktop(as_user: As = None) -> None:
    """The entry that makes Claude Desktop, or another MCP client, start `vouch mcp`."""
    file = _CLAUDE_FILES.get(sys.platform, "claude_desktop_config.json")
    _print_entry(as_user, "mcpServers", {}, f"Merge this into {file}, and restart Claude.")


def claude_code(as_user: As = None) -> None:
    """The entry for Claude Code's .mcp.json."""
    _print_entry(as_user, "mcpServers", _STDIO, "Merge this into .mcp.json at the top of your project.")


def cursor(as_user: As = None) -> None:
    """The entry for Cursor's mcp.json."""
    _print_entry(as_user, "mcpServers", _STDIO, "Merge this into ~/.cursor/mcp.json, or a project's .cursor/mcp.json.")


def vscode(as_user: As = None) -> None:
    """The entry for VS Code's mcp.json."""
    _print_entry(as_user, "servers", _STDIO, "Merge this into a project's .vscode/mcp.json.")


def _print_entry(as_user: str | None, key: str, transport: dict[str, str], where: str) -> None:
    from vouch.launch.programs import python_module

    ws = workspace()
    acting = [] if asker(ws, as_user) is None else [f"--as={as_user}"]
    command, *arguments = python_module("vouch", "mcp", f"--home={ws.home}", *acting)
    env = {name: os.environ[name] for name in _CARRIED if os.environ.get(name)}
    for setting, shown in ws.settings.shown().items():
        if value := os.environ.get(name := f"VOUCH_{setting.upper()}"):
            if "***" in str(shown):
                _advise(f"{name} is secret, so it is left out. Set `{setting}` in {ws.home / 'vouch.toml'}.")
            else:
                env[name] = value
    configuration = {key: {"vouch": transport | {"command": command, "args": arguments, "env": env}}}
    emit(configuration, lambda _: print(to_json(configuration, indent=2)))
    _advise(where)
    if not acting:
        _advise("It will have no memory and no restricted sources. For those, add --as USER.")


def open_webui(
    as_user: Annotated[
        str | None, typer.Option("--as", metavar="USER", help="For a copy that only this user uses.")
    ] = None,
    url: Annotated[str | None, typer.Option(help="Where Open WebUI reaches `vouch serve`, if not on loopback.")] = None,
) -> None:
    """Variables for Open WebUI, with a new token of the service user `open-webui`."""
    from vouch.access import accounts, tokens

    ws = workspace()
    base = _base(url) if url else Address(LOOPBACK, ws.settings.api_port).url
    name, by = as_user or "open-webui", operator(ws)
    known = next((each for each in accounts.list_users(ws, by) if each.name == name), None)
    if as_user or (known and not known.revoked_at):
        holder = operator(ws, name)
        with ws.store.write() as db:
            token = tokens.issue(db, holder, by, ws.now())
    else:
        token = accounts.add_user(ws, by, name, service=True, reuse="same person" if known and known.service else None)
    variables = {"ENABLE_OPENAI_API": "true", "OPENAI_API_BASE_URL": f"{base}/v1", "OPENAI_API_KEY": token}
    variables |= {f"ENABLE_{chore}_GENERATION": "false" for chore in _CHORES}
    emit(variables, lambda _: print("\n".join(f"{key}={value}" for key, value in variables.items())))
    _advise(
        "Start Open WebUI with these variables while `vouch serve` or `vouch up` runs, and choose the model `vouch`.\n"
        f"It will look for Vouch at {base}; --url names another address or port.\n"
        "If it has run before, enter the URL and the key in its admin settings, under Connections.\n"
        f"The token is shown only now. `vouch users revoke {name}` ends it."
    )


def _base(url: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and url.isprintable() and " " not in url:
            return url.rstrip("/").removesuffix("/v1")
    except ValueError:
        pass
    raise UsageError(f"--url is {url!r}. Give a base URL, such as http://host.docker.internal:8000.")


def _advise(text: str) -> None:
    say(text, "dim", stderr=True)
