import { shellWord } from "../ui/words";

export const integrationNames = {
  sdk: "The TypeScript SDK",
  mcp: "An MCP client",
  claudeCode: "Claude Code",
  ai: "Vercel AI SDK",
  openai: "OpenAI Agents SDK",
  langchain: "LangChain or LangGraph",
  script: "A script or CI job",
  curl: "curl, or any language",
};
export type Integration = keyof typeof integrationNames;

type Steps = (url: string, key: string) => [label: string, text: string][];

const tarball = '"$COUNTERSIGN_URL/countersign-sdk.tgz"';

const settings = (url: string, key: string): string =>
  `export COUNTERSIGN_URL=${shellWord(url)}\nexport COUNTERSIGN_KEY=${shellWord(key)}`;

// With that flag, npm asks no registry about the optional frameworks.
const firstAgent = `mkdir -p first-agent && cd first-agent && cat > agent.mjs <<'EOF' &&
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
npm install --prefix . --legacy-peer-deps ${tarball} && node agent.mjs`;

/** `key` is a key, or the name of a shell variable with its dollar sign. */
export function curlSnippet(url: string, key: string): string {
  return `curl ${shellWord(`${url}/api/v1/proposals`)} \\
  -H "Authorization: Bearer ${key}" \\
  -H 'Content-Type: application/json' \\
  -d '{"action":{"type":"greeting.print","params":{"name":"world"}}}'`;
}

const mcpSettings = (url: string, key: string): string => `{
  "mcpServers": {
    "files": {
      "command": "countersign-agent",
      "args": [
        "mcp", "--name", "files", "--",
        "npx", "-y", "@modelcontextprotocol/server-filesystem", "/path/to/folder"
      ],
      "env": {
        "COUNTERSIGN_URL": ${JSON.stringify(url)},
        "COUNTERSIGN_KEY": ${JSON.stringify(key)}
      }
    }
  }
}`;

const framework =
  (subpath: string, use: string): Steps =>
  (url, key) => [
    ["In your project’s folder", `${settings(url, key)}\nnpm install ${tarball}`],
    [
      "Wrap the tools that you have",
      `import { gate } from "@countersign/sdk/${subpath}";\n\nconst tools = gate({ sendEmail, refundOrder });\n${use}`,
    ],
  ];

export const integrations: Record<Integration, Steps> = {
  sdk: (url, key) => [
    ["Paste this into a terminal to send a first proposal", `${settings(url, key)}\n${firstAgent}`],
  ],
  mcp: (url, key) => [
    ["Install the command", `npm install --global ${shellWord(`${url}/countersign-sdk.tgz`)}`],
    ["In the client’s settings, with your server’s command after the --", mcpSettings(url, key)],
  ],
  claudeCode: (url, key) => [
    [
      "Paste this into a terminal, in the project’s folder",
      `${settings(url, key)}\nnpm install --global ${tarball} &&\n  countersign-agent hook claude-code install\nunset COUNTERSIGN_KEY`,
    ],
  ],
  ai: framework("ai", "await generateText({ model, tools, prompt, stopWhen: stepCountIs(10) });"),
  openai: framework(
    "openai-agents",
    'await run(new Agent({ name: "Assistant", model, tools }), prompt);',
  ),
  langchain: framework(
    "langchain",
    "await createAgent({ model, tools }).invoke({ messages: prompt });",
  ),
  script: (url, key) => [
    [
      "Paste this into a terminal, then put your own command after the --",
      `${settings(url, key)}\nnpm install --global ${tarball} &&\n  countersign-agent run -- echo Hello, world`,
    ],
  ],
  curl: (url, key) => [["Paste this into a terminal to propose with curl", curlSnippet(url, key)]],
};
