"""What raters should look at: divergent items, pairs, leniency and confused grades."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from evenhand.domain.scale import Scale
from evenhand.domain.wording import counted, listed
from evenhand.reports.terminal.layout import BLANK, clipped, heading, labelled, plain_table
from evenhand.reports.text import decimal_interval, one_line, percent, printable
from evenhand.stats.agreement import Agreement, CriterionAgreement, DivergentItem, Opinion
from evenhand.stats.rater_differences import Confusion, Leniency, RaterPair

ITEMS_ON_A_SCREEN = 3
_MOST_PAIRS = 10


def main_disagreements(result: Agreement) -> Iterator[RenderableType]:
    """The worst of each kind, over all criteria."""
    criteria = result.criteria.items()
    scales = {name: one.scale for name, one in criteria}

    def on(name: str) -> str:
        return f" on {one_line(name, 30)}" if len(criteria) > 1 else ""

    rows: list[tuple[str, RenderableType]] = []
    items = [(item, name) for name, one in criteria for item in one.divergent_items]
    if widest := sorted(items, key=lambda pair: -pair[0].range / scales[pair[1]].span)[
        :ITEMS_ON_A_SCREEN
    ]:
        lines = (line for item, name in widest for line in _in_brief(item, on(name), scales[name]))
        rows.append((f"Divergent ({_divergent_count(result.criteria.values()):,})", Group(*lines)))
    pairs = [(one.pairs[0], name) for name, one in criteria if one.pairs and one.pairs[0].mean_gap]
    if pairs:
        pair, name = max(pairs, key=lambda found: found[0].mean_gap / scales[found[1]].span)
        rows.append(("Furthest apart", _pair(pair, scales[name]) + on(name)))
    leaning = [(rater, name) for name, one in criteria for rater in one.leniency if _leans(rater)]
    clearest = sorted(leaning, key=lambda found: -abs(found[0].offset) / scales[found[1]].span)[:3]
    leniency = "; ".join(_leniency(rater, scales[name]) + on(name) for rater, name in clearest)
    rows.append(("Leniency", leniency or "no one is clearly above or below the others"))
    if confused := [(one.confusions[0], name) for name, one in criteria if one.confusions]:
        confusion, name = max(confused, key=lambda found: found[0].items)
        rows.append(("Most confused", _confusion(confusion) + on(name)))
    yield from (BLANK, labelled(*rows))


def every_disagreement(one: CriterionAgreement) -> Iterator[RenderableType]:
    if one.leniency:
        figures = ("Items", "Against the others")
        table = plain_table("Leniency", *figures, "95% interval", right=figures)
        for rater in one.leniency:
            offset, interval = f"{rater.offset:+z.2f}", decimal_interval(rater.interval)
            table.add_row(clipped(rater.rater), f"{rater.items:,}", offset, interval)
        yield from (BLANK, table)
    rows = {
        "Pairs": "\n".join(_pair(pair, one.scale) for pair in one.pairs[:_MOST_PAIRS]),
        "Confused": "; ".join(map(_confusion, one.confusions)),
    }
    yield labelled(*((label, text) for label, text in rows.items() if text))
    if one.divergent_items:
        yield from (BLANK, heading(counted(_divergent_count([one]), "divergent item")))
    for item in one.divergent_items:
        yield from (Text(printable(item.case), "cyan"), *opinion_lines(item.grades, one.scale))


def opinion_lines(grades: Sequence[Opinion], scale: Scale) -> Iterator[Text]:
    """A line for each rater with a reason; without any, one line for all."""
    if not any(opinion.reason for opinion in grades):
        yield Text(f"  {_grades(grades, scale, len(grades))}")
        return
    for opinion in grades:
        reason = f": {printable(opinion.reason)}" if opinion.reason else ""
        yield Text.assemble((f"  {_grades([opinion], scale)}", "bold"), reason)


def _in_brief(item: DivergentItem, where: str, scale: Scale) -> Iterator[Text]:
    yield clipped(f"{one_line(item.case, 40)}{where}: {_grades(item.grades, scale)}")
    for opinion in (item.grades[0], item.grades[-1]):
        if opinion.reason:
            yield clipped(f"- {opinion.rater}: {opinion.reason}", "dim")


def _grades(grades: Sequence[Opinion], scale: Scale, most: int = 6) -> str:
    return listed((f"{one_line(one.rater, 30)} {scale.show(one.grade)}" for one in grades), most)


def _divergent_count(criteria: Iterable[CriterionAgreement]) -> int:
    return sum(round(one.items * (one.divergent or 0)) for one in criteria)


def _pair(pair: RaterPair, scale: Scale) -> str:
    first, second = (one_line(name, 30) for name in pair.raters)
    if scale.span == 1:
        items = counted(pair.items, "item")
        return f"{first} and {second}: differ on {percent(pair.divergent, 0)} of {items}"
    return (
        f"{first} and {second}: mean gap {pair.mean_gap:.2f}, "
        f"{percent(pair.divergent, 0)} divergent, {counted(pair.items, 'item')}"
    )


def _leans(rater: Leniency) -> bool:
    return rater.interval is not None and rater.interval[0] * rater.interval[1] > 0


def _leniency(rater: Leniency, scale: Scale) -> str:
    if scale.pass_fail:
        more = f"{abs(rater.offset) * 100:.0f} {'more' if rater.offset > 0 else 'fewer'}"
        return f"{one_line(rater.rater, 30)} passes {more} in 100 than the others"
    side = "above" if rater.offset > 0 else "below"
    return f"{one_line(rater.rater, 30)} {abs(rater.offset):.2f} {side} the others"


def _confusion(confusion: Confusion) -> str:
    return f"{confusion.grades[0]} and {confusion.grades[1]} ({counted(confusion.items, 'item')})"
