// Runs one framework's example with a scripted model: NAME ask | start | resume PROPOSAL_ID
import { proceed } from "../examples/frameworks/proceed";
import { kits, script } from "./framework-kits";

const [name, command, proposalId] = process.argv.slice(2);
const kit = kits.find((each) => each.name === name)!;
const { ask, assistant } = await import(`../examples/frameworks/${name}.ts`);
const args = { event: "party", guests: ["guest-1"] };
const model = kit.model(script([{ id: "call_0", name: "invite", args }]));

if (command === "ask") console.log(await kit.withRun("r", () => ask(model, "Go")));
if (command === "resume") await proceed(assistant(model), { proposalId });
if (command === "start") {
  await proceed(assistant(model), { input: kit.input, id: "r" });
  // Stays until it is killed, so that nothing can depend on a tidy exit.
  process.stdin.resume();
}
