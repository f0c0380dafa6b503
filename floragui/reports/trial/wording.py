"""The design, and how it was analysed, in sentences."""

from collections import Counter

from floragui.analysis.anova.comparison import Comparison
from floragui.analysis.anova.fit import Term
from floragui.analysis.anova.scales import Scale
from floragui.core.text import listed
from floragui.core.translation import translate
from floragui.formats.tables.layout_sheet import plain_heading
from floragui.project.trial.plan import DOSE_HEADING, SINGLE_FACTOR, VARIETY_HEADING, Plan
from floragui.reports.titles import class_title
from floragui.workflows.results.count import Counts


def design_sentence(plan: Plan) -> str:
    """Such as "Split plot: 3 varieties on whole plots, 4 nitrogen rates, 6 blocks." Or else the refusal."""
    if plan.refusal or not plan.plots:
        return plan.refusal
    parts = [_factor_wording(plan, factor) for factor in plan.factors]
    texts = {"row": translate("Results", "{n} rows"), "column": translate("Results", "{n} columns")}
    for name, blocks in _blocks(plan).items():
        parts.append(texts.get(name, translate("Results", "{n} blocks")).format(n=len(set(blocks))))
    if not _blocks(plan):
        parts.append(translate("Results", "{n} plots").format(n=len(plan.plots)))
    text = translate("Results", "{design}: {parts}.")
    return text.format(design=_design_name(plan), parts=", ".join(parts))


def _blocks(plan: Plan) -> dict[str, tuple[str, ...]]:
    by_blocking = zip(*(plot.blocks for plot in plan.plots.values()), strict=True)
    return {name: of for name, of in zip(plan.blockings, by_blocking, strict=True) if len(set(of)) > 1}


def _design_name(plan: Plan) -> str:
    blockings, treatments = list(_blocks(plan).values()), len(plan.treatments)
    if plan.whole_plot_factors:
        return translate("Results", "Split plot")
    if len(blockings) > 1:
        is_square = all(len(set(lines)) == treatments for lines in blockings)
        return translate("Results", "Latin square") if is_square else translate("Results", "Rows and columns")
    if not blockings:
        return translate("Results", "Completely randomised")
    is_complete = max(Counter(blockings[0]).values()) >= treatments
    return (
        translate("Results", "Complete blocks") if is_complete else translate("Results", "Incomplete blocks")
    )


def _factor_wording(plan: Plan, factor: str) -> str:
    column = plan.heading(factor)
    if plan.doses(factor):
        is_named = column == SINGLE_FACTOR or DOSE_HEADING.search(plain_heading(column))
        text = translate("Results", "{n} doses") if is_named else translate("Results", "{n} {column} rates")
    elif VARIETY_HEADING.fullmatch(plain_heading(column)):
        text = translate("Results", "{n} varieties")
    elif column == SINGLE_FACTOR:
        text = translate("Results", "{n} treatments")
    else:
        text = translate("Results", "{n} levels of {column}")
    text = text.format(n=len(plan.levels[factor]), column=column)
    is_on_wholes = factor in plan.whole_plot_factors
    return translate("Results", "{factor} on whole plots").format(factor=text) if is_on_wholes else text


def term_wording(term: Term) -> str:
    p = "< 0.0001" if term.p < 0.0001 else f"= {term.p:.4f}"
    return f"F({term.df:.4g}, {term.df_error:.4g}) = {term.f:.2f}, p {p}"


def comparison_wording(comparison: Comparison) -> str:
    terms = [term for term in comparison.terms if term.df]
    if len(comparison.model.plan.factors) == 1:
        return term_wording(terms[0])
    return "; ".join(f"{term.name}: {term_wording(term)}" for term in terms)


def scale_words() -> dict[Scale, str]:
    return {
        Scale.PLAIN: "",
        Scale.SQUARE_ROOT: translate("Results", "square roots"),
        Scale.LOG: translate("Results", "logarithms"),
    }


def no_test_wording() -> str:
    return translate(
        "Results",
        "No test is possible. It needs two treatments, each in several plots that vary and "
        "that share blocks; more photos of one plot do not help.",
    )


def analysis_methods(counts: Counts) -> list[str]:
    """For the methods paragraph: only what was really done."""
    design, plan = counts.design, counts.design.plan
    tests = {
        " ".join(filter(None, [class_title(label), date])): test
        for label in counts.classes
        for date in design.dates
        if (test := counts.comparison(label, date))
    }
    if not tests:
        return []
    model = " + ".join([*_blocks(plan), " * ".join(plan.factors)])
    text = translate(
        "Results",
        "Treatments were compared on each date by analysis of variance of the plot means ({formula}, "
        "type II sums of squares) and by Tukey's test.",
    )
    sentences = [
        design_sentence(plan),
        _visits_sentence(counts),
        text.format(formula=f"density ~ {model}"),
        translate(
            "Results", "Treatment means are least-squares means, with intervals from the model's error."
        ),
    ]
    if plan.whole_plot_factors:
        text = translate(
            "Results",
            "Whole plots were a random effect, estimated from their own mean square, "
            "with Satterthwaite's degrees of freedom.",
        )
        sentences.append(text)
    if lost := {term.name for test in tests.values() for term in test.terms if not term.df}:
        text = translate("Results", "These terms could not be estimated: {terms}.")
        sentences.append(text.format(terms=", ".join(sorted(lost))))
    return [*filter(None, sentences), *_scale_sentences(tests), *_contrast_sentences(counts)]


def _visits_sentence(counts: Counts) -> str:
    text = translate("Results", "A visit that took several days is dated by its first.")
    return text if counts.design.has_long_visits else ""


def _scale_sentences(tests: dict[str, Comparison]) -> list[str]:
    texts = {
        Scale.SQUARE_ROOT: translate(
            "Results",
            "Where counts were low or their spread grew with the mean ({cases}), their variance was taken as "
            "proportional to the mean, and tests were made on square roots.",
        ),
        Scale.LOG: translate(
            "Results",
            "Where their spread grew in proportion to the mean ({cases}), tests were made on log(count + 1).",
        ),
    }
    cases = {scale: [name for name, test in tests.items() if test.scale is scale] for scale in texts}
    return [text.format(cases=listed(cases[scale], 8)) for scale, text in texts.items() if cases[scale]]


def _contrast_sentences(counts: Counts) -> list[str]:
    plan, sentences = counts.design.plan, []
    if controls := [control for factor in plan.factors if (control := plan.control_of(factor))]:
        text = translate("Results", "Comparisons with the control ({control}) were by Dunnett's test.")
        sentences.append(text.format(control=", ".join(controls)))
    if any(map(plan.doses, plan.factors)):
        sentences.append(translate("Results", "Trends over doses were tested by orthogonal polynomials."))
    if any(counts.figures(label).repeated for label in counts.classes):
        text = translate(
            "Results",
            "Treatment × date was tested by repeated-measures analysis of variance, with the plot as the "
            "subject and the Greenhouse–Geisser correction.",
        )
        sentences.append(text)
    return sentences
