// A saga for a world file whose owners each keep a key for ever, or seal. Each decision
// goes into the journal first, and after a crash it runs again from the top.
//
//   morphsim check ../sagabugs/shop.yaml --exec 'saga=node saga.mjs' --controller saga

import { createInterface } from "node:readline";

const isFinal = (reply) => reply.outcome === "applied" || reply.outcome === "refused";

// One saga. Each yield hands over commands, and returns the next message.
function* saga({ plan, terms, timeout, skew_bound, incarnation, now }) {
  let calls = 0;
  let cancelled = false;
  let throttledUntil = 0;

  // Waits for the reply with a tag, or for the timer.
  function* wait(after, send = []) {
    for (let commands = { send, timers: [{ timer: 0, after }] }; ; commands = {}) {
      const message = yield commands;
      now = message.now;
      cancelled ||= message.signal === "retire";
      if (message.outcome === "throttled") throttledUntil = Math.max(throttledUntil, now + message.retry_after + 2 * skew_bound);
      if (message.type === "timeout" || (send.length > 0 && message.request?.tag === send[0].tag)) return message;
    }
  }

  function* call(request) {
    while (now < throttledUntil) yield* wait(throttledUntil - now);
    return yield* wait(timeout, [{ ...request, tag: `${incarnation}.${calls++}` }]);
  }

  function* insist(request) {
    for (;;) {
      const reply = yield* call(request);
      if (isFinal(reply)) return reply;
      if (reply.type !== "timeout") yield* wait(timeout);
    }
  }

  // The journal has one record for each step, and the first process to write it wins.
  function* decide(step) {
    for (;;) {
      const { journal = [] } = yield* insist({ to: "store", op: "load" });
      if (step < journal.length) return { proceed: journal[step].type === "intent", first: false };
      const proceed = !cancelled;
      const record = proceed ? { type: "intent", operation: plan[step].effect.operation } : { type: "abort" };
      const { outcome } = yield* call({ to: "store", op: "append", revision: step, record });
      if (outcome === "applied") return { proceed, first: true };
    }
  }

  // A key that can be forgotten is sent once, and a seal then says what became of it.
  function* enact(effect, first) {
    if (terms.owners[effect.to].deduplication === Number.MAX_SAFE_INTEGER) return yield* insist(effect);
    const reply = first ? yield* call(effect) : {};
    return isFinal(reply) ? reply : yield* insist({ to: effect.to, op: "seal", step: effect.step, operation: effect.operation });
  }

  const undos = [];
  for (const [step, { effect, undo }] of plan.entries()) {
    const { proceed, first } = yield* decide(step);
    const { outcome, receipt } = proceed ? yield* enact(effect, first) : {};
    if (outcome !== "applied") {
      for (const request of undos) yield* insist(request);
      return { stage: "ended" };
    }
    if (undo) undos.unshift({ ...undo, input: receipt.result });
  }
  return { stage: "holding" };
}

const machines = new Map();

function answer(message) {
  if (message.type === "hello") return { protocol: 1, version: "1", roles: ["controller"] };
  if (message.type === "start") machines.set(message.machine, saga(message));
  return machines.get(message.machine).next(message).value;
}

createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  process.stdout.write(JSON.stringify({ id: message.id, ...answer(message) }) + "\n");
});
