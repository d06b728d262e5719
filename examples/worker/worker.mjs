// A plain worker for `morphsim live world.yaml --run 'node worker.mjs'`.
// It is correct. With one of these as its argument, it has that bug.
const bugs = ["fresh-keys", "undo-only-successes", "undo-once", "ignore-retry-after"];
const bug = process.argv[2];
if (bug && !bugs.includes(bug)) throw new Error(`the bugs are: ${bugs.join(", ")}`);

const steps = [
  { effect: "stock/hold", undo: "stock/release" },
  { effect: "payments/charge", undo: "payments/refund" },
  { effect: "courier/book", undo: "courier/void" },
];
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// call returns the status of a final answer, or 0 once its tries are spent.
async function call(method, url, { key, body, tries = Infinity } = {}) {
  for (let tried = 0; tried < tries; tried++) {
    let wait = 20;
    try {
      const headers = key ? { "Idempotency-Key": key } : {};
      const reply = await fetch(url, { method, headers, body: JSON.stringify(body), signal: AbortSignal.timeout(400) });
      await reply.arrayBuffer();
      if (reply.status < 500 && reply.status !== 409 && reply.status !== 429) return reply.status;
      if (bug !== "ignore-retry-after") wait += 1000 * Number(reply.headers.get("Retry-After"));
    } catch {
      // A timeout or a closed connection: the call may or may not have had its effect.
    }
    await sleep(wait);
  }
  return 0;
}

async function play(saga) {
  const { url } = saga;
  const key = bug === "fresh-keys" ? crypto.randomUUID() : `order-${saga.saga}`;
  // An undone key replays its first answer, so a restart must know that it had begun to undo.
  let undoing = (await call("GET", `${url}/journal/undoing`)) === 200;
  let made = 0;
  while (!undoing && made < steps.length) {
    if (!saga.cancel && (await call("POST", `${url}/${steps[made].effect}`, { key, tries: 3 })) === 200) made++;
    else undoing = true;
  }
  if (undoing) {
    await call("PUT", `${url}/journal/undoing`);
    // A step that gave no answer may have had its effect, or may have it yet.
    for (const step of steps.slice(0, bug === "undo-only-successes" ? made : steps.length).reverse()) {
      await call("POST", `${url}/${step.undo}`, { body: { key }, tries: bug === "undo-once" ? 1 : Infinity });
    }
  }
  await call("POST", `${url}/ending`, { body: { ending: undoing ? "undone" : "done" } });
}

const sagas = new Map();
for (;;) {
  const reply = await fetch(`${process.env.MORPHSIM_URL}/next`);
  if (reply.status === 410) process.exit();
  if (reply.status !== 200) continue;
  const saga = await reply.json();
  if (sagas.has(saga.saga)) {
    sagas.get(saga.saga).cancel = saga.cancel;
  } else {
    sagas.set(saga.saga, saga);
    play(saga);
  }
}
