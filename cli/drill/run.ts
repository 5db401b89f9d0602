import { beginDrill, endDrill, type Cast } from "@/lib/drill/cast";
import type { Finding } from "@/lib/drill/findings";
import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { keySetPath, signingKeys } from "@/lib/platform/signing-keys";
import { reasonOf } from "../print";
import { startDestination } from "./destination";
import { drills } from "./drills";
import { Stage } from "./stage";

/** By its keys, so that the drill proves nothing of another installation, nor sends it a key. */
async function requireOwnService(): Promise<void> {
  const { url } = runtime().config;
  const advice = "Start the service, and give this command the same settings.";
  const own = await signingKeys();
  const served = await fetch(url + keySetPath, {
    redirect: "manual",
    signal: AbortSignal.timeout(10_000),
  })
    .then((reply) => reply.text())
    .catch((error: unknown) => {
      throw new Fault(
        "unavailable",
        `Nothing answers at ${url} (${reasonOf((error as Error).cause ?? error)}). ${advice}`,
      );
    });
  if (own.some(({ id }) => served.includes(id))) return;
  throw new Fault(
    "unavailable",
    `${url}${keySetPath} does not hold this installation's keys. ${advice}`,
  );
}

async function playAll(cast: Cast, signal?: AbortSignal): Promise<Finding[]> {
  const destination = await startDestination(runtime().config.url, cast.agentName);
  const findings: Finding[] = [];
  try {
    for (const { name, expected, play } of drills) {
      signal?.throwIfAborted();
      const stage = new Stage(cast, destination);
      await play(stage);
      const observed = { effects: destination.effects.splice(0).length, refusals: stage.refusals };
      findings.push({ name, expected, observed });
    }
    return findings;
  } finally {
    destination.close();
  }
}

/** Plays every drill against the running service, and records what came of them. */
export async function runDrills(signal?: AbortSignal): Promise<Finding[]> {
  await requireOwnService();
  const cast = await beginDrill();
  let findings: Finding[] | undefined;
  try {
    return (findings = await playAll(cast, signal));
  } catch (error) {
    throw new Fault(
      "unavailable",
      `The drill was cut short, and proves nothing: ${reasonOf(error)}.`,
    );
  } finally {
    await endDrill(cast, findings);
  }
}
