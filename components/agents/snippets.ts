import { shellWord } from "../ui/words";

/** Pasted into a terminal, this installs the SDK and guards a first tool. */
export function sdkSnippet(url: string, key: string): string {
  return `export COUNTERSIGN_URL=${shellWord(url)}
export COUNTERSIGN_KEY=${shellWord(key)}
mkdir -p first-agent && cd first-agent && cat > agent.mjs <<'EOF' &&
import { Countersign } from "@countersign/sdk";

const greet = new Countersign().guard("greeting.print", {
  run: ({ name }) => console.log("Hello,", name),
});
const outcome = await greet(
  { name: "world" },
  { onProposed: ({ url }) => console.log("Waiting for a decision at", url) },
);
console.log(outcome.message);
EOF
npm install --prefix . "$COUNTERSIGN_URL/countersign-sdk.tgz" && node agent.mjs`;
}

/** `key` is a key, or the name of a shell variable with its dollar sign. */
export function curlSnippet(url: string, key: string): string {
  return `curl ${shellWord(`${url}/api/v1/proposals`)} \\
  -H "Authorization: Bearer ${key}" \\
  -H 'Content-Type: application/json' \\
  -d '{"action":{"type":"greeting.print","params":{"name":"world"}}}'`;
}

export const integrationNames = { sdk: "The TypeScript SDK", curl: "curl, or any language" };
export type Integration = keyof typeof integrationNames;
export const integrations: Record<Integration, (url: string, key: string) => [string, string][]> = {
  sdk: (url, key) => [
    ["Paste this into a terminal to send a first proposal", sdkSnippet(url, key)],
  ],
  curl: (url, key) => [["With curl", curlSnippet(url, key)]],
};
