/**
 * Runs in the page: says what is on screen and what was sent, and where to click.
 * Whatever would change the campaign is refused, so that a form stays open and every route leads to the same place.
 */
(() => {
  const ONLY_READS = /odds|preview|cookie|\/qr|\/copy$/;
  const PRESSED = "button, [role=option]";
  const FIELDS = "input:not([type=file]), select, textarea";
  const heard = { sent: [], asked: [], errors: [] };
  let unanswered = 0;
  let isScouting = false;
  /** What the server gets in place of each command. It refuses a note without a text. */
  let standIn = { type: "note" };

  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (text) {
    const frame = JSON.parse(text);
    // A cut to another party would outlast its route.
    if (frame.type === "hello") return send.call(this, JSON.stringify({ ...frame, in_party: undefined }));
    if (frame.type !== "command") return send.call(this, text);
    heard.sent.push(frame.command);
    unanswered += 1;
    const hear = ({ data }) => {
      if (!data.includes(frame.id)) return;
      unanswered -= 1;
      this.removeEventListener("message", hear);
    };
    this.addEventListener("message", hear);
    return send.call(this, JSON.stringify({ ...frame, command: standIn }));
  };

  const ask = window.fetch.bind(window);
  window.fetch = async (path, options = {}) => {
    const { method = "GET", body } = options;
    unanswered += 1;
    try {
      const { pathname, searchParams } = new URL(path, location.href);
      const given = body instanceof Blob ? await body.text() : JSON.parse(body ?? "null");
      const isRead = method === "GET" || ONLY_READS.test(path);
      heard[isRead ? "asked" : "sent"].push([pathname.split("/").slice(4), Object.fromEntries(searchParams), given]);
      if (!isRead) return { ok: false, json: async () => ({ code: "refused", detail: "Only trying." }) };
      const answer = await ask(path, options);
      // Reading it later would take a while in which the page only seems settled.
      const text = await answer.clone().text();
      return Object.assign(answer, { text: async () => text, json: async () => JSON.parse(text) });
    } finally {
      unanswered -= 1;
    }
  };

  // The browser's own windows, for printing and for choosing or saving a file, would take the keys.
  window.print = HTMLInputElement.prototype.click = HTMLAnchorElement.prototype.click = () => heard.asked.push("file");
  addEventListener("error", ({ message }) => heard.errors.push(message));
  addEventListener("unhandledrejection", ({ reason }) => heard.errors.push(String(reason)));

  // Painting is most of the cost, and all is laid out and can be hit without it.
  const unpainted = new CSSStyleSheet();
  unpainted.replaceSync("html, dialog, ::backdrop { opacity: 0 } * { transition: none !important; animation: none }");
  document.adoptedStyleSheets = [unpainted];

  const all = (within, selector) => [...within.querySelectorAll(selector)];
  const dialogs = () => all(document, "dialog");
  const front = () => dialogs().at(-1) ?? document.getElementById("page");
  const wordsOf = (node) => (node?.textContent ?? "").replace(/\s+/g, " ").trim();
  const isUsable = (node) => !node.matches(":disabled, [readonly], [inert] *, .toasts *, .dialog-head *, .gone");
  const isDrawn = (node) => isScouting || node.closest("details:not([open])") || node.getClientRects().length > 0;
  const usable = (within, selector) => all(within, selector).filter((node) => isUsable(node) && isDrawn(node));

  function nameOf(node) {
    const label = node.closest("label") ?? node;
    const own = label.querySelector(node.matches(PRESSED) ? ":scope > :is(strong, span)" : ".label, .grow");
    return node.getAttribute("aria-label") ?? wordsOf(own ?? label);
  }

  /** The groups and rows that it is in, as a reader would tell them. */
  function settingOf(node) {
    const around = node.parentElement.closest("fieldset:not(.stack), .row, li, details.folded, .edited");
    if (!around) return [];
    if (around.matches(".edited")) return [...settingOf(around), around.ariaLabel];
    const title = around.querySelector(":scope > :is(legend, summary)");
    const row = [...around.parentElement.children].filter((each) => each.matches(".row, li")).indexOf(around) + 1;
    return [...settingOf(around), title ? wordsOf(title).replace(/ \(\d+\)$/, "") : `row ${row}`];
  }

  const buildOf = (node) => [node.localName, node.type, node.classList[0]].filter(Boolean).join(".");

  const [known, ids] = [[], new Map()];
  const idOf = (node) => ids.get(node) ?? ids.set(node, known.push(node) - 1).get(node);

  function described(node) {
    const { type, value, checked, min, max } = node;
    const isButton = node.matches("button");
    return {
      id: idOf(node),
      kind: isButton ? "button" : type,
      name: [...settingOf(node), nameOf(node)].join(" / "),
      shape: [node.closest("form, dialog"), node.parentElement.parentElement, node.parentElement, node]
        .map(buildOf)
        .join(" "),
      value,
      isToggle: type === "checkbox" || Boolean(node.ariaPressed),
      isOn: isButton ? node.ariaPressed === "true" : Boolean(checked),
      min: min || null,
      max: max || null,
      options: [...(node.options ?? [])].map((option) => option.value),
    };
  }

  /** An action that takes just one target is sent by a tap on one. */
  const senderOf = (form, submit) =>
    (submit.matches(".gone") && !wordsOf(form).includes("Several targets") && form.querySelector(".target")) || submit;

  function formIn(node) {
    const submit = node.matches("form") && all(node, "button:not([type=button])").at(-1);
    const submitter = submit && senderOf(node, submit);
    const controls = usable(node, node.matches("form") ? `${FIELDS}, button[type=button]` : FIELDS);
    return {
      id: idOf(node),
      verb: submit ? wordsOf(submit) : null,
      submitter: submitter && isUsable(submitter) && node.checkValidity() ? idOf(submitter) : null,
      controls: controls.map(described),
      folded: all(node, "details:not([open]) > summary").map(idOf),
      toCopy: all(node, "[readonly]").map((each) => each.value),
      // biome-ignore lint/performance/useDomNodeTextContent: Words must be apart where they are seen apart.
      words: all(node, ".refusal").reduce((words, each) => words.replace(each.innerText, ""), node.innerText),
    };
  }

  /** A dialog that has fields and no form counts as one. */
  function forms() {
    const found = usable(front(), "form");
    return found.length || !dialogs().length || !usable(front(), FIELDS).length ? found : [front()];
  }

  /** Those of a dialog's form are its controls, and no way onward. A compendium's thousand rows are all alike. */
  const waysOn = () =>
    usable(front(), PRESSED).filter((node) => !node.closest("dialog form:not(.tray), .listing > :nth-child(n + 2)"));

  const isBusy = () => unanswered > 0 || document.querySelector(".loading, .waiting, .notice-page, [aria-busy=true]");

  async function settled() {
    // The page draws in a microtask, which may follow others.
    for (let turn = 0; turn < 20; turn += 1) await undefined;
    const patience = Date.now() + 30_000;
    for (let wasBusy = false; wasBusy || isBusy() || !document.querySelector("nav, .stage"); ) {
      if (Date.now() > patience) throw new Error(`The page stays busy: ${wordsOf(front())}`);
      wasBusy = Boolean(isBusy());
      await new Promise((resume) => setTimeout(resume, 4));
    }
  }

  const middleOf = (node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return [Math.round(x + Math.min(width / 2, 16)), Math.round(y + Math.min(height / 2, 16))];
  };

  /** A tick box may be drawn as its label. */
  const faceOf = (node) => node.closest("label.tick") ?? node;
  const isInSight = (node) => faceOf(node).contains(document.elementFromPoint(...middleOf(faceOf(node))));

  const isLooking = () => Boolean(document.querySelector(".in-the-past, .as-another"));
  const finder = () => front().querySelector("[role=combobox][aria-controls]");

  const wordsInFront = () => front().firstElementChild.textContent;
  /** Where each step that was scouted led. */
  let trail = [];

  async function click(node) {
    node.click();
    await settled();
  }

  async function closeDownTo(node) {
    while (dialogs().length && front() !== node) await click(front().querySelector(".dialog-head button"));
  }

  /** Keep as much of the trail as the route shares, if that place is still as it was. */
  async function backTo(route) {
    const strays = trail.findIndex(({ name }, index) => name !== route[index]?.[0]);
    if (strays >= 0) trail.length = strays;
    while (trail.length && !trail.at(-1).node.isConnected) trail.pop();
    await closeDownTo(trail.at(-1)?.node);
    if (trail.at(-1)?.words === wordsInFront()) return;
    trail = [];
    await closeDownTo();
  }

  async function search(letter) {
    finder().value = letter;
    finder().dispatchEvent(new Event("input"));
    await settled();
  }

  const answers = {
    async look() {
      await settled();
      const view = document.querySelector("main").ariaLabel;
      return {
        view,
        title: front().ariaLabel ?? view,
        tabs: all(document, "nav.tabs button").map(nameOf),
        isLooking: isLooking(),
        depth: dialogs().length,
        ways: waysOn().map((node) => [nameOf(node), idOf(node)]),
        toggles: waysOn()
          .filter((node) => node.ariaPressed)
          .map(nameOf),
        finder: finder() && idOf(finder()),
        forms: forms().map(formIn),
        focused: idOf(document.activeElement),
        // The device's copy and the note of its visits change by themselves.
        kept: JSON.stringify(
          Object.entries(localStorage)
            .filter(([name]) => !/^(copy|visit):/.test(name))
            .sort(),
        ),
        sent: heard.sent.splice(0),
        asked: heard.asked.splice(0),
        errors: heard.errors.splice(0),
      };
    },
    /** Scouting takes thousands of steps, so it has no hand and no layout. A hand then takes the routes to forms. */
    async scout(route) {
      if (!isScouting) unpainted.replaceSync("html { display: none }");
      isScouting = true;
      await settled();
      await backTo(route.slice(0, -1));
      for (const [name, letter] of route.slice(trail.length)) {
        if (letter) await search(letter);
        const way = all(front(), PRESSED).find((node) => nameOf(node) === name && isUsable(node));
        if (!way || isLooking()) return null;
        await click(way);
        trail.push({ name, node: front(), words: wordsInFront() });
      }
      return answers.look();
    },
    /** All that a searched list can show, each with a letter that brings it up. */
    async searchable() {
      const found = {};
      for (const letter of "abcdefghijklmnopqrstuvwxyz") {
        await search(letter);
        for (const name of waysOn().map(nameOf)) if (!name.includes(`“${letter}”`)) found[name] ??= letter;
      }
      return found;
    },
    pretendItWorks(does) {
      standIn = { type: "note", ...(does && { text: "Only trying.", secret: true }) };
    },
    markup: (id) => known[id].outerHTML,
    isInSight: (id) => isInSight(known[id]),
    /** Where to click it, or nothing if it is covered wherever the page is scrolled. */
    aim(id) {
      if (!isInSight(known[id])) known[id].scrollIntoView({ block: "center", behavior: "instant" });
      return isInSight(known[id]) ? middleOf(faceOf(known[id])) : null;
    },
    /** As Tab would, after many presses. It answers with the fold that must be opened first, if there is one. */
    reach(id) {
      const fold = all(front(), "details:not([open]) > summary").find((each) => each.parentElement.contains(known[id]));
      const isFolded = Boolean(fold) && fold !== known[id];
      (isFolded ? fold : known[id]).focus();
      if (known[id].matches("input, textarea")) known[id].select();
      return isFolded ? "folded" : document.activeElement === known[id] ? "focused" : "unfocused";
    },
    forget() {
      localStorage.clear();
      sessionStorage.clear();
      history.replaceState(null, "");
    },
  };
  window.probe = async (question, ...given) => JSON.stringify((await answers[question](...given)) ?? null);
})();
