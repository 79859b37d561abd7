"""The one place where an exception becomes a message on the page."""

import logging
import traceback

from regression_pca.dashboard.turns import Busy
from regression_pca.errors import InputError

log = logging.getLogger("regression_pca")


def explain(error: Exception) -> InputError:
    if isinstance(error, InputError):
        return error
    if isinstance(error, Busy):
        return InputError("The server is busy with other large jobs.", "Try again in a moment.")
    if isinstance(error, MemoryError):
        return InputError("The server ran out of memory.", "Use fewer rows or columns.")
    # An exception's own text may quote the user's data, so only its type and its place are logged.
    log.error("%s at\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
    return InputError("Something went wrong here.", "The server's log says where; the rest of the page still works.")
