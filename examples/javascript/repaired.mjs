// The repair of naive.mjs. It keeps each operation's identity, asks the owner what
// became of it before asking again, and journals enough to go on after a crash.
//
//   morphsim check mission --exec 'repaired=node repaired.mjs' --controller repaired

import { createInterface } from "node:readline";

// Thrown when an append is refused or gets no answer: the journal must be read again.
class Stale extends Error {}

const isFinal = (reply) => reply.outcome === "applied" || reply.outcome === "refused";

// One transition. Each yield hands over commands, and returns the next message.
function* transition({ plan, successor, grant, invalid, timeout, skew_bound, incarnation, now }) {
  const evidence = { proposal: successor.proposal, decision: successor.decision };
  let journal;
  let calls = 0;
  let retiring = false;

  function* wait(commands) {
    const message = yield commands;
    now = message.now;
    retiring ||= message.signal === "retire";
    return message;
  }

  // Gets the final answer to a request. A timeout is not a failure: it leads to a
  // question about the same identity. inDoubt starts with that question.
  function* call(request, inDoubt = false) {
    // A reply to an earlier incarnation can reach this one.
    const tag = `${incarnation}.${calls++}`;
    const { to, step, operation } = request;
    const question = operation ? { to, op: "reconcile", step, operation } : request;
    const send = (what) => ({ send: [{ ...what, tag }], timers: [{ timer: 0, after: timeout }] });

    let commands = { ...send(inDoubt ? question : request), stage: "working" };
    for (;;) {
      const message = yield* wait(commands);
      commands = {};
      // An append is never repeated, since what allowed it may have expired or been withdrawn.
      if (message.type === "timeout" && request.op === "append") throw new Stale();
      if (message.type === "timeout") commands = send(question);
      else if (message.request?.tag !== tag) continue;
      else if (isFinal(message)) return message;
      else if (message.outcome === "absent") commands = { ...send(request), stage: "working" };
      else if (message.outcome === "unknown") commands = { stage: "blocked" };
    }
  }

  function* write(record) {
    const reply = yield* call({ to: "store", op: "append", revision: journal.length, record });
    if (reply.outcome !== "applied") throw new Stale();
    journal.push(record);
    return record;
  }

  const find = (types, operation) => journal.find((r) => types.includes(r.type) && r.operation === operation);
  const outcomeOf = (request) => find(["receipt", "refusal"], request.operation);
  const applied = (request) => request && outcomeOf(request)?.type === "receipt";

  // Journals the intent, asks the owner and journals the answer, or what is left of that.
  function* enact(request) {
    if (outcomeOf(request)) return outcomeOf(request);
    const about = { operation: request.operation, verb: request.op };
    const inDoubt = find(["intent"], request.operation) !== undefined;
    if (!inDoubt) yield* write({ type: "intent", ...about });
    const { outcome, receipt, reason } = yield* call(request, inDoubt);
    return yield* write(outcome === "applied" ? { type: "receipt", ...about, receipt } : { type: "refusal", ...about, reason });
  }

  // Makes the change, and returns the record that says why it is now to be undone.
  function* open() {
    if (invalid) return { type: "abort", reason: invalid };
    for (const { effect } of plan) {
      if (retiring && !find(["intent"], effect.operation)) return { type: "abort", reason: "withdrawn" };
      const { type, reason } = yield* enact(effect);
      if (type === "refusal") return { type: "abort", reason };
    }
    if (!find(["commit"])) {
      if (retiring) return { type: "abort", reason: "withdrawn" };
      for (const part of ["proposal", "decision"]) {
        if (now >= grant[part].expires - skew_bound) return { type: "abort", reason: `${part}_expired` };
      }
      yield* write({ type: "commit" });
    }
    if (!find(["activation"])) {
      const winner = yield* swap();
      if (winner !== successor.proposal) return { type: "lost", winner };
      yield* write({ type: "activation", receipt: evidence });
    }
    const resource = plan.find((step) => step.fence)?.effect.operation;
    while (!retiring) yield* wait({ stage: "holding", resource, timers: [{ timer: 0, stop: true }] });
    return { type: "retire" };
  }

  // A winner's own repeated swap is refused too, so only the lineage says who won.
  function* swap() {
    const { outcome } = yield* call({ to: "store", op: "swap", head: successor });
    if (outcome === "applied") return successor.proposal;
    const { lineage } = yield* call({ to: "store", op: "lineage", from: successor.epoch });
    return lineage[0].proposal;
  }

  // Undoes the effects, the last first, and writes the terminal receipt.
  function* close({ type, reason, winner }) {
    const made = plan.filter((step) => applied(step.effect)).reverse();
    for (const { checkpoint, fence, undo } of made) {
      for (const request of [checkpoint, fence, undo]) {
        if (request && (yield* enact(request)).type === "refusal") break;
      }
    }
    const ending = { retire: "completed", lost: "superseded", abort: "aborted" }[type];
    const residual = made.filter((step) => !applied(step.undo)).map((step) => step.effect.operation);
    yield* write({ type: "ending", receipt: { ...evidence, ending, reason, winner, residual } });
  }

  for (;;) {
    try {
      journal = (yield* call({ to: "store", op: "load" })).journal ?? [];
      if (!find(["ending"])) yield* close(find(["retire", "lost", "abort"]) ?? (yield* write(yield* open())));
      return { stage: "ended" };
    } catch (error) {
      if (!(error instanceof Stale)) throw error;
    }
  }
}

const machines = new Map();

function answer(message) {
  if (message.type === "hello") return { protocol: 1, version: "1", roles: ["controller"], keeps: ["intents", "endings"] };
  if (message.type === "start") machines.set(message.machine, transition(message));
  return machines.get(message.machine).next(message).value;
}

createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  process.stdout.write(JSON.stringify({ id: message.id, ...answer(message) }) + "\n");
});
