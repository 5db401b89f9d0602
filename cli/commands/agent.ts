import { Command } from "commander";
import {
  addAgent,
  listAgents,
  pauseAgent,
  replaceAgentKey,
  resumeAgent,
  setAgentOwner,
} from "@/lib/agents/manage-agents";
import { pauseAll, resumeAll } from "@/lib/agents/pause-all";
import { operator } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { catchUpAgent } from "@/lib/proposals/catch-up-overdue";
import { operate } from "../open-installation";
import { print, printTable, tell } from "../print";

export const agentCommand = new Command("agent").description("manage the agents that propose");

agentCommand
  .command("add <name>")
  .description("register an agent, and print its key")
  .requiredOption("--owner <owner>", "a person's email or a team's name")
  .action((name: string, { owner }: { owner: string }) =>
    operate(async () => {
      const { key, warning } = await addAgent(operator, { name, owner });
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
  .command("new-key <name>")
  .description("replace an agent's key, and print the new one")
  .action((name: string) =>
    operate(async () => {
      const { key } = await replaceAgentKey(operator, name);
      tell(`The old key of ${name} no longer works. The new one is shown only this once:`);
      print(key);
    }),
  );

agentCommand
  .command("set-owner <name> <owner>")
  .description("hand an agent, and its open proposals, to another person or team")
  .action((name: string, owner: string) =>
    operate(async () => {
      const { agentId, warning } = await setAgentOwner(operator, { name, owner });
      await catchUpAgent(agentId);
      if (warning) tell(warning);
      tell(`${name} now belongs to ${owner}.`);
    }),
  );
