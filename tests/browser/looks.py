"""What a page shows, for tests to assert on."""

from benchmarks.dashboard import button
from tests.made import until

ENDLESS = "epochs=100000&early_stopping=false"


def drawn(chart, name, axis="x"):
    """The values that Plotly holds for a trace."""
    script = "(plot, [name, axis]) => Array.from(plot._fullData?.find((t) => t.name === name)?.[axis] ?? [])"
    return chart.evaluate(script, [name, axis])


def growing(chart):
    """Waits until the validation curve has been seen at two lengths."""
    first = until(lambda: drawn(chart, "Validation"))[-1]
    until(lambda: drawn(chart, "Validation")[-1] > first + 1)


def downloaded(page, name):
    with page.expect_download() as arriving:
        button(page, name).click()
    return arriving.value.path()
