"""`vouch memory add`, `list`, `confirm` and `forget`."""

from typing import TYPE_CHECKING, Annotated

import typer

from vouch.cli.common import emit, operator, say, table, workspace
from vouch.errors import UsageError

if TYPE_CHECKING:
    from vouch.memory import Memory

# Required, because a question without --as reads no memory, and would miss what was added without it.
Owner = Annotated[str, typer.Option("--as", metavar="USER", help="Whose memory.")]


def register(app: typer.Typer) -> None:
    memory = typer.Typer(help="Short statements that answers may use: private, or shared.", no_args_is_help=True)
    memory.command()(add)
    memory.command("list")(list_memories)
    memory.command()(confirm)
    memory.command()(forget)
    app.add_typer(memory, name="memory")


def add(
    text: str,
    as_user: Owner,
    shared: Annotated[
        bool, typer.Option("--shared", help="Remove personal details, and let all users read it.")
    ] = False,
    preview: Annotated[bool, typer.Option("--preview", help="Show what --shared would keep; keep nothing.")] = False,
) -> None:
    """Remember a statement that stands alone."""
    from vouch import memory

    ws = workspace()
    user = operator(ws, as_user)
    if preview:
        general = memory.preview_shared(ws, user, text)
        emit({"text": general}, lambda _: say(f"Nothing was kept. Others would read:\n{general}"))
        return
    kept = memory.remember(ws, user, text, shared=shared)
    words = f"Shared as {kept.id}. Others read:\n{kept.text}" if shared else f"Remembered privately as {kept.id}."
    emit(kept, lambda _: say(words))


def list_memories(
    as_user: Owner,
    shared: Annotated[bool, typer.Option("--shared", help="List what anybody shared instead.")] = False,
) -> None:
    """List your memories, newest first."""
    from vouch import memory

    ws = workspace()
    user = operator(ws, as_user)
    if shared:
        common = memory.list_shared(ws)
        emit(common, lambda _: table(["id", "text"], [(m.id, m.text) for m in common], "Nothing has been shared."))
        return
    found = memory.list_memories(ws, user)
    rows = [(m.id, _kind(m), m.created_at, "\n> ".join([m.text, *(c.quote for c in m.citations)])) for m in found]
    empty = f"No memories. Add one with `vouch memory add TEXT --as {user.name}`."
    emit(found, lambda _: table(["id", "kind", "added (UTC)", "text"], rows, empty))


def confirm(id: str, as_user: Owner) -> None:
    """Accept a memory that an assistant wrote as your own word."""
    from vouch import memory

    ws = workspace()
    emit(memory.confirm(ws, operator(ws, as_user), id), lambda kept: say(f"Confirmed: {kept.text}"))


def forget(
    as_user: Owner,
    id: Annotated[str | None, typer.Argument()] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every memory of yours, shared ones too.")] = False,
) -> None:
    """Erase a memory from every file. This cannot be undone."""
    from vouch import memory

    if (id is not None) == everything:
        raise UsageError("Give either a memory's id or --all.")
    ws = workspace()
    user = operator(ws, as_user)
    if id is None:
        count = memory.forget_all(ws, user)
        emit({"forgotten": count}, lambda _: say(f"Memories forgotten: {count}."))
    else:
        memory.forget(ws, user, id)
        emit({"id": id}, lambda _: say(f"Forgot {id}."))


def _kind(memory: "Memory") -> str:
    kind = "saved turn" if memory.tags else "shared" if memory.shared else "private"
    if memory.by_assistant:
        return f"{kind}, by an assistant, {'confirmed' if memory.confirmed else 'unconfirmed'}"
    return kind
