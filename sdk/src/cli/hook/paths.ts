import { readlinkSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";

const mostAlternatives = 200;

/** A path as Claude Code reads it: trimmed, with `~` expanded, and `..` resolved before any link. */
export function absolutePath(cwd: string, path: string): string {
  if (path.includes("\0")) throw new Error("A path cannot hold a NUL character.");
  return resolve(
    cwd,
    path.trim().replace(/^~(?=$|\/)/, () => homedir()),
  );
}

/** Where an absolute path leads, even if nothing is there yet. */
export function realPath(path: string, links = 0): string {
  try {
    return realpathSync.native(path);
  } catch {
    const folder = realPath(dirname(path), links);
    const target = linkAt(join(folder, basename(path)));
    if (target === undefined) return join(folder, basename(path));
    if (links > 40) throw new Error(`${path} is a loop of symbolic links.`);
    // Not `resolve`, which would take a `..` in the target before the links that precede it.
    return realPath(target.startsWith(sep) ? target : folder + sep + target, links + 1);
  }
}

function linkAt(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(join(folder, sep));
}

/** The paths below which a glob pattern can match. One that may climb can match anywhere. */
export function rootsOf(folder: string, pattern: string): string[] {
  const alternatives = expandBraces(pattern.replaceAll("\\", ""));
  if (!alternatives) return [sep];
  return alternatives.map((alternative) => {
    const segments = alternative.split("/");
    if (segments.includes("..")) return sep;
    const wild = segments.findIndex((segment) => /[*?[(]/.test(segment));
    const fixed = wild < 0 ? alternative : [...segments.slice(0, wild), ""].join("/");
    return absolutePath(folder, fixed);
  });
}

function expandBraces(pattern: string): string[] | undefined {
  const expanded: string[] = [];
  const queue = [pattern];
  for (const next of queue) {
    const group = /\{([^{}]*)\}/.exec(next);
    if (!group) expanded.push(next);
    for (const choice of group?.[1]?.split(",") ?? []) {
      if (queue.push(next.replace(/\{[^{}]*\}/, () => choice)) > mostAlternatives) return undefined;
    }
  }
  return expanded;
}
