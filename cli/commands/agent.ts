import { Command, InvalidArgumentError, Option } from "commander";
import { keyScope, type KeyScope } from "@/lib/agents/keys";
import { addAgent, listAgents, pauseAgent, resumeAgent } from "@/lib/agents/manage-agents";
import { addAgentKey, replaceAgentKey, revokeAgentKey } from "@/lib/agents/manage-keys";
import { pauseAll, resumeAll } from "@/lib/agents/pause-all";
import { secondsIn } from "@/lib/gate/clocks";
import { operator } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { handOverAgent } from "@/lib/policy/hand-over-agent";
import { rulesPinnedTo } from "@/lib/rules/pinned-keys";
import { operate } from "../open-installation";
import { print, printTable, tell } from "../print";

const scopeOption = new Option("--scope <scope>", "what the key may do")
  .choices(keyScope.options)
  .default("both");

export const agentCommand = new Command("agent").description("manage the agents that propose");

agentCommand
  .command("add <name>")
  .description("register an agent, and print its key")
  .requiredOption("--owner <owner>", "a person's email or a team's name")
  .addOption(scopeOption)
  .action((name: string, { owner, scope }: { owner: string; scope: KeyScope }) =>
    operate(async () => {
      const { key, warning } = await addAgent(operator, { name, owner }, scope);
      if (warning) tell(warning);
      tell(`Added ${name}. Its key is shown only this once:`);
      print(key);
    }),
  );

agentCommand
  .command("list")
  .description("list every agent")
  .action(() =>
    operate(async () => {
      const agents = await listAgents(operator);
      printTable(
        ["NAME", "OWNER", "STATUS"],
        agents.map(({ name, owner, paused }) => [name, owner, paused ? "paused" : "active"]),
      );
    }),
  );

function requireNameOrAll(name: string | undefined, all = false): void {
  if (all === (name === undefined)) return;
  throw new Fault("invalid_input", "Give either an agent's name or --all.");
}

agentCommand
  .command("pause [name]")
  .description("stop an agent from acting until it is resumed")
  .option("--all", "pause every agent")
  .action((name: string | undefined, { all }: { all?: boolean }) => {
    requireNameOrAll(name, all);
    return operate(async () => {
      if (name !== undefined) await pauseAgent(operator, name);
      const names = name ?? (await pauseAll(operator)).join(", ");
      tell(names ? `Paused ${names}.` : "No agent was active.");
    });
  });

agentCommand
  .command("resume [name]")
  .description("let a paused agent act again")
  .option("--all", "resume those that `pause --all` paused")
  .action((name: string | undefined, { all }: { all?: boolean }) => {
    requireNameOrAll(name, all);
    return operate(async () => {
      if (name !== undefined) await resumeAgent(operator, name);
      const names = name ?? (await resumeAll(operator)).join(", ");
      tell(names ? `Resumed ${names}.` : "No agent was paused with --all.");
      const left = all ? (await listAgents(operator)).filter(({ paused }) => paused) : [];
      for (const agent of left) tell(`${agent.name} was paused by name, and stays paused.`);
    });
  });

agentCommand
  .command("keys <name>")
  .description("list an agent's keys")
  .action((name: string) =>
    operate(async () => {
      const agent = (await listAgents(operator)).find((one) => one.name === name);
      if (!agent)
        throw new Fault("not_found", `No agent is named ${name}. Check the list of agents.`);
      printTable(
        ["ID", "ENDS IN", "SCOPE", "MADE", "WORKS UNTIL"],
        agent.keys.map((key) => [key.id, key.hint, key.scope, key.createdAt, key.expiresAt ?? ""]),
      );
    }),
  );

/** The rules that are pinned to an agent's keys, or to one of them, as a warning. */
async function pinWarning(name: string, keyId?: string): Promise<string> {
  const { keys = [] } = (await listAgents(operator)).find((one) => one.name === name) ?? {};
  const pinned = await rulesPinnedTo(keys.filter(({ id }) => id === (keyId ?? id)));
  const rules = [...new Set(Object.values(pinned).flat())].join(", ");
  return (
    rules &&
    `A person will be asked about calls with the new key, until these rules are pinned to it: ${rules}.\n`
  );
}

agentCommand
  .command("add-key <name>")
  .description("give an agent one more key, and print it")
  .addOption(scopeOption)
  .action((name: string, { scope }: { scope: KeyScope }) =>
    operate(async () => {
      const warning = scope === "execute" ? "" : await pinWarning(name);
      const { key } = await addAgentKey(operator, name, scope);
      tell(`${warning}The new key of ${name} is shown only this once:`);
      print(key);
    }),
  );

function readOverlap(duration: string): number {
  const seconds = secondsIn(duration);
  if (seconds === undefined) throw new InvalidArgumentError("Use a time such as 15m, 1h or 7d.");
  return seconds;
}

agentCommand
  .command("new-key <name>")
  .description("replace an agent's keys with one of the same scope, and print it")
  .option("--key <id>", "replace only this one; see `agent keys`")
  .option("--overlap <time>", "how long the old key goes on working, such as 1h", readOverlap)
  .action((name: string, { key: keyId, overlap }: { key?: string; overlap?: number }) =>
    operate(async () => {
      const warning = await pinWarning(name, keyId);
      const { key } = await replaceAgentKey(operator, name, { keyId, overlapSeconds: overlap });
      const fate = overlap ? "works until the overlap ends" : "no longer works";
      tell(`${warning}The old key of ${name} ${fate}. The new one is shown only this once:`);
      print(key);
    }),
  );

agentCommand
  .command("revoke-key <name> <id>")
  .description("stop one of an agent's keys from working, at once")
  .action((name: string, keyId: string) =>
    operate(async () => {
      await revokeAgentKey(operator, name, keyId);
      tell(`That key of ${name} no longer works.`);
    }),
  );

agentCommand
  .command("set-owner <name> <owner>")
  .description("hand an agent, and its open proposals, to another person or team")
  .action((name: string, owner: string) =>
    operate(async () => {
      const { warning } = await handOverAgent(operator, { name, owner });
      if (warning) tell(warning);
      tell(`${name} now belongs to ${owner}.`);
    }),
  );
