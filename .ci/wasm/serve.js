// Does what `bygones serve` does, with the engine in the WebAssembly file that is named.
import { readFileSync } from "node:fs";
import process from "node:process";

// With no imports, the engine can reach no clock, file or source of chance.
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), {});
const { memory, buffer, answer } = instance.exports;
const view = (length) => {
  const address = buffer(length);
  return new Uint8Array(memory.buffer, address, length);
};
for (const line of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const request = new TextEncoder().encode(line);
  view(request.length).set(request);
  process.stdout.write(new TextDecoder().decode(view(answer())) + "\n");
}
