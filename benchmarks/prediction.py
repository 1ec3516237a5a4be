"""`wbnet-tf predict` beside OpenSoundscape, start-up included, and beside decoding alone."""

import csv
import sys
import time
import wave
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import av
import numpy as np
from common import COMMAND, create_parser, measure_command, print_table

import wbnet_tf
from wbnet_tf.audio.decode import read_audio
from wbnet_tf.audio.synthetic import write_wav
from wbnet_tf.utils.types import SAMPLE_RATE_HZ

RATE_HZ = 44_100
DECODE = """
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from wbnet_tf.audio.decode import AudioFile
from wbnet_tf.utils.parallel import CPU_COUNT
paths = Path(sys.argv[1]).iterdir()
with ThreadPoolExecutor(CPU_COUNT) as pool:
    list(pool.map(lambda path: sum(1 for _ in AudioFile(path).iter_blocks()), paths))
"""


def load_clips(paths: Iterable[Path]) -> list[np.ndarray]:
    """Ten seconds of each file, at 44.1 kHz and 16 bits."""
    sounds = [np.resize(read_audio(path), 10 * SAMPLE_RATE_HZ) for path in paths]
    sounds = [np.fft.irfft(np.fft.rfft(sound), 10 * RATE_HZ) for sound in sounds]
    return [(20_000 * sound / np.abs(sound).max()).astype(np.int16) for sound in sounds]


def write_long_wav(path: Path, sounds: Iterator[np.ndarray], hours: int) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE_HZ, 0, "NONE", ""))
        for sound in islice(sounds, 360 * hours):
            file.writeframes(sound.tobytes())


def write_m4a(path: Path, sounds: Iterator[np.ndarray]) -> None:
    with av.open(str(path), "w") as file:
        stream = file.add_stream("aac", rate=RATE_HZ, layout="mono", options={"aac_coder": "fast"})
        stream.bit_rate = 96_000
        for index, sound in enumerate(islice(sounds, 360)):
            frame = av.AudioFrame.from_ndarray(sound[None], "s16", "mono")
            frame.sample_rate, frame.pts = RATE_HZ, index * len(sound)
            file.mux(stream.encode(frame))
        file.mux(stream.encode(None))


def write_short_files(directory: Path, sounds: Iterator[np.ndarray], count: int) -> None:
    for index, sound in enumerate(islice(sounds, count)):
        write_wav(directory / f"{index}.wav", sound[: 3 * RATE_HZ] / 32768, RATE_HZ)


def make_inputs(data: Path, out: Path) -> dict[str, Path]:
    mosquitoes = load_clips(sorted((data / "abuzz6").glob("*/*.flac"))[::25])
    outdoors = load_clips(sorted((data / "field").glob("*.flac")))
    sounds, busy = cycle(outdoors + mosquitoes[::15]), cycle(mosquitoes)
    makers = {
        "One hour, WAV": lambda directory: write_long_wav(directory / "a.wav", sounds, 1),
        "One hour, M4A": lambda directory: write_m4a(directory / "a.m4a", sounds),
        "2,000 files of 3 s": lambda directory: write_short_files(directory, sounds, 2000),
        "One file of 3 s": lambda directory: write_short_files(directory, sounds, 1),
        "One hour, WAV, all mosquitoes": lambda directory: write_long_wav(
            directory / "a.wav", busy, 1
        ),
        "2,000 files, all mosquitoes": lambda directory: write_short_files(directory, busy, 2000),
        "Ten hours, WAV": lambda directory: write_long_wav(directory / "a.wav", sounds, 10),
    }
    directories = {name: out / f"input{index}" for index, name in enumerate(makers)}
    for name, directory in directories.items():
        if not directory.exists():
            (work := directory.with_suffix(".part")).mkdir(parents=True, exist_ok=True)
            makers[name](work)
            work.rename(directory)
    return directories


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument(
        "--peer", type=Path, help="the python of an environment with opensoundscape"
    )
    parser.add_argument("--peer-workers", type=int, default=2, help="its loader processes")
    parser.add_argument("--baseline", type=Path, help="the wbnet-tf command of another version")
    options = parser.parse_args()
    table, rows = options.out / "table.csv", []
    for index, (name, directory) in enumerate(make_inputs(options.data, options.out).items()):
        command = [*COMMAND, "predict", directory, "--per", "window", "--out", table]
        runs, baseline_s = [], []
        for _ in range(1 if "Ten" in name else 3):
            runs.append(measure_command(command))
            if options.baseline:
                baseline = [options.baseline, *command[1:-1], options.out / "baseline.csv"]
                baseline_s.append(measure_command(baseline)[0])
        ours_s, memory_mb = median(s for s, _ in runs), max(mb for _, mb in runs)
        with table.open() as file:
            end_s = float(list(csv.DictReader(file))[-1]["end_s"])
        row = [name, f"{ours_s:.2f}", f"{memory_mb:.0f}", end_s, "", "", "", "", ""]
        if "Ten" not in name:
            start_time = time.perf_counter()
            wbnet_tf.predict(directory, per="window")
            row[4] = f"{time.perf_counter() - start_time:.2f}"
            row[5] = f"{measure_command([sys.executable, '-c', DECODE, directory])[0]:.2f}"
        if options.peer and index < 3:
            script, peer_table = Path(__file__).with_name("peer.py"), options.out / "peer.csv"
            peer = [options.peer, script, directory, peer_table]
            # It cannot open M4A, so there it keeps its time on the WAV, with no conversion added.
            if "M4A" not in name:
                peer_s = measure_command([*peer, options.peer_workers])[0]
            row[6:8] = f"{peer_s:.1f}", f"{peer_s / ours_s:.1f}x"
        row[8] = f"{median(baseline_s):.2f}" if baseline_s else ""
        print(*row, sep="; ", file=sys.stderr)
        rows.append(row)
    print_table(
        ["Input", "Command (s)", "Memory (MB)", "Last window ends (s)", "Python API (s)",
         "Decoding alone (s)", "OpenSoundscape (s)", "Ratio", "Baseline (s)"],
        rows,
    )  # fmt: skip


if __name__ == "__main__":
    main()
