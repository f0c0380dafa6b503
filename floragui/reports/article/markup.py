"""The report's pieces as HTML, in which users' text stays text."""

import base64
import html
import re
from collections.abc import Iterable, Mapping, Sequence

from floragui.core.translation import translate
from floragui.reports.table import Column, Table

# Past this a page is no longer read but searched, which a spreadsheet does better.
MOST_ROWS = 2000
_KEPT_TOGETHER = 24  # rows, on a printed page
# On the screen, print's 8 points would be too small.
_PIXELS_PER_POINT = 1.62


def tag(name: str, text: str, kind: str = "") -> str:
    return f"<{name}{f' class={kind!r}' if kind else ''}>{html.escape(text)}</{name}>"


def notes(texts: Sequence[str]) -> str:
    return "".join(tag("p", text, "note") for text in texts)


def folded(summary: str, parts: Iterable[str]) -> str:
    return f"<details>{tag('summary', summary)}{''.join(parts)}</details>"


def figure(picture: str, title: str, caption: str) -> str:
    return f"<figure>{picture}<figcaption>{tag('b', title)} {html.escape(caption)}</figcaption></figure>"


def inline_svg(file: bytes, description: str) -> str:
    opening, _, rest = file.decode()[file.decode().index("<svg") :].partition(">")
    view_box = re.findall(r'viewBox="([^"]*)"', opening)[0]
    width = round(float(view_box.split()[2]) * _PIXELS_PER_POINT)
    return (
        f'<svg viewBox="{view_box}" width="{width}" role="img" aria-label="{html.escape(description)}">{rest}'
    )


def photo(jpeg: bytes, title: str, caption: str, colours: Mapping[str, str]) -> str:
    source, caption = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}", html.escape(caption)
    key = " ".join(
        f"<span style='color:{html.escape(colour)}'>■</span>&nbsp;{html.escape(name)}"
        for name, colour in colours.items()
    )
    below = f"<p class='caption'>{tag('b', title)} {caption} {key}</p>"
    return f"<div class='photo'><img alt='{caption}' src='{source}'>{below}</div>"


def table(content: Table, title: str = "") -> str:
    """Without the columns that are blank throughout."""
    rows = range(min(len(content), MOST_ROWS))
    texts = [(column, [column.text(row) for row in rows]) for column in content.shown]
    texts = [(column, cells) for column, cells in texts if set(cells) - {"", "–"}]
    heading = "".join(tag("th", column.title, _kind(column)) for column, _ in texts)
    lines = ("".join(tag("td", cells[row], _kind(column)) for column, cells in texts) for row in rows)
    body = "\n".join(f"<tr>{line}</tr>" for line in lines)
    caption = content.caption
    if len(content) > MOST_ROWS:
        text = translate(
            "Results", "These are the first {shown} of {rows} rows. The exported tables hold them all."
        )
        caption += " " + text.format(shown=f"{MOST_ROWS:,}", rows=f"{len(content):,}")
    kind = "table long" if len(content) > _KEPT_TOGETHER else "table"
    return (
        f"<section class='{kind}'>{tag('p', title, 'title') if title else ''}<div class='wide'>"
        f"<table><thead><tr>{heading}</tr></thead><tbody>{body}</tbody></table></div>"
        f"{tag('p', caption, 'caption') if caption else ''}</section>"
    )


def _kind(column: Column) -> str:
    return "n" if column.style else "words" if column.name == "note" else ""
