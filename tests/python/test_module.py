"""The module, against the executable that TICKFIT names or that is installed with it."""

import os
import re
import shutil
import tempfile
import unittest
from dataclasses import is_dataclass
from importlib.util import find_spec
from math import ceil
from pathlib import Path
from unittest import mock

import tickfit
from tickfit._options import REPEATED, AnalyzeOptions, CompareOptions, VerifyOptions

RECORDINGS = Path(__file__).resolve().parents[2] / "recordings"
COUNTS = "ticks,frames\n40,57\n40,58\n128,185\n"


def events(hold_ms):
    """A loop of four poses, seen at 60 FPS."""
    return "time_ms,pose\n" + "".join(f"{ceil((n * hold_ms + 3) * 0.06) / 0.06},{n % 4}\n" for n in range(1, 61))


class Module(unittest.TestCase):
    def setUp(self):
        folder = tempfile.mkdtemp()
        self.addCleanup(shutil.rmtree, folder)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder)
        cache = mock.patch.dict(os.environ, TICKFIT_CACHE_DIR=os.path.join(folder, ".cache"))
        cache.start()
        self.addCleanup(cache.stop)

    def test_a_video_is_judged_with_the_options_given(self):
        result = tickfit.analyze(
            RECORDINGS / "doom-armor/armor.mp4",
            region=(180, 264, 66, 43),
            ignore=[(0, 0, 9, 9), (9, 9, 9, 9)],
            ticks=[6, 7],
            from_="0:01",
            steady=False,
            no_cache=True,
            claim=["35Hz", 30],
        )
        self.assertEqual(result.verdicts, ["confirmed", "refuted"])
        self.assertIn(1000 / 35, result.period_ms)
        self.assertNotIn(30, result.period_ms)
        [recording] = result.recordings
        self.assertEqual((recording.region, recording.ticks), ([180, 264, 66, 43], [6, 7]))
        self.assertIn(13000 / 35, recording.loop_ms)
        self.assertGreater(recording.changes[0].time_ms, 1000)
        self.assertEqual(os.listdir(), [])

    def test_a_csv_may_be_text_and_a_report_is_written_on_request(self):
        result = tickfit.analyze(csv="포링\n" + COUNTS, claim=24, out="포링 report")
        self.assertEqual([(claim.name, claim.verdict) for claim in result.claims], [("24 ms", "confirmed")])
        self.assertTrue(Path("포링 report/index.html").is_file())

    def test_paths_are_literal(self):
        for name in ["-dash.csv", "it's 포링.csv"]:
            Path(name).write_text(COUNTS)
            self.assertIn(24, tickfit.analyze(name, ignore=(0, 0, 9, 9)).period_ms)

    def test_no_period_is_a_result(self):
        result = tickfit.analyze(csv="ticks,frames\n40,57\n40,157\n", claim=24)
        self.assertEqual((result.period_ms, result.verdicts), (None, ["undecided"]))
        self.assertTrue(result.no_period)

    def test_errors_give_the_cause_and_the_remedy(self):
        for call, message in [
            (lambda: tickfit.analyze("absent.mp4"), "^absent.mp4: there is no such file or folder; check the path$"),
            (lambda: tickfit.analyze(csv=COUNTS, ticks=0), "above zero, such as 4, 2.5 or 6,7$"),
            (lambda: tickfit.analyze(csv=COUNTS, tick=4), "'--ticks'$"),
            (lambda: tickfit.analyze(csv=""), "nothing came in"),
            (lambda: tickfit.verify("absent"), "^absent: there is no such file"),
            (lambda: tickfit.compare("a.mp4", "b.mp4"), "^a.mp4: "),
            (lambda: tickfit.simulate("ff8", frames=256), "255"),
        ]:
            self.assertRaisesRegex(tickfit.TickfitError, message, call)
        with mock.patch.dict(os.environ, TICKFIT="absent-program"):
            self.assertRaisesRegex(tickfit.TickfitError, "absent-program does not start", tickfit.run, "man")

    def test_verify_is_true_only_if_everything_held(self):
        for name, claim in [("right", "period_ms = 24"), ("wrong", "period_ms = 25"), ("broken", "period = 24")]:
            os.mkdir(name)
            Path(name, "counts.csv").write_text(COUNTS)
            Path(name, "capture.toml").write_text(f"[[claim]]\n{claim}\n")
        self.assertTrue(tickfit.verify("right"))
        self.assertFalse(tickfit.verify("right", "wrong"))
        self.assertFalse(tickfit.verify("right", "broken"))
        found = tickfit.verify(".")
        self.assertEqual((found.passed, found.failed, found.errors), (1, 1, 1))
        self.assertIn("did you mean period_ms?", found.folders[0].error)
        self.assertEqual(found.folders[2].claims[0].verdict, "refuted")

    def test_compare_gives_the_ratio_and_the_poses(self):
        Path("game.csv").write_text(events(960))
        Path("port.csv").write_text(events(1000))
        found = tickfit.compare("game.csv", "port.csv", port_from=2)
        self.assertIn(25 / 24, found.ratio)
        self.assertNotIn(1, found.ratio)
        self.assertIn(4000, found.port.loop_ms)
        self.assertEqual([(round(pose.port_ms), pose.difference) for pose in found.poses], [(1000, "same")] * 4)

    def test_simulate_gives_each_variant_its_own_calls(self):
        played = tickfit.simulate("ff8", frames=12, loop=True, status=["normal", "slow"], trace=True)
        self.assertEqual([variant.name for variant in played.variants], ["normal", "Slow"])
        running = [sum(call["result"] == "RUNNING" for call in variant.trace) for variant in played.variants]
        self.assertEqual(running, [12, 23])
        self.assertEqual(tickfit.simulate("ragnarok", frames=4, delay=4)["duration_ms"], 4 * 4 * 24)

    @unittest.skipUnless(find_spec("numpy"), "the module needs no numpy; .ci/run has it")
    def test_numpy_s_scalars_and_arrays_stand_for_python_s(self):
        import numpy as np

        result = tickfit.analyze(
            RECORDINGS / "doom-armor/armor.mp4",
            region=np.array([180.0, 264.0, 66.0, 43.0]),
            ignore=np.array([[0, 0, 9, 9], [9, 9, 9, 9]]),
            ticks=[np.int64(6), np.array(7)],
            from_=np.array(1.0),
            steady=np.False_,
            no_cache=np.True_,
            claim=np.float32(28.57),
        )
        self.assertEqual([(claim.name, claim.verdict) for claim in result.claims], [("28.57 ms", "confirmed")])
        self.assertEqual(os.listdir(), [])

    def test_every_key_of_the_json_is_an_attribute(self):
        def check(found, json):
            if isinstance(json, list):
                for pair in zip(found, json, strict=True):
                    check(*pair)
            elif isinstance(json, dict):
                self.assertTrue(is_dataclass(found), json)
                for key in json.keys() - {"format", "version", "poses"}:
                    check(getattr(found, key), json[key])
            else:
                self.assertEqual(found, json)

        port = RECORDINGS / "slime-port"
        run = tickfit.analyze(RECORDINGS / "supertux", RECORDINGS / "doom-swing/swing.mp4")
        stalls = tickfit.compare(RECORDINGS / "doom-play/play.mp4", RECORDINGS / "doom-stalls/port.mp4")
        loops = tickfit.compare(port / "original.mp4", port / "port.mp4")
        for found in [run, stalls, loops]:
            check(found, found.json)
        self.assertTrue(run.recordings[0].layers_px_s and stalls.scene.departures and loops.pairs)

    def test_every_option_has_a_keyword(self):
        for command, options in [("analyze", AnalyzeOptions), ("compare", CompareOptions), ("verify", VerifyOptions)]:
            offered = dict(re.findall(r"(?ms)^      --([\w-]+)(.*?)(?=^  +-|\Z)", tickfit.run(command, "-h")))
            offered = {flag.replace("-", "_"): about for flag, about in offered.items()}
            keywords = {key.rstrip("_") for key in options.__annotations__}
            self.assertEqual(keywords | {"json", "out", "no_report"}, set(offered))
            self.assertEqual(keywords & REPEATED, {key for key, about in offered.items() if "repeatable" in about})
