"""Modules mean the same in a bundle as they do by themselves."""

import json

import pytest
from playwright.sync_api import expect

from campaign.engine.schemas import command_schemas
from campaign.server.bundle import bundled, data_module

MODULES = {
    "main.js": """import { LOUD } from "shouting";
import { ran } from "./core/order.js";
import {
  Die,
  roll as thrown,
} from "./dice/cup.js";

const name = "main";
ran.push(name);
export default () => [ran, new Die().sides, thrown(), LOUD];
""",
    "public.js": 'export { later, roll as cast } from "./dice/cup.js";',
    "core/order.js": 'export const ran = ["order"];',
    "core/unused.js": 'throw new Error("Nothing imports this.");',
    "dice/cup.js": """import { ran } from "../core/order.js";

const name = "cup";
ran.push(name);
export class Die {
  sides = 6;
}
export async function later() {}
export function roll() {
  return `${name} rolls`;
}
// It ends in a comment.""",
}
RUN = """async (script) => {
    const address = (text) => URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
    const module = await import(address(script.replace("shouting", address("export const LOUD = 11;"))));
    return [Object.keys(module), module.default(), module.cast()];
}"""


def encoded(files):
    return {name: text.encode() for name, text in files.items()}


def test_each_module_runs_once_after_its_imports_and_keeps_its_own_names(browser):
    files = bundled(encoded(MODULES), "main.js", "public.js")
    with browser.new_page() as page:
        exports, result, cast = page.evaluate(RUN, files["main.js"].decode())
    assert exports == ["cast", "default", "later"]
    assert result == [["order", "cup", "main"], 6, "cup rolls", 11]
    assert cast == "cup rolls"


def test_comments_are_left_out_and_texts_that_look_like_them_stay():
    commented = """/**
 * About `it`.
 */
// A reason.
const all = (/** @type {string} */ kind) => ["image/*", "http://a", kind]; /* Kept. */
"""
    verse = "const verse = `\n// Not a comment.\n`;\n"
    script = bundled(encoded({"main.js": commented, "verse.js": verse}), "main.js", "verse.js")["main.js"].decode()
    assert '{\nconst all = (kind) => ["image/*", "http://a", kind]; /* Kept. */\n' in script
    assert verse in script


def test_style_sheets_keep_their_order_and_other_files_stay():
    files = {"era/index.js": "", "era/1.css": "a {}", "era/2.css": "b {}", "era/icon.svg": "<svg/>"}
    together = bundled(encoded(files), "era/index.js")
    assert together.keys() == {"era/index.js", "era/index.css", "era/icon.svg"}
    assert together["era/index.css"] == b"a {}\nb {}"


@pytest.mark.parametrize(
    "line", ["export let turn = 1;", 'import * as all from "./a.js";', 'import "./a.js";', "export const [a] = [1];"]
)
def test_a_form_that_a_bundle_would_change_is_refused(line):
    with pytest.raises(ValueError, match=r"main\.js can't be bundled") as refused:
        bundled(encoded({"main.js": line}), "main.js")
    assert line in str(refused.value)


def test_a_table_is_set_with_one_script_for_the_pages_and_one_for_each_rule_set(gm, sit):
    page = sit(gm.link)
    page.get_by_role("navigation").wait_for()
    addresses = page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    scripts = {address.split("/", 5)[5] for address in addresses if address.endswith(".js")}
    assert scripts == {"main.js", "rulesets/era/index.js", "rulesets/other/index.js"}


def test_the_schemas_arrive_as_they_were_though_their_repeated_parts_are_sent_once(sit):
    whole = json.dumps(command_schemas(), separators=(",", ":"))
    module = data_module("schemas", command_schemas()).decode()
    read = """async (script) => {
        const { schemas } = await import(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
        return JSON.stringify(schemas);
    }"""
    assert json.loads(sit("about:blank").evaluate(read, module)) == json.loads(whole)
    assert len(module) < len(whole) / 3


def test_the_state_is_asked_for_before_the_script_has_come_and_on_the_only_socket(gm, sit):
    gm.do("create_character", name="Goblin", hp=7, count=60)
    page, held, sockets = sit("about:blank"), [], []
    page.route("**/main.js", lambda route: held.append(route))
    page.on("websocket", lambda socket: sockets.append(socket))
    with page.expect_response("**/seats"):
        page.goto(str(gm.link), wait_until="commit")
    while not held or not any(seat.connected for seat in gm.seats().seats):
        page.wait_for_timeout(50)
    gm.do("note", text="Meanwhile, it rains.")
    held[0].continue_()
    expect(page.locator(".card")).to_have_count(60)
    expect(page.locator(".entry-text", has_text="Meanwhile, it rains.")).to_have_count(1)
    assert len(sockets) == 1
