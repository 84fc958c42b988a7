/** The cases of `campaign/engine/permissions.py`, by trait and for the `stash`. The server writes this module. */
export const traits: Record<string, Json[]>;
