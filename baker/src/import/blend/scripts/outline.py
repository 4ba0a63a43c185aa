"""The objects that the scene shows, with each collection instance spelled out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Optional

import bpy

MOST_OBJECTS = 20_000
# Objects with these suffixes are not drawn in the game, so artists hide them while they work.
VOLUME = re.compile(r"-(colonly|trigger|room|portal|spawn)(\.\d+)?$", re.IGNORECASE)
HOLDS_VOLUMES = re.compile(r"-(colonly|trigger)(\.\d+)?$", re.IGNORECASE)


class Refusal(Exception):
    """Its arguments are what is wrong, and the cure."""


@dataclass(eq=False)
class Item:
    """One appearance of an object."""

    source: bpy.types.Object
    parent: Optional["Item"]
    # The collection instance that it is part of.
    instancer: Optional["Item"]
    # Those that hold it, from the outermost in.
    collections: list[bpy.types.Collection] = field(default_factory=list)
    is_shown: bool = False
    is_hidden_volume: bool = False

    @property
    def is_used(self) -> bool:
        """Otherwise it is there only to place or to bend others."""
        return self.is_shown or self.is_hidden_volume

    def lineage(self) -> Iterator["Item"]:
        item: Optional[Item] = self
        while item:
            yield item
            item = item.parent


# An object, the collections that hold it, and whether they and it are visible.
Member = tuple[bpy.types.Object, list[bpy.types.Collection], bool]


def of_scene() -> list[Item]:
    """Parents come before their children."""
    items: list[Item] = []
    add(list(layer_members(bpy.context.view_layer.layer_collection, [], True)), None, cutters(), items)
    return items


def check_count(objects: int) -> None:
    if objects > MOST_OBJECTS:
        raise Refusal(
            f"the file has more than {MOST_OBJECTS} objects, counting each instance",
            "scatter fewer, or split it into several scenes",
        )


def instanced(source: bpy.types.Object) -> Optional[bpy.types.Collection]:
    return source.instance_collection if source.instance_type == "COLLECTION" else None


def armatures(source: bpy.types.Object) -> list[bpy.types.Object]:
    return [it.object for it in source.modifiers if it.type == "ARMATURE" and it.show_viewport and it.object]


def layer_members(
    layer: bpy.types.LayerCollection, path: list[bpy.types.Collection], is_visible: bool
) -> Iterator[Member]:
    is_visible &= not (layer.hide_viewport or is_disabled(layer.collection))
    for source in layer.collection.objects:
        yield source, path, is_visible and not source.hide_get()
    for child in layer.children:
        if not child.exclude:
            yield from layer_members(child, [*path, child.collection], is_visible)


def collection_members(
    collection: bpy.types.Collection, path: list[bpy.types.Collection], is_visible: bool
) -> Iterator[Member]:
    for source in collection.objects:
        yield source, path, is_visible
    for child in collection.children:
        yield from collection_members(child, [*path, child], is_visible and not is_disabled(child))


def is_disabled(block: bpy.types.ID) -> bool:
    return bool(block.hide_viewport or block.hide_render)


def cutters() -> set[bpy.types.Object]:
    """The operands of Boolean modifiers that are shown only as outlines."""
    modifiers = (it for source in bpy.data.objects for it in source.modifiers if it.type == "BOOLEAN")
    found = (it.collection.all_objects if it.collection else [it.object] for it in modifiers)
    return {it for operands in found for it in operands if it and it.display_type in ("WIRE", "BOUNDS")}


def add(
    members: list[Member], instancer: Optional[Item], tools: set[bpy.types.Object], items: list[Item]
) -> None:
    known: dict[bpy.types.Object, Item] = {}

    def item_of(source: bpy.types.Object) -> Item:
        if source not in known:
            known[source] = Item(source, item_of(source.parent) if source.parent else instancer, instancer)
            items.append(known[source])
            check_count(len(items))
        return known[source]

    paths: dict[bpy.types.Object, list[bpy.types.Collection]] = {}
    visible = set()
    for source, path, is_visible in members:
        paths[source] = paths.get(source, []) + path
        if is_visible and not is_disabled(source) and source not in tools:
            visible.add(source)
    if not instancer:
        visible.add(bpy.context.scene.camera)

    shown = visible if not instancer or instancer.is_shown else set()
    used = {
        source: path
        for source, path in paths.items()
        # Its parent shows it at each vertex or face instead.
        if not (source.parent and source.parent.instance_type in ("VERTS", "FACES"))
        and (source in shown or is_volume(source, path, instancer))
    }
    for source, path in used.items():
        item = item_of(source)
        item.is_shown, item.is_hidden_volume = source in shown, source not in shown
        # What a collection says reaches a child through the nearest ancestor that is not left out.
        above: list[bpy.types.Collection] = next((used[it] for it in ancestors(source) if it in used), [])
        item.collections = [it for it in path if it not in above]
        for armature in armatures(source):
            item_of(armature)
        if collection := instanced(source):
            item.collections.append(collection)
            add(list(collection_members(collection, [], True)), item, tools, items)


def is_volume(source: bpy.types.Object, path: list[bpy.types.Collection], instancer: Optional[Item]) -> bool:
    holders = [*path, *filter(None, [instanced(source)])]
    parents = list(ancestors(source))
    for item in instancer.lineage() if instancer else []:
        holders += item.collections
        parents.append(item.source)
    # A scaled empty is a volume itself, so its suffix does not reach its children.
    holders += [it for it in parents if it.type != "EMPTY" or all(abs(abs(x) - 1) <= 1e-4 for x in it.scale)]
    return bool(VOLUME.search(source.name)) or any(HOLDS_VOLUMES.search(it.name) for it in holders)


def ancestors(source: bpy.types.Object) -> Iterator[bpy.types.Object]:
    while source := source.parent:
        yield source


def scattered_by(owner: bpy.types.Object, source: bpy.types.Object) -> Item:
    """Its collections need not be in the scene. Those that hold the owner reach it through that."""
    holders = [it for it in bpy.data.collections if source in it.all_objects[:]]
    own = [it for it in holders if owner not in it.all_objects[:]]
    own.sort(key=lambda it: -len(it.children_recursive))
    return Item(source, None, None, own, is_shown=True)
