"""The ant tab against `cellwarp ants run`. It is the same on both back ends."""

import io
import json
import re

import pytest
from program import cellwarp, refusal

pytestmark = pytest.mark.parametrize("backend", ["wasm"])
Image = pytest.importorskip("PIL.Image")


def run_a_while(studio):
    studio.click("ant-play")
    studio.wait_for("ant-steps", re.compile(r"\d,\d{3}"))
    studio.click("ant-play")


def colours_of(picture):
    return {colour for _, colour in Image.open(picture).convert("RGB").getcolors(1 << 24)}


def assert_shows(studio, rule):
    """Reads all at once, since a batch of steps may still arrive after a pause."""
    steps, place, extent = studio.page.evaluate(
        "ids => ids.map((id) => document.getElementById(id).textContent)",
        ["ant-steps", "ant-place", "ant-extent"],
    )
    found = json.loads(cellwarp("ants", "run", rule, steps.replace(",", ""), "--json").stdout)
    assert "at {x}, {y}, heading {heading}".format(**found["ants"][0]) in place
    assert "{2}\N{MULTIPLICATION SIGN}{3}".format(*found["bbox"]) in extent


@pytest.fixture
def ants(studio):
    studio.open(size="16x16")
    studio.click("tab-ants")
    studio.wait_for("ant-steps", 0)
    studio.page.fill("#ant-speed", "14")
    return studio


def test_letters_and_turmites_walk_as_on_the_command_line(ants):
    ants.type(ant_rule=" rlnur ")
    run_a_while(ants)
    assert_shows(ants, "RLNUR")

    cellwarp("ants", "run", "RLNUR", ants.number("ant-steps"), "--scale", 1, "-o", "board.png")
    board = ants.page.evaluate(
        """async () => {
            const canvas = document.querySelector("#ant-board");
            const blob = await new Promise((done) => canvas.toBlob(done));
            return [...new Uint8Array(await blob.arrayBuffer())];
        }"""
    )
    assert colours_of(io.BytesIO(bytes(board))) == colours_of("board.png")

    ants.page.select_option("#ant-preset", label="Fibonacci spiral")
    ants.wait_for("ant-steps", 0)
    run_a_while(ants)
    assert_shows(ants, "{{{1,8,1},{1,8,1}},{{1,2,1},{0,1,0}}}")


def test_a_bad_rule_shows_the_message_and_keeps_the_ant(ants):
    ants.page.click("#ant-step", click_count=3)
    ants.type(ant_rule="RL<b>")
    ants.expect("ant-error").not_to_be_empty()
    assert ants.page.text_content("#ant-error") in refusal("ants", "run", "RL<b>", 1)
    ants.click("ant-step")
    ants.wait_for("ant-steps", 4)
    assert_shows(ants, "RL")

    ants.click("ant-restart")
    ants.wait_for("ant-steps", 0)
    ants.expect("ant-error").to_be_empty()
