// boardgame.io with undo off: in memory, or saving to a folder.

import { FlatFile, Server } from "boardgame.io/dist/cjs/server.js";
import { folder, opening, play, port } from "./game.mjs";

const game = {
  name: "campaign",
  disableUndo: true,
  setup: () => ({ ...structuredClone(opening), played: 0, latest: "" }),
  moves: { play: ({ G }, command) => play(G, (shelf, id) => G[shelf][id], command) },
};

const db = folder ? new FlatFile({ dir: folder }) : undefined;
// `port` goes straight to Node's `listen`. A bare number would bind every interface.
await Server({ games: [game], db, origins: false }).run({ port: { port, host: "127.0.0.1" } });
