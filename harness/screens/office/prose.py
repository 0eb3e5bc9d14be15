"""Shows the brief and the policy. Each line of the source stays one node, so that the scans know its text."""

from markdown_it import MarkdownIt
from markupsafe import Markup

_LINE = '<span role="paragraph">'
# Elements without a role, which leave a line whole in the accessibility tree.
_TAGS = {
    "paragraph_open": f'<div class="paragraph">{_LINE}',
    "softbreak": f"</span> {_LINE}",
    "paragraph_close": "</span></div>",
    "strong_open": "<b>",
    "strong_close": "</b>",
    "em_open": "<i>",
    "em_close": "</i>",
}


def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["link", "image", "autolink"])
    for rule, tag in _TAGS.items():
        markdown.add_render_rule(rule, lambda *_, tag=tag: tag)
    markdown.add_render_rule("code_inline", lambda _, tokens, at, *__: str(Markup("<tt>%s</tt>") % tokens[at].content))
    markdown.add_render_rule("fence", lambda _, tokens, at, *__: str(_fence(tokens[at].content)))
    return markdown


def _fence(code: str) -> Markup:
    return Markup("<pre>%s</pre>") % Markup("\n").join(Markup(_LINE + "%s</span>") % line for line in code.splitlines())


_MARKDOWN = _markdown()


def prose(source: str) -> Markup:
    return Markup(_MARKDOWN.render(source))
