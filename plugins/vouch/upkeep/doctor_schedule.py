"""The doctor's checks of what scheduled runs depend on: the gates' suites, and the way to the operators."""

from pathlib import Path

from vouch.errors import DeliveryError
from vouch.settings import Settings
from vouch.store import deliveries
from vouch.upkeep.doctor_results import Result, Verdict, counted
from vouch.upkeep.notifying.channels import channels_of, mail_server
from vouch.upkeep.suites import GATES, load_suite, suite_files
from vouch.workspace import Workspace


def check_suites(home: Path, settings: Settings) -> Result:
    if settings.expectations_folder is None:
        return Result(Verdict.OK, "They use Vouch's own suites.")
    suites = [load_suite(path) for gate in GATES for path in suite_files(home, settings, gate)]
    expectations = sum(len(suite.expectations) for suite in suites)
    return Result(Verdict.OK, f"{counted(len(suites), 'suite')} load, with {counted(expectations, 'expectation')}.")


def check_channels(ws: Workspace, offline: bool) -> Result:
    """Logs in to the mail server and sends nothing. A webhook cannot be tried without posting to it."""
    settings, channels = ws.settings, channels_of(ws.settings)
    if settings.smtp_url and not settings.email_to:
        return Result(Verdict.WARNING, "A mail server is set, but no recipient.", "Set `email_to`.")
    if not channels:
        return Result(Verdict.SKIPPED, "The digest and alerts go nowhere.", "Set `webhook_url` or `email_to`.")
    found = [f"{counted(len(channels), 'channel')}."]
    if settings.email_to and not offline:
        try:
            with mail_server(settings):
                found.append("The mail server lets Vouch in.")
        except DeliveryError as error:
            return Result(Verdict.FAILED, str(error), "Messages are kept until it works.")
    with ws.store.read() as db:
        errors = [each.error for each in deliveries.unsent(db, channels) if each.error]
    if errors:
        return Result(Verdict.WARNING, f"A message is waiting. {errors[-1]}", "`vouch health --send` tries again.")
    return Result(Verdict.OK, " ".join(found), "`vouch health --send` sends today's digest.")
