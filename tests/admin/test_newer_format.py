from laidline.store import schema


def test_a_workspace_from_a_newer_release_is_refused_untouched(cli, ctx):
    with ctx.workspace.writing() as db:
        db.execute("UPDATE format SET version = ?", [len(schema.MIGRATIONS) + 1])
    before = ctx.workspace.database.read_bytes()
    status, _, messages = cli("list")
    assert (
        status == 1
        and "newer Laidline" in messages
        and ctx.workspace.database.read_bytes() == before
    )
