import { mkdir, mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { Page } from "@playwright/test";
import { packageRoot, startProcess } from "./command";
import {
  answer,
  barriersOn,
  button,
  expect,
  newAccount,
  packetOf,
  test as base,
  unique,
} from "./fixtures";

/** A newcomer's machine: an empty home, project and place for global packages. */
const test = base.extend<{ machine: { project: string; env: Record<string, string> } }>({
  machine: async ({ service: _ }, use) => {
    const HOME = await mkdtemp(join(tmpdir(), "countersign-connect-"));
    const project = join(HOME, "project");
    await mkdir(project);
    const PATH = `${join(HOME, "global/bin")}:${process.env.PATH}`;
    const npm = {
      npm_config_prefix: join(HOME, "global"),
      npm_config_audit: "false",
      npm_config_update_notifier: "false",
    };
    await use({ project, env: { HOME, PATH, ...npm } });
    await rm(HOME, { recursive: true });
  },
});

/** Registers an agent, and gives what the page says to paste for this way of connecting it. */
async function snippetsFor(page: Page, way: string) {
  await page.goto("/agents");
  await page.getByLabel("Name").fill(unique("agent"));
  await button(page, "Register agent").click();
  await page.getByLabel("Connect it with").selectOption(way);
  await expect(page.getByText(/^Waiting for a call from/)).toBeVisible();
  return (await page.getByRole("figure").locator("code").allInnerTexts()).slice(1);
}

const paste = (text: string, { env, project }) =>
  startProcess("sh", ["-c", `${text}\necho Exit $?`], env, project);
const arrival = (page: Page) =>
  page.getByText("A call has arrived").locator("..").getByRole("link");
const patiently = { timeout: 60_000 };

test("a script's first call shows on the Agents page, and runs once it is approved", async ({
  reviewer,
  machine,
}) => {
  const [snippet] = await snippetsFor(reviewer, "A script or CI job");
  expect(await barriersOn(reviewer)).toEqual([]);
  const terminal = paste(snippet, machine);
  await arrival(reviewer).click(patiently);
  await expect(packetOf(reviewer)).toContainText(machine.project);
  expect(terminal.output()).not.toMatch(/^Hello, world$/m);
  await answer(reviewer, "Approve");
  await terminal.printed(/^Hello, world\n(.|\n)*Exit 0/m);
});

test("an MCP server's tools are offered as a preset, and a write waits for its approval", async ({
  reviewer,
  machine,
}) => {
  const [install, settings] = await snippetsFor(reviewer, "An MCP client");
  await paste(install, machine).printed(/Exit 0/);
  const { command, args, env } = JSON.parse(settings).mcpServers.files;
  const upstream = join(
    packageRoot,
    "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js",
  );
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({
      ...{ command, env: { ...machine.env, ...env }, stderr: "ignore" },
      args: [...args.slice(0, args.indexOf("--") + 1), process.execPath, upstream, machine.project],
    }),
  );
  try {
    await client.listTools();
    await reviewer
      .getByRole("region", { name: "New key" })
      .getByRole("link", { name: "Read the preset" })
      .click(patiently);
    await expect(reviewer.getByRole("list", { name: "Rules" })).toContainText(
      "mcp.files.read_text_file",
    );
    await expect(reviewer.getByRole("list", { name: "Rules" })).not.toContainText("write_file");
    expect(await barriersOn(reviewer)).toEqual([]);
    await button(reviewer, /^Accept 1 rule and \d+ action types$/).click();
    await expect(reviewer.getByText("All that it offers is in place.")).toBeVisible();

    const path = join(machine.project, "notes.txt");
    expect(
      (await client.callTool({ name: "list_directory", arguments: { path: machine.project } }))
        .isError,
    ).toBeFalsy();
    const written = client.callTool({
      name: "write_file",
      arguments: { path, content: "Buy tea\n" },
    });
    await reviewer.goto("/inbox");
    await reviewer.getByRole("link", { name: /notes\.txt/ }).click();
    await expect(packetOf(reviewer)).toContainText("Buy tea");
    await answer(reviewer, "Approve");
    expect((await written).isError).toBeFalsy();
    expect(await readFile(path, "utf8")).toBe("Buy tea\n");
  } finally {
    await client.close();
  }
});

test("installing the hook offers its preset, which only the agent's owner can open", async ({
  reviewer,
  machine,
  browserOf,
}) => {
  const [snippet] = await snippetsFor(reviewer, "Claude Code");
  const link = await paste(snippet, machine).printed(/(http\S+\/agents\/preset\S*\w)(?:.|\n)*Exit/);
  expect(await readFile(join(machine.project, ".claude/settings.local.json"), "utf8")).toContain(
    "PreToolUse",
  );

  const stranger = await browserOf(await newAccount(["owner", "reviewer", "auditor"]));
  await stranger.goto(link);
  await expect(stranger.getByText("There is no such preset")).toBeVisible();
  await reviewer.goto(link);
  await button(reviewer, /^Accept \d+ rules/).click();
  await reviewer.getByRole("link", { name: "See the rules" }).click();
  await expect(reviewer.getByRole("heading", { name: "Rules", level: 1 })).toBeVisible();
  await expect(reviewer.getByText(/Never let agent-\w+ run/).first()).toBeVisible();
});

test("a preset's words stay text, and a packet leads to it until it is dismissed", async ({
  reviewer,
  agent,
}) => {
  const reason = '<img src=x onerror="alert(1)"> \u202Eeulb';
  await agent.call("POST", "/presets", {
    name: "odd",
    rules: [{ name: "r", effect: "ask", reason }],
  });
  const { url } = await agent.propose({ action: { type: "note.add", params: {} } });
  await reviewer.goto(url);
  await packetOf(reviewer).getByRole("link", { name: "Read the preset" }).click();
  await expect(reviewer.getByRole("list", { name: "Rules" })).toContainText(
    '<img src=x onerror="alert(1)"> U+202Eeulb',
  );
  await button(reviewer, "Dismiss").click();
  await expect(reviewer.getByText("What is listed below is not in force.")).toBeVisible();
  await reviewer.goto(url);
  await expect(packetOf(reviewer)).toContainText("Timeline");
  await expect(packetOf(reviewer)).not.toContainText("Read the preset");
});
