"""What is in dist/, as its users meet it. `make dist-test` runs this, with the ordinary build in TICKFIT."""

import html
import json
import os
import pty
import re
import resource
import select
import shutil
import subprocess
import sys
import tempfile
import unittest
import urllib.request
import zipfile
from contextlib import contextmanager
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
ORDINARY = [os.environ.pop("TICKFIT")]
SCRATCH = Path(tempfile.mkdtemp())
LINUX, WINDOWS = [], ["wine"]
COUNTS = "ticks,frames\n40,57\n40,58\n128,185\n"
CLIP = PROJECT / "recordings/doom-armor/armor.mp4"
DOOM = ["--region", "180,264,66,43", "--ticks", "6,7"]
PATIENCE = 900
WINDOWS_DLLS = "advapi32 bcrypt bcryptprimitives combase kernel32 msvcrt ntdll ole32 shell32 user32 userenv ws2_32"
ONLY_ALPHA = ",format=gray,split[a][b];[a]format=rgb24,lutrgb=0:0:0[c];[c][b]alphamerge"
H264 = "-c:v libx264 -preset veryfast"
FORMATS = {
    "h264.mp4": f"{H264} -c:a aac",
    "h264.mov": H264,
    "h264.mkv": f"{H264} -c:a flac",
    "h264.avi": H264,
    "h264.flv": H264,
    "h264.ts": f"{H264} -c:a aac",
    "rgb.mkv": "-c:v libx264rgb -preset veryfast",
    "hevc.mp4": "-c:v libx265 -preset ultrafast -pix_fmt yuv420p10le -x265-params log-level=error",
    "av1.mkv": "-c:v libaom-av1 -usage realtime -cpu-used 8",
    "av1.mp4": "-c:v libaom-av1 -usage realtime -cpu-used 8 -pix_fmt yuv420p10le",
    "vp8.webm": "-c:v libvpx -deadline realtime -b:v 1M",
    "vp9.webm": "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -c:a libopus",
    "alpha.webm": "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -crf 20 -b:v 0 -pix_fmt yuva420p",
    "mpeg2.ts": "-c:v mpeg2video -q:v 3",
    "mpeg4.avi": "-c:v mpeg4 -q:v 3",
    "mjpeg.avi": "-c:v mjpeg -q:v 3",
    "prores.mov": "-c:v prores",
    "ffv1.mkv": "-c:v ffv1",
    "utvideo.avi": "-c:v utvideo -pix_fmt gbrp",
    "zmbv.avi": "-c:v zmbv",
    "raw.avi": "-c:v rawvideo -pix_fmt bgr24",
    "clip.gif": "-r 50",
    "clip.apng": "",
}

os.environ.update(
    LC_ALL="C.UTF-8",
    TICKFIT_CACHE_DIR=".cache",
    WINEDEBUG="-all",
    # No offer to download .NET or a browser, and no entries in the desktop's menus.
    WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=",
)


def download(pattern):
    [only] = (PROJECT / "dist").glob(pattern)
    return only


def run(*words, code=0, **options):
    options.setdefault("input", "")
    ran = subprocess.run(words, capture_output=True, encoding="utf-8", timeout=PATIENCE, check=False, **options)
    assert ran.returncode == code, f"{words} exited with {ran.returncode}:\n{ran.stdout}{ran.stderr}"
    return ran


def result(program, *words):
    return json.loads(run(*program, *words, "--json", "--no-report", "--no-cache").stdout)


def on_drive(path):
    return "Z:" + str(Path(path).absolute()).replace("/", "\\")


def assert_serves_the_workbench(address):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(address, timeout=60) as page:
        assert b'id="answer"' in page.read()


def setUpModule():
    unittest.addModuleCleanup(shutil.rmtree, SCRATCH)
    shutil.unpack_archive(download("*-windows-*.zip"), SCRATCH)
    run("tar", "-xf", download("*-linux-*.tar.gz"), "-C", SCRATCH)
    LINUX.extend(SCRATCH.glob("*/tickfit"))
    WINDOWS.extend(SCRATCH.glob("*/tickfit.exe"))
    here, compiler = Path(__file__).parent, ["x86_64-w64-mingw32-gcc", "-Wall", "-Wextra", "-Werror", "-o"]
    run(*compiler, WINDOWS[1].with_name("bcryptprimitives.dll"), "-shared", here / "prng.c")
    run(*compiler, SCRATCH / "hold.exe", here / "hold.c")
    # Wine's own programs would otherwise start with each run, and hold its pipes open for seconds after it.
    os.makedirs(os.environ["WINEPREFIX"], exist_ok=True)
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "check": False}
    subprocess.run(["wineserver", "--persistent"], **quiet)
    unittest.addModuleCleanup(subprocess.run, ["wineserver", "--kill"], **quiet)
    subprocess.run(["wine", "wineboot"], **quiet)


class InAFolder(unittest.TestCase):
    def setUp(self):
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(tempfile.mkdtemp(dir=SCRATCH))


class Downloads(InAFolder):
    def test_each_is_under_25_mb(self):
        sizes = {file.name: file.stat().st_size for file in (PROJECT / "dist").glob("tickfit-*")}
        self.assertEqual(len(sizes), 6)
        self.assertLess(max(sizes.values()), 25e6, sizes)

    def test_each_has_the_licences_and_an_lgpl_ffmpeg(self):
        for executable, wheel in [(LINUX[0], "*linux*.whl"), (WINDOWS[1], "*win*.whl")]:
            self.assertIn(b"libavcodec license: LGPL version 2.1 or later", executable.read_bytes())
            options = executable.with_name("licences").joinpath("FFmpeg-build.txt").read_text()
            self.assertIn("--enable-libdav1d --enable-libvpx", options)
            self.assertIn("Bitstream", executable.with_name("licences").joinpath("crates.txt").read_text())
            with zipfile.ZipFile(download(wheel)) as contents:
                inside = {Path(name).name: contents.read(name) for name in contents.namelist()}
            for file in [executable, *executable.with_name("licences").iterdir()]:
                self.assertTrue(inside[file.name] == file.read_bytes(), file)

    def test_what_is_linked_in_under_the_lgpl_has_its_source_and_no_game_under_the_gpl_is_inside(self):
        listed = run("tar", "-tf", download("*-source.tar.gz")).stdout
        self.assertRegex(listed, r"/ffmpeg_.*\.orig\.tar")
        self.assertNotRegex(listed, "supertux|blobwars")
        self.assertRegex(run("tar", "-tf", download("*-glibc-source.tar")).stdout, r"(?s)(?=.*\.orig\.tar).*\.debian\.tar")

    def test_both_serve_the_workbench(self):
        shutil.copy(CLIP, "armor.mp4")
        for program in [LINUX, WINDOWS]:
            with subprocess.Popen([*program, "open", "armor.mp4", "--no-browser"], stdout=subprocess.PIPE) as server:
                try:
                    assert_serves_the_workbench(server.stdout.readline().decode().strip())
                finally:
                    server.kill()

    def test_the_executables_need_nothing_installed(self):
        libraries = subprocess.run(["ldd", LINUX[0]], capture_output=True, text=True, check=False)
        self.assertRegex(libraries.stdout + libraries.stderr, "statically linked|not a dynamic executable")
        imports = re.findall(r"dll name: (.*)\.dll", run("x86_64-w64-mingw32-objdump", "-p", WINDOWS[1]).stdout.lower())
        self.assertIn("kernel32", imports)
        self.assertEqual({name for name in imports if not name.startswith("api-ms-win-")} - {*WINDOWS_DLLS.split()}, set())

    def test_both_verify_the_recordings_as_the_ordinary_build_does(self):
        shutil.copytree(PROJECT / "recordings", "recordings")
        results = []
        for number, program in enumerate([ORDINARY, LINUX, WINDOWS]):
            run(*program, "verify", "recordings", "--no-cache", "--out", str(number))
            results.append({file.parent.name: file.read_text() for file in Path(str(number)).glob("*/result.json")})
        self.assertEqual(sorted(results[0]), sorted(os.listdir("recordings")))
        self.assertEqual(results[1], results[0])
        self.assertEqual(results[2], results[0])

    def test_both_read_every_format(self):
        for name, options in FORMATS.items():
            with self.subTest(name):
                sound = ["-f", "lavfi", "-i", "sine"] if "-c:a" in options else []
                part = ["-t", "4", "-vf", "crop=96:64:164:254" + ONLY_ALPHA * name.startswith("alpha"), "-r", "60"]
                run("ffmpeg", "-v", "error", "-i", CLIP, *sound, *part, *options.split(), name)
                words = ["analyze", name, "--region", "16,10,66,43", "--ticks", "6,7"]
                expected = result(ORDINARY, *words)
                self.assertTrue(expected["period_ms"]["low"] < 1000 / 35 < expected["period_ms"]["high"])
                self.assertEqual(result(LINUX, *words), expected)
                self.assertEqual(result(WINDOWS, *words), expected)

    def test_linux_is_within_a_tenth_of_the_ordinary_build_s_speed(self):
        def seconds(program):
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            result(program, "verify", PROJECT / "recordings")
            after = resource.getrusage(resource.RUSAGE_CHILDREN)
            return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

        # The processor's time, in turns, and the least of each: other work on the machine only ever adds to it.
        ordinary, static = map(min, zip(*[(seconds(ORDINARY), seconds(LINUX)) for _ in range(5)], strict=True))
        print(f"{static:.2f} s against {ordinary:.2f} s ... ", end="", file=sys.stderr, flush=True)
        self.assertLess(static, ordinary * 1.1)

    def test_the_wheel_gives_a_verdict_in_a_new_environment(self):
        run(sys.executable, "-m", "venv", "new")
        run("new/bin/pip", "install", "--no-index", download("*linux*.whl"))
        shutil.copy(CLIP, "armor.mp4")
        lines = "import tickfit\nresult = tickfit.analyze('armor.mp4', ticks=[6, 7], claim='35Hz')\nprint(result.verdicts)"
        self.assertEqual(run("new/bin/python", "-Ic", lines, env={"PATH": ""}).stdout, "['confirmed']\n")
        run(Path("new/bin/python").absolute(), "-IBm", "unittest", "discover", PROJECT / "tests/python")

    def test_pip_takes_the_other_wheel_for_windows(self):
        run(sys.executable, "-m", "venv", "new")
        for_windows = ["--platform", "win_amd64", "--only-binary", ":all:", "--target", "installed"]
        run("new/bin/pip", "install", "--no-index", "--find-links", PROJECT / "dist", *for_windows, "tickfit")
        self.assertTrue(Path("installed/bin/tickfit.exe").is_file() and Path("installed/tickfit/py.typed").is_file())

    def test_cargo_installs_it_from_a_package_and_from_git(self):
        target = Path("target").absolute()
        target.mkdir()
        run("cp", "-a", Path(ORDINARY[0]).parent, target)
        run("cargo", "package", "--locked", "--allow-dirty", "--no-verify", "--target-dir", ".", "--manifest-path", PROJECT / "Cargo.toml")
        run("tar", "-xf", *Path("package").glob("*.crate"))
        [package] = Path().glob("tickfit-*")
        run("tar", "-xf", download("*-source.tar.gz"), "--one-top-level=git", "--strip-components=1", "--exclude=target")
        for words in ["init", "add .", "-c user.name=test -c user.email=test commit -m source"]:
            run("git", "-C", "git", *words.split())
        git = Path("git").absolute()
        for root, source_folder, source in [("a", package, ["--path", package]), ("b", git, ["--git", git.as_uri(), "tickfit"])]:
            # Beside a copy of the tests' build, so that only tickfit itself is compiled.
            run("cargo", "install", "--locked", "--target-dir", target, "--root", root, *source)
            recordings = source_folder / "recordings"
            found = json.loads(run(f"{root}/bin/tickfit", "verify", recordings, "--out", f"{root}/reports", "--json").stdout)
            self.assertEqual(len(found["folders"]), len(os.listdir(recordings)))
            self.assertTrue(found["passed"] and Path(root, "reports/index.html").is_file())


@contextmanager
def held(file, share):
    with subprocess.Popen(["wine", SCRATCH / "hold.exe", file, share], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as excel:
        assert excel.stdout.readline().strip() == b"held"
        yield


@contextmanager
def console(*words):
    """Runs tickfit.exe in a console. Gives the process, and a function that reads the screen up to some text."""
    ours, its = pty.openpty()
    environment = {key: value for key, value in os.environ.items() if key not in ("NO_COLOR", "TERM")}
    process = subprocess.Popen([*WINDOWS, *words], stdin=its, stdout=its, stderr=its, env=environment)

    def screen(until):
        shown = b""
        while until not in shown:
            assert select.select([ours], [], [], 60)[0], f"{until} never came: {shown}"
            shown += os.read(ours, 4096)
        return shown

    try:
        yield process, screen, lambda keys: os.write(ours, keys)
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(its)


class AtHomeOnWindows(InAFolder):
    def test_wildcards_expand(self):
        for name in ["take1.csv", "take[1].csv", "other.csv"]:
            Path(name).write_text(COUNTS)
        for typed, meant in [("TAKE*.csv", ["take1.csv", "take[1].csv"]), ("take[1].csv", ["take[1].csv"])]:
            self.assertEqual([each["path"] for each in result(WINDOWS, "analyze", typed)["recordings"]], meant)

    def test_korean_and_long_paths_work(self):
        folder = Path(*["포링 대기 동작 " + "x" * 50] * 6)
        folder.mkdir(parents=True)
        shutil.copy(CLIP, folder / "갑옷.mp4")
        ran = run(*WINDOWS, "analyze", on_drive(folder / "갑옷.mp4"), *DOOM, "--claim", "35Hz", "--out", on_drive(folder))
        self.assertRegex(ran.stdout, "(?s)갑옷.mp4.*confirmed")
        self.assertTrue((folder / "index.html").is_file())
        self.assertEqual(len(os.listdir(".cache")), 1)

    def test_a_report_s_command_can_be_pasted_into_cmd(self):
        for name in ["it's a&b (1).csv", "@x,y;z=^.csv"]:
            Path(name).write_text(COUNTS)
            run(*WINDOWS, "analyze", name, "--claim", "40 Hz", "--out", "report")
            line = html.unescape(re.search("<pre><code>(.*?)</code>", Path("report/index.html").read_text())[1])
            Path("again.bat").write_text(f"@path {on_drive(WINDOWS[1].parent)}\n@{line} --json\n", newline="\r\n")
            again = json.loads(run("wine", "cmd", "/c", "again.bat").stdout)
            self.assertEqual(again, json.loads(Path("report/result.json").read_text()))

    def test_a_csv_that_is_open_in_excel_gives_a_clear_error_and_loses_nothing(self):
        def files():
            return {file.name: file.read_bytes() for file in Path("report").iterdir() if not file.name.startswith(".")}

        run(*WINDOWS, "analyze", CLIP, *DOOM, "--out", "report")
        before, again = files(), [*WINDOWS, "analyze", CLIP, *DOOM, "--claim", "30", "--out", "report"]
        for share in "01":
            with held(r"report\events.csv", share):
                self.assertRegex(run(*again, code=2).stderr, r"events\.csv: .*Excel")
            self.assertTrue(files() == before)
        run(*again)

        Path("counts.csv").write_text(COUNTS)
        with held("counts.csv", "1"):
            self.assertTrue(result(WINDOWS, "analyze", "counts.csv")["period_ms"])
        with held("counts.csv", "0"):
            self.assertRegex(run(*WINDOWS, "analyze", "counts.csv", code=2).stderr, r"counts\.csv: .*Excel")

    def test_a_dropped_video_is_analysed_and_its_report_opened(self):
        os.mkdir("clips")
        shutil.copy(CLIP, "clips/armor.mp4")
        # In the browser's place, a command that copies the page.
        Path("browser.bat").write_text(f"@copy %1 {on_drive('opened.html')}\n", newline="\r\n")
        browser = f'cmd /c {on_drive("browser.bat")} "%1"'
        run("wine", "reg", "add", r"HKCR\.html", "/ve", "/d", "page", "/f")
        run("wine", "reg", "add", r"HKCR\page\shell\open\command", "/ve", "/d", browser, "/f")
        with console(on_drive("clips/armor.mp4")) as (process, screen, press):
            screen(b"Enter")
            run("timeout", "60", "sh", "-c", "until cmp opened.html clips/reports/armor/index.html; do sleep 1; done")
            press(b"\r")
            self.assertEqual(process.wait(PATIENCE), 0)

    def test_a_double_click_starts_the_workbench(self):
        with console() as (_, screen, _):
            assert_serves_the_workbench(re.search(rb"http://[\w.:]+/\w+/", screen(b"Quit"))[0].decode())

    def test_an_error_stays_on_screen_after_a_drop(self):
        Path("words.mp4").write_text("no video")
        with console(on_drive("words.mp4")) as (process, screen, press):
            self.assertIn(b"error:", screen(b"Enter"))
            self.assertRaises(subprocess.TimeoutExpired, process.wait, 2)
            press(b"\r")
            self.assertEqual(process.wait(PATIENCE), 2)

    def test_a_console_gets_colour_and_a_pipe_none(self):
        Path("counts.csv").write_text(COUNTS)
        words = ["analyze", "counts.csv", "--claim", "24"]
        with console(*words) as (_, screen, _):
            self.assertRegex(screen(b"Report"), rb"\x1b\[[\d;]*[39]2m(\x1b\[[\d;]*m)*confirmed")
        self.assertNotIn("\x1b", run(*WINDOWS, *words).stdout)


if __name__ == "__main__":
    unittest.main()
