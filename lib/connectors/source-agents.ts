import { isMap, isNode, isScalar, isSeq, parseDocument, type Pair, type ParsedNode } from "yaml";

function entryIn(source: string): Pair<ParsedNode, ParsedNode | null> | undefined {
  const { contents } = parseDocument(source);
  if (!isMap<ParsedNode, ParsedNode | null>(contents)) return undefined;
  return contents.items.find(({ key }) => isScalar(key) && key.value === "agents");
}

/** The agents that a connector's text names, however unfinished the rest is. */
export function agentsIn(source: string): string[] {
  const value = entryIn(source)?.value;
  return (isSeq(value) ? value.items : [value]).flatMap((item) =>
    isScalar(item) && item.source ? item.source : [],
  );
}

/** The text with these agents, and all else as it was written. */
export function withAgents(source: string, agents: string[]): string {
  const list = `[${agents.map((name) => JSON.stringify(name)).join(", ")}]`;
  const entry = entryIn(source);
  if (!entry) return `agents: ${list}\n${source}`;
  const afterKey = entry.key.range[1];
  const end = isNode(entry.value) ? entry.value.range[1] : afterKey;
  return `${source.slice(0, afterKey)}: ${list}${source.slice(source.slice(0, end).trimEnd().length)}`;
}
