import { Countersign } from "../countersign.js";
import { CountersignError } from "../error.js";
import type { GateOptions, OptionsByName } from "./options.js";
import { toolGate, type ToolGate } from "./tool-gate.js";

/** Puts each tool behind a gate of its own, unless it is left ungated on purpose. */
export function gateEach<Tool>(
  tools: [label: string, tool: Tool][],
  options: GateOptions<unknown>,
  wrap: (tool: Tool, gateFor: (name: string) => ToolGate, label: string) => Tool,
): [label: string, tool: Tool][] {
  const { countersign = new Countersign(), onPending } = options;
  // Each adapter's signature has checked these against the tools' own params.
  const perTool = new Map(Object.entries((options.tools ?? {}) as OptionsByName));
  for (const label of perTool.keys()) {
    if (tools.some(([known]) => known === label)) continue;
    throw new CountersignError("bad_setting", `There are options for ${label}, but no such tool.`);
  }
  return tools.map(([label, tool]) => {
    const own = perTool.get(label) ?? {};
    if (own === false) return [label, tool];
    return [label, wrap(tool, (name) => toolGate(countersign, name, own, onPending), label)];
  });
}

export function labelled<Tool extends object>(
  tools: readonly Tool[] | Record<string, Tool>,
): [label: string, tool: Tool][] {
  if (!Array.isArray(tools)) return Object.entries(tools);
  return tools.map((tool: Tool & { name?: string; type?: string }) => [
    String(tool.name ?? tool.type),
    tool,
  ]);
}

export function ungateable(label: string, why: string): CountersignError {
  return new CountersignError(
    "bad_setting",
    `The tool ${label} cannot be gated, since ${why}. Remove it, or leave it ungated on purpose ` +
      `with \`tools: { ${label}: false }\`.`,
  );
}
