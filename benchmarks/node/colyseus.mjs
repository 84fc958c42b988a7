// Colyseus with its patch timer off, so that each command is broadcast at once. It saves nothing.

import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { opening, play, port } from "./game.mjs";

const Hero = schema({ name: t.string(), hp: t.number(), max_hp: t.number() }, "Hero");
const Gear = schema({ name: t.string(), owner: t.string(), place: t.string() }, "Gear");
const State = schema({ characters: t.map(Hero), items: t.map(Gear), played: t.number(), latest: t.string() }, "State");

class Campaign extends Room {
  onCreate() {
    const state = new State({ played: 0, latest: "" });
    for (const [id, hero] of Object.entries(opening.characters)) state.characters.set(id, new Hero(hero));
    for (const [id, gear] of Object.entries(opening.items)) state.items.set(id, new Gear(gear));
    this.state = state;
    this.patchRate = null;
    this.onMessage("play", (_client, command) => {
      play(state, (shelf, id) => state[shelf].get(id), command);
      this.broadcastPatch();
    });
    this.onMessage("state", (client) => client.send("state", JSON.stringify(state)));
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("campaign", Campaign);
await server.listen(port, "127.0.0.1");
