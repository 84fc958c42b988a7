/** The server passes over the dead, and foes who are down. @param {Pick<Character, "status" | "party">} character */
export const takesTurns = ({ status, party }) => status === "alive" || (status === "down" && party);
