"""Train the shipped detector again: python -m detector_training.rebuild DATA

DATA holds abuzz19.csv, background.csv and everyday.csv. Needs espeak-ng. Each finished stage is
kept under --out, so rerun the command to resume. Rebuild the shipped model afterwards.
"""

import argparse
import logging
from pathlib import Path

import numpy as np

from detector_training.bank import WINDOW_COUNTS, generate_bank
from detector_training.recordings import (
    list_everyday_rows,
    read_archive,
    read_manifest,
    write_archive,
)
from wbnet_tf.audio.cache import Clip, load_clips
from wbnet_tf.utils.atomic import atomic_write, write_bytes, write_text
from wbnet_tf.utils.backend import keras
from wbnet_tf_saved_models import DETECTOR_DIRECTORY


def write_digests(data: Path) -> None:
    """List the files that the detector has learnt from, so that `evaluate` can recognise them."""
    rows = read_manifest(data / "abuzz19.csv") + list_everyday_rows(data)
    clips = load_clips([str(data / row["path"]) for row in rows])
    digests = {clip.digest[:16] for clip in clips if isinstance(clip, Clip) and clip.digest}
    write_text(DETECTOR_DIRECTORY / "digests.txt", "".join(f"{each}\n" for each in sorted(digests)))


def main() -> None:
    # These import TensorFlow, which the bank's worker processes do not need.
    from detector_training import mining
    from detector_training.calibrate import calibrate_detector
    from detector_training.mixtures import Recipe
    from detector_training.train import train_network
    from wbnet_tf.export.metadata import compact_graph
    from wbnet_tf.models.detector import (
        build_detection_model,
        build_detector_network,
        load_detector,
    )
    from wbnet_tf.models.tflite import FrozenGraph

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, default=Path("runs/detector"))
    parser.add_argument(
        "--steps",
        type=int,
        nargs="+",
        default=[24_000, 8_000],
        help="of the first stage, then of each stage of hard-negative mining",
    )
    parser.add_argument("--batch-size", type=int, default=32)
    parser.add_argument("--bank-divisor", type=int, default=2, help="1 takes 3.7 GB of sources")
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    options.out.mkdir(parents=True, exist_ok=True)
    archive_path = options.out / "recordings.zip"
    if not archive_path.exists():
        with atomic_write(archive_path) as scratch:
            write_archive(options.data, scratch)
    keras.utils.set_random_seed(0)
    network, recordings = build_detector_network(), read_archive(archive_path, "train")
    counts = {kind: count // options.bank_divisor for kind, count in WINDOW_COUNTS.items()}
    for stage, step_count in enumerate(options.steps):
        steps = "+".join(map(str, options.steps[: stage + 1]))
        trained_path = (
            options.out / f"trained-{steps}x{options.batch_size}-{options.bank_divisor}.npz"
        )
        if trained_path.exists():
            with np.load(trained_path) as arrays:
                network.set_weights(list(arrays.values()))
            continue
        if stage:
            bank = generate_bank(recordings, counts, stage, speeds=mining.MINING_SPEED_RANGES)
            bank, recipe = mining.oversample_hard_negatives(bank, network, stage), mining.RECIPE
        else:
            bank, recipe = generate_bank(recordings, counts, stage), Recipe()
        train_network(network, bank, recipe, step_count, stage, options.batch_size)
        with atomic_write(trained_path) as scratch, scratch.open("wb") as file:
            np.savez(file, *network.get_weights())

    detector = load_detector(path=trained_path)
    reference, evidence = calibrate_detector(detector, read_archive(archive_path, "validation"))
    np.savez_compressed(DETECTOR_DIRECTORY / "weights.npz", *detector.get_weights())
    np.save(DETECTOR_DIRECTORY / "reference.npy", reference)
    graph = FrozenGraph(build_detection_model([detector])).convert("float32")
    write_bytes(DETECTOR_DIRECTORY / "detector.tflite", compact_graph(graph))
    write_digests(options.data)
    print(f"AudioMetadata.evidence_per_log_window must be at least {evidence:.2f}")


if __name__ == "__main__":
    main()
