/** The schema of each command, by its type, as `/api/commands` gives them. The server writes this module. */
export const schemas: Record<string, Schema>;
