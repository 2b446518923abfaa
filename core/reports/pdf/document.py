"""The report's parts laid out on pages."""

from io import BytesIO
from threading import Lock

from reportlab import rl_config
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, CondPageBreak, Flowable, Frame, PageTemplate

from tipline.core.domain.check import Check
from tipline.core.domain.verdict import Verdict
from tipline.core.reports import phrases
from tipline.core.reports.pdf import theme
from tipline.core.reports.pdf.evidence import evidence
from tipline.core.reports.pdf.fonts import font
from tipline.core.reports.pdf.method import method
from tipline.core.reports.pdf.pictures import pictures
from tipline.core.reports.pdf.summary import summary, verdict_title
from tipline.core.reports.pdf.text import fitted, label
from tipline.core.text.catalogues import say
from tipline.core.text.display import shortened

# reportlab's fonts are shared by the whole process, and embedding one moves a cursor inside it.
ONE_AT_A_TIME = Lock()
# By default pages are stored as printable characters, which takes a quarter more.
rl_config.useA85 = False


def render_pdf(check: Check) -> bytes:
    """Renders a check as a PDF. Blocking and thread-safe. The same check gives the same bytes."""
    output = BytesIO()
    frame = Frame(theme.MARGIN, theme.BOTTOM, theme.WIDTH, theme.HEIGHT, 0, 0, 0, 0)
    page = PageTemplate(frames=[frame], onPage=lambda canvas, _: _draw_margins(canvas, check))
    with ONE_AT_A_TIME:
        BaseDocTemplate(
            output,
            pagesize=(theme.PAGE_WIDTH, theme.PAGE_HEIGHT),
            pageTemplates=[page],
            title=f"{say(check.language, 'pdf.title')}: {verdict_title(check, check)}",
            author="Tipline",
            creator="Tipline",
            subject="",
            lang=check.language,
            initialFontName=font().name,
            invariant=True,
        ).build(_story(check))
    return output.getvalue()


def _story(check: Check) -> list[Flowable]:
    if check.verdict == Verdict.NO_CLAIM:
        return [*summary(check), *pictures(check)]
    # The summary keeps its page, unless it has run over or there is no evidence to start another with.
    found = any(claim.sources or claim.related for claim in phrases.claims_of(check))
    turn = [CondPageBreak(theme.HEIGHT * 0.6)] if found and not check.media else []
    return [*summary(check), *pictures(check), *turn, *evidence(check), *method(check)]


def _draw_margins(canvas: Canvas, check: Check) -> None:
    language, left, right, top = check.language, theme.MARGIN, theme.MARGIN + theme.WIDTH, theme.PAGE_HEIGHT - 52
    canvas.saveState()
    name = label("Tipline", theme.strong(theme.NAVY, 16))
    name.put(canvas, left, top)
    label(say(language, "pdf.title"), theme.NOTE).put(canvas, left + name.width + 10, top)
    label(phrases.dated(language, check.checked_at.date()), theme.NOTE).put(canvas, right, top, align=1)
    reference = say(language, "pdf.reference", id=shortened(check.id, 64))
    fitted(reference, theme.SMALL, theme.WIDTH - 80).put(canvas, left, 36)
    label(say(language, "pdf.page", number=canvas.getPageNumber()), theme.SMALL).put(canvas, right, 36, align=1)
    canvas.setStrokeColor(theme.NAVY)
    canvas.line(left, top - 10, right, top - 10)
    canvas.setStrokeColor(theme.RULE)
    canvas.setLineWidth(0.5)
    canvas.line(left, 50, right, 50)
    canvas.restoreState()
