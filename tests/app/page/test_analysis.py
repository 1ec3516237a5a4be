"""The page's analysis, compared with Python's."""

import base64
import csv
import io
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import av
import numpy as np
import pytest
from playwright.sync_api import Page
from support.audio import write_channels, write_triggered_wav
from support.clients import (
    METADATA_VARIANTS,
    assert_dataset_matches_events,
    assert_same_recordings,
    generate_recordings,
    list_windows,
    write_naming_model,
    write_three_fly_bys,
)
from support.page import (
    RATE_HZ,
    download_detections,
    open_files,
    open_phone_page,
    run_server,
)

import wbnet_tf
from wbnet_tf.app.server import AppServer
from wbnet_tf.app.site import build_site
from wbnet_tf.audio.decode import read_audio
from wbnet_tf.audio.exporting import write_self_check
from wbnet_tf.audio.scoring import iter_windows
from wbnet_tf.audio.synthetic import write_wav
from wbnet_tf.inference.classifier import Classifier


def test_the_page_the_command_and_the_api_agree_on_a_file(
    page: Page, mosquito: Path, classifier: Classifier, tmp_path: Path
) -> None:
    silence, short = tmp_path / "silence.wav", tmp_path / "short.wav"
    write_wav(silence, np.zeros(12_000))
    write_wav(short, read_audio(mosquito)[:3000])
    paths = [mosquito, write_self_check(classifier, tmp_path), silence, short]
    command = [Path(sys.executable).with_name("wbnet-tf"), "predict", *paths, "--format", "csv"]
    table = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    labels = {Path(row["path"]).name: row["label"] for row in csv.DictReader(io.StringIO(table))}
    for path in paths:
        open_files(page, path)
        [answer] = wbnet_tf.predict(path)
        assert page.inner_text("#subject") == path.name
        assert page.inner_text("#label") == labels[path.name] == answer.label
        displayed = int(page.inner_text("#confidence").removesuffix("%"))
        assert displayed == pytest.approx(100 * answer.confidence, abs=1)


def test_a_compressed_file_gets_the_same_label(page: Page, mosquito: Path, tmp_path: Path) -> None:
    path = tmp_path / "mosquito.m4a"
    with av.open(mosquito) as source, av.open(path, "w") as target:
        stream = target.add_stream("aac", RATE_HZ)
        for frame in [*source.decode(audio=0), None]:
            target.mux(stream.encode(frame))
    open_files(page, path)
    assert page.inner_text("#label") == wbnet_tf.predict(path)[0].label


@pytest.mark.parametrize("has_detector", [True, False])
def test_three_fly_bys_match_predict(browser, classifier, tmp_path, has_detector) -> None:
    path, species = write_three_fly_bys(tmp_path / "night.wav"), classifier.metadata.species[:5]
    changes = {} if has_detector else {"has_detector": False, "female_wingbeat_hz": {}}
    model = write_naming_model(tmp_path / "model.tflite", **changes)
    server = AppServer(build_site(model, species), 0)
    with run_server(server), open_phone_page(browser) as page:
        page.goto(server.url)
        open_files(page, path)
        [whole] = wbnet_tf.predict(path, model=model, species=species)
        assert page.inner_text("#label") == whole.label
        assert page.locator("#candidates i").all_inner_texts() == [*dict(whole.candidates)]
        for key in ("genus", "sex"):
            assert page.inner_text(f"#{key}") == (getattr(whole, key) or "\N{EN DASH}")
        rows = download_detections(page, directory := tmp_path / "clips")
    events, sound = (
        wbnet_tf.predict(path, model=model, species=species, per="event"),
        read_audio(path),
    )
    # Without a detector, two mosquitoes in turn are one event, which is saved in two parts.
    rows, events = (rows, events) if has_detector else (rows[:1], events[:1])
    assert len(events) == (3 if has_detector else 1)
    assert_dataset_matches_events(directory, rows, events, sound)


def test_main_graph_is_skipped_where_nothing_is_heard(page: Page, tmp_path: Path) -> None:
    sound = write_three_fly_bys(tmp_path / "night.wav", 8000)
    [worker] = page.workers
    worker.evaluate("""() => {
        const {classify} = model;
        self.rows = [];
        model.classify = async (window) => {
            const result = await classify(window);
            rows.push(result.probabilities);
            return result;
        };
    }""")
    open_files(page, sound)
    rows = np.array(worker.evaluate("rows"))
    [(windows, _)] = iter_windows(sound, classifier := Classifier())
    expected, _ = classifier.classify(windows)
    is_skipped = np.ptp(expected[:, :-1], axis=1) == 0
    assert 0 < is_skipped.sum() < len(rows)
    np.testing.assert_array_equal(np.ptp(rows[:, :-1], axis=1) == 0, is_skipped)
    np.testing.assert_allclose(rows, expected, atol=0.01)


def test_live_answers_match_the_self_check(
    page: Page, classifier: Classifier, tmp_path: Path
) -> None:
    sound = base64.b64encode(write_self_check(classifier, tmp_path).read_bytes()).decode()
    answers = page.evaluate(
        """async (sound) => {
            const {Analyser} = await import("./js/analysis/analyser.js");
            const {openFile} = await import("./js/input/sound-file.js");
            const source = await openFile(new Blob([Uint8Array.fromBase64(sound)]));
            const [analyser, answers] = [new Analyser(), []];
            await analyser.load();
            await analyser.begin({rateHz: source.rateHz});
            for await (const {channels: [block]} of source.blocks) {
                for (let at = 0; at < block.length; at += 2048) {
                    const channels = [block.slice(at, at + 2048)];
                    answers.push((await analyser.push({channels})).latest);
                }
            }
            return [...answers, (await analyser.finish()).latest].filter(Boolean);
        }""",
        sound,
    )
    check = json.loads((tmp_path / "check.json").read_text())
    for answer, window in zip(answers, check["windows"], strict=True):
        assert (answer["endS"], answer["label"]) == (window["end_s"], window["smoothed_label"])
        assert answer["confidence"] == pytest.approx(window["smoothed_confidence"], abs=0.002)


@pytest.mark.parametrize("changes", METADATA_VARIANTS)
def test_events_and_answers_match_python(page: Page, classifier: Classifier, changes) -> None:
    metadata = replace(classifier.metadata, **changes)
    recordings = generate_recordings(metadata, with_gaps=True)
    cases = [(list_windows(scores), scores.bounds_s.tolist()) for scores in recordings]
    results = page.evaluate(
        """async (text) => {
            const {decideAnswer} = await import("./js/analysis/answers.js");
            const {EventTracker, poolSpan} = await import("./js/analysis/events.js");
            const [cases, metadata] = JSON.parse(text);
            return JSON.stringify(cases.map(([rows, bounds]) => {
                const tracker = new EventTracker(metadata);
                const events = bounds.flatMap(([start, end], index) => {
                    const [wingbeatHz, probabilities] = [rows[index].pop() || null, rows[index]];
                    return tracker.push({index, start, end, probabilities, wingbeatHz});
                });
                const answers = [...events, ...tracker.finish()].map((event) => [
                    event[0].index,
                    event.at(-1).index + 1,
                    decideAnswer(...poolSpan(event, metadata), metadata),
                ]);
                return [decideAnswer(...tracker.poolFile(), metadata), answers];
            }));
        }""",
        f"[{json.dumps(cases)}, {metadata.to_json()}]",
    )
    assert_same_recordings(json.loads(results), recordings, metadata)


@pytest.mark.parametrize("layout", ["inverted", "noisy", "triggered"])
def test_channels_and_triggered_silences_match_predict(
    page: Page, mosquito: Path, tmp_path: Path, layout: str
) -> None:
    path, samples = tmp_path / "a.wav", read_audio(mosquito)
    noise = np.random.default_rng(0).uniform(-0.9, 0.9, len(samples))
    if layout == "triggered":
        write_triggered_wav(path, [samples, 2, samples, 20, samples, 10**6, *[samples] * 2, 99])
    else:
        write_channels(path, [-samples if layout == "inverted" else noise, samples, 0 * noise])
    open_files(page, path)
    rows, events = download_detections(page, tmp_path), wbnet_tf.predict(path, per="event")
    assert len(events) == (3 if layout == "triggered" else 1)
    for row, event in zip(rows, events, strict=True):
        assert row["label"] == event.label
        assert float(row["source_start_s"]) == pytest.approx(event.start_s, abs=0.001)
        assert float(row["source_end_s"]) == pytest.approx(event.end_s, abs=0.001)
        assert float(row["confidence"]) == pytest.approx(event.confidence, abs=0.01)
