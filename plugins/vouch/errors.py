"""Expected failures. Their messages name the cause and the next step, and never hold document text."""


class VouchError(Exception):
    """The operation failed."""

    exit_status = 1


class UsageError(VouchError):
    """The request or the configuration is wrong."""

    exit_status = 2


class NotFoundError(VouchError):
    """There is no such thing, or the asker may not see it."""


class ForbiddenError(VouchError):
    """The user's role does not allow this."""


class ConflictError(VouchError):
    """The thing changed since the user last saw it."""


class ModelError(VouchError):
    """A model could not be downloaded, loaded or run."""


class StoreError(VouchError):
    """The store could not be opened, read or written."""


class StageError(VouchError):
    """A stage broke on some versions, which stay undecided. The others went on."""


class GateError(VouchError):
    """A batch broke a gate's expectations."""


class DeliveryError(VouchError):
    """A webhook or mail server did not take a message."""
