"""The ids of conditions and resources, which people know only by name.

An id is the name itself, and for a secret the name and a line break, which no name holds. So an open condition and a
secret one can share a name, and a rule or a player that looks one up by name never finds the secret.
"""


def id_for(name: str, *, secret: bool) -> str:
    return f"{name}\n" if secret else name


def is_secret(id: str) -> bool:
    return id.endswith("\n")


def name_in(id: str) -> str:
    return id.removesuffix("\n")


def borne_by(character: str, condition: str) -> str:
    """A condition's id in the whole campaign, from its id on the sheet."""
    return f"{character}\n{condition}"


def bearer_and_condition(id: str) -> tuple[str, str]:
    character, _, condition = id.partition("\n")
    return character, condition
