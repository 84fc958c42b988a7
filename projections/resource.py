from events.resource import ResourceChanged, ResourceRemoved, ResourceSet, ResourcesRefilled
from projections.fold import fit, fold
from projections.state import Resource, State


@fit(ResourceSet, ResourcesRefilled)
def has_holder(state: State, event: ResourceSet | ResourcesRefilled) -> bool:
    return event.character is None or event.character in state.characters


@fit(ResourceChanged, ResourceRemoved)
def exists(state: State, event: ResourceChanged | ResourceRemoved) -> bool:
    is_held = event.character is None or event.character in state.characters
    return is_held and event.resource in state.holder(event.character).resources


@fold(ResourceSet)
def set_resource(state: State, event: ResourceSet) -> None:
    state.edit(state.holder(event.character)).resources[event.resource] = Resource(event.current, event.max)


@fold(ResourceChanged)
def change(state: State, event: ResourceChanged) -> None:
    resource = state.edit(state.holder(event.character)).resources[event.resource]
    resource.current = max(0, resource.current + event.by)
    if resource.max is not None:
        resource.current = min(resource.current, resource.max)


@fold(ResourcesRefilled)
def refill(state: State, event: ResourcesRefilled) -> None:
    wanted = {name.casefold() for name in event.resources}
    for name, resource in state.edit(state.holder(event.character)).resources.items():
        if resource.max is not None and name.casefold() in wanted:
            resource.current = resource.max


@fold(ResourceRemoved)
def remove(state: State, event: ResourceRemoved) -> None:
    del state.edit(state.holder(event.character)).resources[event.resource]
