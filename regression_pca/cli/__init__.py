"""The `regression-pca` command. Nothing heavy is imported until the arguments are understood."""

import gc
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from regression_pca.cli.arguments import parse
from regression_pca.errors import InputError


@contextmanager
def _long_lived() -> Iterator[None]:
    """Keep the garbage collector off the libraries' objects: walking them costs a sixth of a short run."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def main(arguments: Sequence[str] | None = None) -> None:
    given = parse(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a Windows pipe would otherwise be in a code page without ŷ or −
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        if given.command == "dashboard":
            with _long_lived():
                from regression_pca.dashboard.serving import serve

            serve(given.file, given.host, given.port, not given.no_browser)
        else:
            with _long_lived():
                from regression_pca.cli.commands import run

            run(given)
    except InputError as error:
        from regression_pca.cli.commands import complaint

        print(complaint(error), file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # as under `| head`; Python would complain again when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
