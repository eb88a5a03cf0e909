"""What the report holds."""

from collections.abc import Sequence

from linear_playground.core.words import Text
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.export.markup import Table, bullet_list, paragraph
from linear_playground.ui.export.report import Section, document
from linear_playground.ui.export.verdicts import TONES, heading, part_heading, parts_of
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.fitting.runs import setting_names
from linear_playground.ui.models.page import AnyModelPage
from linear_playground.ui.settings.pins import value_text
from linear_playground.ui.settings.presets import SAMPLES
from linear_playground.ui.settings.table import SETTINGS

from ..model import evidence
from ..model.pinned import models_table
from . import check, coefficients, evaluation


def report(
    page: AnyModelPage, scene: Scene, pinned: dict[str, Scene], name: str, table: Rows, is_split: bool, script: str
) -> bytes:
    """`name` is what the table is called. `is_split` says that no file of test rows came with it."""
    data, run, found = scene.data, scene.as_run(), page.coefficients(scene)
    main = page.main_picture(scene)
    side_by_side = models_table(scene, pinned)
    checks = check.charts(scene)
    if run and len(run.problem.shape) == 1:
        checks += check.by_feature(run, list(data.encoder.numeric)[: check.AT_ONCE])
    sections = [
        _verdict(page, scene),
        _data(scene, name, table, is_split),
        Section(Text("The model"), _model(page, scene), [main]),
        Section(Text("Coefficients"), coefficients.blocks(scene, found), coefficients.effect_charts(scene)),
        Section(
            Text("How well it predicts"), [each.html() for each in (*evaluation.tables(scene), side_by_side) if each]
        ),
        Section(Text("Checks"), charts=checks),
        Section(
            Text("To do it again"),
            [paragraph(Text("The Export tab's zip holds this script with its data."))],
            code=script,
        ),
    ]
    return document(
        Text("{model} of {target}, from {table}", model=page.title, target=data.target.name, table=name), sections
    )


def _verdict(page: AnyModelPage, scene: Scene) -> Section:
    if remark := page.remark(scene):
        return Section(Text("Verdict"), [paragraph(remark, "info")])
    blocks, charts = [], []
    for name, part in parts_of(scene).items():
        if part.state != "bad":
            blocks.append(paragraph(part.sentence, TONES[part.state], part_heading(name)))
        for finding in part.findings:
            blocks.append(paragraph(finding.message, "info" if finding.is_note else "warning", heading(finding)))
            if finding.evidence and not finding.is_note and (chart := evidence.chart(finding.evidence, scene)):
                charts.append(chart)
    return Section(Text("Verdict"), blocks, charts)


def _data(scene: Scene, name: str, table: Rows, is_split: bool) -> Section:
    data, (rows, columns) = scene.data, table.frame.shape
    extent = Text(
        "{name} has {rows:#row} and {columns:#column}. The model is trained on {train:#row}, and tested on {test}.",
        name=name,
        rows=rows,
        columns=columns,
        train=len(data.y_train),
        test=len(data.y_test),
    )
    assumed = ["gaps", "split", "split_seed"] if scene.has_test and is_split else ["gaps"]
    blocks = [paragraph(extent), bullet_list([*table.notes, *data.remarks]), _settings(scene, assumed)]
    blocks += [paragraph(caution.message, "warning", Text("Check the data.")) for caution in data.cautions]
    if sample := SAMPLES.get(scene.settings["data"]):
        blocks.append(paragraph(Text("Credit: {credit}", credit=sample["credit"]), "quiet"))
    return Section(Text("The data, and all that was assumed"), blocks)


def _model(page: AnyModelPage, scene: Scene) -> list[str]:
    live = page.live_settings(scene.settings)
    names = ["degree", *setting_names(page.model), "angle", *(["threshold"] if scene.binary else [])]
    blocks = [paragraph(page.equation(scene, scene.last)), _settings(scene, [name for name in names if name in live])]
    return [paragraph(scene.data.formula, heading=Text("Formula.")), *blocks] if scene.data.formula else blocks


def _settings(scene: Scene, names: Sequence[str]) -> str:
    return Table("", [], [[SETTINGS[name].label, value_text(name, scene.settings[name])] for name in names]).html()
