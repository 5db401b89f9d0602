import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { packageRoot } from "@/cli/package-root";
import { sql } from "./fixtures";
import { eventually } from "./sdk-fixtures";

export const agentCommand = [process.execPath, join(packageRoot, "sdk/dist/cli/main.js")];

/** Starts a program in a session of its own, with no terminal and only these settings. */
export function startProgram([program, ...args]: string[], { cwd, env = {}, input = "" }) {
  const child = spawn(program, args, {
    cwd,
    env: { PATH: process.env.PATH, ...env },
    detached: true,
  });
  const output = { stdout: "", stderr: "" };
  child.stdout.on("data", (text) => (output.stdout += text));
  child.stderr.on("data", (text) => (output.stderr += text));
  child.stdin.on("error", () => {});
  if (input !== null) child.stdin.end(input);
  let running = true;
  const ended = once(child, "close").then(([code]) => {
    running = false;
    return { code, ...output };
  });
  onTestFinished(async () => {
    if (running) process.kill(-child.pid!, "SIGKILL");
    await ended;
  });
  const printed = (text: string | RegExp) =>
    eventually(() => expect(output.stdout + output.stderr).toMatch(text));
  return { child, output, ended, printed };
}

export const proposals = () => sql("SELECT id, status, digest FROM proposals ORDER BY id");

/** Waits until this many proposals are pending, and gives them, oldest first. */
export const pendingProposals = (count = 1) =>
  eventually(async () => {
    const pending = (await proposals()).filter(({ status }) => status === "pending");
    expect(pending).toHaveLength(count);
    return pending;
  });

export const pendingProposal = async () => (await pendingProposals())[0];

export async function serverThat(answers: RequestListener): Promise<string> {
  const server = createServer(answers);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const saying = (body: string, status = 200, headers = {}) =>
  serverThat((_, reply) => reply.writeHead(status, headers).end(body));

const action = { type: "other", environment: "production", params: {} };
const granted = { id: "0", status: "approved", url: "/0", digest: "0", expiresAt: "2099", action };

/** Each starts something that is not Countersign, and gives its address. */
export const brokenServers = Object.entries({
  "drops every connection": () => serverThat((request) => request.socket.destroy()),
  "answers {}": () => saying("{}"),
  "answers with a sign-in page": () => saying("<h1>Sign in</h1>"),
  "answers with a redirect": () => saying("", 307, { location: "/sign-in" }),
  "answers with an unknown status": () => saying(JSON.stringify({ ...granted, status: "fine" })),
  "says approved to everything": () => saying(JSON.stringify(granted)),
  "says that somebody is executing it": () =>
    saying(JSON.stringify({ ...granted, status: "executing", mode: "live" })),
});

/** The code blocks of a page under docs/, in one language. */
export async function examplesIn(page: string, language: string): Promise<string[]> {
  const text = await readFile(join(packageRoot, "docs", page), "utf8");
  const block = new RegExp(`^\`\`\`${language}\n(.+?)^\`\`\``, "gms");
  return [...text.matchAll(block)].map(([, code]) => code);
}
