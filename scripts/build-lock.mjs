import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/**
 * Runs `work` while no other process does. No library is installed yet, so: each contender leaves
 * a file named after its process, and goes ahead only if it then sees no other that is alive.
 * @param {string} folder
 * @param {() => Promise<void>} work
 */
export async function withBuildLock(folder, work) {
  const claim = join(folder, String(process.pid));
  const withdraw = () => rmSync(claim, { force: true });
  process.on("exit", withdraw);
  for (let tries = 1; ; tries++) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(claim, "");
    const rival = readdirSync(folder).find((name) => isRival(Number(name)));
    if (!rival) break;
    withdraw();
    if (tries === 3) {
      console.error(`Waiting for another build. If there is none, delete ${join(folder, rival)}`);
    }
    await sleep(100 + Math.random() * 300);
  }
  try {
    // What is left belongs to killed builds, whose ids will one day be given to something else.
    for (const name of readdirSync(folder)) {
      const pid = Number(name);
      if (pid !== process.pid && !isRival(pid)) rmSync(join(folder, name), { force: true });
    }
    await work();
  } finally {
    withdraw();
  }
}

/** @param {number} pid */
function isRival(pid) {
  try {
    return pid > 0 && pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}
