/**
 * Whether a character gets turns. The server skips the dead, and foes who are down.
 * @param {Pick<Character, "status" | "party">} character
 */
export const takesTurns = ({ status, party }) => status === "alive" || (status === "down" && party);
