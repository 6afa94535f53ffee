"""The paper's Table 4 as it is printed."""

import html
from collections.abc import Sequence

from polyseme.analysis.topics.topic_pairs import as_printed, pairs_table, topic_pair
from polyseme.contents import Contents
from polyseme_dashboard.components.display import footer, offer_table, show_html
from polyseme_dashboard.components.text import html_link, html_words, page_url
from polyseme_pipelines.export.title import pairs_title


def show_topic_pairs(model: Contents, words: Sequence[str], introduction: str = "") -> None:
    """For words that have vectors in two topics or more. The caption starts with the `introduction`."""
    pairs = [topic_pair(model, word) for word in words]
    table = pairs_table(model, pairs)
    described, groups = iter(table["Topic"]), []
    for word, topics, neighbours, cosine in pairs:
        link = html_link(word, page_url("word", word=word, section="topics", topic=list(map(str, topics))))
        first, second = (
            f"<td>{html_link(next(described), page_url('topics', topic=topic))}</td><td>{html_words(own)}</td>"
            for topic, own in zip(topics, neighbours, strict=True)
        )
        groups.append(
            f'<tbody><tr><th rowspan="2">{link}</th>{first}<td rowspan="2" class="ps-number">{cosine:z.2f}</td></tr>'
            f"<tr>{second}</tr></tbody>"
        )
    *texts, number = map(html.escape, table.columns)
    head = "".join(f"<th>{text}</th>" for text in texts) + f'<th class="ps-number">{number}</th>'
    show_html(f"<table><thead><tr>{head}</tr></thead>{''.join(groups)}</table>", "ps-table ps-pairs")
    with footer(
        f"{introduction}The lower the cosine, the more the word's meaning changes between its two topics.",
        "The two topics are those that use the word often and most differently. Its neighbours in each are words of "
        "that topic that have one sense by topics, under the saved alignment.",
    ):
        offer_table("CSV", lambda: table, title := pairs_title(model, words))
        offer_table("LaTeX", lambda: as_printed(table), title, "tex")
