"""The engines that are alike, side by side, in a page that loads nothing from elsewhere."""

from html import escape

from blackjack.testing.grading.similarity import Code, Resemblance

MOST_PAIRS = 100
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Engines that are alike</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; margin: 2rem; color: #222; background: #fff }}
p {{ max-width: 48rem }}
.pair {{ display: grid; grid-template-columns: 1fr 1fr; gap: 1rem }}
.pair > div {{ min-width: 0 }}
.code {{ height: 75vh; overflow: auto; border: 1px solid #bbb; margin: 0; padding: .5em 0 .5em 4em;
  font: 13px/1.4 ui-monospace, monospace; white-space: pre-wrap; tab-size: 4; color: #767676 }}
code {{ color: #222; font: inherit }}
mark {{ background: #ffe9a8 }}
</style>
<h1>Engines that are alike</h1>
<p>Names, comments and layout are left out of the comparison, and so are the hand-out and whatever
most of the class has. The share is how much of the rest of the shorter engine is in the other too.
This is a lead to follow up, and no proof of copying. It has changed no mark.</p>
{contents}
{sections}
</html>
"""


def similarity_page(found: list[Resemblance]) -> str:
    shown = list(enumerate(found[:MOST_PAIRS], 1))
    links = "".join(f'<li><a href="#{number}">{_title(each)}</a></li>' for number, each in shown)
    contents = f"<ol>{links}</ol>" if found else "<p>No two engines are alike.</p>"
    if len(found) > MOST_PAIRS:
        contents += f"<p>These are the most alike of {len(found):,} pairs.</p>"
    sections = "\n".join(_section(number, each) for number, each in shown)
    return _PAGE.format(contents=contents, sections=sections)


def _title(resemblance: Resemblance) -> str:
    first, second = resemblance.pair
    return escape(f"{first.names} with {second.names}: {resemblance.share:.0%}")


def _section(number: int, resemblance: Resemblance) -> str:
    sides = "".join(map(_side, resemblance.pair, resemblance.shared_lines()))
    return f'<h2 id="{number}">{_title(resemblance)}</h2><div class="pair">{sides}</div>'


def _side(code: Code, shared: set[int]) -> str:
    lines = (
        f"<mark>{escape(line)}</mark>" if number in shared else escape(line)
        for number, line in enumerate(code.text.split("\n"), 1)
    )
    items = "".join(f"<li><code>{line}</code></li>" for line in lines)
    return f'<div><h3>{escape(code.names)}</h3><ol class="code" tabindex="0">{items}</ol></div>'
