import { Command } from "commander";
import { held, refusalsIn } from "@/lib/drill/findings";
import { guardOnlyTypes } from "@/lib/drill/guard-only";
import { operator } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { runDrills } from "../drill/run";
import { ending } from "../lifetime";
import { operate } from "../open-installation";
import { print, printTable } from "../print";

export const drillCommand = new Command("drill")
  .description("prove on the running service that only what was granted has an effect")
  .action(() => operate(drill));

async function drill(): Promise<void> {
  const findings = await runDrills(ending);
  printTable(
    ["DRILL", "EFFECTS EXPECTED", "OBSERVED", "RESULT", "REFUSALS"],
    findings.map((finding) => {
      const { name, expected, observed } = finding;
      const result = held(finding) ? "ok" : "MISS";
      return [
        name,
        String(expected.effects),
        String(observed.effects),
        result,
        refusalsIn(observed),
      ];
    }),
  );

  const untested = await guardOnlyTypes(operator);
  if (untested.length > 0) {
    print(
      "\nThese action types rely on the guard alone. docs/enforcement.md says how to check them.",
    );
    printTable(
      ["TYPE", "ENVIRONMENTS", "RESULT"],
      untested.map(({ type, environments }) => [type, environments.join(), "bypass not tested"]),
    );
  }

  const misses = findings
    .filter((finding) => !held(finding))
    .map(
      ({ name, expected }) => `"${name}" missed. The refusals expected: ${refusalsIn(expected)}.`,
    );
  if (misses.length === 0) return;
  const advice =
    "Do not rely on this installation until a drill passes. Check its clocks, and any proxy in front of it.";
  throw new Fault("conflict", [...misses, advice].join("\n"));
}
