import { cpus } from "node:os";
import { measureAllowedCalls } from "./allowed-calls";
import { measureBacktest } from "./backtest";
import { measureConnectors } from "./connectors";
import { measureCycles } from "./cycles";
import { measureExports } from "./exports";
import { withGate } from "./gate";
import { measureHook } from "./hook";
import { measureInsights } from "./insights";
import { measureMcp } from "./mcp";
import { measurePackets } from "./packets";
import { measureSearches } from "./searches";
import { measureVerdicts } from "./verdicts";
import { measureWebhooks } from "./webhooks";
import { withYear } from "./with-year";

const parts: [names: string[], measure: () => Promise<void>][] = [
  [["cycles"], measureCycles],
  [["webhooks"], () => withGate(measureWebhooks)],
  [["connectors"], () => withGate(measureConnectors)],
  [["packets"], () => withGate(({ databaseUrl, key }) => measurePackets(databaseUrl, key))],
  [["rules", "verdicts"], measureVerdicts],
  [["rules", "allowed"], measureAllowedCalls],
  [["rules", "backtest"], measureBacktest],
  [["hook"], () => withGate(measureHook)],
  [["mcp"], () => withGate(measureMcp)],
  [["history"], () => withYear((config) => measureSearches().then(() => measureExports(config)))],
  [["insights"], () => withYear(measureInsights)],
  [["searches"], () => withYear(measureSearches)],
];

const named = process.argv.slice(2);
const known = new Set(parts.flatMap(([names]) => names));
if (!named.every((name) => known.has(name))) {
  console.error(`Name any of ${[...known].join(", ")}, or nothing for all of them.`);
  process.exit(1);
}

console.log(`${cpus().length} × ${cpus()[0]?.model ?? "unknown"}, Node.js ${process.version}`);
for (const [names, measure] of parts) {
  if (named.length === 0 || names.some((name) => named.includes(name))) await measure();
}
