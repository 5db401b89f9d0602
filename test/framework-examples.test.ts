import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, onTestFinished } from "vitest";
import { statuses } from "./framework-fixtures";
import { eventually, test } from "./sdk-fixtures";

const root = join(import.meta.dirname, "..");
const read = (path: string) => readFile(join(root, path), "utf8");

function launch({ url, key }, ...args: string[]) {
  const child = spawn(process.execPath, ["--import", "tsx", "test/framework-process.ts", ...args], {
    cwd: root,
    env: { COUNTERSIGN_URL: url, COUNTERSIGN_KEY: key },
  });
  onTestFinished(() => void child.kill());
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  const ended = once(child, "close").then(() => output);
  return {
    ended,
    kill: () => (child.kill("SIGKILL"), ended),
    async proposalId() {
      const link = /Decide at \S+\/proposals\/(\S+)\n/;
      await eventually(() => expect(output).toMatch(link));
      return link.exec(output)![1];
    },
  };
}

describe.for(["ai-sdk", "openai-agents", "langchain"])("the example for %s", (name) => {
  test("is the code on its page", async () => {
    const example = await read(`examples/frameworks/${name}.ts`);
    expect(await read(`docs/${name}.md`)).toContain("```ts\n" + example + "```");
  });

  test("is killed while it waits, and retried", async ({ agent, countersign, reviewer }) => {
    const first = launch(agent, name, "ask");
    const id = await first.proposalId();
    expect(await first.kill()).not.toContain("Invited");

    await reviewer.approve(await countersign.proposal(id));
    expect(await launch(agent, name, "ask").ended).toBe("Invited guest-1 to party\nDone\n");
    expect(await statuses()).toEqual(["succeeded"]);
  });

  test("pauses, is killed, and is resumed by two processes at once", async ({
    agent,
    countersign,
    reviewer,
  }) => {
    const first = launch(agent, name, "start");
    const id = await first.proposalId();
    expect(await first.kill()).not.toContain("Invited");

    await reviewer.approve(await countersign.proposal(id));
    const outputs = await Promise.all([1, 2].map(() => launch(agent, name, "resume", id).ended));
    expect(outputs.toSorted()).toEqual(["Finished\n", "Invited guest-1 to party\nFinished\n"]);
    expect(await statuses()).toEqual(["succeeded"]);
  });
});

test("the example that starts and resumes is the code on its page", async () => {
  const example = await read("examples/frameworks/proceed.ts");
  expect(await read("docs/frameworks.md")).toContain("```ts\n" + example + "```");
});
