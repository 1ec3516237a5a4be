"""The command that checks detections."""

import gc
import signal
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wbnet_tf
from wbnet_tf.utils.text import format_count
from wbnet_tf_cli.options import Overwrite


def review(
    table: Annotated[
        Path,
        Argument(metavar="TABLE", help="A CSV table from predict, or the page's labels.csv."),
    ],
    out: Annotated[
        Path, Option(metavar="REVIEWED.csv", help="The output. Rerun the command to resume.")
    ],
    port: Annotated[int, Option(min=0, max=65535, help="On loopback; 0 selects a free port.")] = 0,
    overwrite: Overwrite = False,
) -> None:
    """Serve a page to confirm, correct or reject detections."""
    from wbnet_tf.app.review.precision import format_threshold_flags  # Imports NumPy.

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Save as for Ctrl+C.
    gc.set_threshold(1_000_000)  # Collections are a tenth of the time to load a large table.
    result = wbnet_tf.review(table, out, port=port, overwrite=overwrite)
    rows = format_count(result.row_count, "row")
    print(f"Checked {result.checked_count} of {rows}. Wrote {result.path}")
    if result.thresholds:
        print(f"For a precision of 90%: {format_threshold_flags(result.thresholds)}")
