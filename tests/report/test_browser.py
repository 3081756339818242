"""The page as a reader uses it, in Chromium."""

import shutil

import numpy as np
import pytest

import exactpaths as ep
from exactpaths.report import write

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium on the PATH")

PHONE, DESK = {"width": 320, "height": 640}, {"width": 1280, "height": 900}
AWKWARD = ["</script>", "<!--<script>", '<img src="x.png">', "$title ${x}", "a&amp;b\"'", "W" * 70]


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a model's report, which must ask for nothing but itself and raise no error."""
    file, requests, errors = tmp_path / "report.html", [], []
    context = browser.new_context(offline=True)
    context.set_default_timeout(20_000)

    def opened(model, viewport=DESK, **options):
        write(model, file, **options)
        page = context.new_page()
        page.set_viewport_size(viewport)
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        page.on("console", lambda message: errors.append(message.text))
        page.goto(file.as_uri())
        return page

    yield opened
    context.close()
    assert (requests, errors) == ([file.as_uri()], [])


def node(page, name):
    return page.locator("#network").get_by_role("button", name=name, exact=True)


def first_table(page):
    rows = page.locator("#details table").first.locator("tbody tr, tfoot tr")
    return [row.locator("td").all_text_contents()[:2] for row in rows.all()]


@pytest.mark.parametrize("viewport", [DESK, PHONE])
def test_picking_two_variables_on_the_network(visit, viewport):
    page = visit(ep.read_model("diet-women"), viewport, top=2)
    node(page, "soup").click()
    node(page, "cooked vegetables").click()
    assert "is 0.04913" in page.inner_text("#headline")
    assert first_table(page) == [
        ["soup – legumes – cooked vegetables", "0.04001"],
        ["soup – legumes – potatoes – cooked vegetables", "0.004263"],
        ["all other paths", "0.004854"],
        ["total", "0.04913"],
    ]
    assert "soup → legumes\t0.04913\t100.0%" in page.inner_text("#details")
    assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]


def test_either_variable_may_come_first(visit):
    page = visit(ep.read_model("diet-women"))
    for x, y, step in [("soup", "poultry", "legumes"), ("poultry", "soup", "red meat")]:
        page.select_option("#first", label=x)
        page.select_option("#second", label=y)
        assert first_table(page)[0][0].startswith(f"{x} – {step}")
        assert f"{x} → {step}\t0.01036" in page.inner_text("#details")
        # The arrow of the largest flow at the first variable points away from it.
        assert page.evaluate(
            """(name) => {
                const svg = document.querySelector("svg.wide");
                const start = svg.querySelector(`[aria-label="${name}"]`).getCTM();
                const away = (m) => [m.e - start.e, m.f - start.f];
                const [head] = [...svg.querySelectorAll("polygon")].map((each) => each.getCTM())
                    .sort((a, b) => Math.hypot(...away(a)) - Math.hypot(...away(b)));
                return head.a * away(head)[0] + head.b * away(head)[1] > 0;
            }""",
            x,
        )


def test_by_keyboard_alone(visit):
    model = ep.Model.from_precision([[2, -1, 0], [-1, 2, -1], [0, -1, 2]], names=list("abc"))
    page = visit(model, measure="covariance")

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        return page.inner_text("#headline")

    # Past the five links, the two lists and the button.
    assert press(*["Tab"] * 9, "Escape") == "Pick two variables."
    assert "a and c is 0.25" in press("Enter", "ArrowLeft", "Space")
    assert page.locator("svg.wide .overlay polygon").count() == 2
    press("Tab", "Enter")
    assert page.locator("#details [aria-pressed=true]").inner_text() == "a – b – c"
    assert page.locator("svg.wide .overlay > *").count() == 2
    assert "a and b is 0.5" in press(*["Shift+Tab"] * 3, "ArrowUp")


def test_names_stay_text_and_fit_a_phone(visit):
    size = len(AWKWARD)
    K = [[size if u == v else -1 / 2 for u in range(size)] for v in range(size)]
    model, words = ep.Model.from_precision(K, names=AWKWARD), "</title></style></script><b>"
    groups = dict(zip(AWKWARD, AWKWARD[::-1], strict=True))
    page = visit(model, PHONE, title=words, groups=groups, settings={words: words})
    assert page.title() == page.inner_text("h1") == words
    assert page.locator("#first option").all_text_contents() == ["", *AWKWARD]
    assert page.locator("img, b").count() == 0 and page.locator("script").count() == 2
    page.select_option("#first", label=AWKWARD[0])
    page.select_option("#second", label=AWKWARD[-1])
    assert first_table(page)[0][0] == f"{AWKWARD[0]} – {AWKWARD[-1]}"
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_only_listed_pairs_can_be_picked_and_edges_can_be_found(visit):
    page = visit(ep.read_model("diet-women"), pairs=[("soup", "poultry"), ("soup", "sauce")])
    assert sorted(page.locator("#second option").all_text_contents()) == ["", "poultry", "sauce"]
    assert node(page, "cabbage").is_disabled()
    page.fill("#filter", "BREAD")
    assert page.locator("#edges tbody tr:visible").count() == 2


def test_a_large_network_closes_in_on_the_pair(visit):
    K = 3 * np.eye(160) - np.eye(160, k=1) - np.eye(160, k=-1)
    page = visit(ep.Model.from_precision(K), pairs=[(70, 73)])
    assert page.locator("svg.wide .tag:visible").all_text_contents() == ["70", "71", "72", "73"]

    def width():
        return float(page.get_attribute("svg.wide", "viewBox").split()[2])

    close = width()
    page.click("#clear")
    assert width() > 3 * close


def test_a_limit_on_length_heads_the_paths(visit):
    page = visit(ep.read_model("diet-women"), max_edges=2)
    page.select_option("#first", label="soup")
    page.select_option("#second", label="cooked vegetables")
    assert "Strongest paths of up to 2 edges" in page.inner_text("#details")
    assert [row[0] for row in first_table(page)[:-2]] == ["soup – legumes – cooked vegetables"]
