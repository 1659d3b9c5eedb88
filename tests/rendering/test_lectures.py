import io
import subprocess

import pytest
from PIL import Image
from pptx import Presentation
from selenium.webdriver import ActionChains, Keys
from tiny_lesson import Tiny
from viewers import (
    HOSTILE_X,
    HOSTILE_Y,
    RESTING_PLACES,
    chromium,
    program,
    red_centre,
    video_frames,
    wait_for,
)

from olsanim import render


@pytest.fixture(scope="module")
def deck(tmp_path_factory, hostile):
    return render(Tiny, hostile, tmp_path_factory.mktemp("deck") / "a.pptx", quality="l")


def test_each_slide_plays_its_own_beat_by_itself(deck):
    slides = list(Presentation(deck.path).slides)
    assert [slide.notes_slide.notes_text_frame.text for slide in slides] == [HOSTILE_Y, HOSTILE_X, "Home."]
    for slide, beat, place in zip(slides, deck.manifest.beats, RESTING_PLACES, strict=True):
        clip = next(link.target_part for link in slide.part.rels.values() if link.reltype.endswith("/video"))
        frames = video_frames(io.BytesIO(clip.blob))
        assert len(frames) == round((beat.end - beat.start) * 15)
        assert red_centre(frames[-1]) == place
        started = slide.element.xpath('.//p:cTn[@nodeType="afterEffect"]//p:cmd[@cmd="playFrom(0.0)"]//@spid')
        assert started == [str(slide.shapes[-1].shape_id)]


def test_libreoffice_shows_the_posters(deck, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = [program("soffice"), profile, "--headless", "--convert-to", "pdf", deck.path]
    subprocess.run(convert, cwd=tmp_path, check=True, capture_output=True)
    subprocess.run([program("pdftoppm"), "-r", "40", "-png", "a.pdf", "page"], cwd=tmp_path, check=True)
    assert [red_centre(Image.open(page)) for page in sorted(tmp_path.glob("page*"))] == RESTING_PLACES


def test_keys_step_through_the_beats_in_a_browser(tmp_path, hostile):
    page = render(Tiny, hostile, tmp_path / "a.html", quality="l")
    assert list(tmp_path.iterdir()) == [page.path]
    with chromium() as browser:

        def press(key):
            ActionChains(browser).send_keys(key).perform()

        def rests_after(index):
            end = page.manifest.beats[index].end
            wait_for(
                browser, f"video.paused && !video.seeking && Math.abs(video.currentTime - {end}) < 1 / 15"
            )

        browser.get(page.path.as_uri())
        wait_for(browser, "video.readyState >= 2 && video.paused && video.currentTime == 0")
        for index, key in enumerate([Keys.ARROW_RIGHT, Keys.SPACE, Keys.PAGE_DOWN]):
            press(key)
            rests_after(index)
        assert browser.execute_script("return document.querySelector('video').played.end(0)") > 0.4
        press(Keys.PAGE_UP)
        rests_after(1)
        shot = Image.open(io.BytesIO(browser.get_screenshot_as_png()))
        assert red_centre(shot)[1] < 0.35
        press(Keys.ARROW_LEFT)
        rests_after(0)

        press("c")
        wait_for(browser, "video.textTracks[0].mode == 'showing' && video.textTracks[0].cues.length == 3")
        cues = (
            "[...document.querySelector('video').textTracks[0].cues].map(c => c.getCueAsHTML().textContent)"
        )
        assert browser.execute_script(f"return {cues}") == [HOSTILE_Y, HOSTILE_X, "Home."]
        press("f")
        wait_for(browser, "document.fullscreenElement !== null")
        assert browser.execute_script("return window.x") is None
        assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
        assert browser.get_log("browser") == []
