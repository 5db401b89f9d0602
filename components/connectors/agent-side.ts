import type { ConnectorDefinition } from "@/lib/gate/connector";
import { slot } from "@/lib/gate/template";

/** The params that a connector cannot do without. */
export function paramsOf({ run }: ConnectorDefinition): string[] {
  const names = [...JSON.stringify(run).matchAll(slot)].flatMap(([, path = "", optional]) =>
    optional ? [] : (/^params\.([^.]+)/.exec(path)?.[1] ?? []),
  );
  return [...new Set(names)];
}

/** The target stays out of the params, since a connector refuses any that it does not send. */
export function snippetOf(connector: ConnectorDefinition): string {
  const { type, environment, target } = connector;
  const options = [
    ...(target ? [`  target: () => ({ type: "${target}", id }),\n`] : []),
    ...(environment === "production" ? [] : [`  environment: "${environment}",\n`]),
  ].join("");
  const names = paramsOf(connector);
  const params = names.every((name) => /^[a-z_]\w*$/i.test(name))
    ? `{ ${names.join(", ")} }`
    : "params";
  return `const call = countersign.connector("${type}"${options && `, {\n${options}}`});
const outcome = await call(${params}); // waits for the decision, and then the result`;
}
