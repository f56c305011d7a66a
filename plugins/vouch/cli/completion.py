"""Shell completion is Typer's. Its flags detect the shell, and alone would ignore one that is named after them."""

from collections.abc import Sequence
from typing import Any

from typer.completion import install_callback, show_callback

from vouch.errors import UsageError

_SHELLS = "bash", "zsh", "fish"
_FLAGS = {"--show-completion": show_callback, "--install-completion": install_callback}


def heed_named_shell(command: Any, words: Sequence[str]) -> None:
    """Make `vouch --show-completion zsh` answer for zsh, whichever shell it is typed in."""
    if len(words) < 2 or words[0] not in _FLAGS or words[1].startswith("-"):
        return
    flag, shell = words[:2]
    if shell not in _SHELLS:
        raise UsageError(f"There is no completion for {shell!r}. Name one of {', '.join(_SHELLS)}.")
    option = next(param for param in command.params if flag in param.opts)
    option.callback = lambda context, param, _: _FLAGS[flag](context, param, shell)
