from dataclasses import replace

import pytest

from laidline.domain.actors import Role
from laidline.errors import NotAllowedError
from laidline.workflows.admin import backups, demo, health_check, team
from laidline.workflows.admin.packs import pack_reader
from laidline.workflows.collections import deletion, edit, manage, reframe, relabel, selections
from laidline.workflows.collections.adding import request
from laidline.workflows.identify import calibration
from laidline.workflows.measuring import methods, spaces
from laidline.workflows.teach import (
    judgements,
    models,
    perception,
    quick_models,
    team_answers,
    train,
)
from support import add_catalogue

FOR_EDITORS = {
    "add": lambda c: add_catalogue(c, "id\n1"),
    "create": lambda c: manage.create(c, "new"),
    "rename": lambda c: manage.rename(c, "papers", "new"),
    "edit": lambda c: edit.edit(c, "papers", c.listing("papers").records["p0-0"], {"a": "b"}),
    "tag": lambda c: edit.tag(c, "papers", ["p0-0"], "x"),
    "window": lambda c: reframe.move_window(c, "papers", 2, (0, 0)),
    "frame": lambda c: reframe.set_frame(c, "papers", 6.5),
    "delete": lambda c: deletion.delete(c, "papers", ids=["p0-0"]),
    "delete all": lambda c: deletion.delete_collection(c, "papers"),
    "restore": lambda c: deletion.restore(c, 1),
    "default": lambda c: methods.set_default(c, "papers", "lbp"),
    "adapt": lambda c: quick_models.adapt(c, "papers", "m"),
    "combine": lambda c: quick_models.combine(c, "papers", "m"),
    "train": lambda c: train.train(c, "papers", "m", train.Settings()),
    "import": lambda c: models.import_model(c, "m", "f", b""),
    "selection": lambda c: selections.save(c, "papers", "s", []),
    "judgements": lambda c: judgements.keep(c, "papers", "j", None),
    "judge": lambda c: team_answers.answer(c, "papers", []),
    "perception": lambda c: perception.fit(c, "papers", "j", "relief"),
    "calibrate": lambda c: calibration.calibrate(c, "papers", "sheet"),
    "views": lambda c: relabel.relabel(c, "papers", {}),
    "demo": demo.make,
    "unpack": lambda c: pack_reader.add(c, c.workspace.database),
}
FOR_THE_OWNER = {
    "path": lambda c: request.from_paths(c, [c.workspace.root], None),
    "table": lambda c: request.table_at(c, c.workspace.database),
    "links": team.every,
    "invite": lambda c: team.invite(c, "x", Role.EDITOR),
    "revoke": lambda c: team.revoke(c, "x"),
    "backup": lambda c: backups.backup(c, c.workspace.root.parent / "b.zip"),
    "restore": lambda c: backups.restore(c, c.workspace.database),
    "check": health_check.check,
    "empty": deletion.empty_bin,
}


def guest(ctx, role):
    return replace(ctx, actor=team.invite(ctx, role.name, role).actor)


def test_each_role_is_refused_what_is_above_it(full):
    viewer = guest(full, Role.VIEWER)
    editor = guest(full, Role.EDITOR)
    stamp = full.workspace.stamp()
    for who, tasks in ((viewer, FOR_EDITORS), (viewer, FOR_THE_OWNER), (editor, FOR_THE_OWNER)):
        for task in tasks.values():
            with pytest.raises(NotAllowedError):
                task(who)
    assert full.workspace.stamp() == stamp
    assert len(spaces.space(viewer, "papers", "lbp").vectors) == 18
    FOR_EDITORS["edit"](editor)
    assert manage.changes(full, "papers")[0][1:] == ("EDITOR", "p0-0", 'Changed a: "" to "b"')
