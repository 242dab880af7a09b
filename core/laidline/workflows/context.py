"""Who is acting, in which workspace. Every workflow takes this first, and asks it for leave."""

from dataclasses import dataclass
from pathlib import Path

from laidline.errors import NotAllowedError, NotFoundError
from laidline.records import OWNER, Actor, Collection, Role
from laidline.store import collections, contents
from laidline.store.workspace import Workspace
from laidline.tables.listing import Listing
from laidline.tables.text import find


@dataclass(frozen=True)
class Context:
    workspace: Workspace
    actor: Actor = OWNER

    @classmethod
    def open(cls, root: Path | None = None, actor: Actor = OWNER) -> "Context":
        return cls(Workspace(root), actor)

    def may(self, role: Role) -> bool:
        return self.actor.role >= role

    def require(self, role: Role, to: str) -> None:
        if not self.may(role):
            who = "the owner" if role is Role.OWNER else "an editor"
            raise NotAllowedError(f"Only {who} can {to}.")

    def sees(self, collection_key: int) -> bool:
        return self.actor.collections is None or collection_key in self.actor.collections

    def collections(self) -> list[Collection]:
        return [c for c in collections.every(self.workspace) if self.sees(c.key)]

    def find(self, name: str) -> Collection | None:
        by_name = {collection.name: collection for collection in self.collections()}
        return by_name.get(find(name, by_name) or "")

    def collection(self, name: str) -> Collection:
        if (found := self.find(name)) is None:
            names = ", ".join(collection.name for collection in self.collections()) or "none yet"
            raise NotFoundError(f'There is no collection "{name}". Collections: {names}.')
        return found

    def listing(self, name: str) -> Listing:
        """The collection as it is now, read again only after it has changed."""
        collection = self.collection(name)

        def load() -> Listing:
            with self.workspace.reading() as db:
                current = collections.get(db, collection.key)
                records, samples = contents.rows(db, collection.key)
            return Listing(
                current,
                list(map(contents.record_from, records)),
                list(map(contents.sample_from, samples)),
            )

        return self.workspace.remembered(("listing", collection.key), collection.revision, load)
