// The workload's rules, for both Node peers. `find` looks a record up on one of the state's shelves.

export const [port, opening, folder] = [Number(process.argv[2]), JSON.parse(process.argv[3]), process.argv[4]];

export function play(state, find, command) {
  state.played += 1;
  state.latest = decide(find, command);
}

function decide(find, { type, character, item, amount, expression, owner, place, text }) {
  if (type === "note") return text;
  if (type === "move_item") {
    const gear = find("items", item);
    gear.owner = owner ?? gear.owner;
    gear.place = place ?? gear.place;
    return `${gear.name} moves.`;
  }
  const hero = find("characters", character);
  if (type === "roll") {
    const [number, sides, bonus] = expression.match(/\d+/g).map(Number);
    const faces = Array.from({ length: number }, () => 1 + Math.floor(Math.random() * sides));
    return `${hero.name} rolls ${expression}: ${faces} = ${faces.reduce((sum, face) => sum + face, bonus)}.`;
  }
  hero.hp = Math.max(0, Math.min(hero.max_hp, hero.hp + (type === "heal" ? amount : -amount)));
  return `${hero.name}: ${type} ${amount}.`;
}
