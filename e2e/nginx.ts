import { spawn } from "node:child_process";
import { once } from "node:events";
import { chown, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { generate } from "selfsigned";
import { postgresAccount } from "@/cli/system/account";
import { findOrInstallNginx } from "@/cli/system/nginx";
import { packageRoot } from "./command";

/** The manual's own configuration, with other ports and certificate paths. */
async function manualWith(changes: Record<string, string>) {
  const manual = await readFile(join(packageRoot, "docs/operations.md"), "utf8");
  let snippet = /```nginx\n(.*?)```/s.exec(manual)![1]!;
  for (const [written, used] of Object.entries(changes)) {
    expect(snippet).toContain(written);
    snippet = snippet.replaceAll(written, used);
  }
  return snippet;
}

/** Ends TLS on 127.0.0.1, never as root, and writes only to a temporary folder. */
export async function startNginx(publicPort: number, innerPort: number) {
  const program = await findOrInstallNginx();
  const folder = await mkdtemp(join(tmpdir(), "countersign-nginx-"));
  const pair = await generate([{ name: "commonName", value: "localhost" }], {
    keySize: 2048,
    algorithm: "sha256",
  });
  const server = await manualWith({
    "listen 443": `listen 127.0.0.1:${publicPort}`,
    "127.0.0.1:4300": `127.0.0.1:${innerPort}`,
    "/etc/ssl/countersign": folder,
  });
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    .map((kind) => `${kind}_temp_path ${folder}/${kind};`)
    .join("\n");
  const files = {
    "fullchain.pem": pair.cert,
    "privkey.pem": pair.private,
    "nginx.conf": `daemon off; pid nginx.pid; error_log error.log notice; events {}
      http { access_log off; ${scratch} ${server} }`,
    "error.log": "",
  };
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
  const account = await postgresAccount();
  for (const name of account ? [".", ...Object.keys(files)] : []) {
    await chown(join(folder, name), account!.uid, account!.gid);
  }

  const nginx = spawn(program, ["-p", folder, "-c", "nginx.conf"], { ...account, cwd: folder });
  const ended = once(nginx, "close");
  let complaints = "";
  nginx.stderr.on("data", (text) => (complaints += text));
  const log = async () => complaints + (await readFile(join(folder, "error.log"), "utf8"));
  await expect.poll(log).toContain("start worker process");
  return {
    log,
    async stop() {
      nginx.kill();
      await ended;
      await rm(folder, { recursive: true });
    },
  };
}
