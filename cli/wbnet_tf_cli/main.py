"""`wbnet-tf`: the commands, and errors as one line on standard error."""

import gc
import logging
import os
import sys
from typing import Annotated

import typer

from wbnet_tf.utils.errors import WbnetError
from wbnet_tf_cli import data, inference, review, training

app = typer.Typer(
    help="Name a mosquito's species from its wingbeat.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    inference.predict,
    review.review,
    inference.summarize,
    training.train,
    training.evaluate,
    training.crossval,
    training.tune,
    training.compare,
    training.ensemble,
    inference.export,
    inference.explain,
    inference.app,
    training.demo,
):
    app.command()(command)
app.add_typer(data.app, name="data")


def _show_version(is_requested: bool) -> None:
    if is_requested:
        from importlib.metadata import version  # Slow to import.

        print(version("wbnet-tf"))
        raise typer.Exit


@app.callback()
def _declare_global_options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


class _StderrHandler(logging.Handler):
    """Resolves `sys.stderr` for each record, because a progress bar replaces it."""

    def emit(self, record: logging.LogRecord) -> None:
        level = f"{record.levelname.lower()}: " if record.levelno > logging.INFO else ""
        print(level + record.getMessage(), file=sys.stderr)


def main() -> None:
    # By default, the threads of NumPy's OpenBLAS spin for 0.1 s after it loads.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    logger = logging.getLogger("wbnet_tf")
    logger.handlers, logger.propagate = [_StderrHandler()], False
    logger.setLevel(logging.INFO)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except WbnetError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        sys.exit(f"error: {error.filename or 'output'}: {error.strerror or error}")
    except MemoryError:
        sys.exit("error: out of memory")
    finally:
        gc.freeze()  # Skips the garbage collection at exit, which is slow beside one prediction.
