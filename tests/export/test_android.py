"""The Kotlin library and app on the JVM, with fakes of Android and LiteRT, compared with Python.

The fake LiteRT prints each window and reads its probabilities back, so the real graph
answers. Needs `kotlinc`, `java` and `unzip` on PATH.
"""

import json
import re
import shutil
import subprocess
from collections import defaultdict
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from support.clients import (
    METADATA_VARIANTS,
    assert_dataset_matches_events,
    assert_same_answer,
    assert_same_recordings,
    generate_recordings,
    list_windows,
    write_changed_model,
    write_naming_model,
    write_three_fly_bys,
)

import wbnet_tf
from wbnet_tf.audio.decode import read_audio
from wbnet_tf.audio.exporting import write_self_check
from wbnet_tf.audio.scoring import iter_windows, score_input
from wbnet_tf.audio.synthetic import synthesize_fly_by, write_wav
from wbnet_tf.data.tables import read_table
from wbnet_tf.export.android import list_project_files
from wbnet_tf.inference.answers import decide_answer
from wbnet_tf.inference.classifier import Classifier
from wbnet_tf.inference.decisions import SMOOTHING_WINDOWS
from wbnet_tf.inference.detections import Detection
from wbnet_tf.inference.events import pool_span

ANDROID = Path(__file__).parents[2] / "android"
KOTLINC = shutil.which("kotlinc")
JAVA_OPTIONS = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")  # Less CPU time in short runs.
# Files and output are UTF-8, as on Android. The locale writes decimal commas.
JAVA_ENVIRONMENT = ("env", "LC_ALL=C.UTF-8", "JAVA_TOOL_OPTIONS=-Duser.language=de")
SCREEN_FIELDS = ("button", "error", "label", "details", "check", "clips", "can_share", "wake_locks")
UNPROCESSED, VOICE_RECOGNITION = "9", "6"

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ("kotlinc", "java", "unzip"))), reason="needs kotlinc, java and unzip"
)

type Lines = dict[str, list[list[str]]]


@pytest.fixture(scope="module")
def jar(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("kotlin") / "wbnet.jar"
    options = [f"-J{option}" for option in JAVA_OPTIONS]
    sources = [file for file in list_project_files().values() if file.suffix == ".kt"]
    subprocess.run(
        [KOTLINC, *options, *sources, ANDROID / "test", "-include-runtime", "-d", path], check=True
    )
    return path


@pytest.fixture
def assets(tmp_path: Path) -> Path:
    """The files of an export."""
    classifier = Classifier()
    shutil.copy(classifier.path, tmp_path)
    write_self_check(classifier, tmp_path)
    return tmp_path


def change_metadata(assets: Path, **changes: object) -> None:
    write_changed_model(assets / "model.tflite", **changes)


def run_scenario(jar: Path, assets: Path, scenario: str) -> Lines:
    """Run a scenario of android/test/Main.kt. Return its output lines, by their first field."""
    classifier, lines = Classifier(), defaultdict(list)
    graphs = {"input": classifier, "detector": classifier.detector}
    command = ["java", *JAVA_OPTIONS, f"-Djava.io.tmpdir={assets}", "-jar", jar, assets, scenario]
    with subprocess.Popen(
        [*JAVA_ENVIRONMENT, *command], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as jvm:
        for line in jvm.stdout:
            kind, *fields = line.rstrip("\n").split("\t")
            if graph := graphs.get(kind):
                size, *fields = fields
                assert kind == "input" or int(size) == len(graph.content)
                output = graph(np.array([fields], np.float32))[0]
                print(*output, sep="\t", file=jvm.stdin, flush=True)
            lines[kind].append(fields)
    assert jvm.returncode == 0
    assert lines["handles"] == [["0"]]
    assert not list(assets.glob("wbnet*"))
    return lines


def assert_same_rows(rows: list[list[str]], expected: list[Detection], has_detector: bool) -> None:
    for (start_s, end_s, answer, *_), detection in zip(rows, expected, strict=True):
        assert (float(start_s), float(end_s)) == (detection.start_s, detection.end_s)
        assert_same_answer(json.loads(answer), detection, tolerance=0.002)
        expected_hz = detection.wingbeat_hz if has_detector else None
        assert json.loads(answer)["wingbeatHz"] == pytest.approx(expected_hz, abs=0.1)


def assert_matches_python(lines: Lines, assets: Path, *, is_live: bool = False) -> None:
    """Every window's samples, and every answer. Live sound reports no last, partial window."""
    classifier, path = Classifier(assets), assets / "check.wav"
    metadata, has_detector = classifier.metadata, classifier.metadata.has_detector
    windows = np.concatenate([inputs for inputs, _ in iter_windows(path, classifier)])
    actual = np.array(lines["detector" if has_detector else "input"], np.float32)
    np.testing.assert_allclose(actual, windows, atol=2e-6)
    scores = score_input(path, classifier)
    assert len(lines["input"]) == (np.ptp(scores.probabilities[:, :-1], axis=1) > 0).sum()

    predict = partial(wbnet_tf.predict, path, model=classifier)
    assert_same_rows(
        lines["window"], predict(per="window")[: -1 if is_live else None], has_detector
    )
    assert_same_rows(lines["event"], predict(per="event"), has_detector)
    if not is_live:
        assert_same_answer(json.loads(lines["file"][0][0]), predict()[0], tolerance=0.002)
    for stop, (*_, label, confidence) in enumerate(lines["window"], 1):
        span = slice(max(stop - SMOOTHING_WINDOWS, 0), stop)
        expected = decide_answer(*pool_span(scores, span, metadata), metadata)
        assert label == expected.label
        assert float(confidence) == pytest.approx(expected.confidence, abs=0.002)


def test_three_fly_bys_match_predict(jar: Path, assets: Path) -> None:
    write_three_fly_bys(assets / "check.wav")
    lines = run_scenario(jar, assets, "file")
    assert_matches_python(lines, assets)
    assert len(lines["event"]) == 3
    assert len(lines["input"]) < len(lines["detector"])


@pytest.mark.parametrize(
    ("rate_hz", "seconds", "changes"),
    [
        (48_000, 5.0, {"has_detector": False, "female_wingbeat_hz": {}, "pooling_gain": 2.0}),
        (16_000, 0.1, {"padding": "reflect", "insect_threshold": 0.0}),
        (8000, 0.3001, {"padding": "zeros", "selected_species": ["Ae. aegypti"]}),
    ],
)
def test_other_rates_lengths_and_metadata(
    jar: Path, assets: Path, rate_hz: int, seconds: float, changes: dict[str, object]
) -> None:
    sound = synthesize_fly_by(np.random.default_rng(0), 450, seconds, rate_hz)
    write_wav(assets / "check.wav", sound, rate_hz)
    change_metadata(assets, **changes)
    assert_matches_python(run_scenario(jar, assets, "file"), assets)


@pytest.mark.parametrize("changes", METADATA_VARIANTS)
def test_events_and_answers_match_python(jar: Path, assets: Path, changes: dict) -> None:
    change_metadata(assets, **changes)
    metadata = Classifier(assets).metadata
    recordings = generate_recordings(metadata)
    scores = {"recordings": [list_windows(scores) for scores in recordings]}
    (assets / "scores.json").write_text(json.dumps(scores))
    results = [json.loads(text) for [text] in run_scenario(jar, assets, "scores")["recording"]]
    assert_same_recordings(results, recordings, metadata)


def test_the_self_check_passes_and_can_fail(jar: Path, assets: Path) -> None:
    assert run_scenario(jar, assets, "check")["check"] == [[]]
    check = json.loads((assets / "check.json").read_text())
    check["windows"][1]["probabilities"][0] += 0.1
    check["windows"][2]["smoothed_label"] = "wasp"
    check["events"][0]["wingbeat_hz"] += 10
    (assets / "check.json").write_text(json.dumps(check))
    [[first, second, third]] = run_scenario(jar, assets, "check")["check"]
    assert first.startswith(f"window 1, {check['labels'][0]}: ")
    assert second.startswith("window 2, smoothed: ")
    assert third.startswith("event 0, Hz: ")


def test_recorder_scores_the_test_sound_until_the_microphone_fails(jar: Path, assets: Path) -> None:
    lines = run_scenario(jar, assets, "record")
    assert_matches_python(lines, assets, is_live=True)
    assert lines["error"] == [["The microphone failed: AudioRecord error -6."]]
    assert lines["microphone"] == [[UNPROCESSED, "true"]]


def test_a_silenced_microphone_is_an_error_and_never_background(jar: Path, assets: Path) -> None:
    write_wav(assets / "check.wav", np.zeros(100), 44_100)
    lines = run_scenario(jar, assets, "silenced")
    assert "silenced" in lines["error"][0][0]
    assert not lines["window"]


def test_the_recorder_falls_back_to_voice_recognition_and_closes(jar: Path, assets: Path) -> None:
    lines = run_scenario(jar, assets, "stop")
    assert lines["window"]
    assert not lines["error"]
    assert lines["microphone"] == [[VOICE_RECOGNITION, "true"]]


def test_denied_permission_is_reported(jar: Path, assets: Path) -> None:
    lines = run_scenario(jar, assets, "refused")
    assert "RECORD_AUDIO" in lines["error"][0][0]
    assert lines["microphone"] == [[UNPROCESSED, "true"]]


@pytest.mark.parametrize("corruption", ["truncated", "flipped", "detector", "newer"])
def test_unusable_model_is_reported(jar: Path, assets: Path, corruption: str) -> None:
    model = assets / "model.tflite"
    content = bytearray(model.read_bytes())
    if corruption == "newer":
        change_metadata(assets, format_version=99)
    else:
        content[-5000 if corruption == "detector" else 100] ^= 1
        model.write_bytes(content[:1000] if corruption == "truncated" else content)
    [[message]] = run_scenario(jar, assets, "record")["error"]
    assert ("newer wbnet-tf" if corruption == "newer" else "damaged") in message


def unpack_zip(assets: Path) -> list[dict[str, str]]:
    subprocess.run(["unzip", "-q", assets / "shared.zip", "-d", assets / "clips"], check=True)
    return [row for _, row in read_table(assets / "clips" / "labels.csv", ())]


def test_app_listens_saves_three_fly_bys_and_reports_silence(jar: Path, assets: Path) -> None:
    write_self_check(Classifier(write_naming_model(assets / "model.tflite")), assets)
    sound = read_audio(write_three_fly_bys(assets / "microphone.wav"))
    start_time = datetime.now(UTC)
    lines = run_scenario(jar, assets, "app")
    denied, listening, silenced, deleted = (
        dict(zip(SCREEN_FIELDS, *lines[name], strict=True))
        for name in ("denied", "listening", "silenced", "deleted")
    )
    assert "android.permission.RECORD_AUDIO" in lines["request"][0]
    assert (denied["error"], denied["check"]) == ("permission_denied", "Self-check passed")
    assert (listening["button"], listening["error"], listening["wake_locks"]) == ("stop", "", "1")
    details = rf"Candidates: {listening['label']} \d+%.*\|Genus: .+\|Sex: .+\|Wingbeat: \d+ Hz"
    assert re.fullmatch(details, listening["details"])
    assert lines["foreground"] == [["listening"]]
    assert (silenced["button"], silenced["details"], silenced["wake_locks"]) == ("listen", "", "0")
    assert "silenced" in silenced["error"]
    assert lines["notification"][0] == ["stopped", silenced["error"]]
    assert (silenced["clips"][:15], silenced["can_share"]) == ("Saved clips: 3|", "true")
    assert (deleted["clips"], deleted["can_share"]) == ("Saved clips: 0", "false")
    assert not [*(assets / "files").rglob("*.wav")]

    rows = unpack_zip(assets)
    events = wbnet_tf.predict(assets / "microphone.wav", model=assets, per="event")
    assert_dataset_matches_events(assets / "clips", rows, events, sound)
    assert {row["site"] for row in rows} == {'=Ifakara, hut "2"'}
    assert "'=Ifakara" in (assets / "clips" / "labels.csv").read_text()
    assert start_time < datetime.fromisoformat(rows[0]["heard_at"])
    page_source = Path(wbnet_tf.__file__).with_name("app") / "page/js/detections/dataset.js"
    assert [*rows[0]] == re.findall(r"^    (\w+): ", page_source.read_text(), re.MULTILINE)


def test_stop_saves_a_long_fly_by_in_adjacent_parts(jar: Path, assets: Path) -> None:
    time_s = np.arange(17 * 44_100) / 44_100
    phase = 2 * np.pi * (480 * time_s + np.sin(5 * time_s))
    harmonics = sum(0.2 / order * np.sin(order * phase) for order in range(1, 6))
    noise = np.random.default_rng(0).normal(0, 0.02, len(time_s))
    write_wav(assets / "microphone.wav", harmonics + noise, 44_100)
    change_metadata(assets, insect_threshold=1e-4)  # One event.
    check = json.loads((assets / "check.json").read_text())
    check["windows"][1]["probabilities"][0] += 0.1
    (assets / "check.json").write_text(json.dumps(check))
    lines = run_scenario(jar, assets, "app-stop")
    screen = dict(zip(SCREEN_FIELDS, *lines["stopped"], strict=True))
    assert (screen["button"], screen["error"], screen["wake_locks"]) == ("listen", "", "0")
    assert screen["check"].startswith("Self-check FAILED")
    assert not lines["notification"]
    first, second = rows = unpack_zip(assets)
    assert (first["source_start_s"], second["source_end_s"]) == ("0.000", "17.000")
    assert first["source_end_s"] == second["source_start_s"] == "10.240"
    assert sum(len(read_audio(assets / "clips" / row["path"])) for row in rows) == 17 * 8000


def test_any_label_survives_unzip(jar: Path, assets: Path) -> None:
    labels = ["mâle", "蚊", "../up", "con", 'a,"b"', "=1+1", "x" + "\N{MOSQUITO}" * 60]
    (assets / "labels.txt").write_text("\n".join(labels))
    run_scenario(jar, assets, "store")
    rows = unpack_zip(assets)
    assert [row["label"] for row in rows] == labels
    assert [row["path"].split("/")[0] for row in rows[2:4]] == ["%2e.%2fup", "%63on"]
    assert (rows[1]["heard_at"], rows[1]["confidence"]) == ("2026-07-04T21:30:01.500Z", "0.7500")
    assert len([*(assets / "clips").rglob("*.wav")]) == len(labels)
    assert [summary.files for summary in wbnet_tf.inspect(assets / "clips").classes] == [1] * 7
