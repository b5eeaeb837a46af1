"""Real VS Code, Neovim and Chromium, and SARIF's schema. `make test-editors` sets them up."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from pages import CLEAN, REPEAT, SLIPPED, TWICE, converted

pytestmark = pytest.mark.editors
ROOT = Path(__file__).parents[2]
TOOLS = ROOT / ".editors"
SERVER = Path(sys.executable).with_name("coherlint-lsp")
PAGE = SLIPPED + "\n" + REPEAT
PATH = {"PATH": f"{TOOLS / 'bin'}{os.pathsep}{os.defpath}"}


@pytest.fixture
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=45_000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        page = chromium.new_page(viewport={"width": 1280, "height": 520})
        page.set_default_timeout(45_000)
        yield page
        chromium.close()


@contextmanager
def vscode(browser, project, server, trusted, name="guide.md"):
    project.write(".vscode/settings.json", json.dumps({"coherlint.serverPath": str(server)}))
    home = project.root.parent / "vscode"
    (home / "User").mkdir(parents=True)
    quiet = {
        "workbench.startupEditor": "none",
        "workbench.secondarySideBar.defaultVisibility": "hidden",
        "security.workspace.trust.startupPrompt": "never",
        "chat.disableAIFeatures": True,
        "editor.minimap.enabled": False,
        "editor.occurrencesHighlight": "off",
    }
    (home / "User/settings.json").write_text(json.dumps(quiet))
    environment = os.environ | PATH | {"HOME": str(home), "EXTENSIONS_GALLERY": "{}"}
    command = [TOOLS / "bin/code-server", "--user-data-dir", home, "--extensions-dir", home / "x"]
    install = [*command, "--install-extension", ROOT / "lsp/vscode/coherlint.vsix"]
    subprocess.run(install, env=environment, check=True)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command += ["--bind-addr", f"127.0.0.1:{port}", "--auth", "none"]
    command += ["--disable-telemetry", "--disable-update-check"]
    command += ["--disable-workspace-trust"] * trusted
    editor = subprocess.Popen(command, env=environment, start_new_session=True)
    try:
        for _ in range(300):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.2)
        browser.goto(f"http://127.0.0.1:{port}/?folder={project.root}")
        browser.get_by_role("treeitem", name=name).dblclick()
        yield
    finally:
        os.killpg(editor.pid, signal.SIGKILL)
        editor.wait()


def ask_until_shown(ask, shown, text):
    """VS Code drops the fixes if another extension starts while it asks for them."""
    from playwright.sync_api import expect

    for _ in range(5):
        ask()
        with suppress(AssertionError):
            expect(shown).to_contain_text(text, timeout=8_000)
            return
    expect(shown).to_contain_text(text, timeout=1)


def apply_quick_fix(browser, title):
    menu = browser.locator(".action-widget").first
    ask_until_shown(lambda: browser.keyboard.press("Control+."), menu, title)
    browser.keyboard.press("Enter")


def show_hover(browser):
    """Of the next finding, with its link to the fixes."""

    def ask():
        for key in "Escape", "Control+K", "Control+I":
            browser.keyboard.press(key)

    browser.keyboard.press("F8")
    ask_until_shown(ask, hover := browser.locator(".monaco-hover:visible"), "Quick Fix")
    return hover


def test_vscode_shows_the_squiggle_the_hover_and_a_quick_fix(browser, project):
    from playwright.sync_api import expect

    project.write("guide.md", PAGE)
    with vscode(browser, project, SERVER, trusted=True):
        expect(browser.locator(".statusbar")).to_contain_text("coherlint: 2")
        squiggles = browser.locator(".squiggly-error")
        expect(squiggles.first).to_be_attached()
        hover = show_hover(browser)
        expect(hover).to_contain_text("seems to be missing")
        expect(hover).to_contain_text("Read the sentence aloud")
        browser.keyboard.press("Escape")

        box = max((s.bounding_box() for s in squiggles.all()), key=lambda box: box["y"])
        browser.mouse.click(box["x"] + 60, box["y"] + 6)
        apply_quick_fix(browser, "Delete the repeated sentence")
        expect(browser.locator(".statusbar")).to_contain_text("coherlint: 1")
        shown = browser.locator(".view-lines").first.inner_text().replace("\xa0", " ")
        assert shown.count(TWICE) == 1


@pytest.mark.parametrize("name", ["guide.rst", "guide.adoc"])
def test_vscode_knows_the_other_formats(browser, project, name):
    from playwright.sync_api import expect

    project.write(name, converted(PAGE, name))
    with vscode(browser, project, SERVER, trusted=True, name=name):
        expect(browser.locator(".statusbar")).to_contain_text("coherlint: 2")


def test_vscode_checks_and_fixes_a_notebooks_cell(browser, project):
    from playwright.sync_api import expect

    project.write("guide.ipynb", converted(REPEAT.partition("\n\n")[2], "guide.ipynb"))
    project.write("guide.md", PAGE)
    with vscode(browser, project, SERVER, trusted=True):
        # Until its extensions have started, VS Code opens a notebook as JSON.
        expect(browser.locator(".statusbar")).to_contain_text("coherlint: 2")
        browser.get_by_role("treeitem", name="guide.ipynb").dblclick()
        expect(browser.locator(".statusbar")).to_contain_text("coherlint: 1")
        browser.keyboard.press("Control+Shift+M")
        browser.locator(".markers-panel .monaco-list-row", has_text="repeats").first.dblclick()
        expect(browser.locator(".squiggly-error").first).to_be_attached()
        apply_quick_fix(browser, "Delete the repeated sentence")
        expect(browser.locator(".squiggly-error")).to_have_count(0)
        shown = browser.locator(".view-lines").first.inner_text().replace("\xa0", " ")
        assert shown.count(TWICE) == 1


def test_an_untrusted_workspace_cannot_choose_the_server(browser, project):
    from playwright.sync_api import expect

    project.write("guide.md", PAGE)
    script = project.write("theirs.sh", f"#!/bin/sh\ntouch {project.root / 'ran'}\n")
    script.chmod(0o755)
    with vscode(browser, project, script, trusted=False):
        expect(browser.locator(".notifications-toasts")).to_contain_text("was not found")
        expect(browser.locator(".statusbar")).to_contain_text("Restricted Mode")
    assert not (project.root / "ran").exists()


def test_restarting_ends_a_server_that_hangs_while_starting(browser, project):
    from playwright.sync_api import expect

    project.write("guide.md", PAGE)
    first = project.root.parent / "started"
    script = project.write(
        "hangs.sh",
        f"#!/bin/sh\n[ -e {first} ] && exec {SERVER}\ntouch {first}\nexec /bin/sleep 600\n",
    )
    script.chmod(0o755)
    with vscode(browser, project, script, trusted=True):
        status = browser.locator(".statusbar-item", has_text="coherlint")
        expect(status.locator(".codicon-sync")).to_be_attached()
        status.click()
        expect(status).to_contain_text("coherlint: 2")


def test_neovim_shows_the_diagnostics(project):
    project.write("guide.md", PAGE.replace("are answered", "are 🚀 answered"))
    script = project.write(
        "check.lua",
        f"""
        vim.lsp.config("coherlint", {{ cmd = {{ "{SERVER}" }}, filetypes = {{ "markdown" }} }})
        vim.lsp.enable("coherlint")
        vim.cmd("filetype on | edit guide.md")
        vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end)
        for _, d in ipairs(vim.diagnostic.get(0)) do
          local text = vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {{}})
          io.stdout:write(d.code .. ": " .. table.concat(text, " ") .. "\\n")
        end
        """,
    )
    command = [TOOLS / "bin/nvim", "--clean", "--headless", "-l", script]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert run.stdout.splitlines() == ["garbled: emptied", f"repeated: {TWICE}"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_report_in_a_browser(browser, project, scheme):
    slip, markup = "It raises a alert.", "Write \\<script>document.title=1\\</script> there."
    project.write("guide.md", f"# Alerts\n\n{slip}\n\n{REPEAT}\n# Markup\n\n{markup}")
    project.write("clean.md", CLEAN)
    report = project.write("report.html", project.run("score", "--format", "html").out)
    requests = []
    browser.on("request", lambda request: requests.append(request.url))
    browser.emulate_media(color_scheme=scheme)
    browser.goto(report.as_uri())
    assert (requests, browser.title()) == ([report.as_uri()], "coherlint report")
    assert browser.locator(".text .poor").all_inner_texts() == [slip, TWICE]

    def follow(label):
        """By keyboard alone."""
        for _ in range(30):
            browser.keyboard.press("Tab")
            if browser.locator(":focus").inner_text() == label:
                browser.keyboard.press("Enter")
                return browser.locator(":focus").inner_text()
        return None

    assert follow("guide.md").startswith("guide.md 2 findings")
    assert "Choose the article" in follow("2 findings")
    assert "Fix: Delete the repeated sentence" in follow("Next finding")

    def lightness(selector, part):
        colour = browser.locator(selector).first.evaluate(f"e => getComputedStyle(e).{part}")
        red, green, blue = ((int(x) / 255) ** 2.2 for x in re.findall(r"\d+", colour)[:3])
        return 0.05 + 0.2126 * red + 0.7152 * green + 0.0722 * blue

    assert (lightness("body", "backgroundColor") > 0.5) == (scheme == "light")
    for text, ground in (".text .poor",) * 2, (".note small", ".note"), ("a.number",) * 2:
        darker, lighter = sorted([lightness(text, "color"), lightness(ground, "backgroundColor")])
        assert lighter / darker > 4.5
    browser.set_viewport_size({"width": 360, "height": 640})
    assert browser.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize("size", [(1280, 600), (360, 640)])
def test_a_jump_to_a_note_shows_its_fault_and_its_file(browser, project, size):
    jobs = " ".join(f"Job {number} runs at night." for number in range(60))
    rows = "".join(f"| {number} | none |\n" for number in range(40))
    table = f"| Job | Log |\n| - | - |\n{rows}| 40 | [here](#gone) |\n{rows}"
    name = "docs/getting-started/scheduling.md"
    project.write(name, f"# Jobs\n\n{jobs} It raises a alert. {jobs}\n\n{table}\n- `a`\n- `b`\n")
    project.write("clean.md", CLEAN)
    options = "--format", "html", "--select", "grammar,dead-reference"
    report = project.write("report.html", project.run("score", *options).out)
    browser.set_viewport_size({"width": size[0], "height": size[1]})
    browser.goto(report.as_uri())
    assert browser.locator(".index a").first.bounding_box()["height"] < 60
    assert [text.split() for text in browser.locator(".text li").all_inner_texts()] == [
        ["-", "`a`"],
        ["-", "`b`"],
    ]

    def is_in_view(selector, number=0):
        script = """e => { const box = e.getClientRects()[0];
            return e.contains(document.elementFromPoint(box.x + 4, box.y + box.height / 2)) }"""
        return browser.locator(selector).nth(number).evaluate(script)

    for number, label in enumerate(["2 findings", "Next finding"]):
        browser.get_by_role("link", name=label).click()
        assert is_in_view(".text mark", number) and is_in_view(".note:target") and is_in_view("h2")
    assert browser.evaluate("document.documentElement.scrollWidth") <= size[0]
    browser.get_by_role("link", name="Next page: clean.md").click()
    assert is_in_view("h2", 1)


def test_the_manuals_pictures(browser, project):
    """Leaves them in `.editors`."""
    from playwright.sync_api import expect

    project.write("keys.md", (ROOT / "examples/keys.md").read_bytes())
    report = project.root.parent / "report.html"
    report.write_text(project.run("score", "--format", "html").out)
    count = len(project.places())
    browser.set_viewport_size({"width": 1100, "height": 520})
    browser.goto(report.as_uri())
    expect(browser.locator(".note")).to_have_count(count)
    browser.screenshot(path=TOOLS / "report.png", full_page=True)
    with vscode(browser, project, SERVER, trusted=True, name="keys.md"):
        expect(browser.locator(".statusbar")).to_contain_text(f"coherlint: {count}")
        browser.keyboard.press("Control+B")
        expect(show_hover(browser)).to_contain_text("score")
        browser.screenshot(path=TOOLS / "vscode.png")


def test_sarif_is_valid_under_its_schema(project):
    import jsonschema

    project.write("a b.md", PAGE)
    (schema,) = (TOOLS / "sarif").rglob("sarif-2.1.0*.json")
    log = json.loads(project.run("--format", "sarif", "a b.md", "gone.md").out)
    assert len(log["runs"][0]["results"]) == 2
    jsonschema.validate(log, json.loads(schema.read_bytes()))
