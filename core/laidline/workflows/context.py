"""Who is acting, in which workspace. Every workflow takes this first, and asks it for leave."""

from dataclasses import dataclass
from pathlib import Path

from laidline.cache import current
from laidline.domain.actors import OWNER, Actor, Role
from laidline.domain.collection import Collection
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.domain.text import find
from laidline.errors import NotAllowedError, NotFoundError
from laidline.store import collections
from laidline.store.workspace import Workspace
from laidline.workflows import snapshots


@dataclass(frozen=True)
class Context:
    """A workspace as one person may see and change it."""

    workspace: Workspace
    actor: Actor = OWNER

    @classmethod
    def open(
        cls, root: Path | None = None, actor: Actor = OWNER, *, create: bool = True
    ) -> "Context":
        """Open a workspace, by default the usual one. Without `create`, it must exist."""
        return cls(Workspace(root, create=create), actor)

    def may(self, role: Role) -> bool:
        """Say whether the person may do what a role allows. Nobody edits a read-only workspace."""
        if role is Role.EDITOR and self.workspace.read_only:
            return False
        return self.actor.role >= role

    def require(self, role: Role, to: str) -> None:
        """Refuse, unless the person has that role. `to` names what they are trying to do."""
        if self.actor.role < role:
            who = "the owner" if role is Role.OWNER else "an editor"
            raise NotAllowedError(f"Only {who} can {to}.")
        if role is Role.EDITOR:
            self.workspace.require_writable()

    def sees(self, collection_key: int) -> bool:
        """Say whether the person's link opens that collection."""
        return self.actor.collections is None or collection_key in self.actor.collections

    def collections(self) -> list[Collection]:
        """Return the collections that the person may see, the oldest first."""
        return [each for each in collections.every(self.workspace) if self.sees(each.key)]

    def find(self, name: str) -> Collection | None:
        """Return the collection of that name, whatever its case and spacing, or None."""
        by_name = {collection.name: collection for collection in self.collections()}
        return by_name.get(find(name, by_name) or "")

    def collection(self, name: str) -> Collection:
        """Return the collection of that name, or refuse with the names that there are."""
        found = self.find(name)
        if found is None:
            names = ", ".join(collection.name for collection in self.collections()) or "none yet"
            raise NotFoundError(f'There is no collection "{name}". Collections: {names}.')
        return found

    def listing(self, name: str) -> Listing:
        """Return the collection as it is now. It is read again only after it has changed."""
        collection = self.collection(name)
        version = current((self.workspace, collection.key), collection.revision)
        return snapshots.listing(self.workspace, collection.key, version)

    def locate(self, sample_key: int) -> tuple[Listing, Sample]:
        """Return a sample, with the collection that holds it."""
        for collection in self.collections():
            listing = self.listing(collection.name)
            if listing.has(sample_key):
                return listing, listing.samples[listing.position(sample_key)]
        raise NotFoundError("That sample is in none of the collections. It may be in the bin.")
