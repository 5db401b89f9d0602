import { useState, type ReactNode } from "react";
import { Options } from "../ui/options";
import { Snippet } from "../ui/snippet";
import { FirstCall } from "./first-call";
import { integrations, integrationNames, type Integration } from "./snippets";

/** Without `agentKey`, which is known only when it is new, the snippets mark its place. */
export function Connect({
  name,
  url,
  agentKey,
}: {
  name: string;
  url: string;
  agentKey?: string;
}): ReactNode {
  const [chosen, setChosen] = useState<Integration>("sdk");
  return (
    <>
      <Options
        label="Connect it with"
        className="sm:max-w-xs"
        words={integrationNames}
        value={chosen}
        onPick={(picked = "sdk") => setChosen(picked)}
      />
      {integrations[chosen](url, agentKey ?? "THE_AGENTS_KEY").map(([label, text]) => (
        <Snippet key={label} label={label}>
          {text}
        </Snippet>
      ))}
      <FirstCall name={name} />
    </>
  );
}
