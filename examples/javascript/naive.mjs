// A controller with a bug: after a timeout it asks again under a new identity.
//
//   morphsim check mission --exec 'naive=node naive.mjs' --controller naive

import { createInterface } from "node:readline";

// One transition. Each yield hands over commands, and returns the next message.
function* transition({ plan, successor, timeout, incarnation }) {
  let attempts = 0;
  let retiring = false;

  function* wait(commands) {
    const message = yield commands;
    retiring ||= message.signal === "retire";
    return message;
  }

  function* call(request) {
    for (;;) {
      const tag = `${incarnation}.${attempts++}`;
      const attempt = { ...request, tag };
      if (request.operation) attempt.operation += `#${tag}`; // the bug
      let message = yield* wait({ send: [attempt], timers: [{ timer: 0, after: timeout }] });
      for (; message.type !== "timeout"; message = yield* wait({})) {
        if (message.request?.tag === tag && message.outcome !== "not_yet") return message;
      }
    }
  }

  const made = [];
  for (const step of plan) {
    const reply = yield* call(step.effect);
    if (reply.outcome !== "applied") break;
    made.unshift({ ...step, resource: reply.request.operation });
  }
  if (made.length === plan.length) {
    yield* call({ to: "store", op: "swap", head: successor });
    const { resource } = made.find((step) => step.fence) ?? {};
    while (!retiring) yield* wait({ stage: "holding", resource, timers: [{ timer: 0, stop: true }] });
  }
  for (const { checkpoint, fence, undo, resource } of made) {
    for (const request of [checkpoint, fence, undo]) {
      if (request) yield* call({ ...request, resource });
    }
  }
  return { stage: "ended" };
}

const machines = new Map();

function answer(message) {
  if (message.type === "hello") return { protocol: 1, version: "1", roles: ["controller"] };
  if (message.type === "start") machines.set(message.machine, transition(message));
  return machines.get(message.machine).next(message).value;
}

createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  process.stdout.write(JSON.stringify({ id: message.id, ...answer(message) }) + "\n");
});
