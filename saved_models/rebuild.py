"""Train the shipped model again: python saved_models/rebuild.py DATA

DATA holds abuzz19.csv. The run is kept under --out, so rerun the command to resume.
--detector first trains the detector again; see detector_training/rebuild.py for what that needs.
"""

import argparse
import logging
import shutil
import subprocess
import sys
from pathlib import Path

from wbnet_tf.config.files import read_choices, write_settings
from wbnet_tf.workflows.lineage import write_anonymous_lineage
from wbnet_tf.workflows.plan import Planner
from wbnet_tf.workflows.runs import (
    CONFIG_NAME,
    EXEMPLARS_NAME,
    KERAS_MODEL_NAME,
    TFLITE_MODEL_NAME,
    Run,
)
from wbnet_tf.workflows.train import load_or_train_run, train_plan
from wbnet_tf_saved_models import SHIPPED_RUN


def publish_run(run: Run) -> None:
    """Copy `run` into the package, without its paths and file names."""
    SHIPPED_RUN.mkdir(exist_ok=True)
    for name in (KERAS_MODEL_NAME, TFLITE_MODEL_NAME, EXEMPLARS_NAME):
        shutil.copyfile(run.file(name), SHIPPED_RUN / name)
    write_settings(SHIPPED_RUN / CONFIG_NAME, read_choices(run.file(CONFIG_NAME), {}))
    write_anonymous_lineage(SHIPPED_RUN, run)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, default=Path("runs/shipped"))
    parser.add_argument("--detector", action="store_true")
    options = parser.parse_args()
    if options.detector:
        command = [sys.executable, "-m", "detector_training.rebuild", options.data.resolve()]
        out = options.out.resolve() / "detector"
        subprocess.run([*command, "--out", out], cwd=Path(__file__).parent, check=True)
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    # No test part: the device folds of benchmarks/accuracy.py score the same recipe.
    plan = Planner(options.data / "abuzz19.csv", {"test_share": 0}).create_plan()
    # A finished run holds the previous detector.
    train = train_plan if options.detector else load_or_train_run
    publish_run(train(plan, options.out / "run", overwrite=True))


if __name__ == "__main__":
    main()
