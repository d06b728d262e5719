// A policy that recruits one phase before the forecast opens. Any controller can carry it out.
//
//   morphsim check mission --exec 'early=node early.mjs' --policy early

import { createInterface } from "node:readline";

function decide({ phase, forecast, waiting, post }) {
  const wanted = forecast[phase] || forecast[phase + 1] || waiting > 0;
  if (wanted && post === "vacant") return "recruit";
  if (!wanted && post === "held") return "retire";
  return "keep";
}

function answer(message) {
  if (message.type === "hello") return { protocol: 1, version: "1", roles: ["policy"] };
  return { wish: decide(message) };
}

createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  process.stdout.write(JSON.stringify({ id: message.id, ...answer(message) }) + "\n");
});
