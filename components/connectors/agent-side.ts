import type { ConnectorDefinition } from "@/lib/gate/connector";
import { slot } from "@/lib/gate/template";

/** The params that a connector cannot do without. */
export function paramsOf({ run }: ConnectorDefinition): string[] {
  const names = [...JSON.stringify(run).matchAll(slot)].flatMap(([, path = "", optional]) =>
    optional ? [] : (/^params\.([^.]+)/.exec(path)?.[1] ?? []),
  );
  return [...new Set(names)];
}

const isName = (text: string): boolean => /^[a-z_]\w*$/i.test(text);

/** The target is taken from a param, which a connector accepts since it only repeats the id. */
export function snippetOf(connector: ConnectorDefinition): string {
  const { type, environment, target } = connector;
  const sent = paramsOf(connector);
  const id = target && (isName(target) && !sent.includes(target) ? target : "targetId");
  const options = [
    ...(id ? [`  target: (params) => ({ type: "${target}", id: params.${id} }),\n`] : []),
    ...(environment === "production" ? [] : [`  environment: "${environment}",\n`]),
  ].join("");
  const names = id ? [id, ...sent] : sent;
  const params = names.every(isName) ? `{ ${names.join(", ")} }` : "params";
  return `const call = countersign.connector("${type}"${options && `, {\n${options}}`});
const outcome = await call(${params}); // waits for the decision, and then the result`;
}
