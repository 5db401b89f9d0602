import { createInterface } from "node:readline";
import { Fault } from "@/lib/platform/fault";
import { ending } from "../lifetime";
import { tell } from "../print";
import { isRoot } from "./account";
import { findProgram } from "./find-program";
import { runProgram } from "./run-program";

/** A program that the machine may lack, and what each package manager calls it. */
export interface Software<Found> {
  name: string;
  find: () => Promise<Found | undefined>;
  /**
   * A dependency as Debian writes it, so that apt declines a version that is too old. Or packages
   * to unpack into a folder, where installing them would start a server.
   */
  apt: string | { unpack: string[]; into: string };
  brew: string[];
  conda?: { spec: string; prefix: string };
}

type Command = [program: string, ...args: string[]];

/** Finds the software, or installs it with the first package manager that can. */
export async function findOrInstall<Found>(software: Software<Found>): Promise<Found> {
  const present = await software.find();
  if (present !== undefined) return present;

  const ways = waysToInstall(software);
  for (const commands of ways) {
    ending.throwIfAborted();
    if (!(await canRun(commands))) continue;
    tell(`${software.name} is missing. Countersign will install it with: ${asTyped(commands)}`);
    if (process.stdin.isTTY && !(await agrees())) break;
    await runInOrder(commands);
    const installed = await software.find();
    if (installed !== undefined) return installed;
  }

  const usual = process.platform === "darwin" ? withBrew(software) : withApt(software);
  throw new Fault(
    "unavailable",
    `${software.name} is missing. Install it, then try again: ${asTyped(ways[0] ?? usual)}`,
  );
}

function waysToInstall(software: Software<unknown>): Command[][] {
  const ways: Command[][] = [];
  if (findProgram("apt-get")) ways.push(withApt(software));
  if (findProgram("brew") && !isRoot()) ways.push(withBrew(software));
  const conda = ["micromamba", "mamba", "conda"].find((name) => findProgram(name));
  if (conda && software.conda) {
    const { prefix, spec } = software.conda;
    const channel = ["--override-channels", "-c", "conda-forge"];
    ways.push([[conda, "create", "-y", "-p", prefix, ...channel, spec]]);
  }
  return ways;
}

function withApt({ apt }: Software<unknown>): Command[] {
  const asRoot = (...command: Command): Command => (isRoot() ? command : ["sudo", ...command]);
  const update = asRoot("apt-get", "update");
  if (typeof apt === "string") return [update, asRoot("apt-get", "satisfy", "-y", apt)];
  const unpack =
    'mkdir -p "$0" && cd "$0" && apt-get download "$@" && for p in *.deb; do dpkg -x "$p" .; done';
  return [update, ["sh", "-c", unpack, apt.into, ...apt.unpack]];
}

function withBrew({ brew }: Software<unknown>): Command[] {
  return [["brew", "install", ...brew]];
}

/** With no terminal, nobody can give sudo a password. */
async function canRun(commands: Command[]): Promise<boolean> {
  if (!commands.some(([program]) => program === "sudo")) return true;
  if (!findProgram("sudo")) return false;
  return process.stdin.isTTY || (await runProgram("sudo", ["-n", "true"])).ok;
}

function agrees(): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    terminal.on("close", () => resolve(false));
    terminal.question("Go ahead? [Y/n] ", (answer) => {
      resolve(/^(y|yes|)$/i.test(answer.trim()));
      terminal.close();
    });
  });
}

async function runInOrder(commands: Command[]): Promise<void> {
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  for (const [program, ...args] of commands) {
    ending.throwIfAborted();
    // One broken source fails `apt-get update` and may not matter, so only the result is judged.
    await runProgram(program, args, { env, stdio: ["inherit", process.stderr, process.stderr] });
  }
}

function asTyped(commands: Command[]): string {
  const quote = (word: string): string =>
    /^[\w@./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
  return commands.map((command) => command.map(quote).join(" ")).join(" && ");
}
